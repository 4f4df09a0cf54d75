// A lane's peers are the lanes of its warp that have come with it to an atomic on the same cell.
#ifndef KC_PASSES_ATOMICS_PEERS_H
#define KC_PASSES_ATOMICS_PEERS_H

#include "passes/passes.h"

typedef struct {
    IrValue *lanes; // the mask of all that have come together
    IrValue *mask;  // if `any`: the lane's own bit and some of its peers', each of which has the same mask
    IrValue *any;   // a bool, alike in all lanes: false if each is to make its own atomic
} Peers;

// The part of an address that varies: lanes that agree in it have the same address.
IrValue *cell_key(IrValue *pointer);
IrValue *key_as_integer(IrBuilder *b, IrValue *key); // an i32 or an i64

// Takes what cell_key gave. It does not look where few lanes could gain, and may miss some peers.
Peers find_peers(const Pass *pass, IrBuilder *b, IrValue *key);

// How many of the lane's peers are below it.
IrValue *rank_among(IrBuilder *b, const Peers *peers);

// For the lowest of the peers, a term that does the work of all their atomics.
IrValue *combine_terms(IrBuilder *b, const Peers *peers, const IrValue *atomic);

#endif
