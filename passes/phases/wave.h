// The scratch memory of a kernel in phases.
//
// What belongs to a thread lies in planes, each a word for every thread of the wave. The control memory starts zeroed,
// and has a record for each counter, and then two arrays for each with 64 bits for every block. settle.k has the same
// layout.
#ifndef KC_PASSES_PHASES_WAVE_H
#define KC_PASSES_PHASES_WAVE_H

#include "ir/builder.h"

// A value of 64 bits takes two planes. Each service needs those up to the next one's first.
enum {
    PLANE_STATUS, // where the thread has stopped, or 0 if it has ended; and its request
    PLANE_REPLY,
    PLANE_KEY = PLANE_REPLY + 2, // from here on for claims
    PLANE_ADDRESS,               // one array of 64 bits
    PLANE_OPERANDS = PLANE_ADDRESS + 2,
    PLANE_SORTED = PLANE_OPERANDS + 4, // from here on for sorting: two arrays of (key, thread)
    PLANE_TALLIES = PLANE_SORTED + 4,
    PLANE_END,
};

enum { STATUS_KIND_SHIFT = 16, STATUS_PLACE_MASK = (1 << STATUS_KIND_SHIFT) - 1, STATUS_GRANTED = 1 << 30 };
enum { PLANE_ALIGNMENT = 256, KEY_BITS = 24, CLAIMS_FOR_EACH_THREAD = 4, MOST_COUNTERS = 16 };

// Offsets in bytes.
enum { CONTROL_LAST_STOP = 0, CONTROL_COUNTERS = 16, CONTROL_BLOCKS = 2048, RECORD_BYTES = 16 };
enum { COUNTER_ROUND = 0, COUNTER_START = 8 };

// The sum of a block's terms for a counter, and of those of all earlier blocks.
typedef enum { BLOCK_TOTAL, BLOCK_EARLIER } BlockSum;

// Indexes of parameters.
typedef struct {
    uint32_t phase, control, claims;
    VECTOR(uint32_t) planes;
} Wave;

Wave begin_wave(IrFunction *kernel, uint32_t counter_count, bool has_claims);

// More scratch memory, which starts unset.
uint32_t add_wave_scratch(IrFunction *kernel, const char *name, uint32_t block_bytes, uint64_t thread_bytes);

void reserve_planes(IrFunction *kernel, Wave *wave, uint32_t count);

IrValue *phase_field(IrBuilder *b, const Wave *wave, PhaseField field);

// The numbers of the running block and thread within the wave, and how many threads that has.
IrValue *block_in_wave(IrBuilder *b, const Wave *wave);
IrValue *thread_in_wave(IrBuilder *b, const Wave *wave);
IrValue *threads_in_wave(IrBuilder *b, const Wave *wave);

IrValue *plane_word(IrBuilder *b, const Wave *wave, uint32_t plane, IrValue *thread);

// For any type but a pointer.
static inline uint32_t planes_for(IrType type) { return ir_width(type) > 32 ? 2 : 1; }
void store_in_planes(IrBuilder *b, const Wave *wave, uint32_t plane, IrValue *thread, IrValue *value);
IrValue *load_from_planes(IrBuilder *b, const Wave *wave, uint32_t plane, IrValue *thread, IrType type);

IrValue *control_field(IrBuilder *b, const Wave *wave, uint32_t offset);
IrValue *counter_field(IrBuilder *b, const Wave *wave, uint32_t counter, uint32_t offset);
IrValue *block_sum(IrBuilder *b, const Wave *wave, uint32_t counter, BlockSum sum);

#endif
