# The library of the C package on macOS. Part of install.mk.

SHARED := libnativeops.dylib
VERSIONED := libnativeops.$(VERSION).dylib
SONAME := libnativeops.0.dylib
LIBRARIES := $(VERSIONED)
RUN_PATH := @rpath/

$(STAGE)/exports.txt: packaging/interface.txt
	mkdir -p $(@D)
	@printf '_%s\n' $(EXPORTS) > $@

link_shared = $(CC) -shared -o $@ -Wl,-install_name,$(RUN_PATH)$(1) -Wl,-exported_symbols_list,$(STAGE)/exports.txt \
    -Wl,-dead_strip -Wl,-S $(addprefix -u_,$(EXPORTS)) $< $(LDFLAGS) $(if $(FEATURES),-lopenblas)

$(STAGE)/$(VERSIONED): $(ARCHIVE) $(STAGE)/exports.txt
	@$(call link_shared,$(SONAME))

$(STAGE)/$(SHARED): $(ARCHIVE) $(STAGE)/exports.txt
	@$(call link_shared,$(@F))
