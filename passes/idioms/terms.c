#include "passes/idioms/terms.h"

#include "ir/evaluate.h"
#include "passes/analysis/liveness.h"
#include "passes/analysis/polls.h"
#include "support/bits.h"

enum { SEARCH_DEPTH = 6 };

typedef struct {
    const Term *term;
    uint32_t position;
    uint32_t age; // how many stores, barriers and loops with those come before it
} Note;

static Note *note(Terms *terms, const IrValue *value) { return &SIDE(&terms->notes, Note, value); }

uint32_t position_of(Terms *terms, const IrValue *instruction) { return note(terms, instruction)->position; }

static IrType as_bits(IrType type) { return type == IR_BOOL ? type : ir_integer_type(ir_width(type)); }

static const Term *intern(Terms *terms, Term shape) {
    uint64_t key[5] = {(uint64_t)shape.op << 16 | shape.type << 8 | shape.operand_type, shape.bits};
    for (unsigned i = 0; i < shape.count; i++) {
        key[2 + i] = shape.operands[i]->id;
        shape.cells |= shape.operands[i]->cells;
    }
    void **slot = table_slot(&terms->table, key, sizeof key);
    if (!*slot) {
        shape.id = ++terms->count;
        shape.values = ARENA_NEW(terms->arena, IrValueList);
        *(Term *)(*slot = ARENA_NEW(terms->arena, Term)) = shape;
    }
    return *slot;
}

const Term *constant_term(Terms *terms, IrType type, uint64_t bits) {
    return intern(terms, (Term){IR_CONSTANT, as_bits(type), .bits = bits & low_mask(ir_width(type))});
}

const Term *cell_term(Terms *terms, IrType type, uint32_t number) {
    return intern(terms, (Term){IR_OPAQUE, as_bits(type), .bits = ~(uint64_t)number, .cells = (uint64_t)1 << number});
}

static const Term *opaque_term(Terms *terms, const IrValue *value) {
    return intern(terms, (Term){IR_OPAQUE, as_bits(value->type), .bits = value->id});
}

static const Term *make(Terms *terms, Term shape);

const Term *binary_term(Terms *terms, IrOp op, IrType type, const Term *x, const Term *y) {
    const bool compares = ir_ops[op].shape == SHAPE_COMPARE || ir_ops[op].shape == SHAPE_FLOAT_COMPARE;
    return make(terms, (Term){op, compares ? IR_BOOL : type, type, 2, .operands = {x, y}});
}

// The float that a double holds exactly, or NULL.
static const Term *narrowed(Terms *terms, const Term *term) {
    if (term->op == IR_FNEG && term->operands[0]->op == IR_FLOAT_TO_FLOAT)
        return make(terms, (Term){IR_FNEG, IR_F32, IR_F32, 1, .operands = {term->operands[0]->operands[0]}});
    if (term->op != IR_CONSTANT)
        return term->op == IR_FLOAT_TO_FLOAT ? term->operands[0] : NULL;
    const uint64_t bits = ir_float_to_bits(IR_F32, ir_float_from_bits(IR_F64, term->bits));
    const bool is_exact = ir_float_to_bits(IR_F64, ir_float_from_bits(IR_F32, bits)) == term->bits;
    return is_exact ? constant_term(terms, IR_F32, bits) : NULL;
}

// The same operation on floats, if it is on doubles that hold floats; else NULL.
static const Term *on_floats(Terms *terms, const Term *term) {
    const Term *x = term->operand_type == IR_F64 ? narrowed(terms, term->operands[0]) : NULL;
    const Term *y = x ? narrowed(terms, term->operands[1]) : NULL;
    return y ? binary_term(terms, term->op, IR_F32, x, y) : NULL;
}

static bool is_opposite(const Term *term) { return term->op == IR_SUB && term_equals(term->operands[0], 0); }

// `x == 0`, where x is the difference of two values.
static const Term *compare_parts(Terms *terms, const Term *x) {
    if (x->op == IR_XOR)
        return binary_term(terms, IR_EQ, x->type, x->operands[0], x->operands[1]);
    for (unsigned i = 0; x->op == IR_ADD && i < 2; i++)
        if (is_opposite(x->operands[i]))
            return binary_term(terms, IR_EQ, x->type, x->operands[!i], x->operands[i]->operands[1]);
    return NULL;
}

// What gives `term` when it is extended as `like` has been, or NULL.
static const Term *unextended(Terms *terms, const Term *term, const Term *like) {
    if (term->op != IR_CONSTANT)
        return term->op == like->op && term->operand_type == like->operand_type ? term->operands[0] : NULL;
    const Term *part = constant_term(terms, like->operand_type, term->bits);
    return make(terms, (Term){like->op, like->type, like->operand_type, 1, .operands = {part}}) == term ? part : NULL;
}

static const Term *compare_narrower(Terms *terms, IrOp op, const Term *x, const Term *y) {
    const Term *like = x->op == IR_CONSTANT ? y : x;
    if ((like->op != IR_ZERO_EXTEND && like->op != IR_SIGN_EXTEND) || like->operand_type == IR_BOOL ||
        !unextended(terms, x, like) || !unextended(terms, y, like))
        return NULL;
    if (like->op == IR_ZERO_EXTEND)
        op = op == IR_LT_S ? IR_LT_U : op == IR_LE_S ? IR_LE_U : op;
    return binary_term(terms, op, like->operand_type, unextended(terms, x, like), unextended(terms, y, like));
}

// The bool that is true if and only if an integer is not 0, when the integer is made of bools; else NULL.
static const Term *as_bool(const Term *term) {
    while (term->op == IR_ZERO_EXTEND)
        term = term->operands[0];
    return term->type == IR_BOOL ? term : NULL;
}

static const Term *rewrite_comparison(Terms *terms, const Term *shape) {
    const Term *x = shape->operands[0], *y = shape->operands[1], *truth = constant_term(terms, IR_BOOL, true);
    if (x == y)
        return constant_term(terms, IR_BOOL, shape->op == IR_EQ || shape->op == IR_LE_S || shape->op == IR_LE_U);
    if (shape->op == IR_NE)
        return binary_term(terms, IR_XOR, IR_BOOL, binary_term(terms, IR_EQ, shape->operand_type, x, y), truth);
    const Term *narrower = compare_narrower(terms, shape->op, x, y);
    if (narrower || shape->op != IR_EQ || y->op != IR_CONSTANT || y->bits > 1)
        return narrower;
    if (!as_bool(x))
        return y->bits ? NULL : compare_parts(terms, x);
    return y->bits ? as_bool(x) : binary_term(terms, IR_XOR, IR_BOOL, as_bool(x), truth);
}

// The `x` of `(uint32_t)x | (x >> 32) << 32`, or NULL. A union or `__hiloint2double` takes a value apart like this.
static const Term *rejoined(const Term *low, const Term *high) {
    if (low->op != IR_ZERO_EXTEND || high->op != IR_SHL || !term_equals(high->operands[1], 32))
        return NULL;
    const Term *extended = high->operands[0], *half = extended->operands[0], *other = low->operands[0];
    if ((extended->op != IR_ZERO_EXTEND && extended->op != IR_SIGN_EXTEND) || half->op != IR_HIGH)
        return NULL;
    return other->op == IR_TRUNCATE && other->type == IR_I32 && other->operands[0] == half->operands[0]
               ? half->operands[0]
               : NULL;
}

static const Term *rewrite_logic(const Term *shape) {
    const Term *x = shape->operands[0], *y = shape->operands[1];
    const Term *whole = shape->op != IR_OR ? NULL : rejoined(x, y) ? rejoined(x, y) : rejoined(y, x);
    if (whole)
        return whole;
    const uint64_t ones = low_mask(ir_width(shape->type));
    if (term_equals(y, shape->op == IR_AND ? ones : 0))
        return x;
    if (shape->op == IR_XOR)
        return x->op == IR_XOR && x->operands[1] == y ? x->operands[0] : NULL;
    return term_equals(y, shape->op == IR_AND ? 0 : ones) ? y : NULL;
}

static const Term *rewrite_select(Terms *terms, const Term *test, const Term *one, const Term *other) {
    if (test->op == IR_CONSTANT || one == other)
        return test->bits ? one : other;
    if (one->type == IR_BOOL && term_equals(one, true))
        return binary_term(terms, IR_OR, IR_BOOL, test, other);
    return one->type == IR_BOOL && term_equals(other, false) ? binary_term(terms, IR_AND, IR_BOOL, test, one) : NULL;
}

static const Term *rewrite_truncation(Terms *terms, const Term *x, IrType type) {
    if (type == IR_I32 && (x->op == IR_SHR_U || x->op == IR_SHR_S) && term_equals(x->operands[1], 32))
        return make(terms, (Term){IR_HIGH, IR_I32, IR_I64, 1, .operands = {x->operands[0]}});
    return (x->op == IR_ZERO_EXTEND || x->op == IR_SIGN_EXTEND) && x->operand_type == type ? x->operands[0] : NULL;
}

static const Term *rewrite(Terms *terms, const Term *shape) {
    const Term *x = shape->operands[0], *y = shape->operands[1];
    const IrType type = shape->type;
    if (ir_ops[shape->op].shape == SHAPE_COMPARE)
        return rewrite_comparison(terms, shape);
    if (ir_ops[shape->op].shape == SHAPE_LOGIC)
        return rewrite_logic(shape);
    if (shape->op == IR_FNE)
        return binary_term(terms, IR_XOR, IR_BOOL, binary_term(terms, IR_FEQ, shape->operand_type, x, y),
                           constant_term(terms, IR_BOOL, true));
    if (ir_ops[shape->op].shape == SHAPE_FLOAT_COMPARE)
        return on_floats(terms, shape);
    switch (shape->op) {
    case IR_BITCAST: return x;
    case IR_ADD:
    case IR_OFFSET: return term_equals(y, 0) ? x : NULL;
    case IR_SELECT: return rewrite_select(terms, x, y, shape->operands[2]);
    case IR_TRUNCATE: return rewrite_truncation(terms, x, type);
    case IR_FLOAT_TO_FLOAT: // a sum of floats that is rounded to a double first is rounded no worse
        return x->op == IR_FADD || x->op == IR_FMIN || x->op == IR_FMAX ? on_floats(terms, x) : NULL;
    case IR_FADD: return term_equals(y, sign_bit(ir_width(type))) ? x : NULL;
    case IR_FADD_APART: return binary_term(terms, IR_FADD, type, x, y);
    case IR_FSUB_APART:
    case IR_FSUB:
        return binary_term(terms, IR_FADD, type, x, make(terms, (Term){IR_FNEG, type, type, 1, .operands = {y}}));
    case IR_SUB:
        if (term_equals(x, 0))
            return NULL;
        return binary_term(terms, IR_ADD, type, x, binary_term(terms, IR_SUB, type, constant_term(terms, type, 0), y));
    default: return NULL;
    }
}

static uint32_t rank(const Term *term) { return term->op == IR_CONSTANT ? UINT32_MAX : term->id; }

static const Term *make(Terms *terms, Term shape) {
    uint64_t operands[3] = {0}, bits;
    bool is_constant = true;
    for (unsigned i = 0; i < shape.count; i++) {
        is_constant &= shape.operands[i]->op == IR_CONSTANT;
        operands[i] = shape.operands[i]->bits;
    }
    if (is_constant && ir_evaluate(shape.op, shape.type, shape.operand_type, operands, &bits))
        return constant_term(terms, shape.type, bits);
    const Term *first = shape.operands[0];
    if (ir_op_has(shape.op, TRAIT_COMMUTES) && rank(first) > rank(shape.operands[1])) {
        shape.operands[0] = shape.operands[1];
        shape.operands[1] = first;
    }
    const Term *other = rewrite(terms, &shape);
    return other ? other : intern(terms, shape);
}

static const Term *renumber(Terms *terms, const Term *term, uint32_t first, uint32_t step, unsigned depth) {
    if (!(term->cells >> first))
        return term;
    if (term->op == IR_OPAQUE)
        return cell_term(terms, term->type, (uint32_t)~term->bits + step);
    Term shape = {term->op, term->type, term->operand_type, term->count, .bits = term->bits};
    for (unsigned i = 0; i < term->count; i++) {
        shape.operands[i] = depth ? renumber(terms, term->operands[i], first, step, depth - 1) : NULL;
        if (!shape.operands[i])
            return NULL;
    }
    return make(terms, shape);
}

const Term *renumber_cells(Terms *terms, const Term *term, uint32_t first, uint32_t step) {
    return renumber(terms, term, first, step, SEARCH_DEPTH);
}

static bool is_written(Terms *terms, const IrValue *load) {
    VECTOR_FOR_EACH (origin, origins_of(&terms->regions.origins, load->operands[0]))
        if (terms->is_written[*origin])
            return true;
    return false;
}

bool is_live(Terms *terms, const IrValue *value) { return SIDE(&terms->regions.lives, Life, value).is_live; }

bool is_steady_load(Terms *terms, const IrValue *value) {
    return value->op == IR_LOAD && !value->access.is_volatile && !regions_of(&terms->regions, value)->count;
}

static const Term *load_term(Terms *terms, IrValue *load, const Term *address) {
    const uint64_t age = is_written(terms, load) ? 1 + note(terms, load)->age : 0;
    const uint64_t identity = is_steady_load(terms, load) ? age : ~(uint64_t)load->id;
    return intern(terms, (Term){IR_LOAD, as_bits(load->type), IR_POINTER, 1, {address}, .bits = identity});
}

const Term *term_with(Terms *terms, IrValue *value, const Term *const operands[3]) {
    if (value->op == IR_LOAD)
        return load_term(terms, value, operands[0]);
    return make(terms, (Term){value->op, value->type, value->operands[0]->type, value->operand_count,
                              .operands = {operands[0], operands[1], operands[2]}});
}

// The result of an if that has no way out but the ends of its two blocks is a select.
static bool find_choice(Terms *terms, const IrValue *result, IrValue *operands[3]) {
    const IrValue *branch = result->merge.owner;
    if (branch->op != IR_IF || SIDE(&terms->breaks, IrValueList, branch).count != 2 ||
        !ir_falls_through(ir_block(branch, 0)) || !ir_falls_through(ir_block(branch, 1)))
        return false;
    operands[0] = branch->operands[0];
    for (unsigned side = 0; side < 2; side++)
        operands[1 + side] = ir_block(branch, side)->last->operands[result->merge.index];
    return true;
}

static const Term *find_term(Terms *terms, IrValue *value) {
    if (ir_is_constant(value))
        return constant_term(terms, value->type, value->bits);
    IrValue *choice[3];
    const bool is_choice = value->op == IR_RESULT && find_choice(terms, value, choice);
    if (!is_choice && value->op != IR_LOAD && (!ir_op_has(value->op, TRAIT_PURE) || value->op == IR_APPLY))
        return opaque_term(terms, value);
    const Term *operands[3] = {0};
    for (uint32_t i = 0; i < (is_choice ? 3 : value->operand_count); i++)
        operands[i] = term_of(terms, is_choice ? choice[i] : value->operands[i]);
    if (!is_choice)
        return term_with(terms, value, operands);
    return make(terms, (Term){IR_SELECT, value->type, IR_BOOL, 3, .operands = {operands[0], operands[1], operands[2]}});
}

const Term *term_of(Terms *terms, IrValue *value) {
    Note *own = note(terms, value);
    if (!own->term) {
        own->term = find_term(terms, value);
        if (own->term->op != IR_CONSTANT)
            VECTOR_PUSH(terms->arena, own->term->values, value);
    }
    return own->term;
}

static const Term *find_rest(Terms *terms, const Term *whole, IrOp op, const Term *part, unsigned depth) {
    if (whole->op != op || !depth)
        return NULL;
    for (unsigned i = 0; i < 2; i++)
        if (whole->operands[i] == part)
            return whole->operands[!i];
    for (unsigned i = 0; i < 2 && ir_op_has(op, TRAIT_ASSOCIATES); i++) {
        const Term *rest = find_rest(terms, whole->operands[i], op, part, depth - 1);
        if (rest)
            return binary_term(terms, op, whole->type, rest, whole->operands[!i]);
    }
    return NULL;
}

const Term *rest_of(Terms *terms, const Term *whole, IrOp op, const Term *part) {
    return find_rest(terms, whole, op, part, SEARCH_DEPTH);
}

bool is_visible(Terms *terms, const IrValue *value, const IrValue *before) {
    if (ir_is_leaf(value))
        return true;
    if (value->op == IR_CARRIED)
        return ir_is_inside(before, value->merge.owner);
    const IrValue *definition = value->op == IR_RESULT ? value->merge.owner : value;
    while (before && before->block != definition->block)
        before = ir_parent(before);
    return before && position_of(terms, definition) < position_of(terms, before);
}

static IrValue *value_at(Terms *terms, const Term *term, const IrValue *before) {
    VECTOR_FOR_EACH (value, term->values)
        if (is_visible(terms, *value, before))
            return *value;
    return NULL;
}

static bool can_build(Terms *terms, const Term *term, const IrValue *before, unsigned depth) {
    if (term->op == IR_CONSTANT || value_at(terms, term, before))
        return true;
    bool can = depth && term->op != IR_LOAD && term->op != IR_OPAQUE;
    for (unsigned i = 0; can && i < term->count; i++)
        can = can_build(terms, term->operands[i], before, depth - 1);
    return can;
}

bool can_build_term(Terms *terms, const Term *term, const IrValue *before) {
    return can_build(terms, term, before, SEARCH_DEPTH);
}

static IrType type_of_operand(const Term *term, unsigned index) {
    const bool is_like_result = term->op == IR_SELECT && index;
    const bool is_count = index && (ir_ops[term->op].shape == SHAPE_SHIFT || ir_ops[term->op].shape == SHAPE_FUNNEL);
    if (is_count || (index && term->op == IR_OFFSET))
        return as_bits(term->operands[index]->type);
    return is_like_result ? term->type : term->operand_type;
}

IrValue *build_term(Terms *terms, IrBuilder *b, const Term *term, const IrValue *before, IrType type) {
    if (term->op == IR_CONSTANT)
        return ir_constant(b, type, term->bits);
    IrValue *value = value_at(terms, term, before), *operands[3];
    for (unsigned i = 0; !value && i < term->count; i++)
        operands[i] = build_term(terms, b, term->operands[i], before, type_of_operand(term, i));
    return ir_reinterpret(b, type, value ? value : ir_build(b, term->op, term->type, operands, term->count));
}

bool is_same_cell(Terms *terms, const IrValue *access, const IrValue *other) {
    return ir_is_access(access) && ir_width(ir_access_type(access)) == ir_width(ir_access_type(other)) &&
           term_of(terms, access->operands[0]) == term_of(terms, other->operands[0]);
}

bool only_reads(const IrValue *access) { return ir_is_access(access) && !changes_memory(access); }

static bool ages_memory(const IrValue *value) {
    return ir_has_effect(value) && value->op != IR_ATOMIC && value->op != IR_LOAD;
}

Terms find_terms(const Pass *pass) {
    Arena *arena = pass->scratch;
    const IrFunction *kernel = pass->kernel;
    Terms terms = {.arena = arena,
                   .regions = find_regions_for_mode(arena, kernel, pass->options->atomics),
                   .table = {.arena = arena},
                   .notes = SIDE_TABLE(arena, Note),
                   .breaks = find_breaks(arena, kernel)};
    terms.is_written = find_written_origins(&terms.regions.origins);
    SideTable ages_inside = SIDE_TABLE(arena, bool);
    IR_WALK (value, &kernel->body)
        for (const IrValue *around = value; ages_memory(value) && around && !SIDE(&ages_inside, bool, around);
             around = ir_parent(around))
            SIDE(&ages_inside, bool, around) = true;
    uint32_t position = 0, age = 0;
    IR_WALK (value, &kernel->body) {
        age += SIDE(&ages_inside, bool, value) && (value->op == IR_LOOP || !ir_is_construct(value));
        *note(&terms, value) = (Note){.position = ++position, .age = age};
    }
    // In the order of the walk, the operands of each have their terms already.
    IR_WALK (value, &kernel->body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            term_of(&terms, value->operands[i]);
    return terms;
}
