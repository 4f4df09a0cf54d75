// Uses all of tour.k's stub on the API that the argument names, from two threads with a context each. It prints nothing
// but faults. The kernels are compiled with -atomics=deterministic.
#include <pthread.h>

#include "expect.h"
#include "tour.kc.h"

static kc_launch line(uint32_t blocks, uint32_t threads) {
    return (kc_launch){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}

static kc_buffer upload(kc_context *context, const void *data, uint64_t bytes) {
    kc_buffer buffer;
    DO(kc_alloc(context, bytes, &buffer));
    DO(data ? kc_write(context, buffer, data, bytes) : kc_zero(context, buffer));
    return buffer;
}

static kc_buffer part(kc_buffer buffer, uint64_t offset, uint64_t bytes) {
    return (kc_buffer){buffer.handle, buffer.offset + offset, bytes};
}

static int32_t word(kc_context *context, kc_buffer buffer, uint64_t index) {
    int32_t value;
    DO(kc_read(context, part(buffer, 4 * index, 4), &value, 4));
    return value;
}

static void copy_bytes(kc_context *context) {
    char text[] = "abcdefghijklmno";
    const kc_buffer buffer = upload(context, text, 15);
    DO(kc_zero(context, part(buffer, 1, 9)));
    DO(kc_write(context, part(buffer, 3, 2), "XY", 2));
    DO(kc_read(context, buffer, text, 15));
    EXPECT(memcmp(text, "a\0\0XY\0\0\0\0\0klmno", 15) == 0);
    REFUSED(kc_read(context, buffer, text, 16), KC_ERROR_ARGUMENT, "the buffer has 15");
    REFUSED(kc_zero(context, part(buffer, 10, 100)), KC_ERROR_ARGUMENT, "past the end");
    DO(kc_free(context, buffer));
    REFUSED(kc_free(context, buffer), KC_ERROR_ARGUMENT, "once");
    kc_buffer huge;
    EXPECT(kc_alloc(context, UINT64_MAX, &huge) == KC_ERROR_MEMORY && !huge.handle);
}

static void split_grids(kc_context *context) {
    enum { BLOCKS = 2 * 66000, LAUNCHES = 20 };
    uint32_t *values = malloc(4 * BLOCKS);
    const kc_buffer out = upload(context, NULL, 4 * BLOCKS);
    DO(tour_place(context, (kc_launch){.grid = {1, 66000, 2}, .block = {1, 1, 1}}, out));
    for (int i = 0; i < LAUNCHES; i++)
        DO(tour_place(context, (kc_launch){.grid = {5, 4, 3}, .block = {1, 1, 1}, .max_blocks = (uint32_t)i}, out));
    DO(tour_place(context, line(0, 1), out));
    REFUSED(tour_place(context, line(1, 2048), out), KC_ERROR_LIMIT, "limit");
    DO(kc_read(context, out, values, 4 * BLOCKS));
    for (uint32_t i = 0; i < BLOCKS; i++)
        EXPECT(values[i] == i + 2 + (i < 60 ? LAUNCHES * (i + 3) : 0));
    free(values);
}

static void pass_values(kc_context *context) {
    int64_t total;
    const kc_buffer out = upload(context, NULL, 400);
    DO(tour_scalars(context, line(1, 1), out, true, -5, INT64_C(1) << 40, 65535, 100.5f));
    DO(kc_read(context, out, &total, sizeof total));
    EXPECT(total == (INT64_C(1) << 40) + 65631);

    tour_Wide wide;
    for (int i = 0; i < 100; i++)
        wide.values[i] = i * i;
    DO(tour_from_wide(context, (kc_launch){.grid = {100, 1, 1}, .block = {1, 1, 1}, .max_blocks = 7}, out, wide));
    EXPECT(word(context, out, 1) == 1 && word(context, out, 99) == 99 * 99);
}

static void pass_pointers(kc_context *context) {
    int32_t numbers[200];
    for (int i = 0; i < 200; i++)
        numbers[i] = i;
    const kc_buffer in = upload(context, numbers, sizeof numbers), out = upload(context, NULL, 8), none = {0};
    DO(tour_compare(context, line(1, 1), out, part(in, 4 * 3, 4), part(in, 4 * 150, 4)));
    EXPECT(word(context, out, 0) == 147 + 3 + 150);
    DO(tour_compare(context, line(1, 1), out, in, none));
    EXPECT(word(context, out, 0) == -2);
    REFUSED(tour_compare(context, line(1, 1), out, in, part(in, 2, 4)), KC_ERROR_ARGUMENT, "multiple of 4");

    tour_Span span = {.tag = 7};
    DO(kc_address(context, part(in, 4 * 100, 40), &span.begin));
    DO(kc_address(context, part(out, 4, 4), &span.out));
    span.end = span.begin + 40;
    DO(tour_sum_span(context, line(1, 1), span));
    DO(kc_free(context, in));
    EXPECT(word(context, out, 1) == 7 + 1045);
}

static void share_memory(kc_context *context) {
    int32_t numbers[100];
    for (uint32_t threads = 20; threads <= 100; threads += 40) {
        for (int i = 0; i < 100; i++)
            numbers[i] = i;
        const kc_buffer data = upload(context, numbers, sizeof numbers);
        kc_launch launch = line(1, threads);
        launch.shared_bytes = 4 * threads;
        DO(tour_reverse(context, launch, data));
        EXPECT(word(context, data, 0) == (int32_t)threads - 1 && word(context, data, threads - 2) == 1);
        launch.shared_bytes = 1 << 30;
        REFUSED(tour_reverse(context, launch, data), KC_ERROR_LIMIT, "shared memory");
    }
}

static void use_variables(kc_context *context) {
    const kc_buffer out = upload(context, NULL, 24);
    int16_t row[3];
    uint32_t calls;
    DO(tour_get_table(context, row, 3, 3));
    EXPECT(row[0] == 4 && row[2] == 6);
    DO(tour_look_up(context, line(1, 6), out));
    EXPECT(word(context, out, 1) == 6);

    DO(tour_set_scale(context, 10));
    DO(tour_set_table(context, (const int16_t[]){-7}, 1, 1));
    REFUSED(tour_set_table(context, row, 4, 3), KC_ERROR_ARGUMENT, "'table' has 6");
    DO(tour_look_up(context, line(1, 6), out));
    DO(tour_double_calls(context, line(1, 1)));
    EXPECT(word(context, out, 0) == 10 && word(context, out, 1) == -70);
    DO(tour_get_calls(context, &calls));
    EXPECT(calls == 24);
}

static void keep_results_the_same(kc_context *context) {
    const float terms[] = {1e30f, 1, -1e30f, 0.5f};
    const kc_buffer in = upload(context, terms, sizeof terms), sum = upload(context, NULL, 4);
    uint64_t scratch = 0;
    float total;
    DO(tour_add_up_scratch(context, line(4, 1), sum, in, &scratch));
    EXPECT(scratch > 0);
    DO(tour_add_up(context, line(4, 1), sum, in));
    DO(tour_add_up(context, line(4, 3), sum, in));
    REFUSED(tour_add_up(context, line(4, 1), part(in, 8, 4), in), KC_ERROR_ARGUMENT, "overlap");
    DO(kc_read(context, sum, &total, sizeof total));
    EXPECT(total == 6);

    uint32_t blocks[5000];
    const kc_buffer order = upload(context, NULL, sizeof blocks);
    DO(tour_queue_up(context, line(5000, 1), order, upload(context, NULL, 4)));
    DO(kc_read(context, order, blocks, sizeof blocks));
    for (uint32_t i = 0; i < 5000; i++)
        EXPECT(blocks[i] == i);
}

static void *beside(void *context) {
    split_grids(context);
    return NULL;
}

int main(int count, char **words) {
    const char *name = count > 1 ? words[1] : "cpu";
    const kc_api api = strcmp(name, "cuda") == 0 ? KC_CUDA : strcmp(name, "vulkan") == 0 ? KC_VULKAN : KC_CPU;
    kc_context *context, *second;
    REFUSED(kc_open_device(api, 1000, &context), KC_ERROR_UNAVAILABLE, "device");
    kc_close(context);
    DO(kc_open(api, &context));
    DO(kc_open(api, &second));
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, beside, second) == 0);
    copy_bytes(context);
    pass_values(context);
    pass_pointers(context);
    share_memory(context);
    use_variables(context);
    keep_results_the_same(context);
    pthread_join(thread, NULL);
    kc_close(second);
    kc_close(context);
    return 0;
}
