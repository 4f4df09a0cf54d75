// The CPU device and the launch path, with kernels and descriptors written by hand in place of the compiler's.
#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "runtime/control.h"

typedef struct {
    uint32_t *out, *other;
    uint32_t first[3], grid[3];
    uint32_t *scratch;
    uint64_t out_bytes;
} Arguments;

typedef uint32_t Code(const kc_cpu_block *block, kc_cpu_thread *thread);

enum { OUT, OTHER, SCRATCH = 4, WORDS = 4096 };

// One kernel, whose descriptors a test changes before its first launch.
typedef struct {
    kc_context *context;
    kc_parameter parameters[6];
    kc_cpu_kernel code, finisher_code;
    kc_entry entry, finisher;
    kc_image image;
    kc_module module;
    uint32_t out[WORDS], other[WORDS];
    kc_buffer buffers[2];
} Fixture;

#define AT(field) .name = #field, .offset = offsetof(Arguments, field), .size = sizeof((Arguments){0}.field)

static int set_up(void **state) {
    Fixture *f = *state = test_calloc(1, sizeof *f);
    const kc_parameter parameters[] = {
        {AT(out), .role = KC_ROLE_BUFFER, .alignment = 4},
        {AT(other), .role = KC_ROLE_BUFFER, .alignment = 4},
        {AT(first), .role = KC_ROLE_FIRST_BLOCK},
        {AT(grid), .role = KC_ROLE_GRID},
        {AT(scratch), .role = KC_ROLE_SCRATCH, .extent = KC_EXTENT_BUFFER, .cell_size = 4, .bytes_per_cell = 4},
        {AT(out_bytes), .role = KC_ROLE_BUFFER_BYTES, .source = OUT},
    };
    memcpy(f->parameters, parameters, sizeof parameters);
    f->code = f->finisher_code =
        (kc_cpu_kernel){.format = KC_CPU_FORMAT, .stops = 1, .frame_bytes = 32, .frame_alignment = 8};
    f->entry = f->finisher = (kc_entry){.name = "k",
                                        .flags = KC_ENTRY_SPLITS,
                                        .argument_bytes = sizeof(Arguments),
                                        .parameter_count = 6,
                                        .parameters = f->parameters,
                                        .cpu = &f->code};
    f->finisher.cpu = &f->finisher_code;
    f->image = (kc_image){.target = "cpu", .api = KC_CPU, .max_block = {1024, 1024, 64}, .entries = &f->entry};
    f->module = (kc_module){KC_STUB_FORMAT, "hand", 1, 0, 1, &f->image};
    f->buffers[OUT] = (kc_buffer){(uintptr_t)f->out, 0, sizeof f->out};
    f->buffers[OTHER] = (kc_buffer){(uintptr_t)f->other, 0, sizeof f->other};
    assert_int_equal(kc_open(KC_CPU, &f->context), KC_OK);
    kc_control_of(f->context)->cpu_threads = 4;
    return 0;
}

static int tear_down(void **state) {
    kc_close(((Fixture *)*state)->context);
    test_free(*state);
    return 0;
}

static kc_status launch(Fixture *f, Code *code, kc_launch shape) {
    f->code.run = code;
    return kc_stub_launch(f->context, &f->module, 0, &shape,
                          (const void *const[]){&f->buffers[OUT], &f->buffers[OTHER]});
}

static uint64_t scratch_size(Fixture *f, kc_launch shape) {
    uint64_t bytes;
    const void *const arguments[] = {&f->buffers[OUT], &f->buffers[OTHER]};
    assert_int_equal(kc_stub_scratch(f->context, &f->module, 0, &shape, arguments, &bytes), KC_OK);
    return bytes;
}

static kc_launch line(uint32_t blocks, uint32_t threads) {
    return (kc_launch){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}
static const Arguments *arguments_of(const kc_cpu_block *block) { return block->arguments; }

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it
static uint32_t add(uint32_t *cell, uint32_t value) { return __atomic_fetch_add(cell, value, __ATOMIC_SEQ_CST); }

static uint32_t linear_block(const kc_cpu_block *block) {
    const Arguments *a = arguments_of(block);
    const uint32_t row = (a->first[2] + block->index[2]) * a->grid[1] + a->first[1] + block->index[1];
    return row * a->grid[0] + a->first[0] + block->index[0];
}

static uint32_t count_visits(const kc_cpu_block *block, kc_cpu_thread *thread) {
    (void)thread;
    add(&arguments_of(block)->out[linear_block(block)], 1);
    return KC_CPU_RETURNED;
}

static void expect_refusal(Fixture *f, kc_launch shape, kc_status status, const char *words) {
    assert_int_equal(launch(f, count_visits, shape), status);
    if (!strstr(kc_error(f->context), words))
        fail_msg("'%s' lacks '%s'", kc_error(f->context), words);
    assert_int_equal(f->out[0], 0);
}

static void each_block_runs_once(void **state) {
    Fixture *f = *state;
    kc_control *control = kc_control_of(f->context);
    const kc_launch shape = {.grid = {23, 11, 5}, .block = {2, 3, 1}};
    assert_int_equal(launch(f, count_visits, shape), KC_OK);
    memcpy(control->max_groups, (const uint32_t[]){7, 3, 2}, sizeof control->max_groups);
    assert_int_equal(launch(f, count_visits, shape), KC_OK);
    control->shuffle = true;
    assert_int_equal(launch(f, count_visits, shape), KC_OK);
    assert_int_equal(launch(f, count_visits, line(0, 1)), KC_OK);
    assert_int_equal(control->dispatches, 1 + 2 * 4 * 4 * 3);
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(f->out[i], i < 23 * 11 * 5 ? 18 : 0);
}

static uint32_t take_ticket(const kc_cpu_block *block, kc_cpu_thread *thread) {
    const Arguments *a = arguments_of(block);
    a->out[linear_block(block) * block->size[0] + thread->index[0]] = add(a->other, 1);
    return KC_CPU_RETURNED;
}

static void ordered_blocks_stay_in_order_under_a_shuffle(void **state) {
    Fixture *f = *state;
    f->entry.flags |= KC_ENTRY_IN_ORDER | KC_ENTRY_ONE_BLOCK;
    kc_control_of(f->context)->shuffle = true;
    assert_int_equal(launch(f, take_ticket, (kc_launch){.grid = {4, 3, 2}, .block = {1, 1, 1}}), KC_OK);
    assert_int_equal(kc_control_of(f->context)->dispatches, 24);
    for (uint32_t i = 0; i < 24; i++)
        assert_int_equal(f->out[i], i);
}

static void shuffled_tickets(Fixture *f, uint64_t seed, uint32_t tickets[WORDS]) {
    kc_close(f->context);
    assert_int_equal(kc_open(KC_CPU, &f->context), KC_OK);
    *kc_control_of(f->context) = (kc_control){.shuffle = true, .seed = seed};
    f->other[0] = 0;
    assert_int_equal(launch(f, take_ticket, line(64, 64)), KC_OK);
    memcpy(tickets, f->out, sizeof f->out);
}

static void a_seed_decides_the_order_of_blocks_and_threads(void **state) {
    uint32_t first[WORDS], again[WORDS], second[WORDS], blocks_moved = 0, threads_moved = 0;
    shuffled_tickets(*state, 1, first);
    shuffled_tickets(*state, 1, again);
    shuffled_tickets(*state, 2, second);
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, second, sizeof first);
    for (uint32_t i = 0; i < WORDS; i++) {
        blocks_moved += first[i] / 64 != i / 64;
        threads_moved += first[i] % 64 != i % 64;
    }
    assert_true(blocks_moved > WORDS / 2 && threads_moved > WORDS / 2);
}

// Every third thread returns. The others count the odd ones, and then read what the next but two has shared.
static uint32_t meet_at_barrier(const kc_cpu_block *block, kc_cpu_thread *thread) {
    const uint32_t i = thread->index[0];
    uint32_t *shared = block->shared, *kept = thread->frame;
    if (thread->resume++) {
        arguments_of(block)->out[linear_block(block) * 99 + i] = *kept + shared[(i + 3) % 99] * 100 + thread->result;
        return KC_CPU_RETURNED;
    }
    shared[i] = i;
    *kept = i * 10000;
    thread->value = i % 2;
    return i % 3 ? KC_CPU_BARRIER : KC_CPU_RETURNED;
}

static void barriers_wait_for_threads_that_have_not_returned(void **state) {
    Fixture *f = *state;
    f->entry.shared_bytes = 99 * 4;
    for (int shuffle = 0; shuffle < 2; shuffle++) {
        kc_control_of(f->context)->shuffle = shuffle;
        memset(f->out, 0, sizeof f->out);
        assert_int_equal(launch(f, meet_at_barrier, line(40, 99)), KC_OK);
        for (uint32_t i = 0; i < 40 * 99; i++)
            assert_int_equal(f->out[i], i % 3 ? i % 99 * 10000 + (i + 3) % 99 * 100 + 33 : 0);
    }
}

// The two halves of each warp work apart, with their own masks.
static uint32_t work_in_half_warps(const kc_cpu_block *block, kc_cpu_thread *thread) {
    static const uint32_t stops[] = {KC_CPU_BALLOT, KC_CPU_SHUFFLE, KC_CPU_MATCH, KC_CPU_RETURNED};
    const uint32_t i = thread->index[0], step = thread->resume++;
    if (step)
        arguments_of(block)->out[3 * i + step - 1] = thread->result;
    thread->mask = i & 16 ? 0xffff0000 : 0xffff;
    thread->lane = (i ^ 1) % 32;
    thread->value = step == 1 ? i : (uint64_t)(i % 2) << 40;
    return stops[step];
}

static void warp_operations_join_the_lanes_of_their_mask(void **state) {
    Fixture *f = *state;
    kc_control_of(f->context)->shuffle = true;
    assert_int_equal(launch(f, work_in_half_warps, line(1, 40)), KC_OK);
    for (size_t i = 0; i < 40; i++) {
        const uint32_t lanes = i >= 32 ? 0xff : i >= 16 ? 0xffff0000 : 0xffff;
        assert_int_equal(f->out[3 * i], lanes & 0xaaaaaaaa);
        assert_int_equal(f->out[3 * i + 1], i ^ 1);
        assert_int_equal(f->out[3 * i + 2], lanes & (i % 2 ? 0xaaaaaaaa : 0x55555555));
    }
}

static uint32_t wait_for_next_thread(const kc_cpu_block *block, kc_cpu_thread *thread) {
    uint32_t *out = arguments_of(block)->out + thread->index[0];
    *out = thread->index[0] == 49 ? 1 : out[1] ? out[1] + 1 : 0;
    return *out ? KC_CPU_RETURNED : KC_CPU_YIELDED;
}

static void a_spinning_thread_lets_the_others_run(void **state) {
    Fixture *f = *state;
    assert_int_equal(launch(f, wait_for_next_thread, line(1, 50)), KC_OK);
    assert_int_equal(f->out[0], 50);
}

static uint32_t part_ways_in_one_block(const kc_cpu_block *block, kc_cpu_thread *thread) {
    thread->mask = UINT32_MAX;
    return linear_block(block) != 70 ? KC_CPU_RETURNED : thread->index[0] == 5 ? KC_CPU_BALLOT : KC_CPU_BARRIER;
}

static void a_deadlock_is_an_error_that_the_context_survives(void **state) {
    Fixture *f = *state;
    kc_launch shape = line(100, 32);
    shape.max_blocks = 30;
    assert_int_equal(launch(f, part_ways_in_one_block, shape), KC_ERROR_DEVICE);
    assert_non_null(strstr(kc_error(f->context), "block (70,0,0): deadlock: thread (5,0,0)"));
    assert_int_equal(launch(f, count_visits, shape), KC_OK);
    assert_int_equal(f->out[99], 32);
}

static uint32_t add_to_scratch(const kc_cpu_block *block, kc_cpu_thread *thread) {
    add(&arguments_of(block)->scratch[thread->index[0]], 1);
    return KC_CPU_RETURNED;
}

static uint32_t fold_scratch(const kc_cpu_block *block, kc_cpu_thread *thread) {
    const Arguments *a = arguments_of(block);
    for (uint32_t i = linear_block(block) * block->size[0] + thread->index[0]; i < a->out_bytes / 4;
         i += a->grid[0] * block->size[0])
        a->out[i] += a->scratch[i] + 1000;
    return KC_CPU_RETURNED;
}

static void scratch_starts_zeroed_and_a_finisher_sees_all_of_it(void **state) {
    Fixture *f = *state;
    f->entry.finisher = &f->finisher;
    f->finisher_code.run = fold_scratch;
    kc_launch shape = line(10, 5);
    shape.max_blocks = 3;
    assert_int_equal(scratch_size(f, shape), sizeof f->out);
    assert_int_equal(launch(f, add_to_scratch, shape), KC_OK);
    assert_int_equal(launch(f, add_to_scratch, shape), KC_OK);
    assert_int_equal(kc_control_of(f->context)->dispatches, 2 * (4 + 1));
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(f->out[i], i < 5 ? 2020 : 2000);
}

static void scratch_for_each_block_bounds_a_dispatch(void **state) {
    Fixture *f = *state;
    f->parameters[SCRATCH].flags = KC_PARAMETER_PER_BLOCK;
    f->parameters[SCRATCH].extent = KC_EXTENT_SHARED;
    f->parameters[SCRATCH].bytes_per_cell = 1 << 20;
    kc_launch shape = line(3, 1);
    shape.shared_bytes = 4 * 4 + 3;
    assert_int_equal(scratch_size(f, shape), 12 << 20);
    shape.grid[0] = 41;
    assert_int_equal(scratch_size(f, shape), 16 << 20);
    assert_int_equal(launch(f, count_visits, shape), KC_OK);
    assert_int_equal(kc_control_of(f->context)->dispatches, 11);
}

static void a_refused_launch_names_its_cause_and_runs_nothing(void **state) {
    Fixture *f = *state;
    expect_refusal(f, line(1, 1025), KC_ERROR_LIMIT, "limit of 1024");
    expect_refusal(f, (kc_launch){.grid = {1, 1, 1}, .block = {1 << 16, 1 << 16, 1}}, KC_ERROR_LIMIT, "limit of 1024");
    expect_refusal(f, (kc_launch){.grid = {1, 1, 1}, .block = {1, 1, 65}}, KC_ERROR_LIMIT, "limit of 64");
    expect_refusal(f, (kc_launch){.grid = {1, 1, 1}, .block = {1}}, KC_ERROR_ARGUMENT, "no threads");
    expect_refusal(f, (kc_launch){.grid = {1, 1, 1}, .block = {1, 1, 1}, .shared_bytes = UINT32_MAX}, KC_ERROR_LIMIT,
                   "shared");
    expect_refusal(f, (kc_launch){.grid = {1, 1, 1}, .block = {1, 1, 1}, .reserved = {0, 1}}, KC_ERROR_ARGUMENT,
                   "reserved");
    f->entry.max_threads = 64;
    expect_refusal(f, line(1, 65), KC_ERROR_LIMIT, "__launch_bounds__");
    f->entry.flags = 0;
    f->image.max_groups[0] = 9;
    expect_refusal(f, line(10, 1), KC_ERROR_LIMIT, "-split=off");
    f->parameters[SCRATCH].bytes_per_cell = UINT64_MAX / 2;
    expect_refusal(f, line(1, 1), KC_ERROR_LIMIT, "scratch");
    f->buffers[OTHER].offset = 2;
    expect_refusal(f, line(1, 1), KC_ERROR_ARGUMENT, "multiple of 4");
}

static void buffers_that_must_be_apart_may_touch_but_not_overlap(void **state) {
    Fixture *f = *state;
    static const uint32_t pairs[][2] = {{OUT, OTHER}};
    f->entry.apart_count = 1;
    f->entry.apart = pairs;
    f->buffers[OUT].bytes = 16;
    f->buffers[OTHER] = (kc_buffer){(uintptr_t)&f->out[2], 4, 16};
    expect_refusal(f, line(1, 1), KC_ERROR_ARGUMENT, "'out' and 'other' overlap");
    f->buffers[OTHER].offset = 8;
    assert_int_equal(launch(f, count_visits, line(1, 1)), KC_OK);
}

static void a_stub_of_a_later_format_is_refused(void **state) {
    Fixture *f = *state;
    f->module.format = KC_STUB_FORMAT + 1;
    expect_refusal(f, line(1, 1), KC_ERROR_TARGET, "format");
}

static uint32_t note_rounding(const kc_cpu_block *block, kc_cpu_thread *thread) {
    (void)thread;
    arguments_of(block)->out[linear_block(block)] = fegetround() == FE_TONEAREST;
    return KC_CPU_RETURNED;
}

static void kernels_round_to_nearest_whatever_the_caller_does(void **state) {
    Fixture *f = *state;
    fesetround(FE_UPWARD);
    const kc_status status = launch(f, note_rounding, line(WORDS, 1));
    const int afterwards = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(status, KC_OK);
    assert_int_equal(afterwards, FE_UPWARD);
    for (uint32_t i = 0; i < WORDS; i++)
        assert_int_equal(f->out[i], 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_block_runs_once),
        TEST(ordered_blocks_stay_in_order_under_a_shuffle),
        TEST(a_seed_decides_the_order_of_blocks_and_threads),
        TEST(barriers_wait_for_threads_that_have_not_returned),
        TEST(warp_operations_join_the_lanes_of_their_mask),
        TEST(a_spinning_thread_lets_the_others_run),
        TEST(a_deadlock_is_an_error_that_the_context_survives),
        TEST(scratch_starts_zeroed_and_a_finisher_sees_all_of_it),
        TEST(scratch_for_each_block_bounds_a_dispatch),
        TEST(a_refused_launch_names_its_cause_and_runs_nothing),
        TEST(buffers_that_must_be_apart_may_touch_but_not_overlap),
        TEST(a_stub_of_a_later_format_is_refused),
        TEST(kernels_round_to_nearest_whatever_the_caller_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
