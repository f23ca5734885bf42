# Builds the packages that other machines can use. Part of the Makefile at the root.
#
# Zig is the linker: it knows the symbols of glibc 2.17 on every architecture. arm64 also needs
# `rustup target add aarch64-unknown-linux-gnu` and Debian's binutils-aarch64-linux-gnu.

.PHONY: wheel release release-check

GLIBC := 2.17
ARCHITECTURES ?= x86_64 aarch64
PORTABLE := $(CURDIR)/target/portable
ZIG := $(PORTABLE)/zig

BUILD_WHEEL = $(VENV)/bin/python -m hatchling build --target wheel --directory dist

wheel: $(VENV)/ready ## Build a wheel for this machine in dist/
	$(BUILD_WHEEL)

$(ZIG)/ready:
	$(PYTHON) -m venv $(ZIG)
	$(ZIG)/bin/python -m pip install --quiet --disable-pip-version-check ziglang==0.17.1
	touch $@

# Maven and make each want a compiler that is one word.
.PRECIOUS: $(ZIG)/%-cc $(ZIG)/%-c++ $(PORTABLE)/%/archive.a
zig_script = printf '\#!/bin/sh\nexec "%s" -m ziglang $(1) -target $*-linux-gnu.$(GLIBC) "$$@"\n' $(ZIG)/bin/python > $@

$(ZIG)/%-cc: $(ZIG)/ready
	$(call zig_script,cc) && chmod +x $@

$(ZIG)/%-c++: $(ZIG)/ready
	$(call zig_script,c++) && chmod +x $@

# Rust's own code needs no more than glibc 2.17, so this machine's architecture reuses the ordinary build.
HOST_ARCHITECTURE := $(shell uname -m)
is_foreign = $(filter-out $(HOST_ARCHITECTURE),$*)

$(PORTABLE)/%/archive.a: all
	$(if $(is_foreign),$(CARGO) rustc --release --lib --crate-type staticlib --target $*-unknown-linux-gnu)
	mkdir -p $(@D)
	cp -p $(TARGET)/$(if $(is_foreign),$*-unknown-linux-gnu/)release/libnativeops.a $@

release: $(addprefix release-for-,$(ARCHITECTURES)) ## Build portable C packages, wheels and jars for Linux in dist/

platform = linux-$(subst aarch64,arm64,$*)
package = nativeops-$(VERSION)-$(platform)

release-for-%: $(PORTABLE)/%/archive.a $(ZIG)/%-cc $(ZIG)/%-c++ $(VENV)/ready
	rm -rf $(PORTABLE)/$*/$(package)
	$(MAKE) ARCHIVE=$< STAGE=$(PORTABLE)/$* CC=$(ZIG)/$*-cc UNWINDER=-lunwind \
	    $(if $(is_foreign),LD=$*-linux-gnu-ld OBJCOPY=$*-linux-gnu-objcopy AR=$*-linux-gnu-ar) \
	    DESTDIR= PREFIX=$(PORTABLE)/$*/$(package) JAR_PLATFORM=$(platform) JAR_CXX=$(ZIG)/$*-c++ \
	    install $(PORTABLE)/$*/$(JAR)
	mkdir -p dist
	tar -C $(PORTABLE)/$* --owner=0 --group=0 -czf dist/$(package).tar.gz $(package)
	cp $(PORTABLE)/$*/$(JAR) dist/nd4j-$(package).jar
	NATIVEOPS_WHEEL_STAGE=$(PORTABLE)/$* NATIVEOPS_WHEEL_PLATFORM=manylinux_$(subst .,_,$(GLIBC))_$* $(BUILD_WHEEL)

OLD := $(PORTABLE)/tools

$(OLD)/ready:
	micromamba create -q -y -p $(OLD) -c conda-forge sysroot_linux-64=$(GLIBC) sysroot_linux-aarch64=$(GLIBC) gradle actionlint
	touch $@

release-check: release install-jar $(OLD)/ready $(PEERS)/ready ## Test those, and the git URLs; needs qemu-user and micromamba
	PATH="$$PATH:$(OLD)/bin" $(PYTEST_RELEASE) tests/packages -m release
