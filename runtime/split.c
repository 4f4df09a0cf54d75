// See split.h.
#include "split.h"

#include "device.h"

kc_split kc_split_grid(const uint32_t grid[3], const uint32_t max_groups[3], uint64_t max_blocks, bool consecutive) {
    kc_split split = {{grid[0], grid[1], grid[2]}, {0}, {0}, !grid[0] || !grid[1] || !grid[2]};
    uint64_t room = max_blocks;
    for (int axis = 0; axis < 3 && !split.is_done; axis++) {
        const uint32_t step = (uint32_t)kc_smaller(kc_smaller(grid[axis], max_groups[axis]), room);
        split.step[axis] = step;
        room = consecutive && step < grid[axis] ? 1 : room / step;
    }
    return split;
}

bool kc_split_next(kc_split *split, uint32_t first[3], uint32_t count[3]) {
    if (split->is_done)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = split->next[axis];
        count[axis] = (uint32_t)kc_smaller(split->step[axis], split->grid[axis] - first[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        split->next[axis] += count[axis];
        if (split->next[axis] < split->grid[axis])
            return true;
        split->next[axis] = 0;
    }
    split->is_done = true;
    return true;
}
