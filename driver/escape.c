#include "driver/escape.h"

#include <string.h>

// The bytes of the well-formed character at `at`, or 0.
static size_t character_length(const unsigned char *at, size_t room) {
    const size_t length = *at < 0x80 ? 1 : *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;
    if (length > room)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    // Too long a form, a surrogate, or past U+10FFFF.
    if (length > 2 && ((*at == 0xe0 && at[1] < 0xa0) || (*at == 0xed && at[1] > 0x9f) ||
                       (*at == 0xf0 && at[1] < 0x90) || (*at == 0xf4 && at[1] > 0x8f)))
        return 0;
    return length;
}

static void write_escaped(const char *bytes, size_t length, const char *special, bool is_html, Text *out) {
    for (size_t at = 0, step; at < length; at += step ? step : 1) {
        const unsigned char first = (unsigned char)bytes[at];
        step = character_length((const unsigned char *)bytes + at, length - at);
        if (!step || (is_html && first < ' ' && first != '\t' && first != '\n'))
            text_append(out, "\xef\xbf\xbd");
        else if (strchr(special, first) || (!is_html && first < ' '))
            text_format(out, is_html ? "&#%u;" : "\\u%04x", first);
        else
            text_append_bytes(out, bytes + at, step);
    }
}

void write_json_string(const char *string, Text *out) {
    text_append(out, "\"");
    write_escaped(string, strlen(string), "\"\\", false, out);
    text_append(out, "\"");
}

void write_html_text(const char *bytes, size_t length, Text *out) { write_escaped(bytes, length, "<>&\"'", true, out); }
