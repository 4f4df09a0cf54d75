// LLVM's PTX as kc writes it: without comments, and with the instructions that ptxas 13 gets wrong spelled another way.
// That is done on the text because LLVM's instruction selection makes them of many things.
#include <string.h>

#include "codegen/llvm/ptx.h"

// In `start` and the rest of its line, the first two registers are the result and the operand.
static const struct {
    const char *start, *safe; // in `safe`, R and X stand for those
} respellings[] = {
    // After a load that extends a sign, these give the lower half.
    {"mov.b32 \t{_, ", "{ .reg .b32 upper; shr.u32 upper, X, 16; cvt.u16.u32 R, upper; }"},
    {"{ .reg .b16 tmp; mov.b32 {tmp, ", "{ .reg .b32 upper; shr.u32 upper, X, 16; cvt.u16.u32 R, upper; }"},
    // These are taken never to wrap, as they do for the lowest integer.
    {"neg.s16 ", "mul.lo.s16 \tR, X, -1;"},
    {"abs.s16 ", "{ .reg .b16 negated; mul.lo.s16 negated, X, -1; max.s16 R, X, negated; }"},
    {"abs.s32 ", "{ .reg .b32 negated; neg.s32 negated, X; max.s32 R, X, negated; }"},
    {"abs.s64 ", "{ .reg .b64 negated; neg.s64 negated, X; max.s64 R, X, negated; }"},
};

static void respell(Text *out, const char *safe, const char *result, const char *operand) {
    text_append(out, "\t");
    for (; *safe; safe++) {
        const char *name = *safe == 'R' ? result : *safe == 'X' ? operand : NULL;
        text_append_bytes(out, name ? name : safe, name ? strcspn(name, ",;}") : 1);
    }
    text_append(out, "\n");
}

static void append_line(Text *out, const char *line, size_t length) {
    const char *code = line + strspn(line, " \t"), *end = line + length;
    if (strncmp(code, "//", 2) == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(respellings); i++) {
        if (strncmp(code, respellings[i].start, strlen(respellings[i].start)) != 0)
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
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        append_line(out, text, length);
    }
}
