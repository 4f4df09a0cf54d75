// Reproducible sums of floats in four times their size, after Demmel and Nguyen's binned summation.
//
// The range of the type is cut into digits at fixed places. A term is two signed digits: itself rounded to the upper
// one, and what is left. A cell sums each of two digits on its own, its window: the highest that any of its terms has,
// and the one below. What falls under the window is dropped, and the window only rises, so the same digits survive in
// any order.
//
// A word has a tag in its low bits, which numbers the window, and above that a signed field for one digit or for each
// of the two. Even digits have one field and odd digits the other, so that the digit that stays when the window rises
// also stays in place. What overflows a field is carried to the same field of a word of the next level.
#ifndef KC_PASSES_DETERMINISM_WINDOW_H
#define KC_PASSES_DETERMINISM_WINDOW_H

#include "passes/determinism/planes.h"

// The three highest tags are for plus infinity, minus infinity and NaN.
enum { TAG_EMPTY, TAG_MINUS_ZERO, TAG_LOWEST };
enum { WINDOW_MARK = TAG_MINUS_ZERO, WINDOW_GROWTH = 4 };

typedef struct {
    unsigned digit_width, tag_width, field_width;
    unsigned bias;          // where the smallest subnormal stands in the lowest window
    unsigned fields, words; // in a word, and in a level: two fields in all
    unsigned levels;
    unsigned infinity; // the first of the three highest tags
    IrType field;      // holds a field's value
} WindowFormat;

WindowFormat window_format(const Planes *planes);

// Digits are of the float's integer type, and tags are i32.
typedef struct {
    IrValue *tag, *digits[2]; // the odd digit, and the even one
    IrValue *is_crowded;      // a bool: many lanes of the warp have this cell, so other warps likely do too
} WindowTerm;

WindowTerm to_window_term(IrBuilder *b, const Planes *planes, IrValue *bits);

// That of an infinity, a NaN or -0, and `usual` for any other float.
IrValue *tag_of_float(IrBuilder *b, const Planes *planes, IrValue *bits, IrValue *usual);

// The tag of a sum of terms with these two.
IrValue *join_tags(IrBuilder *b, const WindowFormat *format, IrValue *one, IrValue *other);

// Whether a field, 0 or 1 as an i32, holds the same digit under both tags.
IrValue *keeps_digit(IrBuilder *b, IrValue *field, IrValue *tag, IrValue *later_tag);

// The words of a cell are numbered by an i32, level after level.
IrValue *window_word_of(IrBuilder *b, const Planes *planes, IrValue *cell, IrValue *number);

// Whether the upper digit is in field 0.
IrValue *has_upper_first(IrBuilder *b, IrValue *tag);

IrValue *tag_of(IrBuilder *b, const WindowFormat *format, IrValue *word);
void unpack_fields(IrBuilder *b, const WindowFormat *format, IrValue *word, IrValue *fields[2]);
IrValue *pack_fields(IrBuilder *b, const WindowFormat *format, IrType word, IrValue *const fields[2]); // with no tag

// The signed number in the low bits of `x`.
IrValue *low_signed_bits(IrBuilder *b, IrValue *x, unsigned width);

// window_add.c. The first makes one term of those that lanes have for one cell, and gives whether this lane has still
// to add its own.
IrValue *gather_window_terms(IrBuilder *b, const Planes *planes, IrValue *is_wanted, IrValue *cell, WindowTerm *term);

// Gives whether the cell has overflowed; it is then NaN.
IrValue *add_to_window(IrBuilder *b, const Planes *planes, IrValue *cell, const WindowTerm *term);

// window_round.c. If any term has come to the cell, sets `*destination` to the sum of it and the window, rounded once,
// and empties the cell. No other thread may be at it.
void round_window(IrBuilder *b, const Planes *planes, IrValue *cell, IrValue *destination);

#endif
