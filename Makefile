# Builds into build/. `make help` lists the targets.

BUILD ?= build
LLVM_CONFIG ?= llvm-config-22
CFLAGS ?= -O2 -g
VERSION := $(shell sed -n 's/.*KC_VERSION "\(.*\)"/\1/p' driver/version.h)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla
PROJECT_FLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -ffp-contract=off -fPIC -fno-semantic-interposition \
	-I. -I$(BUILD) $(WARNINGS)

LLVM_COMPONENTS := nvptx native orcjit passes
LLVM_FLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBS = $(shell $(LLVM_CONFIG) --link-static --ldflags --libs --system-libs $(LLVM_COMPONENTS))

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(call sources,$(1)))

COMPILER_OBJECTS := $(call objects,support ir frontend passes codegen)
COMPILER_LIBS = -Wl,--gc-sections -Wl,--as-needed -lSPIRV-Tools $(LLVM_LIBS) -pthread
RUNTIME_OBJECTS := $(call objects,runtime)

# What a stub needs, laid out as in an installation: `kc -cflags` and `kc -libs` point here.
RUNTIME := $(BUILD)/lib/libkcrt.a $(patsubst runtime/%,$(BUILD)/include/%,$(wildcard runtime/kc*.h))

all: $(BUILD)/kc $(RUNTIME) ## build the compiler and the runtime library

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/codegen/llvm/%.o: PROJECT_FLAGS += $(LLVM_FLAGS)

include make/packages.mk

# A folder that generates sources adds its rules, and its objects to COMPILER_OBJECTS.
-include $(filter-out tests/%,$(wildcard */rules.mk frontend/preprocessor/rules.mk))
include make/driver.mk tests/rules.mk

$(BUILD)/lib/libkcrt.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^

$(BUILD)/include/%.h: runtime/%.h
	@mkdir -p $(@D)
	cp $< $@

include make/demo.mk make/fuzz.mk make/install.mk make/math.mk make/quality.mk

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## list these targets
	@sed -n 's/^\([a-z0-9-]*\):.* ## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 14 | sed 's/^/  make /'

-include $(shell find $(addprefix $(BUILD)/,$(wildcard */)) -name '*.d' 2>/dev/null)

.PHONY: all clean help
.DELETE_ON_ERROR:
