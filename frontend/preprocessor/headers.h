// The headers that kc knows without having them, so that no toolkit or C library need be installed.
#ifndef KC_FRONTEND_PREPROCESSOR_HEADERS_H
#define KC_FRONTEND_PREPROCESSOR_HEADERS_H

#include <stdbool.h>

typedef enum {
    MACROS_NONE,
    MACROS_PREDEFINED,
    MACROS_RUNTIME, // what every file has without an #include
    MACROS_ASSERT,
    MACROS_FLOAT,
    MACROS_FORMATS,
    MACROS_CUDA_CONSTANTS,
} MacroSet;

typedef struct {
    const char *names; // with a space between two; one that ends in '*' stands for all that start so
    MacroSet macros;
    bool is_of_toolkit;
    bool is_absent; // kc has nothing of what it declares
    const char *library_namespace;
} KnownHeader;

// NULL for an unknown one.
const KnownHeader *find_known_header(const char *name);

// Directives that define the set.
const char *macro_set_text(MacroSet set);

#endif
