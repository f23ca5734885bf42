# The library of the C package for Windows, which `make release` links with Zig. Part of install.mk.

SHARED := nativeops.dll
SONAME := ../bin/$(SHARED)
LIBRARIES := nativeops.lib

$(STAGE)/exports.def: packaging/interface.txt
	mkdir -p $(@D)
	@printf '%s\n' EXPORTS $(EXPORTS) > $@

$(STAGE)/$(SHARED): $(ARCHIVE) $(STAGE)/exports.def
	$(CC) -shared -s -o $@ $^ -Wl,--gc-sections -Wl,--out-implib,$(STAGE)/nativeops.lib -lunwind -lntdll -luserenv -lws2_32

$(STAGE)/nativeops.lib: $(STAGE)/$(SHARED) ;
