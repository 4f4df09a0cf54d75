// The settler: serves the requests that a round has left. Each dispatch does one step, on any number of blocks.
//
// settler.c compiles this for each kernel in phases. It defines the macros in capitals, and writes the functions whose
// names start with `own_`.
typedef unsigned long long Bits;

struct Phase {
    unsigned first_block, blocks, threads, round, step;
};

struct Counter {
    unsigned round; // the last in which it got a request
    Bits start;     // its value before those requests
};

struct Control {
    unsigned last_stop, sorted_count, unused[2];
    Counter counters[MOST_COUNTERS];
    unsigned digit_totals[256];
};

// For each counter, by its kind: its cell, and the adding of all its terms.
__device__ Bits own_count(unsigned kind) { return 0; }
__device__ void own_advance(unsigned kind, Bits start, Bits total) {}

// For each other kind of request: its cell, what it leaves there, its operands, and where its result goes.
__device__ Bits own_load(unsigned kind, Bits address) { return 0; }
__device__ void own_store(unsigned kind, Bits address, Bits bits) {}
__device__ Bits own_update(unsigned kind, Bits old, Bits first, Bits second) { return 0; }
__device__ Bits own_first(unsigned kind, unsigned thread) { return 0; }
__device__ Bits own_second(unsigned kind, unsigned thread) { return 0; }
__device__ void own_reply(unsigned kind, unsigned thread, Bits bits) {}

// Whether two requests do what one does whose operand is the update of the first's by the second's.
__device__ bool own_combines(unsigned kind) { return false; }

constexpr unsigned THREADS = SETTLER_THREADS, NONE = ~0u;

struct Wave {
    Phase phase;
    Control *control;
    unsigned *planes, threads, length;

    __device__ unsigned *plane(unsigned number) const { return planes + length * number; }
    __device__ unsigned kind(unsigned thread) const { return plane(PLANE_STATUS)[thread] >> STATUS_KIND_SHIFT; }
    __device__ Bits address(unsigned thread) const { return ((Bits *)plane(PLANE_ADDRESS))[thread]; }
};

__device__ unsigned divide_up(unsigned count, unsigned size) { return (count + size - 1) / size; }

__shared__ Bits scanned[THREADS];

// Leaves in `scanned` each thread's value combined with those of all threads before it.
template <class Combine> __device__ void scan(Bits own, Combine combine) {
    __syncthreads();
    scanned[threadIdx.x] = own;
    __syncthreads();
#pragma unroll 1
    for (unsigned distance = 1; distance < THREADS; distance *= 2) {
        if (threadIdx.x >= distance) own = combine(scanned[threadIdx.x - distance], own);
        __syncthreads();
        scanned[threadIdx.x] = own;
        __syncthreads();
    }
}

constexpr struct {
    __device__ Bits operator()(Bits a, Bits b) const { return a + b; }
} add = {};

// Counters -----------------------------------------------------------------------------------------------------------

// Each block takes a group of the kernel's blocks, and sums the totals of all earlier groups for itself.
__device__ void count(const Wave &wave, unsigned index, unsigned first) {
    const unsigned blocks = wave.phase.blocks, own = first + threadIdx.x;
    Bits *totals = (Bits *)((char *)wave.control + CONTROL_BLOCKS) + 2 * index * blocks, *earlier = totals + blocks;
    const bool writes_cell = first + THREADS >= blocks && threadIdx.x == 0;
    const Bits start = writes_cell ? own_count(index + 1) : 0, total = own < blocks ? totals[own] : 0;
    Bits before = 0;
#pragma unroll 8
    for (unsigned i = threadIdx.x; i < first; i += THREADS) before += totals[i];
    scan(before, add);
    before = scanned[THREADS - 1];
    scan(total, add);
    if (own < blocks) earlier[own] = before + scanned[threadIdx.x] - total;
    if (!writes_cell) return;
    wave.control->counters[index].start = start;
    own_advance(index + 1, start, before + scanned[THREADS - 1]);
}

__device__ void count_all(const Wave &wave) {
#pragma unroll 1
    for (unsigned index = 0; index < COUNTERS; index++)
        if (__syncthreads_or(wave.control->counters[index].round == wave.phase.round))
            for (unsigned first = blockIdx.x * THREADS; first < wave.phase.blocks; first += gridDim.x * THREADS)
                count(wave, index, first);
}

// Claims -------------------------------------------------------------------------------------------------------------

// A thread posts a CAS only if it would succeed, and nothing has changed the cell since.
__device__ void grant_claims(const Wave &wave, unsigned *claims) {
    for (unsigned thread = blockIdx.x * THREADS + threadIdx.x; thread < wave.threads; thread += gridDim.x * THREADS) {
        const unsigned kind = wave.kind(thread);
        if (kind <= COUNTERS) continue;
        unsigned *claim = &claims[wave.plane(PLANE_KEY)[thread]];
        const Bits address = wave.address(thread), value = own_second(kind, thread);
        if (*claim != ~thread) continue;
        *claim = 0;
        own_store(kind, address, value);
        wave.plane(PLANE_STATUS)[thread] |= STATUS_GRANTED;
    }
}

// Sorting ------------------------------------------------------------------------------------------------------------
//
// A stable radix sort by key, a byte at a time. The first pass takes the requests in the order of their threads.

struct __align__(8) Entry {
    unsigned key, thread;
};

constexpr unsigned DIGITS = 256, EACH = SORT_TILE / THREADS, TILES_EACH = WAVE_THREADS / SORT_TILE / THREADS;
constexpr unsigned FEW_TILES = 32; // for which each block sums the tallies itself

__device__ Entry *entries_after(const Wave &wave, unsigned pass) {
    return (Entry *)wave.plane(PLANE_SORTED + pass % 2 * 2);
}

struct SortPass {
    const Wave &wave;
    unsigned number, count, tiles;

    __device__ unsigned digit(Entry entry) const { return entry.key >> 8 * number & 255; }
    __device__ unsigned &tally(unsigned digit, unsigned tile) const { return wave.plane(PLANE_TALLIES)[digit * tiles + tile]; }

    __device__ Entry entry(unsigned tile, unsigned round) const {
        const unsigned i = tile * SORT_TILE + round * THREADS + threadIdx.x;
        if (i >= count) return {NONE, 0};
        if (number) return entries_after(wave, number - 1)[i];
        const unsigned key = wave.plane(PLANE_KEY)[i];
        return {wave.kind(i) > COUNTERS ? key : NONE, i};
    }
};

__shared__ unsigned places[DIGITS];

__device__ void tally_digits(const SortPass &pass) {
    for (unsigned tile = blockIdx.x; tile < pass.tiles; tile += gridDim.x) {
        for (unsigned digit = threadIdx.x; digit < DIGITS; digit += THREADS) places[digit] = 0;
        Entry entries[EACH];
#pragma unroll
        for (unsigned round = 0; round < EACH; round++) entries[round] = pass.entry(tile, round);
        __syncthreads();
#pragma unroll
        for (unsigned round = 0; round < EACH; round++)
            if (entries[round].key != NONE) atomicAdd(&places[pass.digit(entries[round])], 1);
        __syncthreads();
        for (unsigned digit = threadIdx.x; digit < DIGITS; digit += THREADS) pass.tally(digit, tile) = places[digit];
    }
}

// Each tally becomes the number of entries with its digit in earlier tiles.
__device__ void sum_tallies(const SortPass &pass) {
    for (unsigned digit = blockIdx.x; digit < DIGITS && pass.tiles > FEW_TILES; digit += gridDim.x) {
        unsigned tallies[TILES_EACH], sum = 0;
        const unsigned first = threadIdx.x * TILES_EACH;
#pragma unroll
        for (unsigned i = 0; i < TILES_EACH; i++) sum += tallies[i] = first + i < pass.tiles ? pass.tally(digit, first + i) : 0;
        scan(sum, add);
        sum = scanned[threadIdx.x] - sum;
#pragma unroll
        for (unsigned i = 0; i < TILES_EACH; sum += tallies[i++])
            if (first + i < pass.tiles) pass.tally(digit, first + i) = sum;
        if (threadIdx.x == THREADS - 1) pass.wave.control->digit_totals[digit] = sum;
    }
}

// Sets `places` to where the tile's first entry with each digit goes, and gives the number of all entries.
__device__ unsigned find_places(const SortPass &pass, unsigned tile) {
    unsigned totals[2] = {}, earlier[2] = {};
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
        const unsigned digit = 2 * threadIdx.x + half;
        if (pass.tiles > FEW_TILES) {
            totals[half] = pass.wave.control->digit_totals[digit];
            earlier[half] = pass.tally(digit, tile);
        } else {
            for (unsigned other = 0; other < pass.tiles; other++) {
                if (other == tile) earlier[half] = totals[half];
                totals[half] += pass.tally(digit, other);
            }
        }
    }
    scan(totals[0] + totals[1], add);
    const unsigned end = scanned[threadIdx.x];
    places[2 * threadIdx.x] = end - totals[1] - totals[0] + earlier[0];
    places[2 * threadIdx.x + 1] = end - totals[1] + earlier[1];
    return scanned[THREADS - 1];
}

// For each digit, a bit for each thread whose entry has it.
__shared__ uint4 holders[DIGITS];

__device__ void move_entry(const SortPass &pass, Entry entry) {
    const unsigned digit = pass.digit(entry), word = threadIdx.x / 32, bit = 1u << threadIdx.x % 32;
    if (entry.key != NONE) atomicOr((unsigned *)&holders[digit] + word, bit);
    __syncthreads();
    const uint4 all = holders[digit];
    const unsigned words[] = {all.x, all.y, all.z, all.w}, first = places[digit];
    unsigned rank = 0, count = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        rank += __popc(words[i] & (i < word ? ~0u : i == word ? bit - 1 : 0));
        count += __popc(words[i]);
    }
    __syncthreads();
    if (entry.key != NONE) entries_after(pass.wave, pass.number)[first + rank] = entry;
    if (entry.key != NONE && rank == 0) {
        holders[digit] = {};
        places[digit] = first + count;
    }
    __syncthreads();
}

__device__ void move_entries(const SortPass &pass) {
    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += THREADS) holders[digit] = {};
    for (unsigned tile = blockIdx.x; tile < pass.tiles; tile += gridDim.x) {
        Entry entries[EACH];
        bool has_any = false;
#pragma unroll
        for (unsigned round = 0; round < EACH; round++) {
            entries[round] = pass.entry(tile, round);
            has_any |= entries[round].key != NONE;
        }
        if (!__syncthreads_or(has_any || tile == 0)) continue;
        const unsigned count = find_places(pass, tile);
        if (pass.number == 0 && tile == 0 && threadIdx.x == 0) pass.wave.control->sorted_count = count;
#pragma unroll
        for (unsigned round = 0; round < EACH; round++) move_entry(pass, entries[round]);
    }
}

// Serving ------------------------------------------------------------------------------------------------------------
//
// A run is the entries with one key, which nearly always have one address. Entries are taken in tiles, one for each
// thread. The block in whose tile a run starts serves all of it, in order.
//
// A long run would keep that block busy for long. So where a whole tile only goes on with the kind and address before
// it, and its requests combine, it is summarised first, counts as one request, and hands out its replies afterwards.

struct Request {
    unsigned key, thread, kind;
    Bits address, first;
};

struct Summary {
    unsigned exists, low, high; // the bits are its operand, and then what its cell held before it

    __device__ Bits bits() const { return low | (Bits)high << 32; }
    __device__ void set(Bits bits) { low = bits, high = bits >> 32; }
};

struct Sorted {
    const Wave &wave;
    unsigned count, tiles;

    __device__ Entry entry(unsigned i) const { return i < count ? entries_after(wave, 2)[i] : Entry{NONE, 0}; }
    __device__ Summary &summary(unsigned tile) const { return ((Summary *)wave.plane(PLANE_TALLIES))[tile]; }

    __device__ Request request(Entry entry) const {
        const unsigned kind = KINDS == COUNTERS + 1 ? KINDS : wave.kind(entry.thread);
        return {entry.key, entry.thread, kind, wave.address(entry.thread), own_first(kind, entry.thread)};
    }
};

__device__ void scan_requests(unsigned kind, Bits first) {
    scan(first, [kind](Bits a, Bits b) { return own_update(kind, a, b, 0); });
}

// What the cell holds after the scanned requests of the threads below `end`.
__device__ Bits after_scanned(unsigned kind, Bits start, unsigned end) {
    return end ? own_update(kind, start, scanned[end - 1], 0) : start;
}

__device__ void summarise(const Sorted &sorted, unsigned tile) {
    const Entry before = sorted.entry(tile * THREADS - 1);
    bool goes_on = __syncthreads_and(before.key != NONE && before.key == sorted.entry(tile * THREADS + THREADS - 1).key);
    if (goes_on) {
        const Request first = sorted.request(before), own = sorted.request(sorted.entry(tile * THREADS + threadIdx.x));
        goes_on = __syncthreads_and(own_combines(own.kind) && own.kind == first.kind && own.address == first.address);
        if (goes_on) scan_requests(own.kind, own.first);
        if (goes_on && threadIdx.x == 0) sorted.summary(tile).set(scanned[THREADS - 1]);
    }
    if (threadIdx.x == 0) sorted.summary(tile).exists = goes_on;
}

__shared__ unsigned keys[THREADS], kinds[THREADS], summary_count;
__shared__ Bits addresses[THREADS], firsts[THREADS], seconds[THREADS];

// Puts each reply in the place of its first operand.
__device__ void serve_run(unsigned i) {
    for (const unsigned key = keys[i]; i < THREADS && keys[i] == key;) {
        const unsigned kind = kinds[i];
        const Bits address = addresses[i];
        Bits cell = own_load(kind, address);
        do {
            const Bits old = cell;
            cell = own_update(kind, old, firsts[i], seconds[i]);
            firsts[i++] = old;
        } while (i < THREADS && keys[i] == key && kinds[i] == kind && addresses[i] == address);
        own_store(kind, address, cell);
    }
}

// Serves the entries that the threads pass, and gives the last one's key.
__device__ unsigned serve_tile(const Sorted &sorted, Entry entry) {
    const unsigned i = threadIdx.x;
    __syncthreads();
    keys[i] = entry.key;
    if (entry.key != NONE) {
        const Request own = sorted.request(entry);
        kinds[i] = own.kind, addresses[i] = own.address, firsts[i] = own.first;
        seconds[i] = own_second(own.kind, own.thread);
    }
    __syncthreads();
    if (entry.key != NONE && (i == 0 || keys[i - 1] != entry.key)) serve_run(i);
    __syncthreads();
    if (entry.key != NONE) own_reply(kinds[i], entry.thread, firsts[i]);
    return keys[THREADS - 1];
}

// Serves summaries from the tile on, one for each thread at most, and gives how many.
__device__ unsigned serve_summaries(const Sorted &sorted, unsigned tile) {
    const unsigned own = tile + threadIdx.x;
    if (threadIdx.x == 0) summary_count = THREADS;
    __syncthreads();
    if (own >= sorted.tiles || !sorted.summary(own).exists) atomicMin(&summary_count, threadIdx.x);
    __syncthreads();
    const unsigned count = summary_count;
    const Request first = sorted.request(sorted.entry(tile * THREADS));
    const Bits start = own_load(first.kind, first.address);
    scan_requests(first.kind, threadIdx.x < count ? sorted.summary(own).bits() : 0);
    if (threadIdx.x < count) sorted.summary(own).set(after_scanned(first.kind, start, threadIdx.x));
    if (threadIdx.x == 0) own_store(first.kind, first.address, after_scanned(first.kind, start, count));
    return count;
}

__device__ void serve_runs(const Sorted &sorted, unsigned tile) {
    unsigned key = sorted.entry(tile * THREADS - 1).key;
    for (bool is_first = true;; is_first = false) {
        if (__syncthreads_and(!is_first && sorted.summary(tile).exists)) {
            tile += serve_summaries(sorted, tile);
        } else {
            Entry entry = sorted.entry(tile++ * THREADS + threadIdx.x);
            if ((entry.key == key) == is_first) entry.key = NONE;
            key = serve_tile(sorted, entry);
        }
        if (__syncthreads_and(key == NONE || sorted.entry(tile * THREADS).key != key)) return;
    }
}

__device__ void hand_out(const Sorted &sorted, unsigned tile) {
    if (!__syncthreads_and(sorted.summary(tile).exists)) return;
    const Request own = sorted.request(sorted.entry(tile * THREADS + threadIdx.x));
    scan_requests(own.kind, own.first);
    own_reply(own.kind, own.thread, after_scanned(own.kind, sorted.summary(tile).bits(), threadIdx.x));
}

__device__ void sort_and_serve(const Wave &wave) {
    const unsigned step = wave.phase.step - STEP_SORT;
    const unsigned count = step < 3 ? wave.threads : wave.control->sorted_count;
    const SortPass pass = {wave, step / 3, count, divide_up(count, SORT_TILE)};
    const Sorted sorted = {wave, count, divide_up(count, THREADS)};
    if (wave.phase.step < STEP_APPLY) {
        if (step % 3 == 0) tally_digits(pass);
        else if (step % 3 == 1) sum_tallies(pass);
        else move_entries(pass);
        return;
    }
    for (unsigned tile = blockIdx.x; tile < sorted.tiles; tile += gridDim.x)
        if (step % 3 == 0) summarise(sorted, tile);
        else if (step % 3 == 1) serve_runs(sorted, tile);
        else hand_out(sorted, tile);
}

__global__ void settle(Phase phase, Control *control, unsigned *planes, unsigned *claims) {
    const unsigned threads = phase.blocks * phase.threads;
    const Wave wave = {phase, control, planes, threads, divide_up(threads, PLANE_ALIGNMENT) * PLANE_ALIGNMENT};
    if (phase.step == STEP_COUNT) {
        if (COUNTERS) count_all(wave);
    } else if (__syncthreads_and(control->last_stop == phase.round)) {
        if (CLAIMS) grant_claims(wave, claims);
        if (SORTS) sort_and_serve(wave);
    }
}
