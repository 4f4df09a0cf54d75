// Turns pointers into integers, and points each access at one root.
//
//     p = c ? a : b                      p = c ? address of a : address of b
//     load offset(p, n)                  if (p is in a) load offset(a, p - address of a + n) else the same for b
//
// A parameter's address is what the launch passes (see ir/bindings.h), and an object's is a constant. Comparisons,
// differences, null and casts then need no cases of their own, and what is not needed of an address is dead code.
#include "passes/analysis/fold.h"
#include "passes/analysis/origins.h"
#include "passes/passes.h"

// A pointer that offsets have been added to.
typedef struct {
    IrValue *base, *bytes;
} Sum;

typedef struct {
    Pass *pass;
    Origins origins;
    SideTable sums;
} Lowering;

// Objects lie above all buffers, each in the middle of its own 4 GiB, so that the upper half of an address names the
// object even while the address is outside it.
static uint64_t object_address(const IrObject *object) {
    return UINT64_C(1) << 62 | (uint64_t)object->id << 32 | UINT64_C(1) << 31;
}

static IrValue *as_integer(IrBuilder *b, IrValue *value) {
    value = ir_resolve(value);
    if (value->type != IR_POINTER)
        return value;
    if (value->op == IR_PARAMETER)
        return ir_parameter(b, IR_I64, value->parameter.index, value->parameter.offset);
    return ir_i64(b, value->op == IR_ADDRESS ? object_address(value->object) : value->bits);
}

static Sum sum_of(Lowering *lowering, IrBuilder *b, IrValue *pointer) {
    const Sum sum = SIDE(&lowering->sums, Sum, pointer);
    return sum.base ? sum : (Sum){pointer, ir_i64(b, 0)};
}

static IrValue *add(IrBuilder *b, IrValue *x, IrValue *y) { return ir_equals(x, 0) ? y : ir_binary(b, IR_ADD, x, y); }

static IrValue *distance_from(IrBuilder *b, IrValue *root, Sum sum) {
    if (sum.base == root)
        return sum.bytes;
    return ir_binary(b, IR_ADD, ir_binary(b, IR_SUB, as_integer(b, sum.base), as_integer(b, root)), sum.bytes);
}

static IrValue *access_at(IrBuilder *b, const IrValue *access, IrValue *root, Sum sum) {
    IrValue *pointer = ir_binary(b, IR_OFFSET, root, distance_from(b, root, sum));
    pointer->space = root->space;
    IrValue *copy = ir_build(b, access->op, access->type, access->operands, access->operand_count);
    copy->operands[0] = pointer;
    copy->access = access->access;
    return copy;
}

// Of the buffers, it is the one that starts closest below the address.
static IrValue *is_in_first(IrBuilder *b, IrValue *const *roots, uint32_t count, Sum sum) {
    if (roots[0]->op == IR_ADDRESS)
        return ir_immediate(b, IR_EQ, ir_unary(b, IR_HIGH, as_integer(b, sum.base)),
                            object_address(roots[0]->object) >> 32);
    IrValue *closest = distance_from(b, roots[1], sum);
    for (uint32_t i = 2; i < count; i++)
        closest = ir_binary(b, IR_MIN_U, closest, distance_from(b, roots[i], sum));
    return ir_binary(b, IR_LE_U, distance_from(b, roots[0], sum), closest);
}

static IrValue *access_one_of(IrBuilder *b, const IrValue *access, IrValue *const *roots, uint32_t count, Sum sum) {
    if (count == 1)
        return access_at(b, access, roots[0], sum);
    const bool gives = access->type != IR_VOID;
    IrValue *choice = ir_begin_if(b, is_in_first(b, roots, count, sum));
    IrValue *result = gives ? ir_add_result(b->function, choice, access->type) : choice;
    IrValue *first = access_at(b, access, roots[0], sum);
    ir_build(b, IR_BREAK, IR_VOID, &first, gives)->target = choice;
    ir_begin_else(b, choice);
    IrValue *other = access_one_of(b, access, roots + 1, count - 1, sum);
    ir_build(b, IR_BREAK, IR_VOID, &other, gives)->target = choice;
    ir_end(b, choice);
    return result;
}

// Objects come first. What is never written cannot be the one that is written.
static IrValueList candidates(Lowering *lowering, IrBuilder *b, const IrValue *access) {
    static const OriginKind order[] = {ORIGIN_OBJECT, ORIGIN_BUFFER};
    IrValueList list = {0};
    for (size_t kind = 0; kind < COUNT_OF(order); kind++)
        VECTOR_FOR_EACH (index, origins_of(&lowering->origins, access->operands[0])) {
            const Origin *origin = &lowering->origins.list.items[*index];
            if (origin->kind != order[kind] ||
                (access->op != IR_LOAD && origin->object && origin->object->is_immutable))
                continue;
            VECTOR_PUSH(lowering->pass->scratch, &list, origin_start(b, origin));
            VECTOR_LAST(&list)->space = origin->space;
        }
    return list;
}

static void lower_access(Lowering *lowering, IrBuilder *b, IrValue *access) {
    const Sum sum = sum_of(lowering, b, access->operands[0]);
    for (uint32_t i = 1; i < access->operand_count; i++)
        access->operands[i] = as_integer(b, access->operands[i]);
    const IrValueList roots = candidates(lowering, b, access);
    // With no root it goes through the null pointer, and so is never reached.
    IrValue *result = roots.count               ? access_one_of(b, access, roots.items, roots.count, sum)
                      : access->type != IR_VOID ? ir_constant(b, access->type, 0)
                                                : NULL;
    if (access->type == IR_VOID)
        ir_remove(access);
    else
        ir_replace(access, result);
}

static void retype(IrValue *value) {
    if (value->type == IR_POINTER) {
        value->type = IR_I64;
        value->space = SPACE_GENERIC;
    }
}

static void lower(Lowering *lowering, IrValue *value) {
    IrBuilder b = ir_builder_before(lowering->pass->kernel, value);
    retype(value);
    if (ir_is_access(value)) {
        lower_access(lowering, &b, value);
        return;
    }
    if (value->op == IR_OFFSET) {
        const Sum sum = sum_of(lowering, &b, value->operands[0]);
        SIDE(&lowering->sums, Sum, value) = (Sum){sum.base, add(&b, sum.bytes, ir_resolve(value->operands[1]))};
        value->op = IR_ADD;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = as_integer(&b, value->operands[i]);
    if (value->op == IR_BITCAST && value->operands[0]->type == value->type)
        ir_replace(value, value->operands[0]);
    if (!ir_is_construct(value))
        return;
    VECTOR_FOR_EACH (result, &value->construct->results)
        retype(*result);
    VECTOR_FOR_EACH (carried, &value->construct->carried)
        retype(*carried);
}

// Whether a store puts a pointer that means something only in this kernel where others would find it.
static bool publishes_pointer(Lowering *lowering, const IrValue *access, const Provenance *address) {
    if (access->op != IR_STORE || access->operands[1]->type != IR_POINTER ||
        !names_memory(origins_of(&lowering->origins, access->operands[1])))
        return false;
    VECTOR_FOR_EACH (index, &address->set)
        if (keeps_pointers(&lowering->origins.list.items[*index]))
            return false;
    return names_memory(&address->set);
}

static bool check_access(Lowering *lowering, const IrValue *access) {
    const Pass *pass = lowering->pass;
    const Provenance *address = provenance_of(&lowering->origins, access->operands[0]);
    const IrValue *base = names_memory(&address->set) ? NULL : pointer_base(access->operands[0]);
    if (address->doubts & FOREIGN_LOADED || publishes_pointer(lowering, access, address))
        report_error(pass->diagnostics, access->location,
                     "pointers stored in global memory work on PTX and the CPU, but not on '%s'; pass each buffer as a "
                     "parameter, or store an index",
                     pass->target->name);
    else if (address->doubts & FOREIGN || (base && ir_is_constant(base) && base->bits))
        report_error(pass->diagnostics, access->location,
                     "on '%s' a pointer must come from a pointer parameter or a variable, not from an integer or from "
                     "bytes that were in global memory",
                     pass->target->name);
    else
        return true;
    return false;
}

bool lower_pointers(Pass *pass) {
    Lowering lowering = {.pass = pass,
                         .origins = find_origins_in(pass->scratch, pass->kernel, VIEW_BOUND),
                         .sums = SIDE_TABLE(pass->scratch, Sum)};
    bool can_lower = true;
    IR_WALK (value, &pass->kernel->body)
        if (ir_is_access(value))
            can_lower &= check_access(&lowering, value);
    if (can_lower)
        IR_WALK (value, &pass->kernel->body)
            lower(&lowering, value);
    return can_lower;
}
