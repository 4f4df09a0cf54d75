// Diagnostics as text, in the form that editors and build tools know from gcc and clang.
#include "support/bits.h"
#include "support/diagnostics.h"

enum { EXCERPT_REACH = 100, EXPANSIONS_SHOWN = 6 };

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// The source line and a caret. A long line is cut around the caret, and control characters never reach the terminal.
static void render_excerpt(Location location, Text *out) {
    uint32_t length;
    const char *line = location_line_text(location, &length);
    const uint32_t caret = (uint32_t)smaller(location.offset - (uint64_t)(line - location.file->text), length);
    uint32_t start = caret > EXCERPT_REACH ? caret - EXCERPT_REACH : 0;
    uint32_t end = (uint32_t)smaller(length, (uint64_t)caret + EXCERPT_REACH);
    while (start && start < caret && continues_character(line[start]))
        start++;
    while (end < length && end > caret && continues_character(line[end]))
        end--;

    text_append(out, start ? "..." : "");
    for (uint32_t at = start; at < end; at++) {
        const bool is_control = ((unsigned char)line[at] < ' ' && line[at] != '\t') || line[at] == 0x7f;
        text_append_bytes(out, is_control ? "?" : &line[at], 1);
    }
    text_format(out, "%s\n%s", end < length ? "..." : "", start ? "   " : "");
    for (uint32_t at = start; at < caret; at++)
        if (!continues_character(line[at]))
            text_append(out, line[at] == '\t' ? "\t" : " ");
    text_append(out, "^\n");
}

static void render_message(Location location, Severity severity, const char *message, Text *out) {
    static const char *const labels[] = {"error", "warning", "remark", "note"};
    if (!location.file) {
        text_format(out, "kc: %s: %s\n", labels[severity], message);
        return;
    }
    const LineColumn place = location_line_column(location);
    text_format(out, "%s:%u:%u: %s: %s\n", location.file->path, place.line, place.column, labels[severity], message);
    if (severity != SEVERITY_REMARK)
        render_excerpt(location, out);
}

// From the outermost macro inwards. The middle of a long chain is left out.
static void render_expansions(Location location, Text *out) {
    VECTOR(Location) chain = {0};
    for (; location.expansion; location = location.expansion->use)
        VECTOR_PUSH(out->arena, &chain, location);
    for (uint32_t i = chain.count; i--;) {
        const Location step = chain.items[i];
        if (i < EXPANSIONS_SHOWN / 2 || chain.count - i <= EXPANSIONS_SHOWN / 2)
            render_message(step, SEVERITY_NOTE,
                           arena_format(out->arena, "expanded from macro '%s'", step.expansion->macro), out);
        else if (i == EXPANSIONS_SHOWN / 2)
            text_format(out, "kc: note: %u more expansions are not shown\n", chain.count - EXPANSIONS_SHOWN);
    }
}

void diagnostics_render(const Diagnostics *diagnostics, Text *out) {
    VECTOR_FOR_EACH (diagnostic, &diagnostics->list) {
        render_message(location_outermost(diagnostic->location), diagnostic->severity, diagnostic->message, out);
        if (diagnostic->severity != SEVERITY_REMARK)
            render_expansions(diagnostic->location, out);
    }
    if (diagnostics_are_full(diagnostics))
        text_format(out, "kc: note: stopped at the limit of %d errors\n", ERROR_LIMIT);
}
