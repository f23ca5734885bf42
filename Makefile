# The front door. Everything that is built or installed goes under target/.

CARGO ?= cargo
PYTHON ?= python3
CFLAGS ?= -O2
CXXFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Werror -pedantic
JAVAC := javac -proc:none -encoding UTF-8 -Xlint:all,-classfile,-path -Werror
VENV := $(CURDIR)/target/venv

# `make BLAS=openblas` sends CBLAS calls and matmul to the system's OpenBLAS, and builds in a folder of its own.
BLAS ?= built-in
ifeq ($(BLAS),built-in)
TARGET := $(CURDIR)/target
else ifeq ($(BLAS),openblas)
TARGET := $(CURDIR)/target/openblas
FEATURES := --features openblas
else
$(error BLAS is "$(BLAS)", but must be built-in or openblas)
endif
export CARGO_TARGET_DIR := $(TARGET)
export PYTHONPYCACHEPREFIX := $(TARGET)/pycache

# Tests run on the optimised, incremental `quick` profile; programs for people on `release`.
QUICK := $(TARGET)/quick
RELEASE := $(TARGET)/release
PYTEST := NATIVEOPS_LIBRARY=$(QUICK)/libnativeops.so $(VENV)/bin/python -m pytest
PYTEST_RELEASE := NATIVEOPS_LIBRARY=$(RELEASE)/libnativeops.so $(VENV)/bin/python -m pytest
PEERS := $(CURDIR)/target/peers
STOCK := target/stock

.PHONY: all help quick header reference demo demo-java demo-dl4j spark bench lint lint-java format clean
.PHONY: test test-rust test-c test-python test-levels test-java test-stock test-blas test-packages test-shared
.PHONY: test-shared-java test-netlib test-models soak demo-serve demo-model demo-model-java

all: ## Build target/release/libnativeops.so
	$(CARGO) build --release $(FEATURES)

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 14

# The whole workspace, as in `test-rust`: other features of a shared dependency would build everything twice.
quick:
	$(CARGO) build --profile quick $(FEATURES) --workspace

header: quick $(VENV)/ready ## Regenerate include/nativeops.h from src/ffi, and list what is new in it
	cp "$$(ls -t $(QUICK)/build/nativeops-*/out/nativeops.h | head -n 1)" include/nativeops.h
	$(VENV)/bin/python tests/python/interface.py

reference: quick $(VENV)/ready ## Regenerate docs/ops.md and the typed functions of C++, Python and Rust
	NATIVEOPS_LIBRARY=$(QUICK)/libnativeops.so $(VENV)/bin/python bindings/generate/main.py

$(QUICK)/libnativeops.so: quick ;
$(RELEASE)/libnativeops.so: all ;

include bindings/java/java.mk packaging/install.mk packaging/release.mk fuzz/fuzz.mk

$(VENV)/ready: tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

# $(call link,FOLDER) links against the library in FOLDER, and finds it there at run time.
C_PROGRAM = $(CC) -std=c99 $(CFLAGS) $(WARNINGS) -Iinclude $< -o $@
link = -L$(1) -Wl,-rpath,$(1) -lnativeops -lm

$(RELEASE)/digits $(RELEASE)/summarise $(RELEASE)/serve: $(RELEASE)/%: examples/%.c all
	$(C_PROGRAM) $(call link,$(RELEASE))

demo: $(RELEASE)/digits $(RELEASE)/summarise ## Classify handwritten digits from C, and summarise FILES (by default the demo's)
	$(RELEASE)/digits examples/digits.npz target/predictions.npy
	$(RELEASE)/summarise $(or $(FILES),examples/digits.npz target/predictions.npy)

EXAMPLE := $(MVN) --file examples/java/pom.xml

demo-java: install-jar ## Run an ND4J program from a Maven project that depends on the backend
	$(EXAMPLE) -Dmain=example.Neighbours

demo-dl4j: install-jar ## Train a convolutional network on stock and on nativeops, and print both times and accuracies
	$(EXAMPLE) -Pstock > target/digits.txt
	$(EXAMPLE) >> target/digits.txt
	@cat target/digits.txt

demo-serve: install-jar $(RELEASE)/serve ## Train that network in DL4J, save it, and serve the file from C
	$(EXAMPLE)
	$(RELEASE)/serve examples/java/target/digits.zip examples/digits.npz

demo-model: all $(VENV)/ready ## Download MiniLM, and rank sentences by their likeness to a query
	NATIVEOPS_LIBRARY=$(RELEASE)/libnativeops.so PYTHONPATH=bindings/python $(VENV)/bin/python examples/likeness.py

demo-model-java: install-jar ## The same from a Maven project
	$(MVN) --file examples/likeness/pom.xml

spark: install-jar ## Train on a local Spark cluster with two executors
	examples/spark/run

$(RELEASE)/small_ops: benches/small_ops.c all
	$(C_PROGRAM) $(call link,$(RELEASE))

# PyTorch's CPU build comes from conda-forge. Without micromamba, the benchmark does without it.
$(PEERS)/ready: benches/requirements.txt
	if [ -x $(PEERS)/bin/python ]; then :; \
	elif command -v micromamba; then micromamba create -q -y -p $(PEERS) -c conda-forge python=3.11 pytorch-cpu pip; \
	else $(PYTHON) -m venv $(PEERS); fi
	$(PEERS)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

# The first two would slow the peers down. The third is how long PyTorch's idle threads spin, in milliseconds.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE KMP_BLOCKTIME=20 \
    NATIVEOPS_LIBRARY=$(RELEASE)/libnativeops.so PYTHONPATH=bindings/python

bench: $(RELEASE)/small_ops $(RELEASE)/$(JAR) $(PEERS)/ready ## Time the library beside its peers; ONLY=pattern picks rows
	$(BENCH) $(PEERS)/bin/python benches/run.py '$(ONLY)'

test: test-rust test-c test-python test-levels test-java test-stock ## Run every test

test-rust:
	$(CARGO) test --profile quick $(FEATURES) --workspace

test-python: quick $(VENV)/ready ## Run the Python tests; ONLY=words picks some by name
	$(PYTEST) -k '$(ONLY)'

C_TESTS := $(addprefix $(QUICK)/ctests/,arrays nativeops threads host from_cpp wrapper)

$(QUICK)/ctests/loading: ctests/loading.c quick
	mkdir -p $(@D)
	$(C_PROGRAM) -ldl

$(QUICK)/ctests/%: ctests/%.c quick
	mkdir -p $(@D)
	$(C_PROGRAM) -pthread $(call link,$(QUICK))

# nativeops.h serves C++11, and nativeops.hpp C++17.
$(QUICK)/ctests/%: ctests/%.cpp quick
	mkdir -p $(@D)
	$(CXX) -std=$(if $(filter wrapper,$*),c++17 -Wconversion -Wshadow,c++11) $(CXXFLAGS) $(WARNINGS) -Iinclude $< -o $@ $(call link,$(QUICK))

test-c: $(C_TESTS) $(QUICK)/ctests/loading
	for test in $(C_TESTS); do $$test || exit 1; done
	$(QUICK)/ctests/loading $(QUICK)/libnativeops.so

# The tests again at each instruction set below the machine's best.
test-levels: quick $(VENV)/ready
	best=$$(NATIVEOPS_LIBRARY=$(QUICK)/libnativeops.so PYTHONPATH=bindings/python $(VENV)/bin/python \
	    -c 'import nativeops; print(nativeops.instruction_set())') && \
	for level in baseline avx2; do \
	    [ $$level != $$best ] || break; \
	    echo "NATIVEOPS_SIMD=$$level"; export NATIVEOPS_SIMD=$$level; \
	    $(CARGO) test --profile quick $(FEATURES) --workspace --test accuracy && $(PYTEST) || exit 1; \
	done

test-java: quick ## Run the tests of the Java binding and backend
	$(call maven,$(QUICK)) test

$(STOCK)/jars: tests/stock/pom.xml
	rm -rf $@
	$(MVN) --file $< dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/$@.part
	mv $@.part $@

$(STOCK)/classes: $(wildcard tests/stock/*.java) $(STOCK)/jars
	rm -rf $@
	$(JAVAC) -cp '$(STOCK)/jars/*' -d $@.part $(filter %.java,$^)
	mv $@.part $@

test-stock: $(QUICK)/$(JAR) $(STOCK)/classes $(VENV)/ready ## Compare the backend with stock ND4J; takes ONLY=words
	$(PYTEST) -m stock -k '$(ONLY)'

test-blas: quick $(VENV)/ready ## Run the BLAS and LAPACK tests with Netlib's testers (Debian: libblas-test); takes BLAS=openblas
	EXPECTED_BLAS=$(BLAS) $(PYTEST) -m 'not shared and not stock and not download' -k 'blas or lapack or netlib or matmul or tensormmul'

# What `test-blas` adds to `test`.
test-netlib: quick $(VENV)/ready
	$(PYTEST) -m netlib

test-packages: staged install-jar $(VENV)/ready ## Install each package outside the checkout and use it; needs CMake
	$(PYTEST_RELEASE) tests/packages -k '$(ONLY)'

test-shared: quick $(VENV)/ready ## Run the acceptance checks, which read ../shared
	$(PYTEST) -m shared

test-models: quick $(VENV)/ready ## Run the tests that download a published model
	$(PYTEST) -m download

test-shared-java: jar ## Run the acceptance checks of the ND4J backend, which read ../shared
	$(PYTHON) ../shared/yardstick/run check dist/nd4j-nativeops.jar
	path="$$($(PYTHON) ../shared/yardstick/run classpath dist/nd4j-nativeops.jar)" && \
	    ../shared/faults/run "$$path" && ../shared/faults/run "$$path" ../shared/faults/reports

soak: $(RELEASE)/$(JAR) $(STOCK)/jars $(VENV)/ready ## Run the long tests, for about half an hour and in 12 GB; takes ONLY=words
	$(PYTEST_RELEASE) tests/soak -s -k '$(ONLY)'

lint: $(VENV)/ready ## Run the formatters' checks and the linters
	$(CARGO) fmt --all --check
	$(CARGO) clippy $(FEATURES) --workspace --all-targets -- -D warnings
	$(CARGO) clippy $(FEATURES) --no-default-features -- -D warnings
	$(VENV)/bin/python -m ruff format --check .
	$(VENV)/bin/python -m ruff check .
	$(VENV)/bin/python -m mypy

ND4J_API := target/java/nd4j-api-1.0.0-M2.1.jar

$(ND4J_API):
	mvn --batch-mode --quiet dependency:copy -Dartifact=org.nd4j:nd4j-api:1.0.0-M2.1 -DoutputDirectory=$(@D)

lint-java: $(ND4J_API) ## Lint the JNI glue, and the C and Java that no test compiles; needs a JDK and Maven
	$(CC) -std=c11 $(WARNINGS) -Iinclude -fsyntax-only benches/kernels.c
	$(CXX) -std=c++11 $(WARNINGS) -Iinclude -fsyntax-only -x c++ bindings/java/src/main/cpp/glue.h
	javac -Xlint:all,-path -Werror -cp $< -d target/java tests/streams/*.java
	$(MVN) --file benches/java/pom.xml dependency:build-classpath -Dmdep.outputFile=$(CURDIR)/target/java/jars
	$(JAVAC) -cp "$$(cat target/java/jars)" -d target/java benches/java/*.java

format: $(VENV)/ready ## Format the Rust and Python code
	$(CARGO) fmt --all
	$(VENV)/bin/python -m ruff check --select I --fix --quiet .
	$(VENV)/bin/python -m ruff format --quiet .

clean: ## Remove everything that was built
	rm -rf $(TARGET)
