# The libraries of the C package on Linux. Part of install.mk.

SHARED := libnativeops.so
VERSIONED := $(SHARED).$(VERSION)
# No release breaks the C interface, so this number stays.
SONAME := $(SHARED).0
LIBRARIES := libnativeops.a $(VERSIONED)

OBJCOPY ?= objcopy
UNWINDER ?= -lgcc_s
SYSTEM_LIBRARIES = $(if $(FEATURES),-lopenblas) -lpthread -ldl -lm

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

$(STAGE)/$(VERSIONED): $(ARCHIVE) $(STAGE)/exports.map
	@$(call link_shared,$(SONAME))

# The jar and the wheel find theirs by this name.
$(STAGE)/$(SHARED): $(ARCHIVE) $(STAGE)/exports.map
	@$(call link_shared,$(@F))
