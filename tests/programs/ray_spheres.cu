// Casts a ray for each pixel at some spheres, and shades the nearest.
#include <cmath>

#include "common.cuh"

class Vector {
  public:
    float e[3];

    __host__ __device__ Vector(float x = 0, float y = 0, float z = 0) : e{x, y, z} {}
    __host__ __device__ float operator[](int i) const { return e[i]; }
    __host__ __device__ Vector operator-() const { return Vector(-e[0], -e[1], -e[2]); }
    __host__ __device__ float dot(const Vector &v) const { return e[0] * v[0] + e[1] * v[1] + e[2] * v[2]; }
    __host__ __device__ Vector unit() const;

    friend __host__ __device__ Vector operator+(const Vector &a, const Vector &b) {
        return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
    }
    friend __host__ __device__ Vector operator*(float s, const Vector &v) { return {s * v[0], s * v[1], s * v[2]}; }
};

__host__ __device__ Vector Vector::unit() const { return 1 / std::sqrt(dot(*this)) * *this; }

struct Sphere {
    Vector centre;
    float radius;

    __device__ bool hit(const Vector &direction, float &distance) const {
        const float along = centre.dot(direction), slack = radius * radius - centre.dot(centre) + along * along;
        if (slack < 0 || along - sqrtf(slack) >= distance)
            return false;
        distance = along - sqrtf(slack);
        return true;
    }
};

__global__ void render(const Sphere *spheres, int count, float *image) {
    const Vector direction = Vector(threadIdx.x / 16.f - 1, blockIdx.x / 16.f - 1, 2).unit();
    const Sphere *nearest = nullptr;
    float distance = INFINITY;
    for (const Sphere *sphere = spheres; sphere != spheres + count; ++sphere)
        if (sphere->hit(direction, distance))
            nearest = sphere;
    image[blockIdx.x * 32 + threadIdx.x] =
        nearest ? __saturatef((distance * direction + -nearest->centre).unit().dot({0, 0.6f, -0.8f})) : -1;
}

int main() {
    DeviceArray<Sphere> spheres(1, Sphere{{0, 0, 5}, 1});
    DeviceArray<float> image(32 * 32);
    render<<<32, 32>>>(spheres, 1, image);
    for (int i = 0; i < 32 * 32; i++)
        printf("%c%s", image(i) > 0.5f ? '}' : ' ', i % 32 == 31 ? "\n" : "");
}
