# The scanner's patterns, through flex.

FLEX ?= flex
COMPILER_OBJECTS += $(BUILD)/frontend/preprocessor/patterns.o

$(BUILD)/frontend/preprocessor/patterns.c: frontend/preprocessor/patterns.l
	@mkdir -p $(@D)
	$(FLEX) -o $@ $<

$(BUILD)/frontend/preprocessor/patterns.o: $(BUILD)/frontend/preprocessor/patterns.c
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
