// Loads, stores and atomics, barriers and fences, and warp operations.
#include "codegen/spirv/emitter.h"
#include "support/bits.h"

enum { LARGEST_TERM = 1 << 24 };

static const SpvOp atomics[ATOMIC_OP_COUNT] = {
    [ATOMIC_ADD] = SpvOpAtomicIAdd,
    [ATOMIC_SUB] = SpvOpAtomicISub,
    [ATOMIC_MIN_S] = SpvOpAtomicSMin,
    [ATOMIC_MIN_U] = SpvOpAtomicUMin,
    [ATOMIC_MAX_S] = SpvOpAtomicSMax,
    [ATOMIC_MAX_U] = SpvOpAtomicUMax,
    [ATOMIC_AND] = SpvOpAtomicAnd,
    [ATOMIC_OR] = SpvOpAtomicOr,
    [ATOMIC_XOR] = SpvOpAtomicXor,
    [ATOMIC_EXCHANGE] = SpvOpAtomicExchange,
    [ATOMIC_CAS] = SpvOpAtomicCompareExchange,
    [ATOMIC_FADD] = SpvOpAtomicFAddEXT,
};

static const RootView *view_of(const Emitter *emitter, const IrValue *access) {
    return &emitter->views[root_place(&emitter->roots, access)];
}

static uint32_t with_constant(Emitter *emitter, SpvOp op, uint32_t word, uint32_t constant) {
    const uint32_t id = spirv_word(emitter, constant);
    return spirv_compute(emitter, op, spirv_type(emitter, IR_I32), WORDS(word, id));
}

// A constant term is added after the shift, where a driver can make it part of the instruction. What is left of the
// index may be negative.
static uint32_t element_index(Emitter *emitter, const IrValue *index, uint32_t length, uint32_t skipped) {
    if (length > 1 && index->op == IR_ADD && ir_is_constant(index->operands[1]) &&
        index->operands[1]->bits % length == 0) {
        const int64_t term = (int64_t)sign_extend(index->operands[1]->bits, 32);
        if (term > -LARGEST_TERM && term < LARGEST_TERM) {
            skipped += (uint32_t)(term / length);
            index = index->operands[0];
        }
    }
    uint32_t id = spirv_id(emitter, index);
    if (length > 1)
        id = with_constant(emitter, SpvOpShiftRightArithmetic, id, trailing_zeros(length));
    return skipped ? with_constant(emitter, SpvOpIAdd, id, skipped) : id;
}

// Of a cell, or of the vector of `length` words that starts with it.
static uint32_t element_address(Emitter *emitter, const IrValue *access, uint32_t length) {
    const RootView *view = view_of(emitter, access);
    const IrType cell = ir_access_type(access);
    const uint32_t type = spirv_pointer_type(emitter, view->storage, spirv_element_type(emitter, cell, length));
    const uint32_t skipped = (uint32_t)(view->start / length / ir_size(cell));
    const uint32_t index = element_index(emitter, ir_access_index(access), length, skipped);
    if (view->array)
        return spirv_compute(emitter, SpvOpAccessChain, type, WORDS(view->array, index));
    const uint32_t variable = length > 1 ? view->vectors[length] : view->cells[cell];
    return spirv_compute(emitter, SpvOpAccessChain, type, WORDS(variable, spirv_word(emitter, 0), index));
}

static uint32_t cell_address(Emitter *emitter, const IrValue *access) { return element_address(emitter, access, 1); }

static void emit_vector(Emitter *emitter, const IrValue *access, uint32_t length) {
    const uint32_t address = element_address(emitter, access, length), type = spirv_vector_type(emitter, length);
    if (access->op == IR_LOAD) {
        const uint32_t vector = spirv_compute(emitter, SpvOpLoad, type, WORDS(address));
        for (uint32_t i = 0; i < length; i++, access = access->next)
            spirv_give(emitter, access, SpvOpCompositeExtract, WORDS(vector, i));
        return;
    }
    uint32_t words[4];
    for (uint32_t i = 0; i < length; i++, access = access->next)
        words[i] = spirv_operand(emitter, access, 1);
    spirv_code(emitter, SpvOpStore,
               WORDS(address, spirv_compute(emitter, SpvOpCompositeConstruct, type, (Words){words, length})));
}

// Vulkan has no scope wider than the device.
static SpvScope scope_of(IrScope scope) { return scope == SCOPE_BLOCK ? SpvScopeWorkgroup : SpvScopeDevice; }

static uint32_t scope_of_access(Emitter *emitter, const IrValue *access) {
    const bool is_shared = view_of(emitter, access)->storage == SpvStorageClassWorkgroup;
    return spirv_word(emitter, scope_of(is_shared ? SCOPE_BLOCK : access->access.scope));
}

// A load of one byte takes the whole word, whose other bytes a neighbour may be storing with a CAS just then. To Vulkan
// that is a data race, unless the load is atomic too. So is the first guess of any CAS loop.
static bool may_meet_atomic(const Emitter *emitter, const IrValue *access) {
    return access->op == IR_LOAD && !access->access.is_volatile && (access->type == IR_I32 || access->type == IR_I64) &&
           emitter->roots.list.items[root_place(&emitter->roots, access)].has_atomics;
}

static void emit_atomic_load(Emitter *emitter, const IrValue *load) {
    const uint32_t address = cell_address(emitter, load), scope = scope_of_access(emitter, load);
    spirv_give(emitter, load, SpvOpAtomicLoad, WORDS(address, scope, spirv_word(emitter, SpvMemorySemanticsMaskNone)));
}

static void emit_cell(Emitter *emitter, const IrValue *access) {
    const IrType cell = ir_access_type(access);
    uint32_t words[3] = {cell_address(emitter, access)}, count = 1;
    if (access->op == IR_STORE) {
        const uint32_t stored = spirv_operand(emitter, access, 1);
        words[count++] = ir_is_narrow(cell)
                             ? spirv_compute(emitter, SpvOpUConvert, spirv_type(emitter, cell), WORDS(stored))
                             : stored;
    }
    if (access->access.is_volatile)
        words[count++] = SpvMemoryAccessVolatileMask;
    const Words operands = {words, count};
    if (access->op == IR_STORE)
        spirv_code(emitter, SpvOpStore, operands);
    else if (ir_is_narrow(cell))
        spirv_give(emitter, access, SpvOpUConvert,
                   WORDS(spirv_compute(emitter, SpvOpLoad, spirv_type(emitter, cell), operands)));
    else
        spirv_give(emitter, access, SpvOpLoad, operands);
}

// A run is one element of a buffer, and one or more of an array.
static void emit_run(Emitter *emitter, const IrValue *access, uint32_t run_length) {
    const RootView *view = view_of(emitter, access);
    const uint32_t length = view->array ? view->length : run_length;
    for (uint32_t i = 0; i < run_length; i++, access = access->next)
        if (length == 1)
            emit_cell(emitter, access);
        else if (i % length == 0)
            emit_vector(emitter, access, length);
}

static void emit_load_or_store(Emitter *emitter, const IrValue *access) {
    if (ir_access_root(access)->space == SPACE_PARAMETER)
        spirv_load_from_parameter(emitter, access);
    else if (access->access.run)
        emit_run(emitter, access, ir_run_length(access));
    else if (may_meet_atomic(emitter, access))
        emit_atomic_load(emitter, access);
    else
        emit_cell(emitter, access);
}

static void emit_atomic(Emitter *emitter, const IrValue *atomic) {
    const uint32_t address = cell_address(emitter, atomic), scope = scope_of_access(emitter, atomic);
    const uint32_t relaxed = spirv_word(emitter, SpvMemorySemanticsMaskNone), first = spirv_operand(emitter, atomic, 1);
    const SpvOp op = atomics[atomic->access.atomic];
    if (op == SpvOpAtomicCompareExchange)
        spirv_give(emitter, atomic, op,
                   WORDS(address, scope, relaxed, relaxed, spirv_operand(emitter, atomic, 2), first));
    else if (op)
        spirv_give(emitter, atomic, op, WORDS(address, scope, relaxed, first));
    else
        spirv_refuse(emitter, atomic);
}

// Ordering buffers too costs a fence after each barrier on NVIDIA's hardware.
static uint32_t ordering(Emitter *emitter) {
    const bool orders_buffers = emitter->roots.barriers_order_buffers || emitter->roots.barriers_order_overlaps;
    return spirv_word(emitter, SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask |
                                   (orders_buffers ? SpvMemorySemanticsUniformMemoryMask : 0));
}

static void emit_barrier(Emitter *emitter, SpvScope scope) {
    const uint32_t scope_id = spirv_word(emitter, scope);
    spirv_code(emitter, SpvOpControlBarrier, WORDS(scope_id, scope_id, ordering(emitter)));
}

static void emit_fence(Emitter *emitter, const IrValue *fence) {
    const uint32_t scope = spirv_word(emitter, scope_of(fence->access.scope));
    spirv_code(emitter, SpvOpMemoryBarrier, WORDS(scope, ordering(emitter)));
}

// Each warp of the subgroup has one word of the ballot. Where the subgroup is one warp, which the driver knows, that is
// the first word, and a ballot that is only tested is the subgroup's own vote.
static void emit_ballot(Emitter *emitter, const IrValue *ballot) {
    const uint32_t scope = spirv_word(emitter, SpvScopeSubgroup), vote = spirv_operand(emitter, ballot, 1);
    const uint32_t votes =
        spirv_compute(emitter, SpvOpGroupNonUniformBallot, spirv_vector_type(emitter, 4), WORDS(scope, vote));
    const uint32_t word = spirv_type(emitter, IR_I32), truth = spirv_type(emitter, IR_BOOL);
    const uint32_t place = with_constant(emitter, SpvOpUDiv, emitter->subgroup_lane, WARP_SIZE);
    const uint32_t of_warp = spirv_compute(emitter, SpvOpVectorExtractDynamic, word, WORDS(votes, place));
    uint32_t of_subgroup;
    if (ballot->is_only_tested) {
        const uint32_t any = spirv_compute(emitter, SpvOpGroupNonUniformAny, truth, WORDS(scope, vote));
        const uint32_t one = spirv_word(emitter, 1), zero = spirv_word(emitter, 0);
        of_subgroup = spirv_compute(emitter, SpvOpSelect, word, WORDS(any, one, zero));
    } else {
        of_subgroup = spirv_compute(emitter, SpvOpCompositeExtract, word, WORDS(votes, 0));
    }
    const uint32_t is_one_warp =
        spirv_compute(emitter, SpvOpIEqual, truth, WORDS(emitter->subgroup_size, spirv_word(emitter, WARP_SIZE)));
    spirv_give(emitter, ballot, SpvOpSelect, WORDS(is_one_warp, of_subgroup, of_warp));
}

static void emit_shuffle(Emitter *emitter, const IrValue *shuffle) {
    const uint32_t first_lane =
        with_constant(emitter, SpvOpBitwiseAnd, emitter->subgroup_lane, ~(uint32_t)(WARP_SIZE - 1));
    const uint32_t moved = spirv_operand(emitter, shuffle, 1), lane = spirv_operand(emitter, shuffle, 2);
    const uint32_t source =
        spirv_compute(emitter, SpvOpBitwiseOr, spirv_type(emitter, IR_I32), WORDS(first_lane, lane));
    spirv_give(emitter, shuffle, SpvOpGroupNonUniformShuffle,
               WORDS(spirv_word(emitter, SpvScopeSubgroup), moved, source));
}

void spirv_emit_effect(Emitter *emitter, const IrValue *value) {
    switch (value->op) {
    case IR_LOAD:
    case IR_STORE: emit_load_or_store(emitter, value); break;
    case IR_ATOMIC: emit_atomic(emitter, value); break;
    case IR_BARRIER: emit_barrier(emitter, SpvScopeWorkgroup); break;
    case IR_WARP_SYNC: emit_barrier(emitter, SpvScopeSubgroup); break;
    case IR_FENCE: emit_fence(emitter, value); break;
    case IR_BALLOT: emit_ballot(emitter, value); break;
    case IR_SHUFFLE: emit_shuffle(emitter, value); break;
    default: spirv_refuse(emitter, value);
    }
}
