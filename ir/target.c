#include "ir/target.h"

#include <string.h>

#include "support/arena.h"

#define ONE(op) (1u << ATOMIC_##op)

enum {
    EXCHANGES = ONE(ADD) | ONE(SUB) | ONE(EXCHANGE) | ONE(CAS),
    LOGIC = ONE(AND) | ONE(OR) | ONE(XOR),
    EXTREMES = ONE(MIN_S) | ONE(MIN_U) | ONE(MAX_S) | ONE(MAX_U),
    INTEGER_ATOMICS = EXCHANGES | LOGIC | EXTREMES,
    LIKE_C = CAN_KEEP_SUBNORMALS | CAN_POINT | CAN_INT64 | CAN_ROUND_EXACTLY,
    PTX_NARROW = EXCHANGES | LOGIC | EXTREMES | ONE(INCREMENT) | ONE(DECREMENT) | ONE(FADD),
};

// What each generation of NVIDIA hardware adds, after the PTX ISA's notes on each instruction.
#define SINCE(sm, first, what) ((sm) >= (first) ? (unsigned)(what) : 0u)
#define PTX_WIDE(sm) (EXCHANGES | SINCE(sm, 32, LOGIC | EXTREMES) | SINCE(sm, 60, ONE(FADD)))
#define PTX_CAPABILITIES(sm)                                                                                           \
    (LIKE_C | CAN_APPROXIMATE | CAN_RECIPROCATE | CAN_PERMUTE | CAN_RETURN_EARLY | CAN_OVERLAP_LOADS | CAN_CONTRACT |  \
     CAN_BALLOT | CAN_WAIT_FOR_BLOCKS | CAN_CONVERGE | CAN_PRINT | SINCE(sm, 30, CAN_SHUFFLE | CAN_SHUFFLE_PATTERNS) | \
     SINCE(sm, 80, CAN_REDUCE) | SINCE(sm, 32, CAN_FUNNEL | CAN_LOAD_INVARIANT) |                                      \
     SINCE(sm, 70, CAN_WAIT_APART | CAN_MATCH))

// Before Maxwell every shared atomic is a lock loop. Since then, float and 64-bit arithmetic is a CAS loop.
#define PTX_SLOW(sm) {(sm) < 50 ? PTX_NARROW : ONE(FADD), PTX_WIDE(sm) & ~SINCE(sm, 50, ONE(CAS) | ONE(EXCHANGE))}

#define PTX(number, version)                                                                                           \
    {                                                                                                                  \
        .name = "sm_" #number,                                                                                         \
        .family = FAMILY_PTX,                                                                                          \
        .capabilities = PTX_CAPABILITIES(number),                                                                      \
        .sm = (number),                                                                                                \
        .ptx_version = (version),                                                                                      \
        .cuda_arch = 10 * (number),                                                                                    \
        .shared_atomics = {PTX_NARROW, PTX_WIDE(number)},                                                              \
        .global_atomics = {PTX_NARROW, PTX_WIDE(number)},                                                              \
        .slow_shared_atomics = PTX_SLOW(number),                                                                       \
        .has_system_atomics = (number) >= 60 && (number) != 62,                                                        \
        .has_system_fences = true,                                                                                     \
        .has_intrinsics = true,                                                                                        \
        .has_cache_hints = true,                                                                                       \
        .max_module_constant = 64 << 10,                                                                               \
        .max_groups = {(number) < 30 ? 65535 : INT32_MAX, 65535, 65535},                                               \
        .max_block = {1024, 1024, 64},                                                                                 \
        .sure_shared = 48 << 10,                                                                                       \
        .max_static_shared = 48 << 10,                                                                                 \
        .max_constant = 64 << 10,                                                                                      \
        .max_parameter_bytes = 4096,                                                                                   \
        .max_local = 512 << 10,                                                                                        \
    }

// Direct3D's limits are the same on every device.
#define HLSL(word, model, abilities, wide_atomics)                                                                     \
    {                                                                                                                  \
        .name = (word),                                                                                                \
        .family = FAMILY_HLSL,                                                                                         \
        .capabilities = CAN_CONTRACT | CAN_APPROXIMATE | CAN_APPLY | CAN_CALL_FUNNEL | CAN_FUSE_FUNNEL | (abilities),  \
        .shader_model = (model),                                                                                       \
        .cuda_arch = 350,                                                                                              \
        .shared_atomics = {INTEGER_ATOMICS, wide_atomics},                                                             \
        .global_atomics = {INTEGER_ATOMICS, wide_atomics},                                                             \
        .max_groups = {65535, 65535, 65535},                                                                           \
        .max_block = {1024, 1024, 64},                                                                                 \
        .sure_shared = 32 << 10,                                                                                       \
        .max_static_shared = 32 << 10,                                                                                 \
        .max_constant = 64 << 10,                                                                                      \
        .max_parameter_bytes = 4096,                                                                                   \
        .max_local = 16 << 10,                                                                                         \
        .max_variable_buffer = 512 << 20,                                                                              \
        .direct3d = {true, 128, 64, (model) < 60 ? 8 : 64, (model) < 60 ? 64 : 250, (model) < 60 ? 4096 : 0,           \
                     (model) < 60},                                                                                    \
    }

static const Target targets[] = {
    {
        .name = "cpu",
        .family = FAMILY_CPU,
        .capabilities = LIKE_C | CAN_WAIT_APART | CAN_SERIALISE_BLOCKS | CAN_ROTATE | CAN_PRINT | CAN_BALLOT |
                        CAN_SHUFFLE | CAN_MATCH | CAN_WAIT_FOR_BLOCKS,
        .cuda_arch = 700,
        .has_divider = true,
        .shared_atomics = {EXCHANGES | LOGIC, EXCHANGES | LOGIC},
        .global_atomics = {EXCHANGES | LOGIC, EXCHANGES | LOGIC},
        .has_system_atomics = true,
        .has_system_fences = true,
        .max_groups = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .max_block = {1024, 1024, 64},
        .sure_shared = 128 << 10,
        .max_static_shared = 256 << 10,
        .max_constant = 1 << 30,
        .max_parameter_bytes = 32764,
        .max_local = 512 << 10,
    },
    PTX(20, 32),
    PTX(21, 32),
    PTX(30, 32),
    PTX(32, 40),
    PTX(35, 32),
    PTX(37, 41),
    PTX(50, 40),
    PTX(52, 41),
    PTX(53, 42),
    PTX(60, 50),
    PTX(61, 50),
    PTX(62, 50),
    PTX(70, 60),
    PTX(72, 61),
    PTX(75, 63),
    PTX(80, 70),
    PTX(86, 71),
    PTX(87, 74),
    PTX(88, 90),
    PTX(89, 78),
    PTX(90, 78),
    PTX(100, 86),
    PTX(101, 86),
    PTX(103, 88),
    PTX(110, 90),
    PTX(120, 87),
    PTX(121, 88),
    // Vulkan promises less shared memory and smaller blocks than these, and the runtime asks the device.
    {
        .name = "spirv",
        .family = FAMILY_SPIRV,
        .capabilities = CAN_MOVE_VECTORS | CAN_OVERLAP_LOADS | CAN_CONTRACT | CAN_APPROXIMATE | CAN_FUSE_FUNNEL,
        .cuda_arch = 350,
        .shared_atomics = {INTEGER_ATOMICS, 0},
        .global_atomics = {INTEGER_ATOMICS, 0},
        .may_have_native_floats = true,
        .has_views = true,
        .max_groups = {65535, 65535, 65535},
        .max_block = {1024, 1024, 64},
        .sure_shared = 16 << 10,
        .max_static_shared = 64 << 10,
        .max_constant = 64 << 10,
        .max_parameter_bytes = 4096,
        .max_local = 512 << 10,
        .max_variable_buffer = UINT32_MAX,
    },
    HLSL("hlsl", 50, 0, 0),
    HLSL("cs_5_0", 50, 0, 0),
    HLSL("cs_6_0", 60, CAN_INT64 | CAN_SUBGROUP, 0),
    HLSL("cs_6_6", 66, CAN_INT64 | CAN_SUBGROUP, INTEGER_ATOMICS),
};

// What each `+feature` adds to plain SPIR-V. `slow` is as on NVIDIA hardware. None adds CAN_INT64: NVIDIA's driver has
// too many faults in 64-bit arithmetic, which its hardware does on halves anyway.
static const struct {
    const char *name, *includes;
    unsigned capabilities, narrow_cells;
    AtomicSet global, shared, slow;
} features[] = {
    {.name = "int64", .capabilities = CAN_HOLD_INT64},
    {.name = "atomic64",
     .capabilities = CAN_HOLD_INT64,
     .global = {0, INTEGER_ATOMICS},
     .shared = {0, INTEGER_ATOMICS},
     .slow = {0, INTEGER_ATOMICS & ~(ONE(CAS) | ONE(EXCHANGE))}},
    {.name = "float-atomics", .global = {ONE(FADD), 0}, .shared = {ONE(FADD), 0}, .slow = {ONE(FADD), 0}},
    {.name = "subgroup", .capabilities = CAN_SUBGROUP},
    {.name = "storage8", .narrow_cells = 1},
    {.name = "storage16", .narrow_cells = 2},
    {.name = "double-atomics", .includes = "atomic64", .global = {0, ONE(FADD)}},
};

// `+all` is the first of them, and stays so that the same devices take its modules. `+latest` is the whole table.
enum { FEATURES_OF_ALL = 4 };

const char *target_feature_name(size_t index) { return index < COUNT_OF(features) ? features[index].name : NULL; }

static bool is_word(const char *word, const char *text, size_t length) {
    return strlen(word) == length && memcmp(word, text, length) == 0;
}

static void include_atomics(AtomicSet *set, AtomicSet more) {
    set->narrow |= more.narrow;
    set->wide |= more.wide;
}

static bool add_feature(Target *target, const char *name, size_t length) {
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (!is_word(features[i].name, name, length) && !is_word("latest", name, length) &&
            !(is_word("all", name, length) && i < FEATURES_OF_ALL))
            continue;
        is_known = true;
        target->capabilities |= features[i].capabilities;
        if (features[i].includes)
            add_feature(target, features[i].includes, strlen(features[i].includes));
        target->narrow_cells |= features[i].narrow_cells;
        include_atomics(&target->shared_atomics, features[i].shared);
        include_atomics(&target->global_atomics, features[i].global);
        include_atomics(&target->slow_shared_atomics, features[i].slow);
    }
    return is_known;
}

// `rest` is empty, or each feature with a plus before it.
static bool add_features(Target *target, const char *rest) {
    for (size_t length; *rest; rest += length) {
        length = strcspn(++rest, "+");
        if (target->family != FAMILY_SPIRV || !add_feature(target, rest, length))
            return false;
    }
    return true;
}

const Target *target_at(size_t index) { return index < COUNT_OF(targets) ? &targets[index] : NULL; }

bool target_find(const char *name, Target *target) {
    const size_t length = strcspn(name, "+");
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (is_word(targets[i].name, name, length)) {
            *target = targets[i];
            target->name = name[length] ? name : targets[i].name;
            return add_features(target, name + length);
        }
    return false;
}

bool target_has_atomic(const Target *target, IrSpace space, IrAtomicOp op, IrType type) {
    return (space == SPACE_GLOBAL || atomic_set_has(target->shared_atomics, op, type)) &&
           (space == SPACE_SHARED || atomic_set_has(target->global_atomics, op, type));
}
