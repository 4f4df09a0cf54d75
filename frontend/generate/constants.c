// Evaluates a constant expression by generating its IR and running that, so constants and code cannot disagree.
//
// A pointer is the number of an object in its upper bits and an offset in its lower ones.
#include "frontend/generate/constants.h"

#include <string.h>

#include "frontend/generate/generator.h"
#include "ir/evaluate.h"
#include "support/bits.h"

enum { OFFSET_BITS = 40, QUIET_STEPS = 1 << 16, STEPS_PER_WORK = 32, INITIALIZED_LIMIT = 1 << 26 };

typedef struct {
    const IrObject *object;
    uint8_t *bytes; // NULL unless it is local
} Cell;

typedef struct {
    Unit unit;
    Arena *arena;
    VECTOR(Cell) cells; // the first is what null points at
    Table statics;      // the pointer to each object of the module
    uint64_t steps, step_limit;
    const char *objection;
    const Report *failure; // of a function that was called
} Machine;

typedef struct {
    Arena *arena;
    uint64_t *values; // by id
    const uint64_t *arguments;
    uint64_t result;
} Frame;

static void write_bits(uint8_t *bytes, uint64_t size, uint64_t bits) {
    for (uint64_t i = 0; i < size; i++, bits >>= 8)
        bytes[i] = (uint8_t)bits;
}

static uint64_t object_to(Machine *machine, const char *objection) {
    if (!machine->objection)
        machine->objection = objection;
    return 0;
}

static const char *quoting(Machine *machine, const char *format, const char *name) {
    return arena_format(machine->unit.checker->arena, "'%s' %s", name ? name : "a value", format);
}

static uint64_t add_cell(Machine *machine, Cell cell) {
    VECTOR_PUSH(machine->arena, &machine->cells, cell);
    return (uint64_t)(machine->cells.count - 1) << OFFSET_BITS;
}

static uint64_t static_address(Machine *machine, const IrObject *object) {
    uint64_t *address = table_find_pointer(&machine->statics, object);
    if (!address) {
        address = ARENA_NEW(machine->arena, uint64_t);
        *address = add_cell(machine, (Cell){object, NULL});
        table_set_pointer(&machine->statics, object, address);
    }
    return *address;
}

static uint64_t address_of(Machine *machine, Frame *frame, const IrValue *value) {
    const IrObject *object = value->object;
    if (frame->values[value->id])
        return frame->values[value->id];
    if (object->space != SPACE_LOCAL)
        return frame->values[value->id] = static_address(machine, object);
    machine->steps += object->size / 16;
    if (object->size > INITIALIZED_LIMIT)
        return object_to(machine, "it needs more memory than the limit");
    return frame->values[value->id] =
               add_cell(machine, (Cell){object, ARENA_ARRAY(frame->arena, uint8_t, object->size + 1)});
}

static uint64_t value_of(Machine *machine, Frame *frame, const IrValue *value) {
    switch (value->op) {
    case IR_CONSTANT: return value->bits;
    case IR_PARAMETER: return frame->arguments[value->parameter.index];
    case IR_ADDRESS: return address_of(machine, frame, value);
    case IR_BUILTIN: return object_to(machine, "the thread's place in the grid is known only at run time");
    default: return frame->values[value->id];
    }
}

static const Cell *cell_at(Machine *machine, uint64_t pointer, uint64_t size) {
    const uint64_t index = pointer >> OFFSET_BITS;
    const Cell *cell = index && index < machine->cells.count ? &machine->cells.items[index] : NULL;
    if (cell && (pointer & low_mask(OFFSET_BITS)) + size <= cell->object->size)
        return cell;
    object_to(machine, "it reaches outside an object");
    return NULL;
}

static uint64_t load(Machine *machine, uint64_t pointer, uint64_t size) {
    const Cell *cell = cell_at(machine, pointer, size);
    const uint64_t offset = pointer & low_mask(OFFSET_BITS);
    if (!cell)
        return 0;
    const IrObject *object = cell->object;
    if (cell->bytes)
        return read_bits(cell->bytes + offset, size);
    if (!object->is_immutable)
        return object_to(machine, quoting(machine, "is a variable", object->name));
    VECTOR_FOR_EACH (relocation, &object->relocations)
        if (relocation->offset == offset)
            return static_address(machine, relocation->target) + (uint64_t)relocation->addend;
    return object->initial ? read_bits(object->initial + offset, size) : 0;
}

static void store(Machine *machine, uint64_t pointer, uint64_t size, uint64_t bits) {
    const Cell *cell = cell_at(machine, pointer, size);
    if (cell && !cell->bytes)
        object_to(machine, quoting(machine, "would be changed", cell->object->name));
    else if (cell)
        write_bits(cell->bytes + (pointer & low_mask(OFFSET_BITS)), size, bits);
}

// `x << a | x >> b` is a rotate when a + b is the width, even if a count is out of range.
static bool evaluate_rotate(Machine *machine, Frame *frame, const IrValue *value, uint64_t *result) {
    const bool is_mirrored = value->operands[0]->op != IR_SHL;
    const IrValue *left = value->operands[is_mirrored], *right = value->operands[!is_mirrored];
    if (left->op != IR_SHL || right->op != IR_SHR_U)
        return false;
    const uint64_t x = value_of(machine, frame, left->operands[0]), count = value_of(machine, frame, left->operands[1]);
    const uint64_t sum =
        (count + value_of(machine, frame, right->operands[1])) & low_mask(ir_width(left->operands[1]->type));
    return x == value_of(machine, frame, right->operands[0]) && sum == ir_width(value->type) &&
           ir_evaluate(IR_FUNNEL_LEFT, value->type, value->type, (uint64_t[]){x, x, count}, result);
}

// An object's address has no number yet; only the distance between two is known.
static bool leaks_address(const IrValue *value, uint64_t operand) {
    if (value->op != IR_BITCAST || value->operands[0]->type != IR_POINTER || !(operand >> OFFSET_BITS))
        return false;
    for (const IrValue *user = value->next; user; user = user->next)
        if (user->op == IR_SUB && user->operands[0]->op == IR_BITCAST && user->operands[1]->op == IR_BITCAST &&
            (user->operands[0] == value || user->operands[1] == value))
            return false;
    return true;
}

static uint64_t compute(Machine *machine, Frame *frame, const IrValue *value) {
    uint64_t operands[3] = {0}, result = 0;
    for (uint32_t i = 0; i < value->operand_count && i < 3; i++)
        operands[i] = value_of(machine, frame, value->operands[i]);
    if (value->op == IR_LOAD)
        return load(machine, operands[0], ir_size(value->type));
    if (value->op == IR_STORE)
        store(machine, operands[0], ir_size(value->operands[1]->type), operands[1]);
    else if (value->op >= IR_DIV_S && value->op <= IR_REM_U && !operands[1])
        object_to(machine, "it divides by zero");
    else if (leaks_address(value, operands[0]))
        object_to(machine, "an address is known only at run time");
    else if (!(value->op == IR_OR && evaluate_rotate(machine, frame, value, &result)) &&
             !(value->operand_count &&
               ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &result)))
        object_to(machine, quoting(machine, "happens only at run time", ir_ops[value->op].name));
    return result;
}

static void run(Machine *machine, const IrFunction *function, Frame *frame);

static bool prepare(Machine *machine, Routine *routine) {
    Function *function = routine->function;
    if (routine->is_generated)
        return true;
    check_body(machine->unit.checker, function);
    if (report_has_errors(function->report))
        machine->failure = function->report;
    if (machine->failure || function->progress != PROGRESS_DONE || machine->unit.checker->is_exhausted)
        return object_to(machine, quoting(machine, "is not defined yet", function->full_name));
    generate_routine(&machine->unit, routine);
    machine->steps += 8 * (uint64_t)routine->ir->value_count;
    return true;
}

static uint64_t call(Machine *machine, Frame *caller, const IrValue *value) {
    Checker *checker = machine->unit.checker;
    if (checker->depth + 64 > DEPTH_LIMIT)
        return object_to(machine, "its calls nest deeper than the limit");
    if (!prepare(machine, table_find_pointer(&machine->unit.routines, value->callee)))
        return 0;
    Arena *arena = arena_create_child(machine->arena);
    uint64_t *arguments = ARENA_ARRAY(arena, uint64_t, value->operand_count + 1);
    for (uint32_t i = 0; i < value->operand_count; i++)
        arguments[i] = value_of(machine, caller, value->operands[i]);
    const uint32_t first_cell = machine->cells.count;
    Frame frame = {arena, .arguments = arguments};
    checker->depth++;
    run(machine, value->callee, &frame);
    checker->depth--;
    // The callee's variables are gone. Objects of the module that it was the first to name stay.
    for (uint32_t i = first_cell; i < machine->cells.count; i++)
        machine->cells.items[i].bytes = NULL;
    while (machine->cells.count > first_cell && VECTOR_LAST(&machine->cells).object->space == SPACE_LOCAL)
        machine->cells.count--;
    arena_destroy(arena);
    return frame.result;
}

// The instruction to run after this one, or NULL after a return.
static const IrValue *execute(Machine *machine, Frame *frame, const IrValue *value) {
    switch (value->op) {
    case IR_IF: return ir_block(value, !value_of(machine, frame, value->operands[0]))->first;
    case IR_LOOP:
    case IR_SCOPE: return ir_block(value, 0)->first;
    case IR_REPEAT: return ir_block(value->target, 0)->first;
    case IR_BREAK: return value->target->next;
    case IR_RETURN:
        frame->result = value->operand_count ? value_of(machine, frame, value->operands[0]) : 0;
        return NULL;
    default:
        frame->values[value->id] = (value->op == IR_CALL ? call : compute)(machine, frame, value);
        return value->next;
    }
}

static void run(Machine *machine, const IrFunction *function, Frame *frame) {
    frame->values = ARENA_ARRAY(frame->arena, uint64_t, function->value_count + 1);
    machine->steps += function->value_count / 16;
    for (const IrValue *value = function->body.first; value && !machine->objection;) {
        if (++machine->steps > machine->step_limit)
            object_to(machine, "it takes more steps than the limit");
        value = execute(machine, frame, value);
    }
}

static bool has_pointer(const Type *type) {
    type = type_innermost(type);
    return type->kind == TYPE_RECORD ? type->record->has_pointer : type_ir(type) == IR_POINTER;
}

static void relocate(Machine *machine, const Type *type, uint64_t offset, Constant *out) {
    if (!has_pointer(type))
        return;
    if (type->kind == TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->count; i++)
            relocate(machine, type->element, offset + i * type_size(type->element), out);
        return;
    }
    if (type->kind == TYPE_RECORD) {
        VECTOR_FOR_EACH (field, &type->record->fields)
            relocate(machine, (*field)->type, offset + (*field)->offset, out);
        return;
    }
    const uint64_t pointer = read_bits(out->bytes + offset, 8), index = pointer >> OFFSET_BITS;
    if (!index || index >= machine->cells.count)
        return;
    Variable *target = table_find_pointer(&machine->unit.variables, machine->cells.items[index].object);
    if (!target || target->space == SPACE_SHARED)
        object_to(machine, "it holds an address that is known only at run time");
    write_bits(out->bytes + offset, 8, 0);
    VECTOR_PUSH(machine->unit.checker->arena, &out->relocations,
                (Relocation){offset, target, (int64_t)(pointer & low_mask(OFFSET_BITS))});
}

static void interpret(Machine *machine, const Expression *value, Constant *out) {
    Routine root = {.ir = ir_function_create(machine->unit.module, "constant", value->location)};
    Generator g = generator_create(&machine->unit, &root);
    const Place result = place_new(&g, value->type, NULL, 0);
    emit_into(&g, value, &result);
    ir_return(&g.b, result.address);
    if (g.missing) {
        object_to(machine, quoting(machine, "is a variable", g.missing->name));
        return;
    }
    Frame frame = {.arena = machine->arena};
    add_cell(machine, (Cell){0});
    machine->steps = 8 * (uint64_t)root.ir->value_count;
    machine->step_limit += 2 * machine->steps;
    run(machine, root.ir, &frame);
    if (machine->objection)
        return;
    memcpy(out->bytes, machine->cells.items[frame.result >> OFFSET_BITS].bytes, type_size(value->type));
    relocate(machine, value->type, 0, out);
}

static bool is_zero(const Expression *value) {
    if (value->kind == EXPRESSION_LIST || value->kind == EXPRESSION_PART) {
        for (uint32_t i = 0; i < value->count; i++)
            if (!is_zero(value->operands[i]))
                return false;
        return true;
    }
    return value->kind == EXPRESSION_ZERO || value->kind == EXPRESSION_UNSET || (is_constant(value) && !value->bits);
}

// Tables of plain numbers, which can be long, need no interpreter.
static bool write_plain(const Expression *value, uint8_t *bytes) {
    if (is_constant(value))
        write_bits(bytes, type_size(value->type), value->bits);
    if (value->kind != EXPRESSION_LIST)
        return is_constant(value) || is_zero(value);
    for (uint32_t i = 0; i < value->count; i++) {
        const Expression *part = value->operands[i];
        if (part->field && part->field->bit_width)
            return false;
        if (part->repeat == 1
                ? !write_plain(part->operands[0], bytes + (part->field ? part->field->offset : part->bits))
                : !is_zero(part))
            return false;
    }
    return true;
}

bool evaluate_constant(Checker *checker, const Expression *value, const char *what, Constant *out) {
    const uint64_t size = type_size(value->type);
    *out = (Constant){0};
    if (is_zero(value))
        return true;
    if (size > INITIALIZED_LIMIT) {
        if (what)
            fail(checker, value->location, "%s is larger than the limit of %d MiB", what, INITIALIZED_LIMIT >> 20);
        return false;
    }
    if (!spend(checker, value->location, size / 64))
        return false;
    out->bytes = ARENA_ARRAY(checker->arena, uint8_t, size + 1);
    if (write_plain(value, out->bytes))
        return true;
    if (!descend(checker, value->location, 2 * HEAVY))
        return false;
    Arena *arena = arena_create_child(checker->arena);
    Machine machine = {unit_create(checker, arena, true), arena, .statics = {.arena = arena},
                       .step_limit = what ? UINT64_C(1) << 26 : QUIET_STEPS};
    interpret(&machine, value, out);
    arena_destroy(arena);
    ascend(checker, 2 * HEAVY);
    if (machine.objection)
        *out = (Constant){0};
    if (machine.objection && what && !replay_failure(checker, machine.failure, value->location))
        fail(checker, value->location, "%s must be a constant, but %s", what, machine.objection);
    return spend(checker, value->location, machine.steps / STEPS_PER_WORK) && !machine.objection;
}
