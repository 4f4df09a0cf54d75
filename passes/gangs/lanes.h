// Small pieces of code that the passes over a gang form build.
#ifndef KC_PASSES_GANGS_LANES_H
#define KC_PASSES_GANGS_LANES_H

#include "ir/builder.h"

static inline uint32_t lane_count(const IrBuilder *b) { return b->function->gangs.lanes; }

IrValue *build_lane(IrBuilder *b); // an i32

// A value of `first`'s type that grows by `stride` from lane to lane.
IrValue *build_steps(IrBuilder *b, IrValue *first, int64_t stride);

IrValue *build_lane_bits(IrBuilder *b, IrValue *mask);
IrValue *build_any(IrBuilder *b, IrValue *mask);
IrValue *build_all(IrBuilder *b, IrValue *mask);
IrValue *build_lowest_bit(IrBuilder *b, IrValue *bits); // its number

// These fold constants, so that a mask that is known to be full stays so.
IrValue *build_both(IrBuilder *b, IrValue *one, IrValue *other);
IrValue *build_blend(IrBuilder *b, IrValue *mask, IrValue *inside, IrValue *outside);

// `picks` is copied.
IrValue *build_pick(IrBuilder *b, IrValue *const *sources, uint32_t count, const uint16_t *picks);

// Notes that the block at the cursor seldom runs.
void build_rarely(IrBuilder *b);

// An instruction like another, with new operands.
IrValue *build_copy(IrBuilder *b, const IrValue *like, IrValue *const *operands);

// Loads if `stored` is NULL, and otherwise stores and gives NULL.
IrValue *build_consecutive(IrBuilder *b, IrSpace memory, IrType type, IrValue *pointer, IrValue *stored, IrValue *mask);

// A slot is room on the stack for a cell of each lane. Its contents must not be needed past a barrier.
enum { SLOT_COUNT = 4 };
IrValue *slot_address(IrBuilder *b, unsigned slot);
void fill_slot(IrBuilder *b, unsigned slot, IrValue *value);
IrValue *read_slot(IrBuilder *b, unsigned slot, IrType type);
IrValue *slot_cell(IrBuilder *b, unsigned slot, IrType type, IrValue *lane); // its address

// Runs once for each lane of a mask, lowest first.
typedef struct {
    IrValue *loop, *lane, *next;
    IrVariable state; // the lanes that are left, or with a full mask the next one's number
} LaneLoop;

LaneLoop begin_lane_loop(IrBuilder *b, IrValue *mask);
void end_lane_loop(IrBuilder *b, const LaneLoop *loop);

#endif
