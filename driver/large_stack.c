#include "driver/large_stack.h"

#include <locale.h>
#include <pthread.h>

// Only the pages that are used take memory.
enum { STACK_BYTES = 256 << 20 };

typedef struct {
    Arena *arena;
    void (*work)(void *);
    void *data;
    bool finished;
} Task;

// A program that embeds kc may have set a locale in which 1.5 is written 1,5.
static void *run_task(void *data) {
    Task *task = data;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    const locale_t callers = uselocale(plain);
    task->finished = arena_guard(task->arena, task->work, task->data);
    uselocale(callers);
    freelocale(plain);
    return NULL;
}

bool run_on_large_stack(Arena *arena, void (*work)(void *), void *data) {
    Task task = {arena, work, data, false};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_t thread;
    if (pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, run_task, &task) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return task.finished;
}
