# make && ./hash abc

KC ?= kc
CFLAGS ?= -O2 -Wall

hash: main.c sha256.kc.c sha256.kc.h sha256.cpu.o
	$(CC) $(CFLAGS) $(shell $(KC) -cflags) main.c sha256.kc.c sha256.cpu.o $(shell $(KC) -libs) -o $@

# -MD lists the headers that the kernel includes in sha256.d.
%.kc.c %.kc.h %.cpu.o: %.k
	$(KC) -target=sm_35,spirv,cpu -MD -MP $<

-include sha256.d

clean:
	$(RM) hash sha256.kc.c sha256.kc.h sha256.d sha256.*.ptx sha256.*.spv sha256.*.o

.PHONY: clean
