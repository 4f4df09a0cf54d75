// The grid splitter: every small case against a count of the blocks, and the largest grids by their first and last
// boxes.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "runtime/split.h"

enum { SIDE = 5 };

static void check_cover(const uint32_t grid[3], const uint32_t limit[3], uint64_t cap, bool consecutive) {
    uint8_t visits[SIDE * SIDE * SIDE] = {0};
    uint32_t first[3], count[3], visited = 0;
    int64_t last_start = -1;
    kc_split split = kc_split_grid(grid, limit, cap, consecutive);
    while (kc_split_next(&split, first, count)) {
        for (int axis = 0; axis < 3; axis++)
            assert_true(count[axis] >= 1 && count[axis] <= limit[axis] && first[axis] + count[axis] <= grid[axis]);
        const uint32_t blocks = count[0] * count[1] * count[2];
        const int64_t start = (first[2] * grid[1] + first[1]) * grid[0] + first[0];
        assert_true(blocks <= cap && start > last_start);
        last_start = start;
        for (uint32_t i = 0; i < blocks; i++, visited++) {
            const uint32_t x = first[0] + i % count[0], y = first[1] + i / count[0] % count[1];
            const uint32_t linear = ((first[2] + i / count[0] / count[1]) * grid[1] + y) * grid[0] + x;
            assert_int_equal(visits[linear]++, 0);
            assert_true(!consecutive || linear == visited);
        }
    }
    assert_int_equal(visited, grid[0] * grid[1] * grid[2]);
}

static void small_grids_are_covered_once(void **state) {
    (void)state;
    static const uint64_t caps[] = {1, 2, 3, 7, 16, UINT64_MAX};
    for (uint32_t g = 0; g < SIDE * SIDE * SIDE; g++)
        for (uint32_t l = 0; l < 4 * 4 * 4; l++)
            for (size_t c = 0; c < 2 * sizeof caps / sizeof caps[0]; c++)
                check_cover((const uint32_t[]){g % SIDE, g / SIDE % SIDE, g / SIDE / SIDE},
                            (const uint32_t[]){1 + l % 4, 1 + l / 4 % 4, 1 + l / 16}, caps[c / 2], c % 2);
}

// Leaves the last box in `first` and `count`.
static uint64_t count_boxes(kc_split split, uint32_t first[3], uint32_t count[3]) {
    uint64_t boxes = 0;
    while (kc_split_next(&split, first, count))
        boxes++;
    return boxes;
}

static void the_largest_axis_does_not_wrap(void **state) {
    (void)state;
    static const uint32_t limit[3] = {65535, 65535, 65535};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t grid[3] = {1, 1, 1}, first[3], count[3];
        grid[axis] = UINT32_MAX;
        assert_int_equal(count_boxes(kc_split_grid(grid, limit, UINT64_MAX, true), first, count), 65537);
        assert_int_equal(first[axis], UINT32_MAX - 65535);
        assert_int_equal(count[axis], 65535);
    }
}

static void boxes_are_as_large_as_order_allows(void **state) {
    (void)state;
    static const uint32_t limit[3] = {65535, 65535, 65535}, pixels[3] = {3762013, 1, 1}, wide[3] = {70000, 1000, 1};
    uint32_t first[3], count[3];
    assert_int_equal(count_boxes(kc_split_grid(pixels, limit, UINT64_MAX, false), first, count), 58);
    assert_int_equal(count_boxes(kc_split_grid(wide, limit, UINT64_MAX, false), first, count), 2);
    assert_int_equal(count_boxes(kc_split_grid(wide, limit, UINT64_MAX, true), first, count), 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_grids_are_covered_once),
        cmocka_unit_test(the_largest_axis_does_not_wrap),
        cmocka_unit_test(boxes_are_as_large_as_order_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
