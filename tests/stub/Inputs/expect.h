// Checks for the host programs of these tests. Each expects a `context` in scope.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                                                              \
    ((condition) ? (void)0 : (printf("%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, kc_error(context)), exit(1)))
#define DO(call) EXPECT((call) == KC_OK)
#define REFUSED(call, status, words) EXPECT((call) == (status) && strstr(kc_error(context), words))
