// Each thread stops three times at most: for a counter, and for two requests that are sorted.
__global__ void bounded(unsigned *cells) {
    const unsigned ticket = atomicAdd(cells, 1);
    const unsigned before = atomicExch(cells + 1, ticket);
    atomicExch(cells + 2 + ticket, before);
}

// Only the device knows how often a thread stops.
__global__ void unbounded(unsigned *cells, unsigned count) {
    while (atomicAdd(cells, 1) < count) {}
}
