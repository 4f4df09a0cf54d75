// The options, and how each one's value is read.
#include "driver/option_table.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/suggest.h"

#define COMPLAIN(parser, ...) report_error((parser)->diagnostics, (Location){0}, __VA_ARGS__)

static void *field(const OptionParser *parser) { return (char *)parser->options + parser->row->field; }

static void take_flag(OptionParser *parser, const char *value) {
    (void)value;
    *(bool *)field(parser) = true;
}

// For an option that names outputs: whoever gives two values may be waiting for both.
static void note_override(OptionParser *parser, const char *earlier, const char *value, const char *advice) {
    const char *name = parser->row->name, *joint = parser->row->form == FORM_JOINED ? " " : "=";
    if (earlier && strcmp(earlier, value) != 0)
        VECTOR_PUSH(parser->arena, &parser->warnings,
                    arena_format(parser->arena, "-%s%s%s takes the place of -%s%s%s%s", name, joint, value, name, joint,
                                 earlier, advice));
}

static void take_path(OptionParser *parser, const char *value) {
    const char **path = field(parser);
    note_override(parser, *path, value, "");
    *path = value;
}

static void take_list(OptionParser *parser, const char *value) {
    VECTOR_PUSH(parser->arena, (StringList *)field(parser), value);
}

static StringList split(Arena *arena, const char *text, char separator) {
    StringList parts = {0};
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        VECTOR_PUSH(arena, &parts, arena_copy(arena, text, (size_t)(end - text)));
    VECTOR_PUSH(arena, &parts, text);
    return parts;
}

// The position of `value` among the row's choices, which its placeholder lists.
static unsigned choice(OptionParser *parser, const char *value) {
    const StringList choices = split(parser->arena, parser->row->placeholder, '|');
    Suggestion suggestion = {.word = value};
    for (unsigned i = 0; i < choices.count; i++) {
        if (strcmp(value, choices.items[i]) == 0)
            return i;
        suggestion_offer(&suggestion, choices.items[i]);
    }
    COMPLAIN(parser, "-%s takes %s, not '%s'%s", parser->row->name, parser->row->placeholder, value,
             suggestion_text(parser->arena, &suggestion));
    return 0;
}

static void take_atomics(OptionParser *parser, const char *value) {
    parser->options->passes.atomics = (AtomicsMode)choice(parser, value);
}

static void take_fusing(OptionParser *parser, const char *value) {
    parser->options->passes.fusing = choice(parser, value) ? FUSING_OFF : FUSING_ON;
}

static void take_simd(OptionParser *parser, const char *value) { parser->options->simd_count = choice(parser, value); }

static void take_colour(OptionParser *parser, const char *value) {
    parser->options->colour = (ColourChoice)choice(parser, value);
}

// The second of two choices sets the field.
static void take_switch(OptionParser *parser, const char *value) { *(bool *)field(parser) = choice(parser, value); }

static uint64_t whole_number(OptionParser *parser, const char *text, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    const uint64_t number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (*text < '0' || *text > '9' || *end || errno || number < least || number > most)
        COMPLAIN(parser, "-%s takes whole numbers from %" PRIu64 " to %" PRIu64 ", not '%s'", parser->row->name, least,
                 most, text);
    return number;
}

static void read_axes(OptionParser *parser, const char *value, uint32_t least) {
    const StringList parts = split(parser->arena, value, ',');
    if (parts.count > 3) {
        COMPLAIN(parser, "-%s takes at most three numbers, as X,Y,Z", parser->row->name);
        return;
    }
    uint32_t *axes = field(parser);
    for (unsigned axis = 0; axis < parts.count; axis++)
        axes[axis] = (uint32_t)whole_number(parser, parts.items[axis], least, UINT32_MAX);
}

static void take_shape(OptionParser *parser, const char *value) {
    memcpy(field(parser), (uint32_t[3]){1, 1, 1}, sizeof(uint32_t[3]));
    read_axes(parser, value, field(parser) == parser->options->run.grid ? 0 : 1);
}

static void take_max_groups(OptionParser *parser, const char *value) { read_axes(parser, value, 1); }

static void take_shared(OptionParser *parser, const char *value) {
    parser->options->run.shared_bytes = (uint32_t)whole_number(parser, value, 0, UINT32_MAX);
}

static void take_repeat(OptionParser *parser, const char *value) {
    parser->options->run.repeat = (uint32_t)whole_number(parser, value, 1, 1000000);
}

static void take_shuffle(OptionParser *parser, const char *value) {
    parser->options->run.shuffle = parser->options->passes.interleave = true;
    parser->options->run.seed = whole_number(parser, value, 0, UINT64_MAX);
}

static void complain_of_target(OptionParser *parser, const char *name) {
    const size_t base_length = strcspn(name, "+");
    const char *base = arena_copy(parser->arena, name, base_length);
    Target target;
    if (name[base_length] && target_find(base, &target)) {
        COMPLAIN(parser, "unknown feature in the target '%s'; kc -list-targets names the features", name);
        return;
    }
    Suggestion suggestion = {.word = base};
    for (size_t i = 0; target_at(i); i++)
        suggestion_offer(&suggestion, target_at(i)->name);
    COMPLAIN(parser, "unknown target '%s'%s", name,
             suggestion.best ? suggestion_text(parser->arena, &suggestion)
                             : "; there are sm_NN for PTX, spirv, hlsl and cpu (kc -list-targets has all)");
}

static void take_targets(OptionParser *parser, const char *value) {
    const StringList names = split(parser->arena, value, ',');
    note_override(parser, parser->targets, value,
                  parser->options->is_run ? "" : "; for several targets, join them with commas");
    parser->targets = value;
    parser->options->targets.count = 0;
    VECTOR_FOR_EACH (name, &names) {
        Target target;
        if (!target_find(*name, &target)) {
            complain_of_target(parser, *name);
            continue;
        }
        VECTOR_FOR_EACH (earlier, &parser->options->targets)
            if (strcmp(earlier->name, target.name) == 0)
                COMPLAIN(parser, "the target '%s' is named twice", *name);
        VECTOR_PUSH(parser->arena, &parser->options->targets, target);
    }
}

static void take_macro(OptionParser *parser, const char *value) {
    VECTOR_PUSH(parser->arena, &parser->options->frontend.macros, (MacroOption){parser->row->name[0] == 'U', value});
}

static void take_dump(OptionParser *parser, const char *value) {
    parser->options->dump_ir = true;
    VECTOR_PUSH(parser->arena, &parser->options->passes.dump_after, value);
    if (!value)
        return;
    Suggestion suggestion = {.word = value};
    Text names = {.arena = parser->arena};
    for (size_t i = 0; pass_name(i); i++) {
        if (strcmp(value, pass_name(i)) == 0)
            return;
        suggestion_offer(&suggestion, pass_name(i));
        text_format(&names, " %s", pass_name(i));
    }
    COMPLAIN(parser, "unknown pass '%s'%s", value, suggestion_text(parser->arena, &suggestion));
    report_note(parser->diagnostics, (Location){0}, "the passes are:%s", text_string(&names));
}

static void take_save(OptionParser *parser, const char *value) {
    const char *colon = strchr(value, ':');
    if (!colon || colon == value || !colon[1])
        COMPLAIN(parser, "-save takes NAME:FILE, not '%s'", value);
    take_list(parser, value);
}

#define AT(member) offsetof(Options, member)

static const OptionRow rows[] = {
    {GROUP_COMMON, FORM_VALUE, "target", "T[,T...]", take_targets, 0,
     "sm_20 ... sm_121, spirv, hlsl or cpu (the default)"},
    {GROUP_COMMON, FORM_VALUE, "kernel", "NAME", take_list, AT(frontend.kernels),
     "only the kernels so named; NAME<args> for a template"},
    {GROUP_COMMON, FORM_VALUE, "atomics", "auto|native|cas|deterministic|reproducible", take_atomics, 0,
     "how atomics are lowered"},
    {GROUP_COMMON, FORM_VALUE, "fmad", "true|false", take_fusing, 0, "false: never fuse a multiply and an add"},
    {GROUP_COMMON, FORM_FLAG, "use_fast_math", NULL, take_flag, AT(frontend.fast_math),
     "approximate float math, and flush subnormal floats"},
    {GROUP_COMMON, FORM_VALUE, "wrap", "on|off", take_switch, AT(frontend.never_overflows),
     "off: assume that signed integers never overflow"},
    {GROUP_COMMON, FORM_VALUE, "rotate", "auto|expand", take_switch, AT(passes.expand_rotates),
     "expand: plain shifts in place of rotates"},
    {GROUP_COMMON, FORM_VALUE, "split", "on|off", take_switch, AT(passes.whole_grid),
     "off: entry points take only the source's parameters"},
    {GROUP_COMMON, FORM_VALUE, "simd", "none|sse2|avx2|avx512", take_simd, 0,
     "the widest vectors that run threads on the CPU"},
    {GROUP_COMMON, FORM_JOINED, "D", "NAME[=VALUE]", take_macro, 0, "define a macro"},
    {GROUP_COMMON, FORM_JOINED, "U", "NAME", take_macro, 0, "undefine a macro"},
    {GROUP_COMMON, FORM_JOINED, "I", "FOLDER", take_list, AT(frontend.include_folders), "look for headers there"},
    {GROUP_COMMON, FORM_FLAG, "g", NULL, take_flag, AT(with_lines), "add line information"},
    {GROUP_COMMON, FORM_FLAG, "w", NULL, take_flag, AT(no_warnings), "no warnings"},
    {GROUP_COMMON, FORM_FLAG, "Werror", NULL, take_flag, AT(warnings_are_errors), "warnings are errors"},
    {GROUP_COMMON, FORM_FLAG, "explain", NULL, take_flag, AT(explain),
     "say what each rotate, atomic and barrier became"},
    {GROUP_COMMON, FORM_OPTIONAL, "dump-ir", "PASS", take_dump, 0, "print the IR, at the end or after a pass"},
    {GROUP_COMMON, FORM_VALUE, "color", "auto|always|never", take_colour, 0, "colour in messages"},

    {GROUP_COMPILE, FORM_JOINED, "o", "PATH", take_path, AT(output),
     "name the device code; - prints it and writes no stub"},
    {GROUP_COMPILE, FORM_FLAG, "S", NULL, take_flag, AT(as_text), "text in place of binary: .spvasm or .s"},
    {GROUP_COMPILE, FORM_FLAG, "E", NULL, take_flag, AT(preprocess), "only preprocess"},
    {GROUP_COMPILE, FORM_VALUE, "reflect", "FILE", take_path, AT(reflection),
     "describe the kernels' parameters in JSON"},
    {GROUP_COMPILE, FORM_VALUE, "report", "FILE.html", take_path, AT(report),
     "a page with the source beside each target's code"},
    {GROUP_COMPILE, FORM_FLAG, "MD", NULL, take_flag, AT(depfile.wanted),
     "also write a Make rule that lists the headers"},
    {GROUP_COMPILE, FORM_JOINED, "MF", "FILE", take_path, AT(depfile.path), "where that rule goes"},
    {GROUP_COMPILE, FORM_JOINED, "MT", "TARGET", take_list, AT(depfile.targets), "its target, in place of the outputs"},
    {GROUP_COMPILE, FORM_FLAG, "MP", NULL, take_flag, AT(depfile.phony), "add an empty rule for each header"},

    {GROUP_RUN, FORM_VALUE, "grid", "X[,Y[,Z]]", take_shape, AT(run.grid), "blocks in the launch (default 1)"},
    {GROUP_RUN, FORM_VALUE, "block", "X[,Y[,Z]]", take_shape, AT(run.block), "threads in a block (default 1)"},
    {GROUP_RUN, FORM_VALUE, "shared", "BYTES", take_shared, 0, "dynamic shared memory"},
    {GROUP_RUN, FORM_VALUE, "save", "NAME:FILE", take_save, AT(run.saves),
     "write a buffer afterwards; - prints all of it"},
    {GROUP_RUN, FORM_VALUE, "max-groups", "X[,Y[,Z]]", take_max_groups, AT(run.max_groups),
     "lower the limit of one dispatch"},
    {GROUP_RUN, FORM_FLAG, "emulate", NULL, take_flag, AT(run.emulate), "run the target's lowered code on the CPU"},
    {GROUP_RUN, FORM_VALUE, "shuffle", "SEED", take_shuffle, 0, "on the CPU, scramble the order of threads and blocks"},
    {GROUP_RUN, FORM_FLAG, "check", NULL, take_flag, AT(run.check),
     "on the CPU, find bad accesses, races and deadlocks"},
    {GROUP_RUN, FORM_VALUE, "repeat", "N", take_repeat, 0, "print the median device time of N launches"},
    {GROUP_RUN, FORM_FLAG, "v", NULL, take_flag, AT(run.verbose), "print the device and the number of dispatches"},

    {GROUP_QUERY, FORM_FLAG, "cflags", NULL, take_flag, AT(cflags), "the flags that compile a stub"},
    {GROUP_QUERY, FORM_FLAG, "libs", NULL, take_flag, AT(libs), "the flags that link a stub"},
    {GROUP_QUERY, FORM_FLAG, "list-targets", NULL, take_flag, AT(list_targets), "every target"},
    {GROUP_QUERY, FORM_FLAG, "version", NULL, take_flag, AT(version), "the release of kc"},
    {GROUP_QUERY, FORM_FLAG, "help", NULL, take_flag, AT(help), "this text"},
};

const OptionRow *option_row(size_t index) { return index < COUNT_OF(rows) ? &rows[index] : NULL; }
