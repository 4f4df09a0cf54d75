// memcpy and memset. They go a byte at a time, since nothing promises that their pointers are aligned.
__device__ void *memcpy(void *to, const void *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        __kc_store_copy((unsigned char *)to + i, ((const unsigned char *)from)[i]);
    return to;
}

__device__ void *memset(void *to, int value, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((unsigned char *)to)[i] = (unsigned char)value;
    return to;
}

__device__ void *__builtin_memcpy(void *to, const void *from, size_t count) { return memcpy(to, from, count); }
__device__ void *__builtin_memset(void *to, int value, size_t count) { return memset(to, value, count); }
