# `make check` runs the tests; `make check TESTS=tests/unit/bits.c` runs those files or folders only.

TESTS ?= tests
PYTHON ?= python3
LLVM_TOOLS = $(shell $(LLVM_CONFIG) --bindir)
LIT ?= $(LLVM_TOOLS)/lit
LIT_FLAGS ?= -sv --no-progress-bar

UNIT_SOURCES := $(filter $(addsuffix %,$(TESTS)),$(wildcard tests/unit/*.c))
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
UNIT_LIBS = -lcmocka -lm -pthread

$(BUILD)/tests/under-test.a: $(COMPILER_OBJECTS) $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) rcsT $@ $^

$(UNIT_PROGRAMS): %: %.o $(BUILD)/tests/under-test.a
	$(CXX) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(UNIT_LIBS) -o $@

check: $(if $(filter-out tests/unit%,$(TESTS)),all) $(UNIT_PROGRAMS) ## run the tests, or only TESTS=PATH
	@$(RM) $(BUILD)/test-results.json
	-@PYTHONDONTWRITEBYTECODE=1 $(LIT) $(LIT_FLAGS) -Dbuild=$(BUILD) -Dllvm_tools=$(LLVM_TOOLS) \
	    -Dlink_flags='$(filter -fsanitize%,$(CFLAGS) $(LDFLAGS))' -o $(BUILD)/test-results.json $(TESTS)
	@$(PYTHON) tests/harness/summary.py $(BUILD)/test-results.json

PLACES ?= cpu 'sm_30 -emulate' spirv hlsl
SEED ?= 0
COUNT ?= 10000
SUITES ?= integers mixed loops

test-random: all ## check COUNT random kernels of each suite on PLACES against the host's C compiler
	$(PYTHON) tests/crosscheck.py $(SUITES) --kc $(BUILD)/kc --seed $(SEED) --count $(COUNT) \
	    --keep $(BUILD)/failures --on $(PLACES)

test-csmith: COUNT = 300
test-csmith: ## install Csmith, and check COUNT of its programs on PLACES
	@$(PACKAGES) install build tests csmith
	@$(MAKE) $(PARALLEL) test-random SUITES=csmith COUNT=$(COUNT)

bench: all ## measure kc against nvcc, or only ROWS=NAME
	$(PYTHON) tests/bench/run.py --kc $(BUILD)/kc --json $(BUILD)/bench.json $(ROWS)

include tests/hlsl/rules.mk

.PHONY: check test-random test-csmith bench
