// What the parts of the phased form share.
#ifndef KC_PASSES_PHASES_PLAN_H
#define KC_PASSES_PHASES_PLAN_H

#include "passes/analysis/origins.h"
#include "passes/phases/phases.h"
#include "passes/phases/wave.h"

typedef enum {
    SERVICE_COUNT, // an add or increment at one address for the whole grid: a scan over the threads
    SERVICE_CLAIM, // a CAS: the lowest thread that wants a cell gets it, and the others try again
    SERVICE_SORT,  // anything: the requests are sorted by address, and served one after another
} Service;

// Accesses that the settler treats alike. Kinds are numbered from 1, counters first.
typedef struct {
    Service service;
    const IrValue *access; // one of them
    IrAtomicOp op;         // a store is an exchange, and a subtraction an add
    IrType type;
    OriginSet origins;
    bool is_constant[2]; // each operand after the pointer, which then is not posted
    uint64_t constants[2];
    bool wants_reply;
} RequestKind;

typedef struct {
    bool is_phased;
    uint32_t kind; // 0 if it only reads
    bool may_skip; // where it would change nothing, it is a load
    uint32_t cost; // of a read that a loop may be waiting on, in fuel; else 0
} PhasedAccess;

// A thread stops after this much fuel without a request, so that the others can end its wait.
enum { FULL_FUEL = 1024 };

struct Phases {
    Pass *pass;
    Origins origins;
    SideTable accesses;        // of PhasedAccess
    VECTOR(RequestKind) kinds; // if there is none, nothing changes the memory, and the kernel stays whole
    uint32_t counter_count;
    bool claims, sorts, by_block, has_waits;
    unsigned granule; // 4 or 8: the aligned bytes that hold any one access
    uint32_t most_stops;
    uint64_t kept_shared, kept_local; // the bytes of the source's arrays that outlast a stop

    Wave wave;
    IrFunction *settler;
    IrVariable fuel;
    IrValueList stops; // each a `yield` of the kind of request or 0, and a counter's term
};

static inline const RequestKind *kind_numbered(const Phases *phases, uint32_t number) {
    return &phases->kinds.items[number - 1];
}

// The planes from here on hold what is live at a stop.
static inline uint32_t first_free_plane(const Phases *phases) {
    return phases->sorts ? PLANE_END : phases->claims ? PLANE_SORTED : PLANE_KEY;
}

static inline unsigned operand_count_of(const RequestKind *kind) { return kind->op == ATOMIC_CAS ? 2 : 1; }

// settler.c
IrFunction *make_settler(Phases *phases);

#endif
