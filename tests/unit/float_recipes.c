// The routines for division and square root against the host's arithmetic, interpreted on the worst device that Vulkan
// or Direct3D allows: its estimates are far off, it rounds any way, does not fuse an fma, and flushes subnormal numbers.
//
// With an argument, this tries that many operands in place of the usual few, and the root of every significand.
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "ir/evaluate.h"
#include "passes/floats/recipes.h"
#include "passes/passes.h"
#include "support/bits.h"

// In units in the last place. Vulkan's division may be 2.5 off, and Direct3D's reciprocal root 2^-21 of its value.
enum { DIVISION_ERROR = 3, ROOT_ERROR = 8, USUAL_COUNT = 30000 };

static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

typedef struct {
    Arena *arena;
    uint64_t count, seed;
} Suite;

typedef struct {
    IrFunction *routine;
    IrType type;
    uint64_t arguments[2], *values;
    double error; // from -1 to 1, as a share of the most that an estimate may have
    int rounding;
    bool fuses; // it has native floats: an fma rounds once, though it still flushes
} Device;

static uint64_t random_bits(Suite *suite) {
    suite->seed = suite->seed * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (suite->seed ^ suite->seed >> 29) * 0xbf58476d1ce4e5b9U;
    return mixed ^ mixed >> 32;
}

static unsigned fraction_width(IrType type) { return type == IR_F32 ? 23 : 52; }

static Device make_device(Suite *suite, Recipe *recipe, IrType type) {
    IrFunction *routine = ir_function_create(ir_module_create(suite->arena), "routine", (Location){0});
    routine->result_type = type;
    IrBuilder b = ir_builder_at_end(routine, &routine->body);
    IrValue *operands[] = {ir_parameter(&b, type, 0, 0), ir_parameter(&b, type, 1, 0)};
    ir_return(&b, recipe(&b, operands));
    Target target;
    Diagnostics diagnostics = {.arena = suite->arena};
    assert_true(target_find("hlsl", &target));
    lower_routine(&(Pass){.target = &target, .options = &(PassOptions){0}, .diagnostics = &diagnostics}, routine, true);
    assert_int_equal(diagnostics.error_count, 0);
    return (Device){
        .routine = routine, .type = type, .values = ARENA_ARRAY(suite->arena, uint64_t, routine->value_count)};
}

static uint64_t value_of(const Device *device, const IrValue *value) {
    if (value->op == IR_PARAMETER)
        return device->arguments[value->parameter.index];
    return ir_is_constant(value) ? value->bits : device->values[value->id];
}

static uint64_t flushed(IrType type, uint64_t bits) {
    const uint64_t sign = sign_bit(ir_width(type));
    return (bits & ~sign) >> fraction_width(type) ? bits : bits & sign;
}

static uint64_t arithmetic(IrOp op, IrType type, uint64_t x, uint64_t y) {
    uint64_t result = 0;
    assert_true(ir_evaluate(op, type, type, (uint64_t[]){flushed(type, x), flushed(type, y), 0}, &result));
    return flushed(type, result);
}

static uint64_t estimate(const Device *device, double exact, int most_error) {
    if (!isfinite(exact) || exact == 0)
        return ir_float_to_bits(IR_F32, exact);
    return ir_float_to_bits(IR_F32, exact) + (uint64_t)lround(device->error * most_error);
}

static uint64_t compute(const Device *device, const IrValue *value) {
    uint64_t operands[3] = {0}, result = 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = value_of(device, value->operands[i]);
    const IrType type = value->type;
    switch (value->op) {
    case IR_ROUGH_DIVIDE:
        return estimate(device, ir_float_from_bits(type, operands[0]) / ir_float_from_bits(type, operands[1]),
                        DIVISION_ERROR);
    case IR_ROUGH_RSQRT: return estimate(device, 1 / sqrt(ir_float_from_bits(type, operands[0])), ROOT_ERROR);
    case IR_FMA:
        if (!device->fuses)
            return arithmetic(IR_FADD, type, arithmetic(IR_FMUL, type, operands[0], operands[1]), operands[2]);
        for (uint32_t i = 0; i < 3; i++)
            operands[i] = flushed(type, operands[i]);
        assert_true(ir_evaluate(IR_FMA, type, type, operands, &result));
        return flushed(type, result);
    case IR_FMUL: return arithmetic(IR_FMUL, type, operands[0], operands[1]);
    default: break;
    }
    if (ir_ops[value->op].shape == SHAPE_SHIFT)
        assert_true(operands[1] < 32);
    assert_true(ir_evaluate(value->op, type, value->operands[0]->type, operands, &result));
    return result;
}

// Gives the block's last instruction.
static const IrValue *run_block(Device *device, const IrBlock *block) {
    for (const IrValue *value = block->first; value->next; value = value->next) {
        if (value->op != IR_IF) {
            device->values[value->id] = compute(device, value);
            continue;
        }
        const IrValue *jump = run_block(device, ir_block(value, !value_of(device, value->operands[0])));
        for (uint32_t i = 0; i < jump->operand_count; i++)
            device->values[value->construct->results.items[i]->id] = value_of(device, jump->operands[i]);
    }
    return block->last;
}

static void check(Device *device, uint64_t x, uint64_t y, double exact) {
    const IrType type = device->type;
    const uint64_t wanted = ir_float_to_bits(type, exact);
    device->arguments[0] = x;
    device->arguments[1] = y;
    fesetround(device->rounding);
    const uint64_t found = value_of(device, run_block(device, &device->routine->body)->operands[0]);
    fesetround(FE_TONEAREST);
    if (isnan(exact) ? !isnan(ir_float_from_bits(type, found)) : found != wanted)
        fail_msg("%a and %a give %a, not %a, with %g of the error", ir_float_from_bits(type, x),
                 ir_float_from_bits(type, y), ir_float_from_bits(type, found), exact, device->error);
}

static void vary(Suite *suite, Device *device) {
    const int choice = (int)(random_bits(suite) % 33);
    device->error = choice < 8 ? -1 : choice < 16 ? 1 : (choice - 24) / 8.0;
    device->rounding = roundings[random_bits(suite) % COUNT_OF(roundings)];
}

// Its exponent is often at an end of the range, and its fraction often nearly all zeros or all ones.
static uint64_t awkward_number(Suite *suite, IrType type) {
    const unsigned width = ir_width(type), digits = fraction_width(type), kind = random_bits(suite) % 16;
    const uint64_t top = low_mask(width - 1 - digits), few = random_bits(suite) % 4, any = random_bits(suite);
    const uint64_t exponents[] = {few, top - few, any % top, top / 2 + any % 64 - 32};
    const uint64_t run = random_bits(suite) >> (64 - digits) >> random_bits(suite) % (digits + 1);
    const uint64_t fractions[] = {run, ~run, run << random_bits(suite) % digits, random_bits(suite)};
    return (any & sign_bit(width)) | exponents[kind % 4] << digits | (fractions[kind / 4] & low_mask(digits));
}

// A neighbour of x * (y + half a unit), whose quotient by x or whose root is then near a tie.
static uint64_t near_a_tie(Suite *suite, IrType type, uint64_t x, uint64_t y, double halves) {
    const double first = ir_float_from_bits(type, x), second = ir_float_from_bits(type, y);
    const double unit = ir_float_from_bits(type, y + 1) - second;
    const uint64_t bits = ir_float_to_bits(type, fma(first, second, first * unit * halves / 2));
    return (bits + random_bits(suite) % 3 - 1) & low_mask(ir_width(type));
}

static void division(void **state) {
    Suite *suite = *state;
    for (IrType type = IR_F32; type <= IR_F64; type++) {
        Device device = make_device(suite, build_division, type);
        for (uint64_t i = 0; i < suite->count; i++) {
            uint64_t x = awkward_number(suite, type);
            const uint64_t y = awkward_number(suite, type);
            x = i % 2 ? x : near_a_tie(suite, type, y, x, 1);
            vary(suite, &device);
            check(&device, x, y, ir_float_from_bits(type, x) / ir_float_from_bits(type, y));
        }
    }
}

// An overflow is the multiply's own, so here the device rounds to nearest.
static void scaling(void **state) {
    Suite *suite = *state;
    for (IrType type = IR_F32; type <= IR_F64; type++) {
        Device device = make_device(suite, build_scaling, type);
        device.rounding = FE_TONEAREST;
        for (uint64_t i = 0; i < suite->count; i++) {
            const int most = i % 2 ? 30 : type == IR_F32 ? 126 : 1022;
            const double y = ldexp(i & 2 ? 1 : -1, (int)(random_bits(suite) % (2 * most + 1)) - most);
            const uint64_t x = awkward_number(suite, type);
            check(&device, x, ir_float_to_bits(type, y), ir_float_from_bits(type, x) / y);
        }
    }
}

static void square_root(void **state) {
    Suite *suite = *state;
    for (IrType type = IR_F32; type <= IR_F64; type++) {
        Device device = make_device(suite, build_square_root, type);
        for (uint64_t i = 0; i < suite->count; i++) {
            uint64_t x = awkward_number(suite, type);
            x = i % 2 ? x : near_a_tie(suite, type, x, x, 2);
            vary(suite, &device);
            check(&device, x, 0, sqrt(ir_float_from_bits(type, x)));
        }
    }
}

// Gives -1 where the short way does not vouch for its root.
static IrValue *root_if_right(IrBuilder *b, IrValue *const *operands) {
    IrValue *is_right, *root = build_checked_root(b, operands[0], &is_right);
    return ir_select(b, is_right, root, ir_float_constant(b, root->type, -1));
}

static bool vouches(Suite *suite, Device *device, uint64_t x) {
    vary(suite, device);
    device->rounding = FE_TONEAREST;
    device->arguments[0] = x;
    const uint64_t found = value_of(device, run_block(device, &device->routine->body)->operands[0]);
    if (found == ir_float_to_bits(device->type, -1))
        return false;
    check(device, x, 0, sqrt(ir_float_from_bits(device->type, x)));
    return true;
}

static void checked_root(void **state) {
    Suite *suite = *state;
    for (IrType type = IR_F32; type <= IR_F64; type++) {
        Device device = make_device(suite, root_if_right, type);
        device.fuses = true;
        uint64_t misses = 0;
        for (uint64_t i = 0; i < suite->count; i++) {
            const uint64_t x = awkward_number(suite, type);
            vouches(suite, &device, i % 2 ? x : near_a_tie(suite, type, x, x, 2));
            misses += !vouches(suite, &device, ir_float_to_bits(type, (double)random_bits(suite)));
        }
        assert_in_range(misses, 0, suite->count / 2000);
    }
}

// The subnormal floats and the two binades above them stand for all.
static void every_float_root(void **state) {
    Suite *suite = *state;
    Device device = make_device(suite, build_square_root, IR_F32);
    for (uint64_t x = 0; x < 3 << 23; x += suite->count == USUAL_COUNT ? 4099 : 1)
        for (int side = -1; side <= 1; side += 2) {
            device.error = side;
            device.rounding = side < 0 ? FE_DOWNWARD : FE_UPWARD;
            check(&device, x, 0, sqrt(ir_float_from_bits(IR_F32, x)));
        }
}

int main(int count, char **words) {
    Suite suite = {arena_create(), count > 1 ? strtoull(words[1], NULL, 10) : USUAL_COUNT, 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(division, &suite),         cmocka_unit_test_prestate(scaling, &suite),
        cmocka_unit_test_prestate(square_root, &suite),      cmocka_unit_test_prestate(checked_root, &suite),
        cmocka_unit_test_prestate(every_float_root, &suite),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_destroy(suite.arena);
    return failures;
}
