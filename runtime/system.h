// The little that the runtime asks of the operating system, on POSIX and on Windows.
#ifndef KC_RUNTIME_SYSTEM_H
#define KC_RUNTIME_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Cast it to the function's own type before calling it.
typedef void (*kc_function)(void);

// NULL if there is no such library or function. A library stays loaded: drivers leave threads and handlers behind.
void *kc_library_open(const char *name);
kc_function kc_library_find(void *library, const char *name);

// By a clock that only goes forward.
double kc_seconds(void);

// `alignment` is a power of two. NULL when there is no memory.
void *kc_aligned_allocate(uint64_t bytes, size_t alignment);
void kc_aligned_free(void *memory);

// Asks for large pages for a big buffer, where the system has them. A kernel's threads stride through memory, and with
// small pages a grid-stride loop misses the TLB at every step.
void kc_prefer_large_pages(void *memory, uint64_t bytes);

// Whether the process surely has no memory at an address.
bool kc_is_unmapped(void *address);

// Those that this process may run on.
uint32_t kc_processor_count(void);

typedef struct kc_thread kc_thread;
kc_thread *kc_thread_start(void (*work)(void *), void *data); // NULL if it cannot
void kc_thread_join(kc_thread *thread);

// A lock with a condition to wait on.
typedef struct kc_monitor kc_monitor;
kc_monitor *kc_monitor_create(void);
void kc_monitor_destroy(kc_monitor *monitor);
void kc_monitor_enter(kc_monitor *monitor);
void kc_monitor_leave(kc_monitor *monitor);
void kc_monitor_wait(kc_monitor *monitor);
void kc_monitor_wake_all(kc_monitor *monitor);

#endif
