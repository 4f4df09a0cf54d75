// See system.h.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: for sched_getaffinity, and for POSIX under a strict -std=
#endif

#include "system.h"

#include <stdlib.h>
#include <string.h>

// Kernels keep their arrays in frames of their own, so the stack holds only what the compiler spills.
enum { STACK_BYTES = 8 << 20 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <windows.h>

struct kc_thread {
    HANDLE handle;
    void (*work)(void *);
    void *data;
};

struct kc_monitor {
    CRITICAL_SECTION lock;
    CONDITION_VARIABLE condition;
};

void *kc_library_open(const char *name) { return LoadLibraryA(name); }
kc_function kc_library_find(void *library, const char *name) { return (kc_function)GetProcAddress(library, name); }

double kc_seconds(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

static void *allocate_aligned(size_t bytes, size_t alignment) { return _aligned_malloc(bytes, alignment); }
void kc_aligned_free(void *memory) { _aligned_free(memory); }

void kc_prefer_large_pages(void *memory, uint64_t bytes) {
    (void)memory;
    (void)bytes;
}

bool kc_is_unmapped(void *address) {
    MEMORY_BASIC_INFORMATION information;
    return VirtualQuery(address, &information, sizeof information) && information.State == MEM_FREE;
}

uint32_t kc_processor_count(void) {
    SYSTEM_INFO information;
    GetSystemInfo(&information);
    return information.dwNumberOfProcessors;
}

static DWORD WINAPI enter_thread(void *data) {
    const kc_thread *thread = data;
    thread->work(thread->data);
    return 0;
}

static bool create_thread(kc_thread *thread) {
    thread->handle = CreateThread(NULL, STACK_BYTES, enter_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void kc_thread_join(kc_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

static bool start_monitor(kc_monitor *monitor) {
    InitializeCriticalSection(&monitor->lock);
    InitializeConditionVariable(&monitor->condition);
    return true;
}

static void end_monitor(kc_monitor *monitor) { DeleteCriticalSection(&monitor->lock); }
void kc_monitor_enter(kc_monitor *monitor) { EnterCriticalSection(&monitor->lock); }
void kc_monitor_leave(kc_monitor *monitor) { LeaveCriticalSection(&monitor->lock); }
void kc_monitor_wait(kc_monitor *monitor) { SleepConditionVariableCS(&monitor->condition, &monitor->lock, INFINITE); }
void kc_monitor_wake_all(kc_monitor *monitor) { WakeAllConditionVariable(&monitor->condition); }

#else

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct kc_thread {
    pthread_t handle;
    void (*work)(void *);
    void *data;
};

struct kc_monitor {
    pthread_mutex_t lock;
    pthread_cond_t condition;
};

void *kc_library_open(const char *name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }

kc_function kc_library_find(void *library, const char *name) {
    const void *address = dlsym(library, name);
    kc_function function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

double kc_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *allocate_aligned(size_t bytes, size_t alignment) {
    void *memory;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

void kc_aligned_free(void *memory) { free(memory); }

void kc_prefer_large_pages(void *memory, uint64_t bytes) {
#ifdef MADV_HUGEPAGE
    const uint64_t page = 2 << 20, skipped = -(uintptr_t)memory % page;
    if (bytes >= 2 * page)
        (void)madvise((char *)memory + skipped, (size_t)((bytes - skipped) / page * page), MADV_HUGEPAGE);
#else
    (void)memory;
    (void)bytes;
#endif
}

bool kc_is_unmapped(void *address) {
    char *page = (char *)address - (uintptr_t)address % (uintptr_t)sysconf(_SC_PAGESIZE);
    return msync(page, 1, MS_ASYNC) != 0 && errno == ENOMEM;
}

uint32_t kc_processor_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

static void *enter_thread(void *data) {
    const kc_thread *thread = data;
    thread->work(thread->data);
    return NULL;
}

static bool create_thread(kc_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(&thread->handle, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void kc_thread_join(kc_thread *thread) {
    pthread_join(thread->handle, NULL);
    free(thread);
}

static bool start_monitor(kc_monitor *monitor) {
    if (pthread_mutex_init(&monitor->lock, NULL) != 0)
        return false;
    if (pthread_cond_init(&monitor->condition, NULL) == 0)
        return true;
    pthread_mutex_destroy(&monitor->lock);
    return false;
}

static void end_monitor(kc_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->lock);
}

void kc_monitor_enter(kc_monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
void kc_monitor_leave(kc_monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
void kc_monitor_wait(kc_monitor *monitor) { pthread_cond_wait(&monitor->condition, &monitor->lock); }
void kc_monitor_wake_all(kc_monitor *monitor) { pthread_cond_broadcast(&monitor->condition); }

#endif

void *kc_aligned_allocate(uint64_t bytes, size_t alignment) {
    if (bytes > SIZE_MAX / 2)
        return NULL;
    return allocate_aligned(bytes ? (size_t)bytes : 1, alignment < sizeof(void *) ? sizeof(void *) : alignment);
}

kc_thread *kc_thread_start(void (*work)(void *), void *data) {
    kc_thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->work = work;
    thread->data = data;
    if (create_thread(thread))
        return thread;
    free(thread);
    return NULL;
}

kc_monitor *kc_monitor_create(void) {
    kc_monitor *monitor = calloc(1, sizeof *monitor);
    if (monitor && start_monitor(monitor))
        return monitor;
    free(monitor);
    return NULL;
}

void kc_monitor_destroy(kc_monitor *monitor) {
    if (monitor)
        end_monitor(monitor);
    free(monitor);
}
