// The scratch memory of float sums. It takes the API, and the bytes of scratch for a float cell; or else `crowded`.
#include <stdbool.h>

#include "expect.h"
#include "summed.kc.h"

// The scratch of POOL_CELLS is over 128 MiB, which is all that some Vulkan devices can bind.
enum { POOL_CELLS = 9 << 20, SMALL_CELLS = 1000, TERMS = 4000, THREADS = 64 };
enum { SMALL_SCRATCH = 1 << 20, LEAST_BYTES_FOR_A_TERM = 36 };

static kc_context *context;
static kc_buffer keys, count, pool;
static uint32_t host_keys[TERMS];
static float expected[POOL_CELLS], found[POOL_CELLS];
static const kc_launch launch = {.grid = {5, 1, 1}, .block = {THREADS, 1, 1}};

static kc_buffer first_bytes(uint64_t bytes) { return (kc_buffer){pool.handle, 0, bytes}; }
static kc_status finished(kc_status launched) { return launched ? launched : kc_wait(context); }

// Two terms in a row share a cell, and the last cell gets some. All sums are whole numbers that a float holds.
static void draw_keys(uint32_t cells) {
    static uint32_t state = 1;
    for (int i = 0; i < TERMS; i++) {
        state = state * 1664525 + 1013904223;
        host_keys[i] = i % 2 ? host_keys[i - 1] : i ? (state >> 4) % cells : cells - 1;
    }
    DO(kc_write(context, keys, host_keys, sizeof host_keys));
}

static void clear(uint32_t cells) {
    DO(kc_zero(context, first_bytes(sizeof(float) * cells)));
    memset(expected, 0, sizeof(float) * cells);
}

static void expect_sums(uint32_t cells, int terms) {
    for (int i = 0; i < terms; i++)
        expected[host_keys[i]] += (float)(i + 1);
    DO(kc_read(context, pool, found, sizeof(float) * cells));
    for (uint32_t i = 0; i < cells; i++)
        EXPECT(found[i] == expected[i]);
}

static void add_floats(uint32_t cells) {
    clear(cells);
    draw_keys(cells);
    DO(summed_floats(context, launch, keys, TERMS, first_bytes(sizeof(float) * cells)));
    expect_sums(cells, TERMS);
}

static void add_doubles(void) {
    double sums[SMALL_CELLS];
    clear(2 * SMALL_CELLS);
    draw_keys(SMALL_CELLS);
    DO(summed_doubles(context, launch, keys, TERMS, first_bytes(sizeof sums)));
    DO(kc_read(context, pool, sums, sizeof sums));
    for (int i = 0; i < TERMS; i++)
        sums[host_keys[i]] -= i + 1;
    for (int i = 0; i < SMALL_CELLS; i++)
        EXPECT(sums[i] == 0);
}

static void scratch_is_in_proportion(uint64_t cell_bytes) {
    uint64_t bytes;
    for (uint64_t cells = 0; cells <= POOL_CELLS; cells = 3 * cells + 1) {
        DO(summed_unbounded_scratch(context, launch, keys, count, first_bytes(4 * cells), &bytes));
        EXPECT(bytes == cells * cell_bytes);
        for (uint32_t terms = 1; terms < 1u << 30; terms *= 5) {
            DO(summed_floats_scratch(context, launch, keys, terms, first_bytes(4 * cells), &bytes));
            EXPECT(bytes <= cells * cell_bytes);
        }
    }
    DO(summed_doubles_scratch(context, launch, keys, TERMS, first_bytes(8000), &bytes));
    EXPECT(cell_bytes != 16 || bytes == 32000);
}

static void few_terms_need_little(void) {
    uint64_t bytes;
    DO(summed_floats_scratch(context, launch, keys, TERMS, pool, &bytes));
    EXPECT(bytes < SMALL_SCRATCH);
    clear(POOL_CELLS);
    for (int round = 0; round < 2; round++) {
        draw_keys(POOL_CELLS);
        DO(summed_floats(context, launch, keys, TERMS, pool));
        expect_sums(POOL_CELLS, TERMS);
    }
}

// Memory of the host's own, with a length that is only said to be enough. The keys must lie outside it.
static void the_end_may_be_unknown(void) {
    static struct {
        uint32_t keys[TERMS];
        float cells[SMALL_CELLS * 100];
    } own;
    draw_keys(SMALL_CELLS * 100);
    memcpy(own.keys, host_keys, sizeof host_keys);
    DO(summed_floats(context, launch, (kc_buffer){(uintptr_t)own.keys, 0, sizeof own.keys}, TERMS,
                     (kc_buffer){(uintptr_t)own.cells, 0, INT64_MAX}));
    clear(SMALL_CELLS * 100);
    DO(kc_write(context, pool, own.cells, sizeof own.cells));
    expect_sums(SMALL_CELLS * 100, TERMS);
}

static void scratch_may_exceed_a_binding(void) {
    DO(kc_write(context, count, &(uint32_t){TERMS}, sizeof(uint32_t)));
    clear(POOL_CELLS);
    for (int round = 0; round < 2; round++) {
        draw_keys(POOL_CELLS);
        DO(summed_unbounded(context, launch, keys, count, pool));
        expect_sums(POOL_CELLS, TERMS);
    }
}

// Each of these lays the same memory out in another way, so none may leave anything in it.
static void launches_share_scratch(void) {
    for (int round = 0; round < 2; round++) {
        add_floats(SMALL_CELLS);
        add_doubles();
        add_floats(POOL_CELLS / 16);
        add_floats(257);
    }
}

static void a_failure_leaves_nothing(bool has_assert) {
    draw_keys(2 * SMALL_CELLS);
    const kc_buffer half = first_bytes(sizeof(float) * SMALL_CELLS);
    REFUSED(finished(summed_floats(context, launch, keys, TERMS, half)), KC_ERROR_DEVICE, "bounds");
    add_floats(SMALL_CELLS);
    if (has_assert) {
        REFUSED(summed_failing(context, launch, keys, TERMS, half), KC_ERROR_DEVICE, "!n");
        add_floats(SMALL_CELLS);
    }
}

typedef kc_status Loop(kc_context *, kc_launch, int32_t, int32_t, int32_t, kc_buffer, kc_buffer);
typedef kc_status LoopScratch(kc_context *, kc_launch, int32_t, int32_t, int32_t, kc_buffer, kc_buffer, uint64_t *);

// The table must have room even if each term had a cell of its own. Only the first of these loops must get one.
static void bound_holds(Loop *loop, LoopScratch *scratch) {
    static const int32_t heads[][3] = {{0, 20, 1}, {3, 100, 7}, {-90, 2, 1}, {-90, -2, 3}, {0, 0, 1}, {9, 2, -1}};
    for (size_t i = 0; i < sizeof heads / sizeof heads[0]; i++) {
        const int32_t *head = heads[i];
        uint64_t bytes;
        uint32_t rounds;
        DO(kc_zero(context, count));
        DO(scratch(context, launch, head[0], head[1], head[2], count, pool, &bytes));
        DO(loop(context, launch, head[0], head[1], head[2], count, first_bytes(sizeof(float) * THREADS)));
        DO(kc_read(context, count, &rounds, sizeof rounds));
        EXPECT(bytes >= (uint64_t)rounds * LEAST_BYTES_FOR_A_TERM || bytes >= 4 * pool.bytes);
        EXPECT(i || bytes < 4 * pool.bytes);
    }
}

// For a stub whose formulas have been spoilt, so that they allow for no terms. The smallest table has room for few.
static void a_full_table_fails_the_launch(void) {
    draw_keys(POOL_CELLS);
    REFUSED(finished(summed_floats(context, launch, keys, TERMS, pool)), KC_ERROR_DEVICE,
            "the sums of 'cells' had no room for all their terms");
    clear(POOL_CELLS);
    DO(summed_floats(context, launch, keys, 100, pool));
    expect_sums(POOL_CELLS, 100);
}

int main(int word_count, char **words) {
    const bool is_cpu = word_count > 2 && strcmp(words[1], "cpu") == 0;
    DO(kc_open(is_cpu ? KC_CPU : strcmp(words[1], "cuda") == 0 ? KC_CUDA : KC_VULKAN, &context));
    DO(kc_alloc(context, sizeof host_keys, &keys));
    DO(kc_alloc(context, sizeof(uint32_t), &count));
    DO(kc_alloc(context, sizeof expected, &pool));
    if (strcmp(words[2], "crowded") == 0) {
        a_full_table_fails_the_launch();
    } else {
        scratch_is_in_proportion(strtoull(words[2], NULL, 10));
        few_terms_need_little();
        scratch_may_exceed_a_binding();
        launches_share_scratch();
        a_failure_leaves_nothing(is_cpu);
        if (is_cpu) {
            the_end_may_be_unknown();
            bound_holds(summed_below, summed_below_scratch);
            bound_holds(summed_up_to, summed_up_to_scratch);
            bound_holds(summed_run_of, summed_run_of_scratch);
            bound_holds(summed_tiles, summed_tiles_scratch);
            bound_holds(summed_both, summed_both_scratch);
            bound_holds(summed_nested, summed_nested_scratch);
        }
    }
    kc_close(context);
    return 0;
}
