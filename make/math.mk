# `make math-accuracy` prints the largest error of each function of the math library, and fails past CUDA's bound.

MATH_TARGET ?= cpu
MATH_SAMPLES ?= 100000

$(BUILD)/math/measure: $(call objects,tests/math/Inputs)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lmpfr -lm -o $@

math-accuracy: $(BUILD)/kc $(BUILD)/math/measure ## measure the math library on MATH_TARGET against MPFR
	cd $(BUILD)/math && status=0 && for type in float double; do \
	    ./measure ../kc $$type $(MATH_SAMPLES) '-target=$(MATH_TARGET)' || status=1; done && exit $$status

.PHONY: math-accuracy
