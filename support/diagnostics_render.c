// Diagnostics as text, in the form that editors and build tools know from gcc and clang.
#include "support/bits.h"
#include "support/diagnostics.h"

enum { EXCERPT_REACH = 100, EXPANSIONS_SHOWN = 6 };

// The escape sequences that stand before each part of a message.
typedef struct {
    const char *severities[4];
    const char *bold, *caret, *plain;
} Palette;

static const Palette colours = {
    {"\033[1;31m", "\033[1;35m", "\033[1;34m", "\033[1;36m"}, "\033[1m", "\033[1;32m", "\033[0m"};
static const Palette no_colours = {{"", "", "", ""}, "", "", ""};

const char *severity_name(Severity severity) {
    static const char *const names[] = {"error", "warning", "remark", "note"};
    return names[severity];
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// The source line and a caret. A long line is cut around the caret, and control characters never reach the terminal.
static void render_excerpt(Location location, const Palette *palette, Text *out) {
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
    text_format(out, "%s^%s\n", palette->caret, palette->plain);
}

static void render_message(Location location, Severity severity, const char *message, const Palette *palette,
                           Text *out) {
    text_format(out, "%s%s", palette->bold, location.file ? location.file->path : "kc");
    if (location.file) {
        const LineColumn place = location_line_column(location);
        text_format(out, ":%u:%u", place.line, place.column);
    }
    text_format(out, ": %s%s:%s %s\n", palette->severities[severity], severity_name(severity), palette->plain, message);
    if (location.file && severity != SEVERITY_REMARK)
        render_excerpt(location, palette, out);
}

// From the outermost macro inwards. The middle of a long chain is left out.
static void render_expansions(Location location, const Palette *palette, Text *out) {
    VECTOR(Location) chain = {0};
    for (; location.expansion; location = location.expansion->use)
        VECTOR_PUSH(out->arena, &chain, location);
    for (uint32_t i = chain.count; i--;) {
        const Location step = chain.items[i];
        if (i < EXPANSIONS_SHOWN / 2 || chain.count - i <= EXPANSIONS_SHOWN / 2)
            render_message(step, SEVERITY_NOTE,
                           arena_format(out->arena, "expanded from macro '%s'", step.expansion->macro), palette, out);
        else if (i == EXPANSIONS_SHOWN / 2)
            text_format(out, "kc: note: %u more expansions are not shown\n", chain.count - EXPANSIONS_SHOWN);
    }
}

void diagnostics_render(const Diagnostics *diagnostics, Text *out) {
    const Palette *palette = diagnostics->coloured ? &colours : &no_colours;
    VECTOR_FOR_EACH (diagnostic, &diagnostics->list) {
        render_message(location_outermost(diagnostic->location), diagnostic->severity, diagnostic->message, palette,
                       out);
        if (diagnostic->severity != SEVERITY_REMARK)
            render_expansions(diagnostic->location, palette, out);
    }
    if (diagnostics_are_full(diagnostics))
        text_format(out, "kc: note: stopped at the limit of %d errors\n", ERROR_LIMIT);
}
