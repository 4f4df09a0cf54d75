# The parser, through bison, and the prelude, through a tool that indexes it.

BISON ?= bison
GRAMMAR := $(BUILD)/frontend/syntax/grammar
PRELUDE := $(sort $(wildcard frontend/prelude/*.k))
INDEXER := $(BUILD)/frontend/prelude/make_index
COMPILER_OBJECTS := $(filter-out $(INDEXER).o,$(COMPILER_OBJECTS)) $(GRAMMAR).o $(BUILD)/frontend/prelude/index.o

$(GRAMMAR).c $(GRAMMAR).h &: frontend/syntax/grammar.y
	@mkdir -p $(@D)
	$(BISON) -Wall -Werror --header=$(GRAMMAR).h -o $(GRAMMAR).c $<

$(call objects,frontend): | $(GRAMMAR).h

$(INDEXER): $(INDEXER).o $(call objects,support frontend/preprocessor) $(BUILD)/frontend/preprocessor/patterns.o \
		$(addprefix $(BUILD)/,frontend/syntax/lexeme.o frontend/syntax/outline.o ir/target.o ir/ops.o)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/frontend/prelude/index.c: $(INDEXER) $(PRELUDE) $(wildcard frontend/prelude/*/*.k frontend/prelude/*/*/*.k)
	$(INDEXER) $(PRELUDE) > $@

$(GRAMMAR).o $(BUILD)/frontend/prelude/index.o: %.o: %.c
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
