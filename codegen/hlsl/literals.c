// Constants, in the base that a person would write them in.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/hlsl/writer.h"
#include "ir/evaluate.h"
#include "support/bits.h"

static const char *integer_text(Arena *arena, IrType type, uint64_t bits, bool is_signed) {
    const unsigned width = ir_width(type);
    if (is_signed && bits != sign_bit(width))
        return arena_format(arena, "%" PRId64 "%s", sign_extend(bits, width), width == 64 ? "ll" : "");
    const char *cast = !is_signed ? "" : width == 64 ? "(int64_t)" : "(int)", *suffix = width == 64 ? "ull" : "u";
    if (bits < 65535 || bits % 1000 == 0)
        return arena_format(arena, "%s%" PRIu64 "%s", cast, bits, suffix);
    return arena_format(arena, "%s0x%" PRIx64 "%s", cast, bits, suffix);
}

// The fewest digits that give the number back, whether a compiler rounds them to a float at once or by way of a double.
static const char *digits_of(Arena *arena, IrType type, double number) {
    char digits[40];
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        const double read = strtod(digits, NULL);
        if (type == IR_F64 ? read == number : (float)read == number && strtof(digits, NULL) == number)
            break;
    }
    // A program that uses kc as a library may have set a locale with another decimal point.
    Text text = {.arena = arena};
    bool has_point = false;
    for (const char *at = digits; *at; at++) {
        const bool is_point = !strchr("0123456789+-e", *at);
        if (!is_point || !has_point)
            text_append_bytes(&text, is_point ? "." : at, 1);
        has_point |= is_point;
    }
    text_append(&text, strpbrk(text.bytes, ".e") ? "" : ".0");
    return text.bytes;
}

const char *mask_text(File *file, IrType type, uint64_t bits) {
    if (bits < 64)
        return literal_text(file, type, bits, false);
    return arena_format(file->arena, "0x%" PRIx64 "%s", bits, type == IR_I64 ? "ull" : "u");
}

const char *literal_text(File *file, IrType type, uint64_t bits, bool is_signed) {
    Arena *arena = file->arena;
    if (type == IR_BOOL)
        return bits ? "true" : "false";
    const uint32_t low = (uint32_t)bits, high = (uint32_t)(bits >> 32);
    if (type == IR_I64 && !target_can(file->target, CAN_INT64))
        return arena_format(arena, "uint2(0x%xu, 0x%xu)", low, high);
    if (ir_is_integer(type))
        return integer_text(arena, type, bits, is_signed);

    // Compilers differ on what they make of digits for -0 and for numbers outside the normal range of floats.
    const double number = ir_float_from_bits(type, bits);
    if (!bits || (fabs(number) >= 0x1p-126 && fabs(number) < 0x1p127))
        return arena_format(arena, "%s%s", digits_of(arena, type, number), type == IR_F64 ? "L" : "f");
    if (type == IR_F32)
        return arena_format(arena, "asfloat(0x%08xu)", low);
    return arena_format(arena, "asdouble(0x%08xu, 0x%08xu)", low, high);
}
