// Small pieces of code that passes build when they make a block's threads work together.
#ifndef KC_PASSES_THREADS_THREADS_H
#define KC_PASSES_THREADS_THREADS_H

#include "ir/builder.h"

// The linear index of the thread in its block, and the number of threads there. Both are i32.
IrValue *thread_index(IrBuilder *b);
IrValue *thread_count(IrBuilder *b);

// The same for builtins that count blocks, where there are fewer than 2^32.
IrValue *linear_index(IrBuilder *b, IrBuiltin index, IrBuiltin size);
IrValue *linear_size(IrBuilder *b, IrBuiltin size);

// Operations of a whole warp.
IrValue *build_ballot(IrBuilder *b, IrValue *condition);
IrValue *build_shuffle(IrBuilder *b, IrValue *integer, IrValue *lane);
IrValue *own_lane(IrBuilder *b);
IrValue *lanes_below(IrBuilder *b, IrValue *lane);
IrValue *highest_lane(IrBuilder *b, IrValue *lanes);

IrValue *build_barrier_count(IrBuilder *b, IrValue *condition);

// `for (index = first; index < end; index += step)`, unsigned.
typedef struct {
    IrValue *loop, *index, *step;
    IrVariable counter;
} CountedLoop;

CountedLoop begin_counted_loop(IrBuilder *b, IrValue *first, IrValue *end, IrValue *step);
void end_counted_loop(IrBuilder *b, const CountedLoop *loop);

// How many bytes past `start` a pointer is, as an i64.
IrValue *build_distance(IrBuilder *b, IrValue *pointer, IrValue *start);

// The address of a new shared array.
IrValue *build_shared_cells(IrBuilder *b, const char *name, IrType type, uint64_t count);

// A variable that starts with a value.
IrVariable variable_with(IrBuilder *b, IrValue *value, const char *name);

#endif
