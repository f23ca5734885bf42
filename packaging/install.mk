# Installs the C and C++ package on Linux. Part of the Makefile at the root.

.PHONY: staged install uninstall

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# No release breaks the C interface, so this number stays.
SONAME := libnativeops.so.0

# Cargo's static library, and the folder for what is made of it. `make release` sets both for each platform.
ARCHIVE ?= $(RELEASE)/libnativeops.a
STAGE ?= $(RELEASE)/stage
UNWINDER ?= -lgcc_s
SYSTEM_LIBRARIES = $(if $(FEATURES),-lopenblas) -lpthread -ldl -lm
EXPORTS := $(shell sed -n 's/^function \([A-Za-z0-9_]*\).*/\1/p' packaging/interface.txt)

$(RELEASE)/libnativeops.a: all ;

%/NOTICES.txt: Cargo.lock packaging/notices.py
	mkdir -p $(@D)
	CARGO='$(CARGO)' $(PYTHON) packaging/notices.py $(FEATURES) > $@.part
	mv $@.part $@

# One object whose only global symbols are the header's, so that it links beside another Rust library. The names
# without our prefix are weak: a program's own `sort` wins.
$(STAGE)/libnativeops.a: $(ARCHIVE) packaging/interface.txt
	mkdir -p $(@D)
	@$(LD) -r --gc-sections --force-group-allocation $(addprefix -u ,$(EXPORTS)) $< -o $(@D)/nativeops.o
	@$(OBJCOPY) --strip-debug -R .llvmbc -R .llvmcmd $(addprefix -G ,$(EXPORTS)) $(@D)/nativeops.o
	@$(OBJCOPY) $(addprefix -W ,$(filter-out nd_%,$(EXPORTS))) $(@D)/nativeops.o
	rm -f $@
	$(AR) rcs $@ $(@D)/nativeops.o

$(STAGE)/exports.map: packaging/interface.txt
	mkdir -p $(@D)
	@echo '{ global: $(addsuffix ;,$(EXPORTS)) local: *; };' > $@

# $(call link_shared,SONAME) links the archive with the options that build.rs gives Cargo's own shared library.
link_shared = $(CC) -shared -o $@ -Wl,-soname,$(1),--version-script=$(STAGE)/exports.map,-z,nodelete,-Bsymbolic \
    -Wl,--gc-sections,-S,--as-needed,-z,defs,-z,noexecstack,-z,relro,-z,now $(addprefix -u,$(EXPORTS)) $< \
    $(LDFLAGS) $(UNWINDER) $(SYSTEM_LIBRARIES)

$(STAGE)/libnativeops.so.$(VERSION): $(ARCHIVE) $(STAGE)/exports.map
	@$(call link_shared,$(SONAME))

# The jar and the wheel find theirs by this name.
$(STAGE)/libnativeops.so: $(ARCHIVE) $(STAGE)/exports.map
	@$(call link_shared,$(@F))

staged: $(addprefix $(STAGE)/,libnativeops.a libnativeops.so.$(VERSION) NOTICES.txt)

# The package finds its files from its own place, so it can be moved.
TO_PREFIX = $(shell realpath -ms --relative-to='$(LIBDIR)' '$(PREFIX)')
FILL = sed -e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@TO_PREFIX@|$(TO_PREFIX)|' \
    -e 's|@SYSTEM_LIBRARIES@|$(strip $(SYSTEM_LIBRARIES))|'
LIB = '$(DESTDIR)$(LIBDIR)'
INCLUDE = '$(DESTDIR)$(PREFIX)/include'
DOC = '$(DESTDIR)$(PREFIX)/share/doc/nativeops'
TEMPLATES := pkgconfig/nativeops.pc cmake/nativeops/nativeopsConfig.cmake cmake/nativeops/nativeopsConfigVersion.cmake

install: staged ## Install the C and C++ package under PREFIX (/usr/local); takes DESTDIR and LIBDIR
	install -d $(INCLUDE) $(DOC) $(LIB)/pkgconfig $(LIB)/cmake/nativeops
	install -m 644 include/nativeops.h include/nativeops.hpp include/nativeops_functions.hpp $(INCLUDE)
	install -m 644 LICENSE $(STAGE)/NOTICES.txt $(DOC)
	install -m 644 $(STAGE)/libnativeops.a $(LIB)
	install -m 755 $(STAGE)/libnativeops.so.$(VERSION) $(LIB)
	ln -sf libnativeops.so.$(VERSION) $(LIB)/$(SONAME)
	ln -sf $(SONAME) $(LIB)/libnativeops.so
	for file in $(TEMPLATES); do \
	    $(FILL) packaging/$${file##*/}.in > $(LIB)/$$file && chmod 644 $(LIB)/$$file || exit 1; \
	done

uninstall: ## Remove what `make install` installed, given the same variables
	rm -f $(addprefix $(LIB)/,libnativeops.a libnativeops.so $(SONAME) libnativeops.so.$(VERSION) $(TEMPLATES))
	rm -f $(INCLUDE)/nativeops.h $(INCLUDE)/nativeops.hpp $(INCLUDE)/nativeops_functions.hpp
	rm -f $(DOC)/LICENSE $(DOC)/NOTICES.txt
	for folder in $(DOC) $(LIB)/cmake/nativeops; do [ ! -d "$$folder" ] || rmdir "$$folder"; done
