// The words that the cells of a float sum are kept in. Words of one rank lie together, in a plane, so the few ranks
// that real data uses are dense. All zeros is the empty sum.
//
// On global memory the cells are grouped into pages, and the first term of a cell marks its page for the finisher. The
// mark takes no memory: it is a value that means nothing, in the word of one rank of the page's first cell. Those words
// are moved to the front of their plane, where they are quick to read.
#ifndef KC_PASSES_DETERMINISM_PLANES_H
#define KC_PASSES_DETERMINISM_PLANES_H

#include "ir/builder.h"

enum { MOST_SUM_PARTS = 16 };

typedef struct {
    IrType type, word;
    IrScope scope;
    // How many cells there are, unless this i32 is there and not 0, and gives a hash table its size. Cell indexes have
    // the type of the first.
    IrValue *cells, *table_shift;
    IrValue *is_sparse; // for scratch memory, a bool: a term is likely to be the first of its cell

    // Pointers. Each but the last has `1 << part_shift` words, where that is an i32.
    IrValue *parts[MOST_SUM_PARTS], *part_shift;
    unsigned part_count;

    bool is_paged;
    unsigned marked_rank;
    uint64_t mark;         // or 0 if pages are not to be marked
    bool can_convert;      // an i64 becomes the nearest float in one instruction
    unsigned fewest_peers; // for which a gathering pays; 0 if lanes that come together cannot tell
} Planes;

// These are worked out where they are needed, which is often in a branch that is seldom taken.
IrValue *hashed_count(IrBuilder *b, const Planes *planes);
IrValue *cell_count(IrBuilder *b, const Planes *planes);
IrValue *page_count(IrBuilder *b, const Planes *planes);

// The places of words, for the functions below. The second takes an i32 rank that is not the marked one.
IrValue *marked_word_of(IrBuilder *b, const Planes *planes, IrValue *cell);
IrValue *word_of(IrBuilder *b, const Planes *planes, IrValue *cell, IrValue *rank);

IrValue *load_word(IrBuilder *b, const Planes *planes, IrValue *place);
IrValue *peek_word(IrBuilder *b, const Planes *planes, IrValue *place); // sees this thread's own atomics
void clear_word(IrBuilder *b, const Planes *planes, IrValue *place);

// Atomics, which give the old word.
IrValue *change_word(IrBuilder *b, const Planes *planes, IrAtomicOp op, IrValue *place, IrValue *value);
IrValue *swap_word(IrBuilder *b, const Planes *planes, IrValue *place, IrValue *expected, IrValue *value);

IrValue *mark_of(IrBuilder *b, const Planes *planes, IrValue *page); // a place
void mark_page(IrBuilder *b, const Planes *planes, IrValue *cell);

#endif
