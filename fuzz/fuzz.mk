# Fuzzing and sanitizers. Part of the Makefile at the root. Both need a nightly Rust and `cargo install cargo-fuzz`.

.PHONY: instrumented fuzz sanitize

TARGETS ?= npy npz stream safetensors shape_info op typed onnx samediff dl4j
MINUTES ?= 15
FUZZ := $(CURDIR)/target/fuzz
INSTRUMENTED = $(FUZZ)/$(shell rustc +nightly --print host-tuple)/debug

# One build, under AddressSanitizer, serves both. Without optimisation the kernels would crawl.
instrumented:
	RUSTFLAGS='--cfg sanitized' CARGO_PROFILE_DEV_OPT_LEVEL=1 CARGO_PROFILE_DEV_DEBUG=line-tables-only \
	    $(CARGO) +nightly fuzz build --dev --features libfuzzer --target-dir $(FUZZ)

# A fault ends the run, and its input is kept in target/fuzz/faults. The corpus grows from run to run.
fuzz: $(addprefix fuzz-,$(TARGETS)) ## Fuzz each of TARGETS for MINUTES; `make -j2 fuzz` runs two at once

fuzz-%: instrumented $(FUZZ)/seeds
	mkdir -p $(FUZZ)/corpus/$* $(FUZZ)/faults
	$(INSTRUMENTED)/$* -max_total_time=$$(($(MINUTES) * 60)) -max_len=16384 -timeout=30 -rss_limit_mb=2048 \
	    -malloc_limit_mb=128 -close_fd_mask=1 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
	    -artifact_prefix=$(FUZZ)/faults/$*- $(FUZZ)/corpus/$* $(FUZZ)/seeds/$*

$(FUZZ)/seeds: quick $(VENV)/ready $(STOCK)/classes
	rm -rf $@
	NATIVEOPS_LIBRARY=$(QUICK)/libnativeops.so PYTHONPATH=bindings/python $(VENV)/bin/python tests/python/seeds.py $@

sanitize: instrumented $(VENV)/ready ## Run the C tests and the op table under AddressSanitizer and LeakSanitizer
	NATIVEOPS_LIBRARY=$(QUICK)/libnativeops.so INSTRUMENTED=$(INSTRUMENTED)/deps $(VENV)/bin/python -m pytest tests/sanitize
