// kc's IR: typed SSA with structured control flow.
//
// A function's body is a block: a list of instructions, of which the last, and only the last, ends the block. Three
// constructs hold blocks of their own:
//
//     if (c) {...} else {...}     runs one of two blocks
//     scope {...}                 runs its block once: an inlined call, a switch, a loop body with a `continue`
//     loop {... repeat}           runs its block again and again; `repeat` stands nowhere but at the end of that block
//
// `break` leaves any enclosing construct, however far out, and is also how an `if` or a scope ends normally. Its
// operands become the construct's results. A loop's carried values start as its operands and go on as those of
// `repeat`.
//
// A value is visible to the end of its block, nested blocks included, and nowhere else. So every definition comes
// before its uses in a walk, which is why there are no lists of uses: a pass calls ir_replace, and the users pick the
// replacement up when the walk reaches them.
#ifndef KC_IR_IR_H
#define KC_IR_IR_H

#include "ir/interface.h"
#include "ir/ops.h"
#include "ir/simd.h"
#include "support/table.h"

typedef struct IrValue IrValue;
typedef struct IrObject IrObject;
typedef struct IrFunction IrFunction;
typedef struct IrModule IrModule;
typedef VECTOR(IrValue *) IrValueList;

// A pointer among an object's initial bytes.
typedef struct {
    uint64_t offset;
    IrObject *target;
    int64_t addend;
} IrRelocation;

// Where a local object of a gang form lies. A fork copies the first kind, and shares the second.
typedef enum { HOME_GANG, HOME_FRAME, HOME_STACK } IrHome;

// A variable in memory. Local objects belong to a function and start unset. One in SPACE_PARAMETER is a struct
// parameter of a kernel, where the launch has put it. All others belong to the module.
struct IrObject {
    const char *name; // from the source, so not unique
    Location location;
    uint32_t id; // unique in the module
    IrSpace space;
    uint64_t size, alignment;
    const uint8_t *initial; // `size` bytes, or NULL for zeros; global and constant objects only
    VECTOR(IrRelocation) relocations;
    bool is_immutable;    // `const`: not even the host changes it, so its loads may be folded
    bool is_dynamic;      // `extern __shared__`; the module has one such object at most, and its size is 0
    const HostType *type; // of a variable that the host may name, else NULL
    uint32_t parameter;   // in SPACE_PARAMETER: its index
    IrHome home;
};

// Whether it stays the same while a kernel runs.
static inline bool ir_is_read_only(const IrObject *object) {
    return object->space == SPACE_CONSTANT || object->space == SPACE_PARAMETER || object->is_immutable;
}

// The cache hint of `__ldcg`, `__stwt` and their kin, by PTX's names. It changes no result: an access that must see or
// be seen by other blocks at once is volatile as well.
typedef enum { HINT_NONE, HINT_NC, HINT_CA, HINT_CG, HINT_CS, HINT_LU, HINT_CV, HINT_WB, HINT_WT } IrHint;

// Memory in parts that cannot overlap. This bit stands for all that has no bit of its own.
enum { REGION_REST = 1 };

// What an atomic becomes in expand_held_atomics. Until then it stays whole, so that a gang can do it lane by lane.
typedef enum { HELD_NOT, HELD_AS_PLAIN, HELD_AS_LOOP } IrHeld;

typedef struct {
    uint32_t regions;   // those that it may touch, as bits; 0 if that is not known
    uint32_t alignment; // what the address is known to be a multiple of; below the access's size only in packed structs
    bool is_volatile;
    bool is_invariant; // nothing writes this memory while the kernel runs
    bool is_copy;      // a store of memcpy's, whose bytes may be those of any type
    bool is_explained; // a pass has made it, or has said what it becomes
    bool may_be_unset; // a load that only copies, and so is no fault on memory that nothing has written
    bool needs_order;  // until the forms are chosen: a loop waits on this read, so its memory must be ordered
    bool looks_first;  // an atomic that the source skips when it sees that the cell would not change
    uint8_t family;    // if not 0: code whose accesses are all of one family leaves the same bits in any order
    uint8_t run;       // if it is one access with its neighbours, how many are left with itself; else 0
    IrHint hint;
    IrAtomicOp atomic;
    IrScope scope;
    uint8_t held;   // an IrHeld
    uint8_t memory; // in a gang form: the IrSpace that it reaches
} IrAccess;

typedef struct {
    IrValue *first, *last;
    IrValue *owner; // the construct, or NULL for a function's body
} IrBlock;

enum { UNROLL_DEFAULT = 0, UNROLL_NEVER = 1, UNROLL_FULLY = INT32_MAX }; // else the N of `#pragma unroll N`

typedef struct {
    IrBlock blocks[2]; // the second is an if's else
    IrValueList results, carried;
    uint32_t unroll;
} IrConstruct;

// The bits of an integer or bool that are the same whenever it is computed.
typedef struct {
    uint64_t zeros, ones;
} KnownBits;

// An instruction, and the value that it gives.
struct IrValue {
    IrOp op;
    IrType type;
    uint32_t id; // below the function's value_count: an index for a pass's own tables
    uint32_t operand_count;
    IrValue **operands;
    IrBlock *block; // NULL for leaves, results and carried values
    IrValue *previous, *next;
    IrValue *replacement;
    const char *name; // of the source variable that held it, or NULL
    Location location;
    KnownBits known;
    IrSpace space; // of a pointer, once infer_spaces has run; a pointer of any space may flow into a generic one
    // ADD, SUB, MUL, SHL: whenever it runs, the result fits its type as a signed number. That may rest on the
    // conditions around it, so ir_remove clears this, and so must a pass that makes a copy run where the original would
    // not.
    bool no_wrap;
    bool is_varying; // in a finished gang form: it is a vector, with a value for each lane
    bool is_called;  // likewise: the instruction set lacks it, so a function goes through the lanes
    union {
        uint64_t bits; // CONSTANT, zero-extended
        struct {
            uint32_t index, offset;
        } parameter;
        IrObject *object; // ADDRESS
        struct {
            IrBuiltin which;
            uint32_t axis;
        } builtin;
        uint64_t array_bytes; // OFFSET, until it is simplified: the size of the array that it subscripts, or 0
        IrAccess access;      // LOAD, STORE, ATOMIC; FENCE uses the scope
        struct {
            bool is_apart;       // BARRIER, BARRIER_COUNT: the lanes of a warp may not come to it together
            bool is_only_tested; // BALLOT, BARRIER_COUNT: if it is not 0, it may give any other value but 0
        };
        bool is_long;           // a division of i64: operands that fit in a word go another way
        bool is_for_atomics;    // WARP_SYNC: it need only order atomics with other accesses to their cells
        const uint16_t *picks;  // PICK_LANES: for each lane, its place among the lanes of the operands
        IrFunction *callee;     // CALL, APPLY
        IrConstruct *construct; // IF, LOOP, SCOPE
        IrValue *target;        // BREAK, REPEAT: their construct
        struct {
            IrValue *owner;
            uint32_t index;
        } merge; // RESULT, CARRIED
    };
};

// On the CPU a kernel may also have gang forms. One runs `lanes` consecutive threads at once, in the lanes of vectors.
// All lanes take the same way through it, and masks say which of them a step is for. See passes/gangs/gangs.h.
typedef struct {
    uint32_t lanes;
    bool is_flat;                     // a gang may go on into the block's next row; else each row starts a new one
    uint32_t least_row, row_multiple; // they serve the blocks whose x is at least the one and a multiple of the other
} IrGangs;

// Functions other than kernels take and give scalars only. A struct travels as a pointer to the caller's copy.
struct IrFunction {
    IrModule *module;
    const char *name;  // as the user would write it
    const char *entry; // a kernel's symbol: a C identifier, unique in the module; the name itself for a plain kernel
    Location location;
    bool is_kernel;
    IrType result_type;
    VECTOR(IrParameter) parameters;
    IrBlock body;
    uint32_t value_count;
    Table leaves;

    // The rest is for kernels.
    LaunchNeeds needs;
    Location double_literal; // the first of them, if literals are the source's only doubles
    bool flushes_subnormals; // -use_fast_math: operations on f32 take and give zero for them
    bool runs_in_rounds;     // its waits have been rewritten, as passes/threads/rounds.h tells
    bool keeps_its_flow;     // its lanes part and meet by the shape of its branches, which no back end may change
    // A kernel that runs once after the last dispatch, with the same arguments, on any one-dimensional grid that fits
    // one dispatch. It is in the module's list too, and users do not see it. That of a kernel in phases is its settler,
    // which runs between its rounds and may have a finisher of its own.
    IrFunction *finisher;
    bool is_finisher;
    VECTOR(IrFunction *) gang_forms; // of those that serve a launch, the last is the best
    bool needs_only_gangs;           // its one launch is known, and they serve that

    // These are for a gang form.
    IrGangs gangs;
    const Simd *simd;
    IrObject *lane_slots; // where vectors are taken apart, or NULL
};

struct IrModule {
    Arena *arena;
    VECTOR(IrFunction *) functions; // after inlining, kernels alone
    VECTOR(IrObject *) objects;     // all but those of a function
    uint32_t object_count;
    bool binds_at_any_cell; // see ir/bindings.h
    bool has_line_info;     // -g: back ends say which source line each instruction came from
};

static inline const char *ir_hint_name(IrHint hint) {
    static const char *const names[] = {"", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"};
    return names[hint];
}

// The name of an object that the source does not name. Values that come out of it have no name.
extern const char ir_unnamed[];

IrModule *ir_module_create(Arena *arena);
IrFunction *ir_function_create(IrModule *module, const char *name, Location location);
IrObject *ir_object_create(IrModule *module, IrSpace space, const char *name, uint64_t size, uint64_t alignment);

// Appends a parameter that the runtime fills in, and returns its index.
uint32_t ir_add_hidden_parameter(IrFunction *kernel, const char *name, ParameterRole role);

// The objects whose address a function takes, each once, in order of first use.
typedef VECTOR(IrObject *) IrObjectList;
IrObjectList ir_used_objects(Arena *arena, const IrFunction *function);

// A value in no block, with room for its operands. ir/builder.h is the usual way to make one.
IrValue *ir_value_create(IrFunction *function, IrOp op, IrType type, uint32_t operand_count);
void ir_append_operands(IrFunction *function, IrValue *value, IrValue *const *operands, uint32_t count);
IrValue *ir_add_result(IrFunction *function, IrValue *construct, IrType type);
IrValue *ir_add_carried(IrFunction *function, IrValue *loop, IrType type); // the caller appends the operands

// Puts `value` before `before`, or at the block's end if that is NULL.
void ir_insert(IrBlock *block, IrValue *before, IrValue *value);
void ir_remove(IrValue *value);

// These are for moves after which an instruction runs no more often than before. The second moves `first` and all that
// follows it in its block.
void ir_move(IrValue *value, IrBlock *block, IrValue *before);
void ir_move_tail(IrValue *first, IrBlock *block, IrValue *before);

// Removes `old`. Its users go on to `value` at their next ir_update_operands.
void ir_replace(IrValue *old, IrValue *value);
IrValue *ir_resolve(IrValue *value);
void ir_update_operands(IrValue *value);
void ir_update_function(IrFunction *function);

static inline bool ir_is_construct(const IrValue *value) { return ir_op_has(value->op, TRAIT_CONSTRUCT); }
static inline bool ir_is_leaf(const IrValue *value) { return ir_ops[value->op].shape == SHAPE_LEAF; }
static inline bool ir_is_constant(const IrValue *value) { return value->op == IR_CONSTANT; }
static inline bool ir_equals(const IrValue *value, uint64_t bits) {
    return ir_is_constant(value) && value->bits == bits;
}
static inline bool ir_is_access(const IrValue *value) { return value->op >= IR_LOAD && value->op <= IR_ATOMIC; }
static inline bool ir_is_in_run(const IrValue *value) { return ir_is_access(value) && value->access.run; }
static inline unsigned ir_block_count(const IrValue *value) { return value->op == IR_IF ? 2 : ir_is_construct(value); }
static inline IrBlock *ir_block(const IrValue *construct, unsigned index) {
    return &construct->construct->blocks[index];
}

// The construct whose block holds this instruction, or NULL.
static inline IrValue *ir_parent(const IrValue *value) { return value->block->owner; }

// Whether a value is defined in one of the construct's blocks, at any depth, or is carried by it.
bool ir_is_inside(const IrValue *value, const IrValue *construct);

// Of two instructions in the order of a walk: whether the second runs only after the first has begun.
bool ir_follows(const IrValue *later, const IrValue *earlier);

// Whether an instruction inside a construct is a return, or a break that takes the thread out of that construct.
static inline bool ir_leaves(const IrValue *instruction, const IrValue *construct) {
    return instruction->op == IR_RETURN ||
           (instruction->op == IR_BREAK && !ir_is_inside(instruction->target, construct));
}

// The innermost loop around an instruction, or NULL.
IrValue *ir_innermost_loop(const IrValue *instruction);
static inline bool ir_is_in_loop(const IrValue *instruction) { return ir_innermost_loop(instruction); }

// Whether a block ends by a break to its own construct.
static inline bool ir_falls_through(const IrBlock *block) {
    return block->last->op == IR_BREAK && block->last->target == block->owner;
}

// The type that a load, store or atomic moves.
static inline IrType ir_access_type(const IrValue *access) {
    return access->op == IR_STORE ? access->operands[1]->type : access->type;
}

// For load_lanes, store_lanes, gather and scatter. What a load stores is NULL.
static inline IrValue *ir_lanes_mask(const IrValue *access) { return access->operands[access->operand_count - 1]; }
static inline IrValue *ir_lanes_stored(const IrValue *access) {
    return access->type == IR_VOID ? access->operands[access->operand_count - 2] : NULL;
}
static inline IrType ir_lanes_type(const IrValue *access) {
    return (access->type == IR_VOID ? ir_lanes_stored(access) : access)->type;
}

// Whether it must run even if its value is unused.
bool ir_has_effect(const IrValue *value);

// The instruction after this one in a walk of `root`: a construct comes before its contents.
IrValue *ir_walk_next(const IrBlock *root, const IrValue *value);

// These visit the instructions of one block, or of it and all blocks inside it. The body may remove the instruction
// (if it is no construct, for IR_WALK) and add others beside it, which are not visited.
#define IR_FOR_EACH(value, block)                                                                                      \
    for (IrValue *value = (block)->first, *value##_next; (value) && (value##_next = (value)->next, true);              \
         (value) = value##_next)
#define IR_WALK(value, root)                                                                                           \
    for (IrValue *value = (root)->first, *value##_next; (value) && (value##_next = ir_walk_next(root, value), true);   \
         (value) = value##_next)

#endif
