// The grid splitter, which serves every API: it cuts a grid into boxes that each fit one dispatch.
//
// The boxes cover each block once, and come in ascending order of their first block's linear index.
#ifndef KC_RUNTIME_SPLIT_H
#define KC_RUNTIME_SPLIT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t grid[3];
    uint32_t step[3]; // the size of the first box, which no other exceeds
    uint32_t next[3];
    bool is_done;
} kc_split;

// No limit may be 0. With `consecutive`, the blocks of a box have consecutive linear indices.
kc_split kc_split_grid(const uint32_t grid[3], const uint32_t max_groups[3], uint64_t max_blocks, bool consecutive);

// False when there is no box left.
bool kc_split_next(kc_split *split, uint32_t first[3], uint32_t count[3]);

#endif
