// Counts keys in a table with open addressing.
#include <stdint.h>

#include "common.cuh"

struct Slot {
    uint32_t key, count;
};

class Table {
  public:
    static const uint32_t kEmpty = 0;

    __device__ Table(Slot *slots, uint32_t capacity) : slots_(slots), mask_(capacity - 1) {}

    __device__ Slot &find_or_add(uint32_t key) {
        for (uint32_t at = hash(key);; ++at) {
            Slot &slot = slots_[at & mask_];
            const uint32_t owner = atomicCAS(&slot.key, kEmpty, key);
            if (owner == kEmpty || owner == key)
                return slot;
        }
    }

  private:
    __device__ static uint32_t hash(uint32_t key) { return __umulhi(key * 2654435769u, 0x10001u); }

    Slot *const slots_;
    const uint32_t mask_;
};

__global__ void count_keys(const uint32_t *keys, uint32_t n, Slot *slots, uint32_t capacity) {
    Table table(slots, capacity);
    if (auto i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
        atomicAdd(&table.find_or_add(keys[i]).count, 1u);
}

int main() {
    DeviceArray<uint32_t> keys(100, 42);
    DeviceArray<Slot> slots(16);
    count_keys<<<1, 128>>>(keys, 100, slots, 16);
    for (int i = 0; i < 16; i++)
        if (auto [key, count] = slots(i); key)
            printf("%u: %u\n", key, count);
}
