// Matches the words of a command line to the table of options, and checks that the options fit together.
#include "driver/options.h"

#include <string.h>
#include <unistd.h>

#include "driver/option_table.h"
#include "support/suggest.h"

static const char *without_dashes(const char *word) { return word + (word[1] == '-' ? 2 : 1); }

// Sets `value` if the word holds one. A whole name wins, so that -Werror could never be read as -W error.
static const OptionRow *find_row(const char *word, const char **value) {
    const char *name = strcmp(word, "-h") == 0 ? "help" : without_dashes(word);
    const size_t length = strcspn(name, "=");
    const OptionRow *row;
    for (size_t i = 0; (row = option_row(i)); i++)
        if (strlen(row->name) == length && strncmp(name, row->name, length) == 0) {
            *value = name[length] ? name + length + 1 : NULL;
            return row;
        }
    for (size_t i = 0; (row = option_row(i)); i++)
        if (row->form == FORM_JOINED && strncmp(word + 1, row->name, strlen(row->name)) == 0) {
            *value = word + 1 + strlen(row->name);
            // -output=x is a mistake, not a file named "utput=x".
            return row->name[0] == 'o' && name[length] ? NULL : row;
        }
    return NULL;
}

// Advice for those who type what other compilers take.
static const char *foreign_hint(const char *name) {
    static const char *const hints[][2] = {
        {"arch", "; kc's name for it is -target"},
        {"gencode", "; kc's name for it is -target"},
        {"ptx", "; -target=sm_NN writes PTX"},
        {"out", "; did you mean '-o'?"},
        {"O", "; kc always optimises"},
        {"std", "; kc has one dialect"},
        {"ftz", "; -use_fast_math flushes subnormal floats"},
        {"prec-", "; -use_fast_math approximates division and square root"},
        {"ffast-math", "; kc's name for it is -use_fast_math"},
        {"ffp-contract", "; kc's name for it is -fmad"},
        {"lineinfo", "; kc's name for it is -g"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strncmp(name, hints[i][0], strlen(hints[i][0])) == 0)
            return hints[i][1];
    return "; kc -help lists the options";
}

static void complain_of_option(OptionParser *parser, const char *word) {
    const char *name = without_dashes(word);
    Suggestion suggestion = {.word = arena_copy(parser->arena, name, strcspn(name, "="))};
    for (size_t i = 0; option_row(i); i++)
        suggestion_offer(&suggestion, option_row(i)->name);
    if (suggestion.best)
        suggestion.best = arena_format(parser->arena, "-%s", suggestion.best);
    report_error(parser->diagnostics, (Location){0}, "unknown option '%s'%s", word,
                 suggestion.best ? suggestion_text(parser->arena, &suggestion) : foreign_hint(name));
}

// Returns whether the option took `next` as its value.
static bool read_option(OptionParser *parser, const char *word, const char *next) {
    const char *value;
    const OptionRow *row = parser->row = find_row(word, &value);
    if (!row) {
        complain_of_option(parser, word);
        return false;
    }
    const bool takes_next = !value && next && (row->form == FORM_VALUE || row->form == FORM_JOINED);
    if (takes_next)
        value = next;

    if (row->group == (parser->options->is_run ? GROUP_COMPILE : GROUP_RUN))
        report_error(parser->diagnostics, (Location){0}, "-%s is %s option of 'kc run'", row->name,
                     parser->options->is_run ? "not an" : "an");
    else if (row->form == FORM_FLAG && value)
        report_error(parser->diagnostics, (Location){0}, "-%s takes no value", row->name);
    else if (value ? !*value : row->form == FORM_VALUE || row->form == FORM_JOINED)
        report_error(parser->diagnostics, (Location){0}, "-%s needs a value: -%s%s%s", row->name, row->name,
                     row->form == FORM_JOINED ? " " : "=", row->placeholder);
    else
        row->take(parser, value);
    return takes_next;
}

static void read_operand(OptionParser *parser, const char *word) {
    Options *options = parser->options;
    const char *file = options->frontend.path;
    if (options->is_run && strchr(word, '=') && (file || access(word, F_OK) != 0))
        VECTOR_PUSH(parser->arena, &options->run.arguments, word);
    else if (!file)
        options->frontend.path = word;
    else if (strncmp(word, "\u2013", 3) == 0 || strncmp(word, "\u2014", 3) == 0)
        report_error(parser->diagnostics, (Location){0}, "'%s' starts with a typographic dash; type '-'", word);
    else if (options->is_run)
        report_error(parser->diagnostics, (Location){0}, "a kernel's argument is written NAME=VALUE, not '%s'", word);
    else
        report_error(parser->diagnostics, (Location){0}, "kc compiles one file at a time, but got '%s' and '%s'%s",
                     file, word, strcmp(file, "run") == 0 ? "; 'run' must be the first word" : "");
}

// The first thing that is wrong with the options taken together, or NULL.
static const char *find_conflict(const Options *options) {
    const DepfileOptions *depfile = &options->depfile;
    const bool several = options->targets.count > 1, prints = options->output && strcmp(options->output, "-") == 0;
    const bool on_cpu = options->run.emulate || options->targets.items[0].family == FAMILY_CPU;
    if (!options->frontend.path)
        return "no input file; kc -help shows how to use kc";
    if (several && options->is_run)
        return "'kc run' takes one target";
    if (several && options->preprocess)
        return "-E takes one target, since each has its own macros";
    if (several && prints)
        return "'-o -' takes one target";
    if (!depfile->wanted && (depfile->path || depfile->phony || depfile->targets.count))
        return "-MF, -MT and -MP need -MD";
    if (options->preprocess && (options->reflection || options->report || options->dump_ir))
        return "-E compiles nothing, so it cannot go with -reflect, -report or -dump-ir";
    if (options->passes.fusing == FUSING_ON && is_repeatable(options->passes.atomics))
        return options->passes.atomics == ATOMICS_DETERMINISTIC
                   ? "-atomics=deterministic fuses no multiply and add, so it cannot go with -fmad=true"
                   : "-atomics=reproducible fuses no multiply and add, so it cannot go with -fmad=true";
    if (options->run.shuffle && !on_cpu)
        return "-shuffle works on the CPU; add -emulate to run this target's code there";
    if (options->run.check && options->passes.whole_grid)
        return "-check passes the kernel its buffers' lengths, which -split=off forbids";
    if (options->run.check && !on_cpu)
        return "-check works on the CPU; add -emulate to run this target's code there";
    return NULL;
}

bool options_parse(Arena *arena, const char *const *words, size_t count, Diagnostics *diagnostics, Options *options) {
    *options =
        (Options){.is_run = count && strcmp(words[0], "run") == 0, .run = {.grid = {1, 1, 1}, .block = {1, 1, 1}}};
    options->simd_count = SIMD_COUNT;
    VECTOR_PUSH(arena, &options->targets, (Target){0});
    target_find("cpu", &options->targets.items[0]);

    OptionParser parser = {.arena = arena, .diagnostics = diagnostics, .options = options};
    bool options_ended = false;
    for (size_t i = options->is_run; i < count; i++) {
        if (options_ended || words[i][0] != '-' || !words[i][1])
            read_operand(&parser, words[i]);
        else if (strcmp(words[i], "--") == 0)
            options_ended = true;
        else
            i += read_option(&parser, words[i], i + 1 < count ? words[i + 1] : NULL);
    }
    diagnostics->explain = options->explain;
    diagnostics->no_warnings = options->no_warnings;
    diagnostics->warnings_are_errors = options->warnings_are_errors;
    VECTOR_FOR_EACH (warning, &parser.warnings)
        report_mild_warning(diagnostics, (Location){0}, "%s", *warning);

    const char *conflict = diagnostics->error_count || options_are_query(options) ? NULL : find_conflict(options);
    if (conflict)
        report_error(diagnostics, (Location){0}, "%s", conflict);
    return !diagnostics->error_count;
}
