// Loads and stores with a hint for the cache. Those that must pass by a multiprocessor's own cache are volatile.

template <class T> __device__ T __ldg(const T *p) { return __kc_load_invariant(p); }

template <class T> __device__ T __ldca(const T *p) { return *p; }
template <class T> __device__ T __ldcs(const T *p) { return *p; }
template <class T> __device__ T __ldlu(const T *p) { return *p; }
template <class T> __device__ T __ldcg(const T *p) { return *(const volatile T *)p; }
template <class T> __device__ T __ldcv(const T *p) { return *(const volatile T *)p; }

template <class T, class U> __device__ void __stwb(T *p, U value) { *p = value; }
template <class T, class U> __device__ void __stcs(T *p, U value) { *p = value; }
template <class T, class U> __device__ void __stcg(T *p, U value) { *p = value; }
template <class T, class U> __device__ void __stwt(T *p, U value) { *(volatile T *)p = value; }
