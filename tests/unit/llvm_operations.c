// Every pure operation, at every type that it takes, through LLVM: the CPU's results against the definition that the
// passes fold by, for one thread and in vectors, and PTX from several threads at once.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "codegen/llvm/llvm.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/validate.h"
#include "passes/passes.h"
#include "runtime/cpu_simd.h"
#include "support/bits.h"

typedef struct {
    IrOp op;
    IrType result, operands[3];
    uint32_t count;
} Form;

typedef struct {
    Arena *arena;
    VECTOR(Form) forms;
} Suite;

static IrBuilder begin_kernel(IrModule *module) {
    IrFunction *kernel = ir_function_create(module, "operations", (Location){0});
    kernel->is_kernel = true;
    ir_add_hidden_parameter(kernel, "cells", ROLE_SCRATCH);
    return ir_builder_at_end(kernel, &kernel->body);
}

// A row has a cell for each thread. Each type has three rows of operands, and a row for each form's results follows.
enum { THREADS = 16, FIRST_RESULT = 3 * IR_POINTER };
typedef uint8_t Row[THREADS * sizeof(uint64_t)];

static IrValue *own_cell(IrBuilder *b, unsigned row, IrType type) {
    IrValue *start = ir_offset(b, ir_parameter(b, IR_POINTER, 0, 0), (int64_t)(row * sizeof(Row)));
    return ir_element(b, start, ir_builtin(b, BUILTIN_THREAD_INDEX, 0), ir_size(type));
}

static void build_form(IrBuilder *b, const Form *form, uint32_t number) {
    IrValue *operands[3];
    for (uint32_t i = 0; i < form->count; i++) {
        const IrType type = form->operands[i];
        operands[i] = ir_load(b, type == IR_BOOL ? IR_I8 : type, own_cell(b, 3 * type + i, type));
        if (type == IR_BOOL)
            operands[i] = ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, operands[i], 1), 0);
    }
    if (form->op >= IR_DIV_S && form->op <= IR_REM_U && form->count == 2 && ir_is_integer(form->operands[1]))
        operands[1] = ir_immediate(b, IR_OR, ir_immediate(b, IR_AND, operands[1], ~UINT64_C(4)), 1);
    IrValue *result = ir_build(b, form->op, form->result, operands, form->count);
    ir_store(b, own_cell(b, FIRST_RESULT + number, form->result),
             form->result == IR_BOOL ? ir_resize(b, IR_I8, result) : result);
}

static bool is_valid(Arena *parent, const Form *form) {
    Arena *arena = arena_create_child(parent);
    Diagnostics diagnostics = {.arena = arena};
    IrBuilder b = begin_kernel(ir_module_create(arena));
    IrValue *value = ir_value_create(b.function, form->op, form->result, form->count);
    for (uint32_t i = 0; i < form->count; i++)
        value->operands[i] = ir_constant(&b, form->operands[i], 1);
    ir_insert(b.block, NULL, value);
    ir_return(&b, NULL);
    const uint64_t ones[3] = {1, 1, 1};
    uint64_t ignored;
    const bool valid = ir_validate(b.function, "the test", &diagnostics) &&
                       ir_evaluate(form->op, form->result, form->operands[0], ones, &ignored);
    arena_destroy(arena);
    return valid;
}

static void find_forms(Suite *suite, IrOp op, IrType result) {
    for (IrType first = IR_BOOL; first < IR_POINTER; first++)
        for (IrType last = IR_BOOL; last < IR_POINTER; last++) {
            const Form guesses[] = {{op, result, {first, last}, 2},
                                    {op, result, {first, op == IR_SELECT ? last : first, last}, 3},
                                    {op, result, {first}, 1}};
            for (size_t i = 0; i < (first == last ? 3u : 2u); i++)
                if (is_valid(suite->arena, &guesses[i]))
                    VECTOR_PUSH(suite->arena, &suite->forms, guesses[i]);
        }
}

// Of `count` forms from `first`.
static IrModule *build_module(Arena *arena, const Suite *suite, uint32_t first, uint32_t count) {
    IrModule *module = ir_module_create(arena);
    IrBuilder b = begin_kernel(module);
    for (uint32_t i = first; i < first + count; i++)
        build_form(&b, &suite->forms.items[i], i);
    ir_return(&b, NULL);
    return module;
}

// is_constant never reaches a back end.
static bool has_exact_result(IrOp op) {
    return ir_op_has(op, TRAIT_PURE) && op != IR_IS_CONSTANT && (op < IR_ESTIMATE_EXP2 || op > IR_ESTIMATE_RSQRT);
}

static int set_up(void **state) {
    Arena *arena = arena_create();
    Suite *suite = ARENA_NEW(arena, Suite);
    suite->arena = arena;
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        for (IrType result = IR_BOOL; result < IR_POINTER && has_exact_result(op); result++)
            find_forms(suite, op, result);
    *state = suite;
    return 0;
}

static int tear_down(void **state) {
    arena_destroy(((Suite *)*state)->arena);
    return 0;
}

static uint64_t read_cell(const uint8_t *row, IrType type, unsigned thread) {
    uint64_t bits = 0;
    memcpy(&bits, row + thread * ir_size(type), ir_size(type));
    return bits & low_mask(ir_width(type));
}

static void check_form(const Suite *suite, uint32_t number, Row *rows, unsigned thread) {
    const Form *form = &suite->forms.items[number];
    const uint64_t found = read_cell(rows[FIRST_RESULT + number], form->result, thread);
    uint64_t operands[3] = {0}, wanted = 0;
    for (uint32_t i = 0; i < form->count; i++)
        operands[i] = read_cell(rows[3 * form->operands[i] + i], form->operands[i], thread);
    if (form->op >= IR_DIV_S && form->op <= IR_REM_U)
        operands[1] = (operands[1] & ~UINT64_C(4)) | 1;
    ir_evaluate(form->op, form->result, form->operands[0], operands, &wanted);
    if (ir_is_float(form->result) && isnan(ir_float_from_bits(form->result, wanted)) &&
        isnan(ir_float_from_bits(form->result, found)))
        return;
    if (found != wanted)
        fail_msg("%s to %s of %#jx, %#jx, %#jx gives %#jx, not %#jx", ir_ops[form->op].name, ir_type_name(form->result),
                 (uintmax_t)operands[0], (uintmax_t)operands[1], (uintmax_t)operands[2], (uintmax_t)found,
                 (uintmax_t)wanted);
}

enum { CHOICES = 18 };

static void choose_operands(Row *rows, unsigned thread, size_t pick) {
    static const uint64_t integers[CHOICES] = {
        0,    1,      7,          8,          16,         31,         32,         33,         64,
        0x80, 0x8000, 0x7fffffff, 0x80000000, 1ull << 32, 1ull << 63, UINT64_MAX, 0x8765fedc, 0xd1b54a32d192ed03};
    static const double floats[CHOICES] = {0,       -0.0,   1,      -1.5,  0.1,  2.5,      1e-40,     1e-310, 0x1p31,
                                           -0x1p31, 0x1p32, 0x1p63, -1e19, 1e38, INFINITY, -INFINITY, NAN,    16777217};
    for (size_t i = 0; i < 3; i++, pick /= CHOICES)
        for (IrType type = IR_BOOL; type < IR_POINTER; type++) {
            const uint64_t bits =
                ir_is_float(type) ? ir_float_to_bits(type, floats[pick % CHOICES]) : integers[pick % CHOICES];
            memcpy(rows[3 * type + i] + thread * ir_size(type), &bits, ir_size(type));
        }
}

static void run_threads(const kc_cpu_kernel *kernel, SimdLevel level, Row *rows) {
    const kc_cpu_block block = {.arguments = (void *)&rows};
    for (uint32_t first = 0; first < THREADS; first += level < SIMD_COUNT ? kernel->gang_codes->lanes : 1) {
        kc_cpu_gang gang = {.index = {first}};
        assert_int_equal(level < SIMD_COUNT ? kernel->gang_codes->run(&block, &gang, &gang + 1, NULL)
                                            : kernel->run(&block, &(kc_cpu_thread){.index = {first}}),
                         KC_CPU_RETURNED);
    }
}

// SIMD_COUNT stands for no vectors.
static void check_forms(const Suite *suite, uint32_t first, uint32_t count, SimdLevel level) {
    Diagnostics diagnostics = {.arena = suite->arena};
    IrModule *module = build_module(suite->arena, suite, first, count);
    const PassOptions options = {.target = target_at(0),
                                 .on_cpu = true,
                                 .simd_levels = level < SIMD_COUNT ? 1u << level : 0,
                                 .block = (const uint32_t[]){THREADS, 1, 1}};
    form_gangs(&(Pass){module->functions.items[0], options.target, &options, &diagnostics, suite->arena});
    CpuJit *jit = cpu_jit_create(module, &diagnostics);
    assert_non_null(jit);
    const kc_cpu_kernel *kernel = cpu_jit_find(jit, "operations", &diagnostics);
    assert_non_null(kernel);
    assert_true(level == SIMD_COUNT || kernel->gang_codes->lanes > 1 || suite->forms.items[first].op == IR_FMA);

    Row *rows = ARENA_ARRAY(suite->arena, Row, FIRST_RESULT + suite->forms.count);
    for (size_t pick = 0; pick < CHOICES * CHOICES * CHOICES; pick += THREADS) {
        for (unsigned thread = 0; thread < THREADS; thread++)
            choose_operands(rows, thread, pick + thread);
        run_threads(kernel, level, rows);
        for (uint32_t i = 0; i < count * THREADS; i++)
            check_form(suite, first + i / THREADS, rows, i % THREADS);
    }
    assert_null(cpu_jit_find(jit, "absent", &diagnostics));
    assert_int_equal(diagnostics.error_count, 1);
    cpu_jit_destroy(jit);
}

static void the_cpu_agrees_with_the_definition(void **state) {
    const Suite *suite = *state;
    assert_true(suite->forms.count > 200);
    check_forms(suite, 0, suite->forms.count, SIMD_COUNT);
}

// SSE2 does without vectors in a kernel that has an fma, so that gets one of its own.
static void vectors_agree_with_the_definition(void **state) {
    const Suite *suite = *state;
    const Form *forms = suite->forms.items;
    for (SimdLevel level = 0; level <= (SimdLevel)kc_best_simd(); level++)
        for (uint32_t first = 0, end = 0; first < suite->forms.count; first = end) {
            while (end < suite->forms.count && (forms[end].op == IR_FMA) == (forms[first].op == IR_FMA))
                end++;
            check_forms(suite, first, end - first, level);
        }
}

typedef struct {
    const Suite *suite;
    Text ptx;
} Job;

static void *compile(void *data) {
    Job *job = data;
    Diagnostics diagnostics = {.arena = job->ptx.arena};
    Target target;
    target_find("sm_35", &target);
    emit_ptx(build_module(job->ptx.arena, job->suite, 0, job->suite->forms.count), &target, &diagnostics, &job->ptx);
    return NULL;
}

static void threads_write_the_same_ptx(void **state) {
    Job jobs[3];
    pthread_t threads[COUNT_OF(jobs)];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i] = (Job){*state, {.arena = arena_create()}};
        assert_int_equal(pthread_create(&threads[i], NULL, compile, &jobs[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        pthread_join(threads[i], NULL);
    assert_non_null(strstr(text_string(&jobs[0].ptx), ".entry operations("));
    for (size_t i = 1; i < COUNT_OF(jobs); i++)
        assert_string_equal(text_string(&jobs[i].ptx), text_string(&jobs[0].ptx));
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        arena_destroy(jobs[i].ptx.arena);
}

// LLVM treats a PTX version too old for the processor as a fatal error.
static void a_fatal_error_becomes_a_diagnostic(void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // what LLVM held at that moment is left on purpose
#endif
    Arena *arena = ((Suite *)*state)->arena;
    Diagnostics diagnostics = {.arena = arena};
    IrModule *module = ir_module_create(arena);
    IrBuilder b = begin_kernel(module);
    ir_return(&b, NULL);
    Target target;
    target_find("sm_90", &target);
    target.ptx_version = 32;
    Text ptx = {.arena = arena};
    assert_false(emit_ptx(module, &target, &diagnostics, &ptx));
    assert_int_equal(diagnostics.error_count, 1);
    assert_int_equal(ptx.length, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_write_the_same_ptx),
        cmocka_unit_test(the_cpu_agrees_with_the_definition),
        cmocka_unit_test(vectors_agree_with_the_definition),
        cmocka_unit_test(a_fatal_error_becomes_a_diagnostic),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
