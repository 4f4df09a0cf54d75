// The integer helpers at the edges of their ranges, where C's own shifts are undefined.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/bits.h"

static void masks_cover_every_width(void **state) {
    (void)state;
    assert_int_equal(low_mask(0), 0);
    assert_int_equal(low_mask(8), 0xff);
    assert_int_equal(low_mask(64), UINT64_MAX);
    assert_int_equal(sign_bit(1), 1);
    assert_int_equal(sign_bit(64), UINT64_C(1) << 63);
}

static void sign_extension_ignores_higher_bits(void **state) {
    (void)state;
    assert_true(sign_extend(0x180, 8) == -128);
    assert_true(sign_extend(0xff7f, 8) == 127);
    assert_true(sign_extend(UINT64_MAX, 64) == -1);
}

static void shifts_by_the_width_give_zero(void **state) {
    (void)state;
    assert_int_equal(shift_left(1, 63), UINT64_C(1) << 63);
    assert_int_equal(shift_left(1, 64), 0);
    assert_int_equal(shift_right(UINT64_MAX, 64), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_cover_every_width),
        cmocka_unit_test(sign_extension_ignores_higher_bits),
        cmocka_unit_test(shifts_by_the_width_give_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
