// Whether two accesses may touch the same bytes, and which instructions an access may not be moved past.
//
//     shared[i] and global[j]            apart: other spaces, other variables, or a `__restrict__` parameter
//     heat[2 * i] and heat[2 * j + 1]    apart: the addresses differ by 4 modulo 8, even if an index wraps
//
// Types play no part. A value that goes into both addresses is taken to be the same in both. So two accesses in a loop
// are compared within one round, unless the address of one of them does not change in that loop.
#ifndef KC_PASSES_ANALYSIS_ALIASES_H
#define KC_PASSES_ANALYSIS_ALIASES_H

#include "passes/analysis/origins.h"

typedef struct {
    Origins origins;
    SideTable pointers;
    Table apart; // pairs of accesses
} Aliases;

// A pointer that is made afterwards may point anywhere, unless it is an offset from an older one or from a variable.
Aliases find_aliases(Arena *arena, const IrFunction *kernel);

// These take loads, stores and atomics. The second tells whether one is always so many bytes after the other.
bool may_overlap(Aliases *aliases, const IrValue *access, const IrValue *other);
bool find_distance(Aliases *aliases, const IrValue *access, const IrValue *other, int64_t *bytes);

// For two accesses that run only after a test has shown that they never overlap.
void assume_apart(Aliases *aliases, IrValue *access, const IrValue *other);

// Whether a thread may pass on its writes there, or learn of those of others: a barrier, a fence, a warp operation, an
// atomic or a volatile access. Printing and -check's calls count too.
bool orders_memory(const IrValue *instruction);

// Whether an instruction may change what an access touches, or let another thread do so.
bool may_change(Aliases *aliases, const IrValue *instruction, const IrValue *access);

// Whether an instruction may read what an access touches, or let another thread do so.
bool may_observe(Aliases *aliases, const IrValue *instruction, const IrValue *access);

// Whether it is a load or a store that may be moved or removed.
static inline bool is_plain_access(const IrValue *value) {
    return (value->op == IR_LOAD || value->op == IR_STORE) && !value->access.is_volatile && !value->access.run &&
           value->access.hint <= HINT_NC;
}

// The variable that an access stays inside wherever it runs, at the alignment that it states; else NULL.
const IrObject *enclosing_object(const IrValue *access);

#endif
