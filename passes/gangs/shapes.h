// How each value differs between the lanes of a gang, and where lanes part.
//
//     lane              0, 1, 2, ...             exact, stride 1
//     n + 4 * lane      n, n + 4, n + 8, ...     exact, stride 4
//     (n + lane) % w    stride 1 within a row    likely, stride 1
//     load a + lane     anything                 none
//
// A shape holds for the lanes that run the instruction. So a loop's counter has stride 0 even if lanes leave the loop
// in different rounds, while the loop's results then have no shape.
#ifndef KC_PASSES_GANGS_SHAPES_H
#define KC_PASSES_GANGS_SHAPES_H

#include "ir/side_table.h"

typedef enum { FIT_UNSEEN, FIT_EXACT, FIT_LIKELY, FIT_NONE } Fit;

// What must be tested at run time for a likely shape to hold, given that those of the operands do.
typedef enum {
    TEST_NOTHING,
    TEST_RANGE, // the operand does not wrap between the first lane and the last
    TEST_ENDS,  // that, and the result in the last lane is as the stride says
    TEST_TRUE,  // the condition of a select is true
    TEST_FALSE,
} ShapeTest;

// Lane l has the value of lane 0 plus l * stride, wrapping as its type does.
typedef struct {
    Fit fit;
    int64_t stride;
    unsigned zeros;         // how many of the lowest bits are 0 in lane 0
    bool is_exact_in_words; // the shape holds of the low 32 bits with no test
    ShapeTest test;
} Shape;

// Positions count instructions in a walk, from 1.
typedef struct {
    uint32_t position;
    // The rest is for constructs.
    uint32_t ends[2];    // the position of each block's last instruction
    bool is_varying;     // an if whose condition may differ between lanes
    bool is_split;       // that, or some lanes may break to it while others go on inside it
    uint32_t parks_from; // past this position, lanes that did so may be waiting at its end; 0 if none do
} Flow;

typedef struct {
    const IrFunction *form;
    uint32_t lanes;
    SideTable shapes, flows;
} Shapes;

Shapes find_shapes(Arena *arena, const IrFunction *form);

Shape shape_of(Shapes *shapes, const IrValue *value);
static inline Flow *flow_of(Shapes *shapes, const IrValue *value) { return &SIDE(&shapes->flows, Flow, value); }

static inline bool is_same_in_lanes(Shapes *shapes, const IrValue *value) {
    const Shape shape = shape_of(shapes, value);
    return shape.fit == FIT_EXACT && !shape.stride;
}

// The innermost split construct around an instruction, looking no further than `limit` and not at that; or NULL.
IrValue *split_around(Shapes *shapes, const IrValue *instruction, const IrValue *limit);

// Whether lanes that have broken to a construct may be waiting at its end while others run an instruction inside it.
static inline bool has_parked_lanes(Shapes *shapes, const IrValue *construct, const IrValue *instruction) {
    const uint32_t from = flow_of(shapes, construct)->parks_from;
    return from && from < flow_of(shapes, instruction)->position;
}

// Whether some lanes that have not returned may be elsewhere.
bool may_miss_lanes(Shapes *shapes, const IrValue *instruction);

// shape_rules.c: the shape of a pure instruction, from those of its operands.
Shape shape_of_operation(Shapes *shapes, const IrValue *value);

#endif
