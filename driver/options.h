// The command line, as the program and libkc both take it.
#ifndef KC_DRIVER_OPTIONS_H
#define KC_DRIVER_OPTIONS_H

#include "frontend/frontend.h"
#include "passes/pipeline.h"

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

typedef struct {
    bool wanted, phony; // -MD, -MP
    const char *path;   // -MF
    StringList targets; // -MT
} DepfileOptions;

typedef struct {
    uint32_t grid[3], block[3], max_groups[3];
    uint32_t shared_bytes, repeat;
    bool emulate, shuffle, check, verbose;
    uint64_t seed;
    StringList arguments; // NAME=VALUE
    StringList saves;     // NAME:FILE
} RunOptions;

typedef struct {
    // These print something, and need no file.
    bool help, version, list_targets, cflags, libs;

    FrontendOptions frontend; // without a target
    PassOptions passes;       // without a target or a dump
    VECTOR(Target) targets;   // one at least
    unsigned simd_count;      // -simd: how many SimdLevels may be used
    bool preprocess, as_text, with_lines, dump_ir;
    const char *output, *reflection, *report;
    DepfileOptions depfile;
    bool explain, warnings_are_errors, no_warnings;
    ColourChoice colour;

    bool is_run;
    RunOptions run;
} Options;

// Reads the words after the program's name, and sets the switches of `diagnostics`. False after reporting an error.
bool options_parse(Arena *arena, const char *const *words, size_t count, Diagnostics *diagnostics, Options *options);

static inline bool options_are_query(const Options *options) {
    return options->help || options->version || options->list_targets || options->cflags || options->libs;
}

void options_help(Text *out);
void options_list_targets(Text *out);

#endif
