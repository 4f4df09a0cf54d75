// Sums the same weights several times on every device of this machine, and checks that not a bit differs.
#include <stdio.h>
#include <string.h>

#include "bins.h"
#include "histogram.kc.h"

enum { ITEMS = 20000, RUNS = 4 };

static unsigned char keys[ITEMS];
static float weights[ITEMS];

// Weights of both signs and many sizes: each order of adding them would round in its own way.
static void make_items(void) {
    uint32_t state = 1;
    for (int i = 0; i < ITEMS; i++) {
        state = state * 1664525 + 1013904223;
        keys[i] = (unsigned char)(state >> 24);
        weights[i] = ((float)(state >> 8 & 0xffff) - 32768) / (float)(1 << (state >> 4 & 15));
    }
}

// Each run splits the grid in another way. Returns 0, or else kc_error has the cause.
static int sum_repeatedly(kc_context *context, float results[RUNS][BINS]) {
    kc_buffer key_buffer, weight_buffer, sums;
    if (kc_alloc(context, sizeof keys, &key_buffer) || kc_write(context, key_buffer, keys, sizeof keys) ||
        kc_alloc(context, sizeof weights, &weight_buffer) ||
        kc_write(context, weight_buffer, weights, sizeof weights) || kc_alloc(context, sizeof results[0], &sums))
        return 1;
    for (uint32_t run = 0; run < RUNS; run++) {
        const kc_launch launch = {.grid = {16, 1, 1}, .block = {128, 1, 1}, .max_blocks = 3 * run};
        if (kc_zero(context, sums) || histogram_weigh(context, launch, key_buffer, weight_buffer, ITEMS, sums) ||
            kc_read(context, sums, results[run], sums.bytes))
            return 1;
    }
    return 0;
}

int main(void) {
    const kc_api apis[] = {KC_CPU, KC_CUDA, KC_VULKAN};
    float results[RUNS][BINS], first[BINS] = {0};
    int wrong = 0;
    make_items();
    for (size_t i = 0; i < sizeof apis / sizeof *apis; i++) {
        kc_context *context;
        const kc_status opened = kc_open(apis[i], &context);
        if (opened == KC_OK && sum_repeatedly(context, results) == 0) {
            if (apis[i] == KC_CPU)
                memcpy(first, results[0], sizeof first);
            int same = 0;
            for (int run = 0; run < RUNS; run++)
                same += memcmp((const void *)results[run], (const void *)first, sizeof first) == 0;
            printf("%d of %d runs give the same bits on %s\n", same, RUNS, kc_device_name(context));
            wrong |= same != RUNS;
        } else if (opened != KC_ERROR_UNAVAILABLE) {
            fprintf(stderr, "histogram: %s\n", kc_error(context));
            wrong = 1;
        }
        kc_close(context);
    }
    for (int bin = 0; bin < BINS; bin++)
        printf("bin %d: %.9g\n", bin, first[bin]);
    return wrong;
}
