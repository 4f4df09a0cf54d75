// Lines that start with #: which directive each is, and the conditionals.
#include <stdlib.h>

#include "frontend/preprocessor/state.h"

typedef struct {
    Token hash, name;
    TokenSpan operands;
} Line;

typedef enum { PLAIN, OPENS, CONTINUES, CLOSES } Nesting;

typedef struct {
    const char *name;
    Nesting nesting;
    void (*run)(Preprocessor *, const Line *);  // for a plain one
    bool (*test)(Preprocessor *, const Line *); // for one that starts a group; NULL for #else
} Directive;

static Symbol *macro_name(Preprocessor *preprocessor, const Line *line) {
    if (span_starts_with(line->operands, PP_IDENTIFIER))
        return line->operands.items[0].symbol;
    report_error(preprocessor->diagnostics, (line->operands.count ? line->operands.items[0] : line->name).location,
                 "#%s needs the name of a macro", line->name.symbol->text);
    return NULL;
}

static void run_define(Preprocessor *preprocessor, const Line *line) {
    if (macro_name(preprocessor, line))
        define_macro(preprocessor, line->operands);
}

static void run_undef(Preprocessor *preprocessor, const Line *line) {
    Symbol *name = macro_name(preprocessor, line);
    if (name)
        name->macro = NULL;
}

static void run_include(Preprocessor *preprocessor, const Line *line) {
    HeaderName header = read_header_name(preprocessor, line->operands, line->name.location);
    header.is_next = is_spelled(&line->name, "include_next");
    if (header.name)
        include_header(preprocessor, header);
}

static void run_error(Preprocessor *preprocessor, const Line *line) {
    report_error(preprocessor->diagnostics, line->name.location, "#error %s",
                 spell_tokens(preprocessor->transient, line->operands));
}

static void run_warning(Preprocessor *preprocessor, const Line *line) {
    report_warning(preprocessor->diagnostics, line->name.location, "#warning %s",
                   spell_tokens(preprocessor->transient, line->operands));
}

// The rest of the file becomes a SourceFile of its own, with the same text under another name and numbering.
static void renumber(Preprocessor *preprocessor, TokenSpan operands, Location last) {
    char *end = NULL;
    const long long number =
        span_starts_with(operands, PP_NUMBER) ? strtoll(operands.items[0].symbol->text, &end, 10) : 0;
    const TokenSpan rest = span_after(operands, 1);
    if (!end || *end || number > INT32_MAX || (rest.count && rest.items[0].symbol->text[0] != '"') ||
        span_starts_with(rest, PP_OTHER)) {
        report_error(preprocessor->diagnostics, last,
                     "#line takes a number up to %d, then perhaps a file name in quotes", INT32_MAX);
        return;
    }
    // Each such line is remembered for good, and its name may come from a macro.
    if (!spend_steps(preprocessor, 4 + (rest.count ? rest.items[0].symbol->length / 8 : 0), last))
        return;
    OpenFile *file = current_file(preprocessor);
    SourceFile *renamed = ARENA_NEW(preprocessor->arena, SourceFile);
    *renamed = *file->scanner->file;
    renamed->line_shift += (uint32_t)number - (location_line(last) + 1);
    if (rest.count)
        renamed->path = unquote_text(preprocessor->arena, rest.items[0].symbol);
    file->scanner->file = file->next.location.file = renamed;
}

static Location last_location(const Line *line) {
    return (line->operands.count ? line->operands.items[line->operands.count - 1] : line->name).location;
}

static void run_line(Preprocessor *preprocessor, const Line *line) {
    renumber(preprocessor, expand_tokens(preprocessor, line->operands), last_location(line));
}

// `# 12 "file"`, as -E writes it.
static void run_line_marker(Preprocessor *preprocessor, const Line *line) {
    const Token operands[] = {line->name, line->operands.count ? line->operands.items[0] : line->name};
    renumber(preprocessor, (TokenSpan){operands, line->operands.count ? 2 : 1}, last_location(line));
}

static void run_pragma_line(Preprocessor *preprocessor, const Line *line) { run_pragma(preprocessor, line->operands); }

static bool test_if(Preprocessor *preprocessor, const Line *line) {
    return evaluate_condition(preprocessor, line->operands, line->name.location);
}

static bool test_defined(Preprocessor *preprocessor, const Line *line) {
    const Symbol *name = macro_name(preprocessor, line);
    return name && name->macro;
}

static bool test_undefined(Preprocessor *preprocessor, const Line *line) {
    const Symbol *name = macro_name(preprocessor, line);
    return name && !name->macro;
}

static const Directive *find_directive(const Token *name) {
    static const Directive directives[] = {
        {"define", .run = run_define},
        {"if", OPENS, .test = test_if},
        {"ifdef", OPENS, .test = test_defined},
        {"ifndef", OPENS, .test = test_undefined},
        {"elif", CONTINUES, .test = test_if},
        {"elifdef", CONTINUES, .test = test_defined},
        {"elifndef", CONTINUES, .test = test_undefined},
        {"else", CONTINUES, .test = NULL},
        {"endif", CLOSES, .test = NULL},
        {"undef", .run = run_undef},
        {"include", .run = run_include},
        {"include_next", .run = run_include},
        {"pragma", .run = run_pragma_line},
        {"line", .run = run_line},
        {"error", .run = run_error},
        {"warning", .run = run_warning},
        {"ident", .run = NULL},
        {"sccs", .run = NULL},
    };
    static const Directive line_marker = {"", .run = run_line_marker};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (is_spelled(name, directives[i].name))
            return &directives[i];
    return name->kind == PP_NUMBER ? &line_marker : NULL;
}

// Reads the # and the name after it. False for a # alone.
static bool read_name(Preprocessor *preprocessor, Line *line) {
    line->hash = take_from_file(preprocessor);
    if (current_file(preprocessor)->next.starts_line)
        return false;
    line->name = take_from_file(preprocessor);
    return true;
}

// Passes over a group that is not taken. Returns the directive that ends it, or NULL at the end of the file.
static const Directive *skip_group(Preprocessor *preprocessor, Line *line) {
    uint32_t depth = 0;
    for (const Token *next = &current_file(preprocessor)->next; next->kind != PP_END && !preprocessor->has_stopped;) {
        if (next->kind != PP_HASH || !next->starts_line) {
            take_from_file(preprocessor);
            continue;
        }
        const Directive *directive = read_name(preprocessor, line) ? find_directive(&line->name) : NULL;
        if (!directive || directive->nesting == PLAIN)
            continue;
        if (directive->nesting != OPENS && !depth) {
            line->operands = take_rest_of_line(preprocessor);
            return directive;
        }
        depth += (directive->nesting == OPENS) - (directive->nesting == CLOSES);
    }
    return NULL;
}

// A file that is all one `#ifndef NAME` group need not be read again while NAME is defined.
static void watch_for_guard(Preprocessor *preprocessor, const Directive *directive, const Line *line) {
    OpenFile *file = current_file(preprocessor);
    if (preprocessor->conditionals.count != file->outer_groups + 1)
        return;
    if (directive->nesting == CLOSES && file->next.kind == PP_END && file->known)
        file->known->guard = file->guard;
    const bool opens_file = line->hash.location.offset == file->first_offset && directive->test == test_undefined;
    file->guard = opens_file && line->operands.count ? line->operands.items[0].symbol : NULL;
}

// Whether the lines after this conditional directive are to be read.
static bool enter_group(Preprocessor *preprocessor, const Directive *directive, const Line *line) {
    if (directive->nesting == OPENS) {
        VECTOR_PUSH(preprocessor->scratch, &preprocessor->conditionals, (Conditional){.location = line->name.location});
    } else if (preprocessor->conditionals.count == current_file(preprocessor)->outer_groups) {
        report_error(preprocessor->diagnostics, line->name.location, "#%s has no #if before it", directive->name);
        return true;
    }
    watch_for_guard(preprocessor, directive, line);
    if (directive->nesting == CLOSES) {
        preprocessor->conditionals.count--;
        return true;
    }
    Conditional *conditional = &VECTOR_LAST(&preprocessor->conditionals);
    if (conditional->has_else)
        report_error(preprocessor->diagnostics, line->name.location, "#%s cannot come after #else", directive->name);
    conditional->has_else |= !directive->test;
    if (conditional->was_taken)
        return false;
    conditional->was_taken = !directive->test || directive->test(preprocessor, line);
    return conditional->was_taken;
}

void run_directive(Preprocessor *preprocessor) {
    Line line;
    if (!read_name(preprocessor, &line))
        return;
    line.operands = take_rest_of_line(preprocessor);
    const Directive *directive = find_directive(&line.name);
    if (preprocessor->has_stopped)
        return;
    if (!directive)
        report_error(preprocessor->diagnostics, line.name.location, "there is no directive #%s",
                     line.name.symbol->text);
    else if (directive->run)
        directive->run(preprocessor, &line);
    else if (directive->nesting != PLAIN)
        while (directive && !enter_group(preprocessor, directive, &line))
            directive = skip_group(preprocessor, &line);
    preprocessor->has_stopped |= diagnostics_are_full(preprocessor->diagnostics);
}
