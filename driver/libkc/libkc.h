// kc's compiler as a library: source in memory goes in, device code and stubs in memory come out. C99 or C++.
//
// It writes no file, never prints or exits, and may be called from any number of threads at once.
#ifndef LIBKC_H
#define LIBKC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    LIBKC_OK = 0,
    LIBKC_ERROR_INPUT = 1,   // the source, or a file that it includes
    LIBKC_ERROR_OPTIONS = 2, // or an argument of the call
    LIBKC_ERROR_MEMORY = 3
} libkc_status;

typedef struct libkc_result libkc_result;

// A file that the kc program would have written.
typedef struct {
    const char *name;  // such as "add.ptx"; "-" for what it would have printed
    const void *bytes; // aligned for any type, with a zero byte after them
    size_t length;
} libkc_output;

// Does what `kc OPTION... PATH` would if the file held `source`. The path appears in messages, names the outputs, and
// is where #include "..." starts looking on disk. `options` ends with NULL, and may itself be NULL.
//
// `*result` is set even after an error, to be read and freed. Without memory it is NULL, which every function takes.
libkc_status libkc_compile(const char *path, const void *source, size_t length, const char *const *options,
                           libkc_result **result);

// The errors, warnings and remarks, as the program prints them. Never NULL.
const char *libkc_messages(const libkc_result *result);

// The device code of each target in order, then the stub's source and header, then what -reflect, -report, -MD and
// -dump-ir add. NULL past the last. After an error there is none.
const libkc_output *libkc_output_at(const libkc_result *result, size_t index);

// Ends the life of the messages and outputs too.
void libkc_free(libkc_result *result);

// Such as "0.1.0".
const char *libkc_version(void);

#ifdef __cplusplus
}
#endif

#endif
