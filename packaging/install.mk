# Installs the C and C++ package. Part of the Makefile at the root.

.PHONY: staged install uninstall

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

# The system, Cargo's static library, and the folder for what is made of it. `make release` sets them for each platform.
SYSTEM := $(if $(filter Darwin,$(shell uname -s)),macosx,linux)
ARCHIVE ?= $(RELEASE)/libnativeops.a
STAGE ?= $(RELEASE)/stage
EXPORTS := $(shell sed -n 's/^function \([A-Za-z0-9_]*\).*/\1/p' packaging/interface.txt)

include packaging/$(SYSTEM).mk

$(RELEASE)/libnativeops.a: all ;

%/NOTICES.txt: Cargo.lock packaging/notices.py
	mkdir -p $(@D)
	CARGO='$(CARGO)' $(PYTHON) packaging/notices.py $(FEATURES) $(NOTICES_FOR) > $@.part
	mv $@.part $@

staged: $(addprefix $(STAGE)/,$(LIBRARIES) NOTICES.txt)

# The package finds its files from its own place, so it can be moved.
TO_PREFIX = $(shell $(PYTHON) -c 'import os, sys; print(os.path.relpath(*sys.argv[1:]))' '$(PREFIX)' '$(LIBDIR)')
FILL = sed -e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@RUN_PATH@|$(RUN_PATH)|; s|@TO_PREFIX@|$(TO_PREFIX)|' \
    -e 's|@SYSTEM_LIBRARIES@|$(strip $(SYSTEM_LIBRARIES))|'
LIB = '$(DESTDIR)$(LIBDIR)'
INCLUDE = '$(DESTDIR)$(PREFIX)/include'
DOC = '$(DESTDIR)$(PREFIX)/share/doc/nativeops'
TEMPLATES := pkgconfig/nativeops.pc cmake/nativeops/nativeopsConfig.cmake cmake/nativeops/nativeopsConfigVersion.cmake

install: staged ## Install the C and C++ package under PREFIX (/usr/local); takes DESTDIR and LIBDIR
	install -d $(INCLUDE) $(DOC) $(LIB)/pkgconfig $(LIB)/cmake/nativeops
	install -m 644 include/nativeops.h include/nativeops.hpp include/nativeops_functions.hpp $(INCLUDE)
	install -m 644 LICENSE $(STAGE)/NOTICES.txt $(DOC)
	install -m 644 $(addprefix $(STAGE)/,$(LIBRARIES)) $(LIB)
ifeq ($(SYSTEM),windows)
	install -D $(STAGE)/$(SHARED) $(LIB)/$(SONAME)
else
	chmod 755 $(LIB)/$(VERSIONED)
	ln -sf $(VERSIONED) $(LIB)/$(SONAME)
	ln -sf $(SONAME) $(LIB)/$(SHARED)
endif
	for file in $(TEMPLATES); do \
	    $(FILL) packaging/$${file##*/}.in > $(LIB)/$$file && chmod 644 $(LIB)/$$file || exit 1; \
	done

uninstall: ## Remove what `make install` installed, given the same variables
	rm -f $(addprefix $(LIB)/,$(LIBRARIES) $(SHARED) $(SONAME) $(TEMPLATES))
	rm -f $(INCLUDE)/nativeops.h $(INCLUDE)/nativeops.hpp $(INCLUDE)/nativeops_functions.hpp
	rm -f $(DOC)/LICENSE $(DOC)/NOTICES.txt
	for folder in $(DOC) $(LIB)/cmake/nativeops; do [ ! -d "$$folder" ] || rmdir "$$folder"; done
