// Barriers among threads that leave at different times, awkward statements, and the shape of the grid.

// Thread t stays for lives[t] rounds. In each it reads what its neighbour last wrote, alive or not.
__global__ void dwindling_block(const unsigned *lives, unsigned *results) {
    __shared__ unsigned board[100];
    unsigned t = threadIdx.x, value = t;
    board[t] = value;
    for (unsigned round = 0;; round++) {
        if (round == lives[t]) {
            results[t] = value;
            return;
        }
        __syncthreads();
        value = 5 * value + board[(t + 37) % 100];
        __syncthreads();
        board[t] = value;
    }
}

__device__ static int block_total(int value, int *cells) {
    cells[threadIdx.x] = value;
    for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
        __syncthreads();
        if (threadIdx.x % (2 * reach) == 0 && threadIdx.x + reach < blockDim.x)
            cells[threadIdx.x] += cells[threadIdx.x + reach];
    }
    __syncthreads();
    value = cells[0];
    __syncthreads();
    return value;
}

// The branches around these barriers are the same for a whole block, but only the data says so.
__global__ void barriers_under_conditions(const int *values, int *results) {
    __shared__ int cells[77];
    int kept[3] = {(int)threadIdx.x, 1, 2}, value = values[blockIdx.x * 77 + threadIdx.x];
    for (int round = 0; round < 6; round++) {
        int total = block_total(value, cells);
        if (total % 7 == 0)
            break;
        switch (total % 3) {
        case 0:
            value += block_total(kept[round % 3], cells);
            continue;
        case 1:
            kept[value % 3] += block_total(value & 1, cells);
        }
        value = value / 2 + round;
    }
    results[blockIdx.x * 77 + threadIdx.x] = value + kept[0] + kept[1] + kept[2];
}

__global__ void search_in_nests(int *results) {
    int t = threadIdx.x, steps = 0, row = 0;
    do {
        if ((t + row) % 4 == 0)
            continue;
        for (int column = row; column < 9 || (steps += 100, false); column += 1 + (t & 1)) {
            switch (row * column % 5) {
            default:
                steps++;
                break;
            case 3:
                if (row * column == t) {
                    results[t] = -steps;
                    return;
                }
            case 4:
                continue;
            }
            if (steps % 11 == t % 16)
                break;
        }
    } while (++row < 7);
    results[t] = steps;
}

// Case labels inside a loop, as in Duff's device.
__global__ void labels_inside_a_loop(unsigned *results) {
    unsigned count = threadIdx.x + 1, rounds = (count + 2) / 3, sum = 0;
    switch (count % 3) {
    case 0:
        do {
            sum = sum * 3 + 1;
        case 2:
            sum = sum * 5 + 2;
        case 1:
            sum = sum * 7 + 3;
        } while (--rounds);
    }
    results[threadIdx.x] = sum;
}

__global__ void long_loop(unsigned trips, unsigned *results) {
    unsigned state = threadIdx.x;
    for (unsigned i = 0; i < trips; i++)
        state = (state ^ state >> 9) * 69069 + i;
    results[threadIdx.x] = state;
}

// Adding, so that a block that runs twice shows.
__global__ void who_am_i(unsigned *cells) {
    unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    cells[block * threads + thread] += block * threads + thread + gridDim.z;
}
