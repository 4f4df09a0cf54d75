// What the preprocessor refuses. Together these bound its time and memory on any input. docs/preprocessor.md lists
// them.
#ifndef KC_FRONTEND_PREPROCESSOR_BOUNDS_H
#define KC_FRONTEND_PREPROCESSOR_BOUNDS_H

enum {
    SOURCE_BYTE_LIMIT = 32 << 20, // all files together, each as often as it is included
    TOKEN_LIMIT = 1 << 22,        // those read, and again those that result
    INCLUDE_DEPTH_LIMIT = 200,
    INCLUDE_COUNT_LIMIT = 100000,
    NESTING_LIMIT = 256, // of macro uses in arguments, and of the operators of an #if

    // A step is a token that expansion copies, or a byte that # or ## makes.
    USE_STEP_LIMIT = 1 << 21, // for one use of a macro in a file, with all that it leads to
    TOTAL_STEP_LIMIT = 1 << 24,
};

#endif
