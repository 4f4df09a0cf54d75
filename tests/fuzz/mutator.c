// Changes an input by whole words, lines and bracketed groups. Most changes of single bytes end in a syntax error or an
// unknown name, and so never reach the checker.
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);

typedef enum { WORD, SIGN, GROUP, LINE, KIND_COUNT } Kind;

typedef struct {
    size_t start, end;
} Piece;

static bool is_in_run(Kind kind, uint8_t byte) {
    return kind == WORD   ? isalnum(byte) || byte == '_'
           : kind == SIGN ? byte && strchr("+-*/%&|^~!<>=", byte)
                          : byte != '\n';
}

// The first piece of this kind from a place on. It is empty if there is none.
static Piece piece_near(const uint8_t *bytes, size_t length, Kind kind, size_t at) {
    while (at < length && !(kind == GROUP ? bytes[at] && strchr("([{", bytes[at]) : is_in_run(kind, bytes[at])))
        at++;
    Piece piece = {at, at};
    if (kind == GROUP) {
        for (size_t depth = 0; piece.end < length && (depth || piece.end == at); piece.end++)
            if (bytes[piece.end])
                depth += !!strchr("([{", bytes[piece.end]) - !!strchr(")]}", bytes[piece.end]);
        return piece;
    }
    while (piece.start && is_in_run(kind, bytes[piece.start - 1]))
        piece.start--;
    while (piece.end < length && is_in_run(kind, bytes[piece.end]))
        piece.end++;
    return piece;
}

// One piece takes the place of another of its kind, or goes before it.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
    if (!length || rand_r(&seed) % 5 == 0)
        return LLVMFuzzerMutate(bytes, length, capacity);
    const Kind kind = rand_r(&seed) % 2 ? WORD : (Kind)(rand_r(&seed) % KIND_COUNT);
    const Piece from = piece_near(bytes, length, kind, (size_t)rand_r(&seed) % length);
    Piece to = piece_near(bytes, length, kind, (size_t)rand_r(&seed) % length);
    if (kind != WORD && rand_r(&seed) % 3 == 0)
        to.end = to.start;

    uint8_t copy[512];
    const size_t size = from.end - from.start, new_length = length - (to.end - to.start) + size;
    if (size > sizeof copy || new_length > capacity)
        return LLVMFuzzerMutate(bytes, length, capacity);
    memcpy(copy, bytes + from.start, size);
    memmove(bytes + to.start + size, bytes + to.end, length - to.end);
    memcpy(bytes + to.start, copy, size);
    return new_length;
}
