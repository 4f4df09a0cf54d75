#include "frontend/preprocessor/headers.h"

#include <string.h>

#include "support/arena.h"

// The first row that has a name counts.
static const KnownHeader known_headers[] = {
    {"assert.h cassert", .macros = MACROS_ASSERT},
    {"float.h cfloat", .macros = MACROS_FLOAT},
    {"inttypes.h cinttypes", .macros = MACROS_FORMATS},
    {"math_constants.h", MACROS_CUDA_CONSTANTS, .is_of_toolkit = true},
    {"cuda/std/cfloat", MACROS_FLOAT, .is_of_toolkit = true},
    {"cuda.h cuda_runtime.h cuda_runtime_api.h cuda_device_runtime_api.h cuda_profiler_api.h cuda_occupancy.h "
     "cuda_stdint.h cudaProfiler.h builtin_types.h channel_descriptor.h common_functions.h cooperative_groups.h "
     "device_atomic_functions.h device_double_functions.h device_functions.h device_launch_parameters.h device_types.h "
     "driver_functions.h driver_types.h host_config.h host_defines.h math_functions.h vector_functions.h "
     "vector_types.h "
     "sm_11_* sm_12_* sm_13_* sm_20_* sm_30_* sm_32_* sm_35_* sm_60_* sm_61_* crt/* cuda/std/cstdint cuda/std/cstddef "
     "cuda/std/climits cuda/std/cmath cuda/std/cassert cooperative_groups/reduce.h cooperative_groups/scan.h",
     .is_of_toolkit = true},

    // C, C++ and POSIX.
    {"complex.h ctype.h errno.h fenv.h iso646.h limits.h locale.h math.h setjmp.h signal.h stdalign.h stdarg.h "
     "stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h stdnoreturn.h string.h tgmath.h threads.h time.h "
     "uchar.h "
     "wchar.h wctype.h cctype cerrno cfenv ciso646 climits clocale cmath csetjmp csignal cstdalign cstdarg cstdbool "
     "cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar cwchar cwctype algorithm any array atomic barrier "
     "bit "
     "bitset charconv chrono codecvt compare complex concepts condition_variable coroutine deque exception execution "
     "filesystem format forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream "
     "iterator latch limits list locale map memory memory_resource mutex new numbers numeric optional ostream queue "
     "random "
     "ranges ratio regex scoped_allocator semaphore set shared_mutex source_location span sstream stack stdexcept "
     "stop_token streambuf string string_view system_error thread tuple type_traits typeindex typeinfo unordered_map "
     "unordered_set utility valarray variant vector version alloca.h byteswap.h dirent.h dlfcn.h endian.h err.h "
     "execinfo.h fcntl.h getopt.h glob.h libgen.h malloc.h memory.h netdb.h poll.h pthread.h pwd.h regex.h sched.h "
     "semaphore.h strings.h syslog.h termios.h unistd.h sys/* arpa/* netinet/*",
     .macros = MACROS_NONE},
    {"bits/stdc++.h", .macros = MACROS_FLOAT},

    // Libraries of the toolkit.
    {"cub/*", .is_of_toolkit = true, .is_absent = true, .library_namespace = "cub"},
    {"thrust/*", .is_of_toolkit = true, .is_absent = true, .library_namespace = "thrust"},
    {"cuda/*", .is_of_toolkit = true, .is_absent = true, .library_namespace = "cuda"},
    {"mma.h", .is_of_toolkit = true, .is_absent = true, .library_namespace = "nvcuda"},
    {"cooperative_groups/* cuComplex.h cuda_awbarrier* cuda_bf16* cuda_fp16* cuda_fp8* cuda_fp6* cuda_fp4* "
     "cuda_pipeline* "
     "cuda_gl_interop.h cuda_d3d* cuda_egl_interop.h cuda_surface_types.h cuda_texture_types.h cudaGL.h cudaTypedefs.h "
     "cublas* cudnn* cufft* cufile.h cupti* curand* cusolver* cusparse* library_types.h nccl.h npp.h nppi.h nppdefs.h "
     "npps.h nvToolsExt* nvjpeg.h nvml.h nvrtc.h nvtx3/* surface_functions.h surface_types.h texture_fetch_functions.h "
     "texture_indirect_functions.h texture_types.h",
     .is_of_toolkit = true, .is_absent = true},

    // Other libraries that CUDA files often name. A copy on the include path is used.
    {"ATen/*", .is_absent = true, .library_namespace = "at"},
    {"c10/*", .is_absent = true, .library_namespace = "c10"},
    {"torch/*", .is_absent = true, .library_namespace = "torch"},
    {"cutlass/*", .is_absent = true, .library_namespace = "cutlass"},
    {"cute/*", .is_absent = true, .library_namespace = "cute"},
    {"glm/*", .is_absent = true, .library_namespace = "glm"},
    {"Eigen/*", .is_absent = true, .library_namespace = "Eigen"},
    {"opencv2/* opencv/*", .is_absent = true, .library_namespace = "cv"},
    {"boost/*", .is_absent = true, .library_namespace = "boost"},
    {"helper_cuda.h helper_cuda_gl.h helper_functions.h helper_gl.h helper_image.h helper_string.h helper_timer.h "
     "cutil.h "
     "cutil_inline.h omp.h mpi.h mex.h Python.h pybind11/* gtest/* GL/* GLFW/* SDL2/* THC/* windows.h Windows.h "
     "conio.h "
     "direct.h io.h process.h tchar.h intrin.h immintrin.h emmintrin.h smmintrin.h xmmintrin.h x86intrin.h",
     .is_absent = true},
};

static bool has_name(const char *names, const char *name) {
    const size_t name_length = strlen(name);
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (names[length - 1] == '*' ? strncmp(names, name, length - 1) == 0
                                     : length == name_length && memcmp(names, name, length) == 0)
            return true;
    }
    return false;
}

const KnownHeader *find_known_header(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_headers); i++)
        if (has_name(known_headers[i].names, name))
            return &known_headers[i];
    return NULL;
}
