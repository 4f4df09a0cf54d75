// Fails the runtime's first allocation, then its second, and so on. Each time the error must be KC_ERROR_MEMORY, the
// user's buffer must be as it was, the same call must work when tried again, and nothing may be left allocated.
#include <errno.h>

#include "expect.h"
#include "tour.kc.h"

static long countdown, live;

static bool fails(void) { return --countdown == 0; }

static void *counted(void *memory) {
    live += memory != NULL;
    return memory;
}

// NOLINTBEGIN(bugprone-reserved-identifier,clang-diagnostic-missing-prototypes): the linker's --wrap chooses these names
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
int __real_posix_memalign(void **, size_t, size_t);
void __real_free(void *);

void *__wrap_malloc(size_t size) { return fails() ? NULL : counted(__real_malloc(size)); }
void *__wrap_calloc(size_t count, size_t size) { return fails() ? NULL : counted(__real_calloc(count, size)); }
void *__wrap_realloc(void *old, size_t size) {
    return fails() ? NULL : old ? __real_realloc(old, size) : counted(__real_malloc(size));
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    if (fails())
        return ENOMEM;
    live++;
    return __real_posix_memalign(memory, alignment, size);
}

void __wrap_free(void *memory) {
    live -= memory != NULL;
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier,clang-diagnostic-missing-prototypes)

#define RETRY(call)                                                                                                    \
    do {                                                                                                               \
        const kc_status status = (call);                                                                               \
        EXPECT(status == KC_OK || (status == KC_ERROR_MEMORY && (call) == KC_OK));                                     \
    } while (0)

static void work(kc_context *context) {
    const float terms[] = {1, 2};
    float total;
    kc_buffer in, sum;
    kc_pointer pointer;
    RETRY(kc_alloc(context, sizeof terms, &in));
    RETRY(kc_alloc(context, sizeof total, &sum));
    RETRY(kc_address(context, in, &pointer));
    RETRY(kc_write(context, in, terms, sizeof terms));
    RETRY(kc_zero(context, sum));
    RETRY(tour_set_scale(context, 1));
    RETRY(tour_add_up(context, (kc_launch){.grid = {2, 1, 1}, .block = {1, 1, 1}}, sum, in));
    RETRY(kc_read(context, sum, &total, sizeof total));
    EXPECT(total == 3);
}

int main(int count, char **words) {
    const kc_api api = count > 1 && strcmp(words[1], "vulkan") == 0 ? KC_VULKAN : KC_CPU;
    long failing = 0;
    while (countdown <= 0) {
        countdown = ++failing;
        kc_context *context;
        const kc_status opened = kc_open(api, &context);
        EXPECT(opened == KC_OK || opened == KC_ERROR_MEMORY);
        if (opened == KC_OK)
            work(context);
        kc_close(context);
        context = NULL;
        EXPECT(live == 0);
    }
    return failing < 10;
}
