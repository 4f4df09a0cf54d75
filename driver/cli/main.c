// The kc program: reads the command line, does what it says, and prints what was reported on the way.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "codegen/llvm/llvm.h"
#include "driver/cli/installation.h"
#include "driver/cli/write_outputs.h"
#include "driver/large_stack.h"
#include "driver/run/run.h"
#include "driver/version.h"

enum { STANDARD_INPUT_LIMIT = 64 << 20 };

typedef struct {
    Arena *arena;
    const char *const *words;
    size_t word_count;
    sigset_t signals; // that were blocked when the program started
    ExitStatus status;
} Command;

static bool wants_colour(ColourChoice choice) {
    if (choice != COLOUR_AUTO)
        return choice == COLOUR_ALWAYS;
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0) && !(refusal && *refusal);
}

static ExitStatus answer_query(Compilation *compilation) {
    const Options *options = compilation->options;
    Text *out = &compilation->printed;
    if (options->help)
        options_help(out);
    else if (options->version)
        text_format(out, "kc %s (LLVM %s)\n", KC_VERSION, llvm_version());
    else if (options->list_targets)
        options_list_targets(out);
    else if (!print_build_flags(options, compilation->diagnostics, out))
        return STATUS_FAULT;
    return STATUS_SUCCESS;
}

static bool read_standard_input(const Compilation *compilation, FrontendOptions *frontend) {
    Text source = {.arena = compilation->arena};
    char piece[BUFSIZ];
    while (source.length <= STANDARD_INPUT_LIMIT && !feof(stdin) && !ferror(stdin))
        text_append_bytes(&source, piece, fread(piece, 1, sizeof piece, stdin));
    if (!feof(stdin))
        report_error(compilation->diagnostics, (Location){0}, "cannot read the standard input: %s",
                     ferror(stdin) ? strerror(errno) : "it is longer than the limit of 64 MiB");
    frontend->path = "stdin";
    frontend->contents = text_string(&source);
    frontend->length = source.length;
    return feof(stdin);
}

static bool would_garble_terminal(const Options *options) {
    return options->output && strcmp(options->output, "-") == 0 && !options->as_text && !options->preprocess &&
           code_is_binary(options->targets.items) && isatty(STDOUT_FILENO);
}

static ExitStatus perform(Compilation *compilation, Options *options, OutputList *outputs) {
    if (options_are_query(options))
        return answer_query(compilation);
    if (would_garble_terminal(options)) {
        report_error(compilation->diagnostics, (Location){0}, "this target's code is binary; add -S to see it as text");
        return STATUS_USAGE;
    }
    if (strcmp(options->frontend.path, "-") == 0 && !read_standard_input(compilation, &options->frontend))
        return STATUS_FAULT;
    if (options->is_run)
        return run_kernel(compilation, outputs);
    return compile_outputs(compilation, outputs) ? STATUS_SUCCESS : STATUS_FAULT;
}

static void run_command(void *data) {
    Command *command = data;
    pthread_sigmask(SIG_SETMASK, &command->signals, NULL);
    Arena *arena = command->arena;
    Diagnostics diagnostics = {.arena = arena};
    Options options;
    Compilation compilation = {arena, &diagnostics, &options, .printed = {.arena = arena}};
    OutputList outputs = {0};

    const bool is_understood = options_parse(arena, command->words, command->word_count, &diagnostics, &options);
    diagnostics.coloured = wants_colour(options.colour);
    command->status = is_understood ? perform(&compilation, &options, &outputs) : STATUS_USAGE;
    print_diagnostics(&diagnostics);

    OutputList wanted = {0};
    if (compilation.printed.length)
        VECTOR_PUSH(arena, &wanted, (Output){"-", compilation.printed});
    for (uint32_t i = 0; i < outputs.count && command->status == STATUS_SUCCESS; i++)
        VECTOR_PUSH(arena, &wanted, outputs.items[i]);
    if (!write_outputs(&compilation, &wanted))
        command->status = STATUS_FAULT;
    print_diagnostics(&diagnostics);
}

int main(int count, char **words) {
    Command command = {
        .arena = arena_create(), .words = (const char *const *)words + 1, .word_count = count ? (size_t)count - 1 : 0};
    // A file that grows past the user's limit is an error to report.
    signal(SIGXFSZ, SIG_IGN);
    // Signals go to the thread that does the work, which can then hold them back while it replaces files.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &command.signals);

    if (!command.arena || !run_on_large_stack(command.arena, run_command, &command)) {
        fputs(OUT_OF_MEMORY_MESSAGE, stderr);
        command.status = STATUS_FAULT;
    }
    pthread_sigmask(SIG_SETMASK, &command.signals, NULL);
    arena_destroy(command.arena);
    return (int)command.status;
}
