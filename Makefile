# Builds into build/. `make help` lists the targets.

BUILD ?= build
LLVM_CONFIG ?= llvm-config-22
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla
PROJECT_FLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -ffp-contract=off -I. -I$(BUILD) $(WARNINGS)

LLVM_COMPONENTS := nvptx native orcjit passes
LLVM_FLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBS = $(shell $(LLVM_CONFIG) --link-static --ldflags --libs --system-libs $(LLVM_COMPONENTS))

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(call sources,$(1)))

COMPILER_OBJECTS := $(call objects,support ir frontend passes codegen)

all: $(BUILD)/kc

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/codegen/llvm/%.o: PROJECT_FLAGS += $(LLVM_FLAGS)

# A folder that generates sources adds its rules, and its objects to COMPILER_OBJECTS.
-include $(wildcard */rules.mk)

$(BUILD)/kc: $(COMPILER_OBJECTS) $(call objects,driver runtime)
	$(CXX) $(CFLAGS) $(LDFLAGS) $^ -Wl,--as-needed $(LLVM_LIBS) -pthread -o $@

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)

.PHONY: all
