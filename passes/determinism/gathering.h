// Atomics on one address run one after another. So where several lanes of a warp come to a sum with the same key as the
// highest lane, they add up their digits, and one of them makes the atomics for all.
#ifndef KC_PASSES_DETERMINISM_GATHERING_H
#define KC_PASSES_DETERMINISM_GATHERING_H

#include "passes/determinism/planes.h"

typedef struct {
    IrValue *branch, *lanes;
    IrValue *is_peer;
    IrValue *is_near, *near_count; // the same as far as the key's low word tells, and of how many lanes that is true
    IrVariable is_spared;
} Gathering;

// The key is an i64. What is built up to the end is run by all the lanes that have come together, or by none.
Gathering begin_gathering(IrBuilder *b, const Planes *planes, IrValue *may_join, IrValue *key);

// In a peer, the sum or the largest of the peers' numbers, and in other lanes their own. The first takes a signed
// number of up to `width` bits beside its sign, whose sum wraps, and the second an unsigned i32.
IrValue *sum_of_peers(IrBuilder *b, const Gathering *gathering, IrValue *number, unsigned width);
IrValue *largest_of_peers(IrBuilder *b, const Gathering *gathering, IrValue *number);

// Gives whether another lane has taken this one's term over.
IrValue *end_gathering(IrBuilder *b, const Gathering *gathering);

// Afterwards: whether this lane seems to be one of many peers.
IrValue *is_crowd(IrBuilder *b, const Gathering *gathering);

#endif
