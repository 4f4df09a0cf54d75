# `make fuzz` runs libFuzzer on the preprocessor and the front end, under both sanitizers. The corpus and the inputs
# that fail stay in $(BUILD)/fuzz/work. `$(BUILD)/fuzz/fuzzer FILE` runs one again.

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang-22
FUZZ_FLAGS ?=

# Instrumented code needs a large stack for the nesting that the limits allow.
fuzz: ## fuzz the preprocessor and the front end for FUZZ_SECONDS
	@$(PACKAGES) install build fuzz
	@$(MAKE) $(PARALLEL) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link $(SANITIZERS)' \
	    $(BUILD)/fuzz/fuzzer
	@$(PYTHON) tests/fuzz/seed.py $(BUILD)/fuzz/work
	cd $(BUILD)/fuzz/work && ulimit -s 1048576 && ../fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=60 \
	    -rss_limit_mb=4096 -dict=dictionary -artifact_prefix=finds/ -print_final_stats=1 $(FUZZ_FLAGS) corpus seeds

FRONTEND_OBJECTS = $(filter $(addprefix $(BUILD)/,support/% ir/% frontend/%),$(COMPILER_OBJECTS))
$(BUILD)/fuzzer: $(call objects,tests/fuzz) $(FRONTEND_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=stat $^ -lm -o $@

.PHONY: fuzz
