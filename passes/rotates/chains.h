// Finds where the halves of a rotate may meet: chains of `|`, `^`, or `+` and `-`, seen as lists of terms in any order.
#ifndef KC_PASSES_ROTATES_CHAINS_H
#define KC_PASSES_ROTATES_CHAINS_H

#include "ir/builder.h"
#include "ir/side_table.h"

enum { MOST_TERMS_IN_CHAIN = 128 };

typedef struct {
    SideTable links;
} Chains;

Chains find_chains(Arena *arena, const IrFunction *function);

// How many of a value's low bits its users depend on.
unsigned demanded_width(Chains *chains, const IrValue *value);

typedef struct {
    IrValue *root;
    IrOp op; // add for a sum, even if its root subtracts
    unsigned demanded, count;
    IrValue *terms[MOST_TERMS_IN_CHAIN];
    bool is_subtracted[MOST_TERMS_IN_CHAIN]; // never the first
} Chain;

// False if the value is not the last operation of a chain.
bool chain_at(Chains *chains, IrValue *root, Chain *chain);

// Gives what two terms come to together, built at the chain's root, or NULL. Only the demanded bits need be right.
typedef IrValue *PairJoiner(void *data, IrBuilder *b, const Chain *chain, IrValue *one, IrValue *other);

// Offers each pair of terms of one sign to `join`, and returns whether it took any.
bool join_pairs(IrFunction *function, Chain *chain, PairJoiner *join, void *data);

// Replaces the root by the terms that are left.
void rebuild_chain(IrFunction *function, const Chain *chain);

// `high << left` and `low >> right`, with nothing set in `low` above its `width` bits.
typedef struct {
    IrValue *high, *low, *left, *right;
    unsigned width;
} OppositeShifts;

// Whether two terms are such shifts, seen in their low `width` bits, and no higher bit of either matters.
bool find_opposite_shifts(const Chain *chain, IrValue *one, IrValue *other, unsigned width, OppositeShifts *shifts);

// The funnel shift of their two values, in the chain's type. It goes by whichever count is the plainer.
IrValue *build_funnel(IrBuilder *b, const Chain *chain, const OppositeShifts *shifts, bool clamps);

// A value with the same low `width` bits, without the conversions and masks that leave those alone.
IrValue *low_bits(IrValue *value, unsigned width);

#endif
