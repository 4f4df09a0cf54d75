// The Levenshtein distance between two strings, one anti-diagonal at a time.
#include <memory>
#include <string>

#include "common.cuh"

__device__ int least(int a, int b) { return a < b ? a : b; }
__device__ int least(int a, int b, int c) { return least(least(a, b), c); }

__global__ void edit_distance(const char *a, int m, const char *b, int n, int *distance) {
    extern __shared__ short storage[];
    short *older = storage, *old = older + m + 1, *now = old + m + 1;
    for (int diagonal = 0; diagonal <= m + n; diagonal++) {
        for (int i = threadIdx.x; i <= m; i += blockDim.x) {
            const int j = diagonal - i;
            if (j < 0 || j > n)
                continue;
            now[i] = i && j ? least(old[i] + 1, old[i - 1] + 1, older[i - 1] + (a[i - 1] != b[j - 1])) : diagonal;
        }
        __syncthreads();
        short *spare = older;
        older = old, old = now, now = spare;
    }
    if (!threadIdx.x)
        *distance = old[m];
}

struct Metric {
    virtual ~Metric() = default;
    virtual int between(const std::string &a, const std::string &b) const = 0;
};

struct OnDevice final : Metric {
    int between(const std::string &a, const std::string &b) const override {
        DeviceArray<char> first(std::vector<char>(a.begin(), a.end())), second(std::vector<char>(b.begin(), b.end()));
        DeviceArray<int> distance(1);
        edit_distance<<<1, 64, 3 * (a.size() + 1) * sizeof(short)>>>(first, a.size(), second, b.size(), distance);
        return distance(0);
    }
};

int main() { return std::make_unique<OnDevice>()->between("kitten", "sitting") != 3; }
