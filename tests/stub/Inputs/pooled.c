// Pointers in structs that all lead into one pool. It takes the API, and `shared` for a mode that lets them overlap.
#include "expect.h"
#include "pooled.kc.h"

enum { KEYS = 0, SUMS = 8, VALUES = 12, BINS = 20, CELLS = 24 };

typedef union {
    int32_t integer;
    float real;
} Cell;

static kc_context *context;
static kc_buffer pool;
static kc_pointer start;
static Cell cells[CELLS];
static const kc_launch eight = {.grid = {1, 1, 1}, .block = {8, 1, 1}};

static kc_pointer at(uint64_t cell) { return start + 4 * cell; }
static kc_buffer part(uint64_t cell, uint64_t count) { return (kc_buffer){pool.handle, 4 * cell, 4 * count}; }

static void fill(int32_t last_key) {
    memset(cells, 0, sizeof cells);
    for (int i = 0; i < 8; i++) {
        cells[KEYS + i].integer = i < 7 ? i % 4 : last_key;
        cells[VALUES + i].real = (float)(i + 1);
    }
    DO(kc_write(context, pool, cells, sizeof cells));
}

static kc_status finished(kc_status launched) {
    return launched ? launched : kc_read(context, pool, cells, sizeof cells);
}

static kc_status scatter(kc_pointer keys, kc_pointer values, kc_pointer sums) {
    return finished(pooled_scatter(context, eight, (pooled_Terms){keys, values}, (pooled_Sums){4, sums}));
}

static kc_status count(kc_pointer keys, kc_pointer bins, int32_t rounds) {
    return finished(pooled_count(context, eight, (pooled_Terms){keys, 0}, (pooled_Bins){bins}, rounds));
}

static void neighbours_are_no_overlap(void) {
    fill(3);
    DO(scatter(at(KEYS), at(VALUES), at(SUMS)));
    DO(count(at(KEYS), at(BINS), 1));
    DO(finished(pooled_into_buffer(context, eight, (pooled_Terms){at(KEYS), 0}, part(BINS, 4))));
    DO(finished(pooled_from_buffer(context, eight, part(KEYS, 8), (pooled_Bins){at(BINS)})));
    for (int i = 0; i < 4; i++)
        EXPECT(cells[SUMS + i].real == (float)(2 * i + 6) && cells[BINS + i].integer == 6);
}

static void plain_overlap_is_refused(void) {
    fill(3);
    REFUSED(scatter(at(KEYS), at(VALUES), at(VALUES)), KC_ERROR_ARGUMENT, "overlap");
    EXPECT(strstr(kc_error(context), "'terms.values'") && strstr(kc_error(context), "'sums.data'"));
    REFUSED(count(at(KEYS), at(KEYS), 1), KC_ERROR_ARGUMENT, "overlap");
    REFUSED(pooled_from_buffer(context, eight, part(KEYS, 8), (pooled_Bins){at(KEYS + 7)}), KC_ERROR_ARGUMENT,
            "buffers 'keys' and 'bins.data' overlap");
    REFUSED(scatter(at(KEYS), at(VALUES), at(SUMS) + 2), KC_ERROR_ARGUMENT,
            "'sums.data' must start at a multiple of 4");
    DO(count(0, 0, 0));
}

static void overlap_that_shows_fails_the_launch(void) {
    fill(4);
    REFUSED(scatter(at(KEYS), at(VALUES), at(SUMS)), KC_ERROR_DEVICE, "out of the bounds of 'sums.data'");
    DO(finished(KC_OK));
    EXPECT(cells[VALUES].real == 1);

    fill(3);
    REFUSED(scatter(at(KEYS), at(VALUES), at(VALUES + 7)), KC_ERROR_DEVICE,
            "an access through 'terms.values' reached 'sums.data'");
    fill(3);
    REFUSED(finished(pooled_into_buffer(context, eight, (pooled_Terms){at(KEYS), 0}, part(KEYS + 7, 4))),
            KC_ERROR_DEVICE, "an access through 'terms.keys' reached 'bins'");

    // The keys lie just after four bins, and the last of them is 4.
    const int32_t keys[8] = {0, 1, 2, 3, 0, 1, 2, 4};
    DO(kc_write(context, part(VALUES, 8), keys, sizeof keys));
    REFUSED(count(at(VALUES), at(SUMS), 1), KC_ERROR_DEVICE, "an atomic was out of the bounds of 'bins.data'");
}

// Only sums with an unknown number of terms need a length, and kc_address tells it.
static void memory_of_the_host(void) {
    static const int32_t keys[8] = {0, 1, 1, 1, 0, 1, 1, 1};
    static const float values[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    static int32_t bins[2];
    static float sums[2];
    DO(count((uintptr_t)keys, (uintptr_t)bins, 1));
    EXPECT(bins[0] == 2 && bins[1] == 6);
    DO(scatter((uintptr_t)keys, (uintptr_t)values, (uintptr_t)sums));
    EXPECT(sums[0] == 2 && sums[1] == 6);
    const pooled_Terms terms = {(uintptr_t)keys, 0};
    REFUSED(pooled_scatter_ones(context, eight, terms, (pooled_Sums){2, (uintptr_t)sums}), KC_ERROR_ARGUMENT,
            "the length of 'sums.data'");
    EXPECT(strstr(kc_error(context), "take the pointer from kc_address"));
    kc_pointer pointer;
    DO(kc_address(context, (kc_buffer){(uintptr_t)sums, 0, sizeof sums}, &pointer));
    DO(pooled_scatter_ones(context, eight, terms, (pooled_Sums){2, pointer}));
    EXPECT(sums[0] == 8 && sums[1] == 6);
    REFUSED(scatter((uintptr_t)keys, (uintptr_t)values, pointer + 4), KC_ERROR_DEVICE,
            "out of the bounds of 'sums.data'");
}

// Each key names the cell after the keys.
static void fields_may_be_one_buffer(void) {
    memset(cells, 0, sizeof cells);
    for (int i = 0; i < 8; i++)
        cells[i].integer = 8;
    DO(kc_write(context, pool, cells, sizeof cells));
    DO(count(at(0), at(0), 1));
    EXPECT(cells[8].integer == 8);
}

int main(int word_count, char **words) {
    const bool is_cpu = strcmp(words[1], "cpu") == 0;
    DO(kc_open(is_cpu ? KC_CPU : KC_VULKAN, &context));
    DO(kc_alloc(context, sizeof cells, &pool));
    DO(kc_address(context, pool, &start));
    neighbours_are_no_overlap();
    if (word_count > 2) {
        fields_may_be_one_buffer();
    } else {
        plain_overlap_is_refused();
        overlap_that_shows_fails_the_launch();
        neighbours_are_no_overlap();
        if (is_cpu)
            memory_of_the_host();
    }
    kc_close(context);
    return 0;
}
