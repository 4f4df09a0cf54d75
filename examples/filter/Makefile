# make && ./filter in.pgm out.pgm     on Vulkan
# make filter.exe                     on Direct3D 11, cross-compiled with mingw-w64

KC ?= kc
CFLAGS ?= -O2 -Wall
WINDOWS_CC ?= x86_64-w64-mingw32-gcc
RUNTIME_SOURCE ?= $(shell dirname "$$(command -v $(KC))")/../share/kc/runtime

filter: main.c filter.kc.c filter.kc.h
	$(CC) $(CFLAGS) $(shell $(KC) -cflags) main.c filter.kc.c $(shell $(KC) -libs) -o $@

# For another system, the runtime is built from its source.
filter.exe: main.c filter.kc.c filter.kc.h
	$(WINDOWS_CC) $(CFLAGS) -I"$(RUNTIME_SOURCE)" main.c filter.kc.c "$(RUNTIME_SOURCE)"/*.c -o $@

%.kc.c %.kc.h: %.k
	$(KC) -target=spirv,hlsl $<

clean:
	$(RM) filter filter.exe filter.kc.c filter.kc.h filter.spirv.spv filter.hlsl.hlsl

.PHONY: clean
