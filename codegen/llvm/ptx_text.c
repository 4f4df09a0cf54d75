// LLVM's PTX as kc writes it: without comments, and with the instructions that ptxas 13 gets wrong spelled another way.
// That is done on the text because LLVM's instruction selection makes them of many things.
#include <string.h>

#include "codegen/llvm/ptx.h"

#define UPPER_HALF "{ .reg .b32 upper; shr.u32 upper, X, 16; cvt.u16.u32 R, upper; }"
#define UPPER_WORD "{ .reg .b64 upper; shr.u64 upper, X, 32; cvt.u32.u64 R, upper; }"
#define NEGATION(width) "{ .reg .b" #width " minus; not.b" #width " minus, X; add.s" #width " R, minus, 1; }"
#define MAGNITUDE(width)                                                                                               \
    "{ .reg .b" #width " minus; not.b" #width " minus, X; add.s" #width " minus, minus, 1; max.s" #width               \
    " R, X, minus; }"

// In a line that has `start`, the first two registers are the result and the operand.
static const struct {
    const char *start, *safe; // in `safe`, R and X stand for those
    bool only_with_extremes;
} respellings[] = {
    // After a load that extends a sign, these give the lower half.
    {"mov.b32 \t{_, ", UPPER_HALF, false},
    {"{ .reg .b16 tmp; mov.b32 {tmp, ", UPPER_HALF, false},
    // In a loop, `upper(a * x) * b` by these may become `upper(a * b) * x`.
    {"mov.b64 \t{_, ", UPPER_WORD, false},
    {"{ .reg .b32 tmp; mov.b64 {tmp, ", UPPER_WORD, false},
    // These are taken never to wrap, as they do for the lowest integer.
    {"neg.s16 ", NEGATION(16), false},
    {"abs.s16 ", MAGNITUDE(16), false},
    {"abs.s32 ", MAGNITUDE(32), false},
    {"abs.s64 ", MAGNITUDE(64), false},
    // For sm_90, max(max(a, -b), c) becomes one instruction that has lost the sign.
    {"neg.s32 ", NEGATION(32), true},
};

static size_t line_length(const char *line) {
    const size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

// Whether the function whose body starts here has more than one minimum or maximum.
static bool has_extremes(const char *body) {
    unsigned count = 0;
    for (; *body && *body != '}'; body += line_length(body))
        count += starts_with(body, "\tmin.") || starts_with(body, "\tmax.") || starts_with(body, "\tabs.s");
    return count > 1;
}

static void respell(Text *out, const char *safe, const char *result, const char *operand) {
    text_append(out, "\t");
    for (; *safe; safe++) {
        const char *name = *safe == 'R' ? result : *safe == 'X' ? operand : NULL;
        text_append_bytes(out, name ? name : safe, name ? strcspn(name, ",;}") : 1);
    }
    text_append(out, "\n");
}

static void append_line(Text *out, const char *line, size_t length, bool with_extremes) {
    const char *code = line + strspn(line, " \t"), *end = line + length;
    if (starts_with(code, "//"))
        return;
    for (size_t i = 0; i < COUNT_OF(respellings); i++) {
        if (!starts_with(code, respellings[i].start) || (respellings[i].only_with_extremes && !with_extremes))
            continue;
        const char *result = memchr(code, '%', (size_t)(end - code));
        const char *operand = result ? memchr(result + 1, '%', (size_t)(end - result - 1)) : NULL;
        if (operand) {
            respell(out, respellings[i].safe, result, operand);
            return;
        }
    }
    text_append_bytes(out, line, length);
}

void ptx_append_text(Text *out, const char *text) {
    for (bool with_extremes = false; *text; text += line_length(text)) {
        if (starts_with(text, "{\n"))
            with_extremes = has_extremes(text);
        append_line(out, text, line_length(text), with_extremes);
    }
}
