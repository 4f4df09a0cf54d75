// Loads, stores and atomics in PTX.
#include "codegen/llvm/ptx_memory.h"

#include "support/bits.h"

static const char *atomic_operation(IrAtomicOp op) {
    static const char *const names[ATOMIC_OP_COUNT] = {
        [ATOMIC_ADD] = "add.u",       [ATOMIC_SUB] = "add.u",       [ATOMIC_MIN_S] = "min.s", [ATOMIC_MIN_U] = "min.u",
        [ATOMIC_MAX_S] = "max.s",     [ATOMIC_MAX_U] = "max.u",     [ATOMIC_AND] = "and.b",   [ATOMIC_OR] = "or.b",
        [ATOMIC_XOR] = "xor.b",       [ATOMIC_EXCHANGE] = "exch.b", [ATOMIC_CAS] = "cas.b",   [ATOMIC_FADD] = "add.f",
        [ATOMIC_INCREMENT] = "inc.u", [ATOMIC_DECREMENT] = "dec.u",
    };
    return names[op];
}

// Before sm_60 every atomic has the device's scope, and warn_of_scopes has said so.
static const char *atomic_scope(Translator *t, const IrValue *value, IrSpace space) {
    if (value->access.scope == SCOPE_DEVICE || space == SPACE_SHARED || ptx_of(t)->target->sm < 60)
        return "";
    return value->access.scope == SCOPE_BLOCK ? ".cta" : ".sys";
}

static IrSpace space_of(const IrValue *pointer) {
    return pointer->op == IR_ADDRESS ? pointer->object->space : pointer->space;
}

// As assembly, because LLVM would widen the scope of some atomics and turn others into loops.
LLVMValueRef ptx_atomic(Translator *t, const IrValue *value) {
    const IrAtomicOp op = value->access.atomic;
    IrSpace space = space_of(value->operands[0]);
    if (space != SPACE_GLOBAL && space != SPACE_SHARED)
        space = SPACE_GENERIC;
    if (!target_has_atomic(ptx_of(t)->target, space, op, value->type))
        return NULL;
    LLVMValueRef operands[3] = {value_as(t, value->operands[0], pointer_type(t, space))};
    for (uint32_t i = 1; i < value->operand_count; i++)
        operands[i] = operand_of(t, value, i);
    if (op == ATOMIC_SUB)
        operands[1] = LLVMBuildNeg(t->builder, operands[1], "");

    const char *place = space == SPACE_GLOBAL ? ".global" : space == SPACE_SHARED ? ".shared" : "";
    const char *code = arena_format(t->arena, "atom%s%s.%s%u \t$0, [$1], $2%s;", atomic_scope(t, value, space), place,
                                    atomic_operation(op), ir_width(value->type), op == ATOMIC_CAS ? ", $3" : "");
    const char cell = register_class(value->type);
    const char *constraints = arena_format(t->arena, "=%c,%c,%c,%.*s~{memory}", cell, space == SPACE_SHARED ? 'r' : 'l',
                                           cell, op == ATOMIC_CAS ? 2 : 0, (const char[]){cell, ','});
    return call_assembly(t, t->types[value->type], code, constraints, true, operands, value->operand_count);
}

enum { LONGEST_RUN = 4 };

// What a pass may put among the parts of a run: arithmetic, and accesses to its own variables.
static bool may_stand_between(const IrValue *value) {
    return ir_op_has(value->op, TRAIT_PURE) ||
           (ir_is_access(value) && !value->access.hint && space_of(value->operands[0]) == SPACE_LOCAL);
}

// The accesses of the run that `part` is in, and their number. If a pass has torn the run, `part` stands alone.
static unsigned find_run(const IrValue *part, const IrValue *run[LONGEST_RUN]) {
    const IrValue *first = part;
    for (const IrValue *at = part->previous; at && part->access.run; at = at->previous) {
        if (at->op == part->op && at->access.run == first->access.run + 1)
            first = at;
        else if (!may_stand_between(at))
            break;
    }
    unsigned count = 0;
    for (const IrValue *at = first; count < first->access.run; at = at->next) {
        if (at->op == part->op && at->access.run == first->access.run - count)
            run[count++] = at;
        else if (!may_stand_between(at))
            break;
    }
    if (count == first->access.run && is_power_of_two(count))
        return count;
    run[0] = part;
    return 1;
}

// `.cg` and `.cv` would not do for a volatile access: ptxas takes a loop that waits on such a load out of the program.
static const char *hinted_opcode(Translator *t, const IrValue *first, unsigned count) {
    const IrAccess *access = &first->access;
    const bool is_global = space_of(first->operands[0]) == SPACE_GLOBAL;
    const bool has_hint = !access->is_volatile && (access->hint != HINT_NC || (access->is_invariant && is_global));
    return arena_format(t->arena, "%s%s%s%s%s%s.b%u", first->op == IR_LOAD ? "ld" : "st",
                        access->is_volatile ? ".volatile" : "", is_global ? ".global" : "", has_hint ? "." : "",
                        has_hint ? ir_hint_name(access->hint) : "",
                        count == 1   ? ""
                        : count == 2 ? ".v2"
                                     : ".v4",
                        ir_width(ir_access_type(first)));
}

// The parts travel as integers. PTX has no registers of one byte.
static IrType part_type(const IrValue *access) {
    return ir_integer_type((unsigned)larger(ir_width(ir_access_type(access)), 16));
}

static LLVMValueRef stored_bits(Translator *t, const IrValue *store) {
    const IrValue *value = store->operands[1];
    LLVMTypeRef bits = t->types[ir_integer_type(ir_width(value->type))];
    LLVMValueRef stored = value_as(t, value, t->types[value->type]);
    if (value->type != IR_POINTER) // for the reason that spell_store in ptx_spelling.c gives
        stored = ptx_opaque(t, stored, value->type);
    return resize_unsigned(
        t, LLVMBuildCast(t->builder, value->type == IR_POINTER ? LLVMPtrToInt : LLVMBitCast, stored, bits, ""),
        part_type(store));
}

// A run of loads is written where it starts, and a run of stores where it ends.
static LLVMValueRef hinted_access(Translator *t, const IrValue *value) {
    const IrValue *run[LONGEST_RUN];
    const unsigned count = find_run(value, run);
    const bool loads = value->op == IR_LOAD;
    if (value != run[loads ? 0 : count - 1])
        return loads ? t->values[value->id] : constant_of(t, IR_I32, 0);
    const IrValue *pointer = run[0]->operands[0];
    const IrSpace space = space_of(pointer) == SPACE_GLOBAL ? SPACE_GLOBAL : SPACE_GENERIC;
    LLVMValueRef operands[LONGEST_RUN + 1];
    LLVMTypeRef types[LONGEST_RUN];
    Text parts = {.arena = t->arena}, constraints = {.arena = t->arena};
    for (unsigned i = 0; i < count; i++) {
        types[i] = t->types[part_type(value)];
        operands[i] = loads ? NULL : stored_bits(t, run[i]);
        text_format(&parts, "%s$%u%s", i ? ", " : count > 1 ? "{" : "", i, i && i + 1 == count ? "}" : "");
        text_format(&constraints, "%s%c,", loads ? "=" : "", register_class(part_type(value)));
    }
    text_append(&constraints, "l,~{memory}");
    operands[count] = value_as(t, pointer, pointer_type(t, space));
    const char *opcode = hinted_opcode(t, run[0], count);
    if (!loads)
        return call_assembly(t, t->types[IR_VOID],
                             arena_format(t->arena, "%s \t[$%u], %s;", opcode, count, parts.bytes), constraints.bytes,
                             true, operands, count + 1);
    LLVMValueRef all = call_assembly(t, count > 1 ? LLVMStructTypeInContext(t->context, types, count, false) : types[0],
                                     arena_format(t->arena, "%s \t%s, [$%u];", opcode, parts.bytes, count),
                                     constraints.bytes, true, operands + count, 1);
    for (unsigned i = 0; i < count; i++)
        t->values[run[i]->id] = bits_as(t, count > 1 ? LLVMBuildExtractValue(t->builder, all, i, "") : all, run[i]);
    return t->values[value->id];
}

// LLVM itself writes a scalar that is volatile or invariant, and hints mean nothing outside global memory.
static bool needs_assembly(const IrValue *value) {
    const IrAccess *access = &value->access;
    const IrSpace space = space_of(value->operands[0]);
    return access->hint && (space == SPACE_GLOBAL || space == SPACE_GENERIC) &&
           access->alignment >= ir_size(ir_access_type(value)) &&
           (access->run || (!access->is_volatile && access->hint != HINT_NC));
}

// LLVM loses track of a local variable's alignment at the cast of its address.
static uint64_t known_alignment(const IrValue *access) {
    const IrValue *base = access->operands[0];
    uint64_t offset = 0;
    for (; base->op == IR_OFFSET && ir_is_constant(base->operands[1]); base = base->operands[0])
        offset += base->operands[1]->bits;
    if (base->op != IR_ADDRESS || base->object->space != SPACE_LOCAL)
        return access->access.alignment;
    return UINT64_C(1) << trailing_zeros(offset | local_alignment(base->object->size, base->object->alignment));
}

void ptx_order_memory(Translator *t) { call_assembly(t, t->types[IR_VOID], "", "~{memory}", true, NULL, 0); }

// LLVM keeps a volatile access in order only with other volatile ones. kc keeps it in order with all.
static LLVMValueRef volatile_access(Translator *t, const IrValue *value) {
    if (space_of(value->operands[0]) == SPACE_LOCAL)
        return translate_operation(t, value);
    ptx_order_memory(t);
    LLVMValueRef access = translate_operation(t, value);
    ptx_order_memory(t);
    return access;
}

// kc's passes may load and test a local cell ahead of the condition that says whether it is set. LLVM takes a branch on
// an unset value never to run, and removes the code around it, unless the value is frozen.
static LLVMValueRef frozen_if_local(Translator *t, const IrValue *load, LLVMValueRef loaded) {
    const IrSpace space = space_of(load->operands[0]);
    return space == SPACE_LOCAL || space == SPACE_GENERIC ? LLVMBuildFreeze(t->builder, loaded, "") : loaded;
}

LLVMValueRef ptx_access_memory(Translator *t, const IrValue *value) {
    if (needs_assembly(value))
        return hinted_access(t, value);
    if (value->access.is_volatile)
        return volatile_access(t, value);
    LLVMValueRef access = translate_operation(t, value);
    LLVMSetAlignment(access, (unsigned)smaller(known_alignment(value), 256));
    add_alias_scopes(t, value, access);
    if (value->op == IR_LOAD && value->access.is_invariant)
        set_metadata(t, access, "invariant.load", LLVMMDNodeInContext2(t->context, NULL, 0));
    return value->op == IR_LOAD ? frozen_if_local(t, value, access) : access;
}
