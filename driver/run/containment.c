#define _DEFAULT_SOURCE // MAP_ANONYMOUS

#include "driver/run/containment.h"

#include <sys/mman.h>
#include <unistd.h>

#include "driver/cli/status.h"
#include "runtime/system.h"
#include "support/bits.h"

// Both are multiples of any page size.
enum { MARGIN = 64 << 10, FENCE = 4 << 20 };

static uint64_t open_bytes(uint64_t bytes) { return MARGIN + align_up(bytes, MARGIN) + MARGIN; }
static char *open_start(kc_buffer buffer) { return (char *)(uintptr_t)buffer.handle - MARGIN; }

bool fenced_allocate(uint64_t bytes, kc_buffer *buffer) {
    char *start = mmap(NULL, FENCE + open_bytes(bytes) + FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    *buffer = (kc_buffer){.handle = (uintptr_t)(start + FENCE + MARGIN), .bytes = bytes};
    kc_prefer_large_pages(open_start(*buffer), open_bytes(bytes));
    return mprotect(open_start(*buffer), open_bytes(bytes), PROT_READ | PROT_WRITE) == 0;
}

static bool any_is_set(const char *bytes, uint64_t count) {
    char seen = 0;
    for (uint64_t i = 0; i < count; i++)
        seen |= bytes[i];
    return seen;
}

bool fenced_was_overrun(kc_buffer buffer) {
    const uint64_t end = MARGIN + buffer.bytes;
    return any_is_set(open_start(buffer), MARGIN) ||
           any_is_set(open_start(buffer) + end, open_bytes(buffer.bytes) - end);
}

void fenced_free(kc_buffer buffer) {
    if (buffer.handle)
        munmap(open_start(buffer) - FENCE, FENCE + open_bytes(buffer.bytes) + FENCE);
}

// The C library aborts when it finds its heap spoiled, as an overrun of shared memory can leave it.
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGABRT};

// Nothing can be trusted now, so there is no returning. No output file has been touched yet.
static void report_crash(int signal_number) {
    (void)signal_number;
    static const char message[] = "kc: error: the launch crashed, most likely on an access out of bounds; "
                                  "'kc run -check' finds the line\n";
    // Several threads may crash at once. The others wait here for the end.
    if (ftrylockfile(stderr) != 0)
        sleep(1);
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(STATUS_FAULT);
}

void crash_trap_set(CrashTrap *trap) {
    const struct sigaction action = {.sa_handler = report_crash};
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &action, &trap->before[i]);
}

void crash_trap_clear(const CrashTrap *trap) {
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &trap->before[i], NULL);
}
