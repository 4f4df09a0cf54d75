// Races on shared memory, and reads of bytes that the block has not written.
//
// Two accesses race if neither precedes the other, one writes, and one is neither atomic nor volatile. Threads that
// store the same bits, as when each sets a flag, do not race with each other.
#include <inttypes.h>

#include "driver/run/checker_state.h"

static bool races(const Checker *checker, const Access *earlier, const Access *access) {
    return earlier->site && !(earlier->site->is_racy && access->site->is_racy) &&
           !order_precedes(checker, earlier, access->thread);
}

static bool is_in_this_block(const Checker *checker, const Access *access) {
    return access->epoch >= checker->first_epoch;
}

static const Access *find_race(const Checker *checker, const History *history, const Access *access) {
    const Access *const earlier[] = {&history->write, &history->racy_write, &history->reads[0], &history->reads[1]};
    for (unsigned i = 0; i < (access->site->writes ? COUNT_OF(earlier) : 2); i++)
        if (races(checker, earlier[i], access))
            return earlier[i];
    return NULL;
}

// Two readers are kept, from different warps if there are such, so that a writer finds one that is not itself.
static void remember(const Checker *checker, History *history, const Access *access) {
    if (access->site->writes)
        *(access->site->is_racy ? &history->racy_write : &history->write) = *access;
    else if (order_precedes(checker, &history->reads[0], access->thread))
        history->reads[0] = *access;
    else if (order_precedes(checker, &history->reads[1], access->thread) ||
             history->reads[0].thread / WARP_SIZE == history->reads[1].thread / WARP_SIZE)
        history->reads[1] = *access;
}

static void report_race(Checker *checker, const Access *access, const Access *earlier, const Region *region,
                        uint64_t offset) {
    const bool is_new = is_first_fault(checker, access->site);
    if (!(is_first_fault(checker, earlier->site) || is_new))
        return;
    report_error(checker->diagnostics, access->site->location,
                 "race on byte %" PRIu64 " of shared '%s': no barrier separates this %s, by %s, from %s %s by %s",
                 offset, region_name(region), describe_access(access->site),
                 describe_thread_and_block(checker, access->thread), earlier->site->op == IR_ATOMIC ? "an" : "a",
                 describe_access(earlier->site), describe_thread(checker, earlier->thread));
    if (earlier->site != access->site)
        report_note(checker->diagnostics, earlier->site->location, "that %s is here", describe_access(earlier->site));
}

// It is reported at the end of the block, unless it has turned out to be a race with a write that comes later.
static void note_unset_read(Checker *checker, const UnsetRead *read) {
    VECTOR_FOR_EACH (noted, &checker->unset_reads)
        if (noted->access.site == read->access.site)
            return;
    VECTOR_PUSH(checker->arena, &checker->unset_reads, *read);
}

void check_shared_access(Checker *checker, const Access *access, const Region *region, uint64_t offset, bool changes) {
    bool is_set = false, has_raced = false;
    for (uint32_t i = 0; i < access->site->size; i++) {
        History *history = &region->histories[offset + i];
        const bool repeats = !changes && history->write.epoch == access->epoch;
        const Access *earlier = repeats || has_raced ? NULL : find_race(checker, history, access);
        if (earlier)
            report_race(checker, access, earlier, region, offset + i);
        has_raced |= earlier != NULL;
        is_set |= is_in_this_block(checker, &history->write) || is_in_this_block(checker, &history->racy_write);
        remember(checker, history, access);
    }
    if (access->site->reads && !is_set)
        note_unset_read(checker, &(UnsetRead){*access, region, offset});
}

void report_unset_reads(Checker *checker) {
    VECTOR_FOR_EACH (read, &checker->unset_reads)
        if (is_first_fault(checker, read->access.site))
            report_error(checker->diagnostics, read->access.site->location,
                         "%s of unset shared memory at byte %" PRIu64 " of '%s', by %s",
                         describe_access(read->access.site), read->offset, region_name(read->region),
                         describe_thread_and_block(checker, read->access.thread));
    checker->unset_reads.count = 0;
}
