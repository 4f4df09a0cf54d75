// All-pairs gravity, a tile of bodies at a time.
#include "common.cuh"

inline __host__ __device__ float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
inline __host__ __device__ float3 operator*(float3 a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
inline __host__ __device__ void operator+=(float3 &a, float3 b) { a.x += b.x, a.y += b.y, a.z += b.z; }
inline __host__ __device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline __host__ __device__ float3 xyz(const float4 &v) { return {v.x, v.y, v.z}; }

template <class T> struct SharedMemory {
    __device__ operator T *() {
        extern __shared__ __align__(16) unsigned char raw[];
        return reinterpret_cast<T *>(raw);
    }
};

__device__ float3 pull(float3 position, float4 other, float softening = 0.01f) {
    float3 offset = xyz(other) - position;
    float inverse = rsqrtf(dot(offset, offset) + softening);
    return offset * (other.w * inverse * inverse * inverse);
}

__global__ void accelerations(const float4 *bodies, int n, float3 *result) {
    float4 *tile = SharedMemory<float4>();
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    const float3 position = xyz(bodies[id]);
    float3 total = {0.0f, 0.0f, 0.0f};
    for (int first = 0; first < n; first += blockDim.x) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (unsigned j = 0; j < blockDim.x; j++)
            total += pull(position, tile[j]);
        __syncthreads();
    }
    result[id] = total;
}

int main() {
    std::vector<float4> host;
    for (int i = 0; i < 256; i++)
        host.push_back(make_float4(i % 16, i / 16, 0, 1));
    DeviceArray<float4> bodies(host);
    DeviceArray<float3> result(256);
    accelerations<<<4, 64, 64 * sizeof(float4)>>>(bodies, 256, result);
    printf("%g\n", result(0).x);
}
