// Traces each bit of an expression to the bit that it is a copy of. That shows what the expression computes, however it
// is spelled.
//
// The cone is the few instructions nearest the root that only move bits about. Where they shift by a variable count,
// tracing is done for one value of the variable at a time.
#ifndef KC_PASSES_ROTATES_CONE_H
#define KC_PASSES_ROTATES_CONE_H

#include "ir/ir.h"

enum { CONE_NODES = 40 };

// Two bits with one source are always equal. BIT_ZERO is the source of a bit that is never set.
typedef uint16_t BitSource;
enum { BIT_ZERO = 0 };

typedef struct {
    IrValue *value;
    bool is_open;     // its operands are in the cone
    bool is_traced;   // `bits` holds
    bool is_steered;  // it has a count, mask or condition that is not constant,
    bool is_followed; // which the variable decides
    uint8_t operands[2];
    BitSource bits[64];
} ConeNode;

typedef struct {
    ConeNode nodes[CONE_NODES]; // the root first, then the nearer before the farther
    unsigned count;
    const IrValue *variable;
    uint64_t variable_bits;
} Cone;

void cone_gather(Cone *cone, IrValue *root);

// The count, mask or condition of a node, or NULL.
IrValue *cone_steering(const IrValue *value);

// N for `n % N` on signed integers, if that is small, else 0. Such a variable is tried whole, from 1 - N to N - 1.
unsigned signed_bound(const IrValue *value);

// Whether the low `width` bits of `variable` decide a value wholly.
bool is_decided_by(const IrValue *value, const IrValue *variable, unsigned width);

// Follows the counts and conditions that these bits of `variable` decide. With NULL, follows none.
void cone_choose_variable(Cone *cone, const IrValue *variable, unsigned width);

// Fills in every node's `bits` for one value of the variable.
void cone_trace(Cone *cone, uint64_t variable_bits);

// What a decided value then is.
uint64_t cone_evaluate(const Cone *cone, const IrValue *value);

#endif
