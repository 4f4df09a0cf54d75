// The C and C++ preprocessor: source in, an array of tokens out. Each list ends with one PP_END, and lives in the
// arena of `symbols`.
#ifndef KC_FRONTEND_PREPROCESSOR_PREPROCESSOR_H
#define KC_FRONTEND_PREPROCESSOR_PREPROCESSOR_H

#include "frontend/frontend.h"
#include "frontend/preprocessor/token.h"

// A header of a library that kc does not have, such as <cub/cub.cuh> or <torch/extension.h>. It was taken as empty,
// since perhaps only host code needs it. An unknown name in device code deserves a note that points here.
typedef struct {
    const char *name;
    const char *library_namespace; // "cub" or "thrust", say; NULL if unknown
    Location location;
} AbsentHeader;

typedef struct {
    TokenList tokens;
    VECTOR(TokenList) kernels; // for each `-kernel=`, its last part if it has template arguments
    VECTOR(AbsentHeader) absent_headers;
} Preprocessed;

// False after an error has been reported.
//
// The standard C, C++ and CUDA headers supply macros alone: INT_MAX, FLT_EPSILON, M_PI, UINT64_C, CUDART_INF_F and so
// on, with NULL as `0L`, INFINITY as `__builtin_inff()`, HUGE_VAL as `__builtin_inf()`, NAN as `__builtin_nanf("")`,
// offsetof as `__builtin_offsetof`, `__align__(n)` as `__attribute__((aligned(n)))`, and assert(x) as
// a call of `__assert_fail`, or `((void)0)` under NDEBUG. Their types and functions are the prelude's, and `__global__`
// and its kin reach the parser as identifiers.
bool preprocess(Symbols *symbols, const FrontendOptions *options, Diagnostics *diagnostics, Preprocessed *result);

// Tokens of a part of kc, such as a prelude file. The text is not copied. It may use every directive but #include,
// and neither sees nor changes the macros of any other text. It starts with __CUDA_ARCH__, and with facts about the
// target and the options as 0 or 1, such as FAST_MATH and CAN_APPROXIMATE.
TokenList preprocess_builtin(Symbols *symbols, const char *path, const char *text, size_t length,
                             const FrontendOptions *options, Diagnostics *diagnostics);

#endif
