// What -help and -list-targets print.
#include <string.h>

#include "driver/option_table.h"

enum { HELP_COLUMN = 25 };

static void describe_option(const OptionRow *row, Text *out) {
    static const char *const openers[] = {
        [FORM_FLAG] = "", [FORM_VALUE] = "=", [FORM_OPTIONAL] = "[=", [FORM_JOINED] = " "};
    const char *usage = arena_format(out->arena, "  -%s%s%s%s", row->name, openers[row->form],
                                     row->placeholder ? row->placeholder : "", row->form == FORM_OPTIONAL ? "]" : "");
    text_format(out, "%-*s  %s\n", HELP_COLUMN - 2, usage, row->help);
}

static void describe_group(OptionGroup group, const char *title, Text *out) {
    text_format(out, "\n%s:\n", title);
    for (size_t i = 0; option_row(i); i++)
        if (option_row(i)->group == group)
            describe_option(option_row(i), out);
}

void options_help(Text *out) {
    text_append(out, "kc compiles CUDA kernels to PTX, SPIR-V, HLSL or CPU code, and a C stub.\n"
                     "\n"
                     "Usage: kc [options] FILE              kc -target=sm_30 add.k\n"
                     "       kc run [options] FILE ARG...   kc run add.k -block=8 x=iota:8 step=2\n");
    describe_group(GROUP_COMMON, "Options", out);
    describe_group(GROUP_COMPILE, "When compiling", out);
    describe_group(GROUP_RUN, "With kc run", out);
    text_append(out, "  NAME=VALUE             a parameter or variable; 1,2,3 for a buffer or struct\n"
                     "  NAME=@FILE             from .npy, numbers in .txt or .csv, or else raw bytes\n"
                     "  NAME=zeros:N           N elements; also iota:N and random:N[:SEED]\n");
    describe_group(GROUP_QUERY, "To print", out);
    text_append(out, "\nExit status: 0 success, 1 a fault in the input or launch, 2 a wrong command.\n");
}

void options_list_targets(Text *out) {
    for (size_t i = 0; target_at(i); i++)
        text_format(out, "%s\n", target_at(i)->name);
    for (size_t i = 0; target_feature_name(i); i++)
        text_format(out, "spirv+%s\n", target_feature_name(i));
    text_append(out, "spirv+all\nspirv+latest\n");
}
