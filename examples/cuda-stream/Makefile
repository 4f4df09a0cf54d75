# make && ./scatter     needs nvcc for main.cu, and an NVIDIA GPU to run

KC ?= kc
NVCC ?= nvcc
CFLAGS ?= -O2 -Wall

# nvcc does not know -pthread, and links the threads library anyway.
scatter: main.cu scatter.kc.o scatter.kc.h
	$(NVCC) $(shell $(KC) -cflags) main.cu scatter.kc.o $(filter-out -pthread,$(shell $(KC) -libs)) -o $@

scatter.kc.o: scatter.kc.c scatter.kc.h
	$(CC) $(CFLAGS) $(shell $(KC) -cflags) -c $< -o $@

%.kc.c %.kc.h: %.k
	$(KC) -target=sm_75 -atomics=deterministic $<

clean:
	$(RM) scatter scatter.ptx scatter.kc.c scatter.kc.h scatter.kc.o

.PHONY: clean
