# Builds the packages that other machines can use. Part of the Makefile at the root.
#
# Cargo makes a static library for each platform, which needs no linker. Zig links it and compiles the JNI glue: it has
# the headers and the symbols of every system, those of glibc 2.17 among them.

.PHONY: wheel release release-check lint-windows bench-wine

# For each platform, by the name that it has in the jar: Rust's target, Zig's, and the tag of its wheel.
linux-x86_64 := x86_64-unknown-linux-gnu x86_64-linux-gnu.2.17 manylinux_2_17_x86_64
linux-x86_64-musl := x86_64-unknown-linux-musl x86_64-linux-musl musllinux_1_2_x86_64
linux-arm64 := aarch64-unknown-linux-gnu aarch64-linux-gnu.2.17 manylinux_2_17_aarch64
windows-x86_64 := x86_64-pc-windows-gnullvm x86_64-windows-gnu win_amd64
macosx-arm64 := aarch64-apple-darwin aarch64-macos.11.0 macosx_11_0_arm64
macosx-x86_64 := x86_64-apple-darwin x86_64-macos.11.0 macosx_11_0_x86_64
PLATFORMS ?= linux-x86_64 linux-x86_64-musl linux-arm64 windows-x86_64 macosx-arm64 macosx-x86_64

PORTABLE := $(CURDIR)/target/portable
ZIG := $(PORTABLE)/zig
GLUE_SOURCE := $(RELEASE)/java/glue/jninativeops.cpp

BUILD_WHEEL = $(VENV)/bin/python -m hatchling build --target wheel --directory dist

wheel: $(VENV)/ready ## Build a wheel for this machine in dist/
	$(BUILD_WHEEL)

$(ZIG)/ready:
	$(PYTHON) -m venv $(ZIG)
	$(ZIG)/bin/python -m pip install --quiet --disable-pip-version-check ziglang==0.17.1
	touch $@

# Maven and make each want a compiler that is one word.
.PRECIOUS: $(ZIG)/%-cc $(ZIG)/%-c++ $(PORTABLE)/%/archive.a
zig_script = printf '\#!/bin/sh\nexec "%s" -m ziglang $(1) -target $(word 2,$($*)) "$$@"\n' $(ZIG)/bin/python > $@

$(ZIG)/%-cc: $(ZIG)/ready
	$(call zig_script,cc) && chmod +x $@

$(ZIG)/%-c++: $(ZIG)/ready
	$(call zig_script,c++) && chmod +x $@

# Rust's own code needs no more than glibc 2.17, so this machine's platform reuses the ordinary build.
rust_target = $(filter-out $(shell rustc --print host-tuple),$(word 1,$($*)))

$(PORTABLE)/%/archive.a: all
	$(if $(rust_target),CARGO_TARGET_DIR=$(PORTABLE)/cargo/$* MACOSX_DEPLOYMENT_TARGET=11.0 \
	    $(CARGO) rustc --release --lib --crate-type staticlib --target $(rust_target) -- -Ctarget-feature=-crt-static)
	mkdir -p $(@D)
	cp -p $(if $(rust_target),$(PORTABLE)/cargo/$*/$(rust_target)/release,$(RELEASE))/libnativeops.a $@

system = $(word 1,$(subst -, ,$*))
package = nativeops-$(VERSION)-$*
tools = $(if $(filter linux-arm64,$*),LD=aarch64-linux-gnu-ld OBJCOPY=aarch64-linux-gnu-objcopy AR=aarch64-linux-gnu-ar)

release-for-%: $(PORTABLE)/%/archive.a $(ZIG)/%-cc $(ZIG)/%-c++ $(GLUE_SOURCE) $(VENV)/ready
	rm -rf $(PORTABLE)/$*/$(package)
	$(MAKE) -o all -o $(RELEASE)/$(JAR) SYSTEM=$(system) ARCHIVE=$< STAGE=$(PORTABLE)/$* \
	    CC=$(ZIG)/$*-cc CXX=$(ZIG)/$*-c++ UNWINDER=-lunwind $(tools) NOTICES_FOR=--target=all \
	    DESTDIR= PREFIX=$(PORTABLE)/$*/$(package) install glue
	mkdir -p dist
	cd $(PORTABLE)/$* && $(if $(filter windows,$(system)),$(PYTHON) -m zipfile -c $(CURDIR)/dist/$(package).zip, \
	    tar --owner=0 --group=0 -czf $(CURDIR)/dist/$(package).tar.gz) $(package)
	NATIVEOPS_WHEEL_STAGE=$(PORTABLE)/$* NATIVEOPS_WHEEL_PLATFORM=$(word 3,$($*)) $(BUILD_WHEEL)

# The JNI glue beside the staged library, from the sources that JavaCPP has generated. They are the same everywhere.
.PHONY: glue
GLUE := $(subst nativeops,jninativeops,$(SHARED))
JDK_HEADERS = $(shell java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')/include
linux_glue := -Wl,--version-script=bindings/java/src/main/cpp/exports.map '-Wl,-rpath,$$ORIGIN' -lpthread -ldl
musl_glue := '-Dmalloc_trim(keep)=0'
macosx_glue := -Wl,-rpath,@loader_path
windows_glue := '-DJNIEXPORT=__declspec(dllexport)' -lpsapi

glue: $(STAGE)/$(GLUE)

$(STAGE)/$(GLUE): $(STAGE)/$(SHARED) $(GLUE_SOURCE)
	$(CXX) -shared -s -O2 -std=c++11 -w -fvisibility=hidden -o $@ -Iinclude -Ibindings/java/src/main/cpp \
	    $(addprefix -I,$(JDK_HEADERS) $(dir $(wildcard $(JDK_HEADERS)/*/jni_md.h))) -include char_traits.h \
	    $(RELEASE)/java/glue/*.cpp -L$(STAGE) -lnativeops $($(SYSTEM)_glue) $(if $(filter %-musl,$(STAGE)),$(musl_glue))

$(GLUE_SOURCE): $(RELEASE)/$(JAR)
	$(call maven,$(RELEASE)) -Djavacpp.compile=false -Djavacpp.outputDirectory=$(@D) process-classes

# In this order also under -j: both run Maven in one folder.
$(GLUE_SOURCE): | $(RELEASE)/$(JAVADOC_JAR)

release: $(addprefix release-for-,$(PLATFORMS)) ## Build a Maven repository, wheels and C packages for PLATFORMS in dist/
	$(PYTHON) packaging/repository.py $(VERSION) $(RELEASE)/java dist/maven $(addprefix $(PORTABLE)/,$(PLATFORMS))

OLD := $(PORTABLE)/tools
JDKS := $(addprefix $(PORTABLE)/jdk-,11 21 25 win-64)

$(OLD)/ready:
	micromamba create -q -y -p $(OLD) -c conda-forge sysroot_linux-64=2.17 sysroot_linux-aarch64=2.17 gradle actionlint
	touch $@

$(JDKS): $(PORTABLE)/jdk-%:
	micromamba create -q -y -p $@ -c conda-forge $(if $(filter win-64,$*),--platform $* openjdk=17,openjdk=$*)

# Debian's JRE for arm64 with the libraries that it needs, for qemu-user. The system's own package lists are left alone.
ARM_APT = apt-get -qq -o APT::Architectures=arm64 -o APT::Architecture=arm64 -o Dir::State=$@.part -o Dir::Cache=$@.part

$(PORTABLE)/jre-arm64:
	mkdir -p $@.part/lists/partial
	cd $@.part && $(ARM_APT) update && $(ARM_APT) download openjdk-17-jre-headless libc6 libstdc++6 libgcc-s1 zlib1g
	for package in $@.part/*.deb; do dpkg-deb -x $$package $@.part/root || exit 1; done
	cp -r --remove-destination $@.part/root/etc/java-17-openjdk/. $@.part/root/usr/lib/jvm/java-17-openjdk-arm64/conf
	mv $@.part/root $@ && rm -r $@.part

CHECK_TOOLS := $(OLD)/ready $(JDKS) $(PORTABLE)/jre-arm64 $(PEERS)/ready

release-check: release install-jar $(CHECK_TOOLS) ## Test those; needs micromamba, Wine, qemu-user and musl
	PATH="$$PATH:$(OLD)/bin" $(PYTEST_RELEASE) tests/packages -m release -k '$(ONLY)'

# Of the other systems, conda-forge has Rust's standard library for Windows.
RUST_VERSION = $(word 2,$(shell rustc --version))
WINDOWS_STD = $(PORTABLE)/std-$(RUST_VERSION)

lint-windows: ## Lint the library as it is built for Windows; needs micromamba
	[ -d $(WINDOWS_STD)/lib ] || \
	    micromamba create -q -y -p $(WINDOWS_STD) -c conda-forge --no-deps rust-std-x86_64-pc-windows-msvc=$(RUST_VERSION)
	CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=--sysroot=$(WINDOWS_STD) \
	    $(CARGO) clippy --target x86_64-pc-windows-msvc -- -D warnings

$(PORTABLE)/%/kernels.exe: benches/kernels.c release-for-%
	$(ZIG)/$*-cc -std=c11 $(CFLAGS) $(WARNINGS) -Iinclude $< -o $@ -L$(@D) -lnativeops

bench-wine: $(PORTABLE)/linux-x86_64/kernels.exe $(PORTABLE)/windows-x86_64/kernels.exe ## Time both builds; after release-check
	LD_LIBRARY_PATH=$(<D) $< > $(PORTABLE)/times.txt
	WINEPREFIX=$(PORTABLE)/wine WINEDEBUG=-all wine $(word 2,$^) | paste $(PORTABLE)/times.txt -
