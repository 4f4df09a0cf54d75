// The checker's errors and limits, and its calls into the parser.
#include "frontend/check/checker.h"

#include <string.h>

// In nodes checked and built: a second or two, and under a gigabyte.
enum { WORK_LIMIT = 8 * 1000 * 1000 };

void capture_begin(Checker *checker, Capture *capture) {
    *capture = (Capture){{.diagnostics = {.arena = checker->arena}}, checker->diagnostics, checker->unknown_names};
    checker->diagnostics = &capture->report.diagnostics;
}

const Report *capture_end_all(Checker *checker, Capture *capture) {
    checker->diagnostics = capture->outer;
    if (!capture->report.diagnostics.list.count && !capture->report.diagnostics.error_count)
        return NULL;
    Report *report = ARENA_NEW(checker->arena, Report);
    *report = capture->report;
    report->has_unknown_name = checker->unknown_names != capture->unknown_names;
    checker->unknown_names = capture->unknown_names;
    return report;
}

const Report *capture_end(Checker *checker, Capture *capture) {
    const Report *report = capture_end_all(checker, capture);
    return report_has_errors(report) ? report : NULL;
}

void replay(Checker *checker, const Report *report) {
    // A report of a limit holds no message, but still counts.
    if (checker->is_exhausted) {
        spend(checker, (Location){0}, 0);
        return;
    }
    checker->unknown_names += report->has_unknown_name;
    VECTOR_FOR_EACH (item, &report->diagnostics.list)
        (item->severity == SEVERITY_ERROR     ? report_error
         : item->severity == SEVERITY_WARNING ? report_warning
                                              : report_note)(checker->diagnostics, item->location, "%s", item->message);
}

bool replay_failure(Checker *checker, const Report *failure, Location use) {
    // A long chain of declarations, each broken by the one before, needs no note for every link.
    enum { NOTE_LIMIT = 8 };
    if (!failure)
        return false;
    replay(checker, failure);
    if (failure->diagnostics.list.count < NOTE_LIMIT && use.file)
        report_note(checker->diagnostics, use, "needed here");
    return true;
}

void replay_limitation(Checker *checker, const Report *failure) {
    if (!failure || failure->has_unknown_name)
        return;
    VECTOR_FOR_EACH (item, &failure->diagnostics.list)
        if (item->severity == SEVERITY_ERROR && strstr(item->message, "not supported"))
            report_error(checker->diagnostics, item->location, "%s", item->message);
}

Expression *error_expression(Checker *checker, Location location) {
    Expression *expression = ARENA_NEW(checker->arena, Expression);
    *expression = (Expression){.type = basic_type(TYPE_ERROR), .location = location, .is_runtime = true};
    return expression;
}

Expression *fail(Checker *checker, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error(checker->diagnostics, location, "%s", arena_format_list(checker->arena, format, arguments));
    va_end(arguments);
    return error_expression(checker, location);
}

// No capture may swallow a limit: the work would start over, and over again.
static bool exhaust(Checker *checker, Location location, const char *message) {
    if (!checker->is_exhausted)
        report_error(checker->user_diagnostics, location, "%s", message);
    checker->is_exhausted = true;
    checker->diagnostics->error_count += checker->diagnostics != checker->user_diagnostics;
    return false;
}

bool spend(Checker *checker, Location location, uint64_t work) {
    checker->work += work;
    if (checker->is_exhausted || checker->work > WORK_LIMIT)
        return exhaust(checker, location,
                       "the program, with its templates and constants worked out, is past the size limit");
    return true;
}

bool descend(Checker *checker, Location location, unsigned cost) {
    if (checker->depth + cost > DEPTH_LIMIT)
        return exhaust(checker, location, "expressions, statements or templates nest deeper than the limit");
    if (!spend(checker, location, 1))
        return false;
    checker->depth += cost;
    return true;
}

Context switch_context(Checker *checker, Scope *scope) {
    const Context outer = checker->context;
    checker->context = (Context){.scope = scope};
    return outer;
}

bool parse_span(Checker *checker, Goal goal, Span span, Parsed *out) {
    *out = (Parsed){0};
    if (!descend(checker, span.begin->location, HEAVY))
        return false;
    const Parser parser = {checker->arena, checker->diagnostics, name_oracle(checker)};
    Scope *scope = checker->context.scope;
    const bool parsed = parse(&parser, goal, span, out);
    checker->context.scope = scope;
    checker->work += (uint64_t)(out->next - span.begin) / 8 + (parsed ? 0 : 16);
    ascend(checker, HEAVY);
    return parsed;
}

Name *parse_span_name(Checker *checker, Span *span) {
    const Parser parser = {checker->arena, checker->diagnostics, name_oracle(checker)};
    return parse_name(&parser, span);
}

NameNotes *notes_of(Checker *checker, Symbol *name) {
    if (!name->binding)
        name->binding = ARENA_NEW(checker->arena, NameNotes);
    return name->binding;
}

static void note_member_templates(Checker *checker, Span body) {
    enum { HEAD_LENGTH = 256 };
    for (const Lexeme *at = body.begin; at < body.end; at++) {
        if (at->kind != TOKEN_TEMPLATE || at[1].kind != '<')
            continue;
        Span head = {at, body.end - at > HEAD_LENGTH ? at + HEAD_LENGTH : body.end};
        const Outline outline = outline_next(&head);
        if (outline.name)
            notes_of(checker, outline.name->symbol)->names_template = true;
    }
}

// `a.b<c>(d)` has to be parsed before the type of `a` is known, so it matters whether any class has a template `b`.
void note_template_names(Checker *checker, Span file) {
    for (const Lexeme *at = file.begin; at < file.end; at++) {
        if (at->kind != '{')
            continue;
        const Lexeme *head = at - 1;
        while (head->kind == TOKEN_NAME || head->kind == TOKEN_SCOPE)
            head--;
        if (head->kind != TOKEN_NAMESPACE && head->kind != TOKEN_STRING) {
            note_member_templates(checker, lexeme_inside(at));
            at += at->value;
        }
    }
}
