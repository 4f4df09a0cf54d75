// A CPU object of format 1 runs under today's stub and runtime, and one of a later format is refused. stubs.py has the
// first release's objects. Inputs/turns.format1.s is `kc -S Inputs/turns.k` at commit 8881965, the last with format 1.
//
// REQUIRES: x86_64
// RUN: rm -rf %t && mkdir %t && cd %t && %kc %S/Inputs/turns.k
// RUN: %cc -I. %s turns.kc.c %S/Inputs/turns.format1.s -I%build/include -L%build/lib -lkcrt -pthread -ldl -lm && ./a.out | FileCheck %s
// CHECK: 39 38 0
// RUN: sed '/^kc_.*reverse:/{n;s/1/99/}' %S/Inputs/turns.format1.s > later.s
// RUN: %cc -I. %s turns.kc.c later.s -I%build/include -L%build/lib -lkcrt -pthread -ldl -lm && not ./a.out | FileCheck %s --check-prefix=LATER
// LATER: has format 99, and this runtime knows 2
#include <stdio.h>

#include "turns.kc.h"

int main(void) {
    int numbers[40];
    for (int i = 0; i < 40; i++)
        numbers[i] = i;
    kc_context *context = NULL;
    kc_buffer x = {0};
    const int failed = kc_open(KC_CPU, &context) || kc_alloc(context, sizeof numbers, &x) ||
                       kc_write(context, x, numbers, sizeof numbers) ||
                       turns_reverse(context, (kc_launch){.grid = {1, 1, 1}, .block = {40, 1, 1}}, x) ||
                       kc_read(context, x, numbers, sizeof numbers);
    if (failed)
        puts(kc_error(context));
    else
        printf("%d %d %d\n", numbers[0], numbers[1], numbers[39]);
    kc_close(context);
    return failed;
}
