// Copies a template's lexemes. At each `...` it takes the pattern back off the copy, and puts it down once a member.
#include "frontend/syntax/packs.h"

#include <string.h>

#include "frontend/syntax/grammar.h"

enum { LEXEME_LIMIT = 1 << 20 };

typedef VECTOR(Lexeme) LexemeList;

typedef struct {
    Symbols *symbols;
    Arena *arena;
    unsigned length;
    Table packs; // by Symbol, the lexeme before the `...` that declares it
    LexemeList out;
} Expander;

static void put(Expander *expander, Lexeme lexeme) {
    if (expander->out.count <= LEXEME_LIMIT)
        VECTOR_PUSH(expander->arena, &expander->out, lexeme);
}

static void put_new(Expander *expander, const Lexeme *near, int kind, unsigned value, const char *spelling) {
    put(expander, (Lexeme){near->location, symbol_intern_string(expander->symbols, spelling), kind, value,
                           near->position, 0, false});
}

static bool is_pack(const Expander *expander, const Lexeme *at) {
    return at->kind == TOKEN_NAME && at[-1].kind != '.' && at[-1].kind != TOKEN_ARROW &&
           table_find_pointer(&expander->packs, at->symbol);
}

static bool has_pack(const Expander *expander, Span span) {
    for (const Lexeme *at = span.begin; at < span.end; at++)
        if (is_pack(expander, at))
            return true;
    return false;
}

static void put_member(Expander *expander, Span pattern, unsigned index) {
    for (const Lexeme *at = pattern.begin; at < pattern.end && expander->out.count <= LEXEME_LIMIT; at++) {
        Lexeme lexeme = *at;
        if (is_pack(expander, at))
            lexeme.symbol = symbol_intern_string(expander->symbols,
                                                 arena_format(expander->arena, "%s:%u", at->symbol->text, index));
        put(expander, lexeme);
    }
}

// Where the item that ends the copy starts. If angles count and do not pair, they were comparisons, and this gives 0.
static uint32_t item_start(const Expander *expander, bool counts_angles, bool in_angles) {
    unsigned brackets = 0, angles = 0;
    uint32_t start = expander->out.count, after_colon = 0;
    for (; start > LEXEME_MARGIN; start--) {
        const Lexeme *at = &expander->out.items[start - 1];
        if (lexeme_opens(at) && !brackets--)
            break;
        brackets += lexeme_closes(at);
        if (brackets)
            continue;
        if (at->kind == ';' || (!angles && (at->kind == ',' || (at->kind == '<' && in_angles))))
            break;
        // A colon starts a list of bases or of member initialisers, unless a `?` stands before it.
        if (!angles && (at->kind == '?' || (at->kind == ':' && !after_colon)))
            after_colon = at->kind == ':' ? start : 0;
        angles += counts_angles && at->kind == '>' && !after_colon;
        angles -= angles && at->kind == '<';
    }
    return angles ? 0 : after_colon ? after_colon : start;
}

static bool is_in_angles(const Lexeme *dots, const Lexeme *end) {
    unsigned depth = 0;
    for (const Lexeme *at = dots; at < end && at->kind != ';'; at = lexeme_skip(at)) {
        if (at->kind == '>' && !depth--)
            return true;
        depth += at->kind == '<';
    }
    return false;
}

static Span tail_from(const Expander *expander, uint32_t start) {
    return (Span){expander->out.items + start, expander->out.items + expander->out.count};
}

static Span cut_tail(Expander *expander, uint32_t start) {
    const uint32_t count = expander->out.count - start;
    Lexeme *copy = ARENA_ARRAY(expander->arena, Lexeme, count + 1) + 1;
    memcpy(copy, expander->out.items + start, count * sizeof *copy);
    expander->out.count = start;
    return (Span){copy, copy + count};
}

// `pattern...`, or with a name after it, a pack of parameters. Returns the next lexeme to copy.
static const Lexeme *expand_list(Expander *expander, const Lexeme *dots, const Lexeme *end, bool in_header) {
    const bool in_angles = is_in_angles(dots, end);
    uint32_t start = item_start(expander, true, in_angles);
    if (!start)
        start = item_start(expander, false, in_angles);
    const Lexeme *next = dots + 1;
    if (!in_header && !has_pack(expander, tail_from(expander, start))) {
        put(expander, *dots);
        return next;
    }
    if (next->kind == TOKEN_NAME) {
        table_set_pointer(&expander->packs, next->symbol, (void *)(dots - 1));
        put(expander, *next++);
    }
    const Span pattern = cut_tail(expander, start);
    for (unsigned i = 0; i < expander->length; i++) {
        if (i)
            put_new(expander, dots, ',', 0, ",");
        put_member(expander, pattern, i);
    }
    if (expander->length)
        return next;
    if (next->kind == ',')
        return next + 1;
    expander->out.count -= VECTOR_LAST(&expander->out).kind == ',' || VECTOR_LAST(&expander->out).kind == ':';
    return next;
}

typedef struct {
    Span pattern, operation, first; // `first` is the operand that is no pack, or empty
    bool is_left;
} Fold;

static void put_span(Expander *expander, Span span) {
    for (const Lexeme *at = span.begin; at < span.end; at++)
        put(expander, *at);
}

static void put_empty_fold(Expander *expander, const Lexeme *operation) {
    if (operation->kind == ',') {
        put_new(expander, operation, TOKEN_BASIC, WORD_VOID, "void");
        put_new(expander, operation, '(', 0, "(");
        put_new(expander, operation, ')', 0, ")");
    } else if (operation->kind == TOKEN_AND_AND || operation->kind == TOKEN_OR_OR) {
        put_new(expander, operation, TOKEN_TRUTH, operation->kind == TOKEN_AND_AND,
                operation->kind == TOKEN_AND_AND ? "true" : "false");
    }
}

static void put_fold(Expander *expander, const Fold *fold) {
    const Lexeme *near = fold->operation.begin;
    const unsigned has_first = !span_is_empty(fold->first), count = expander->length + has_first;
    if (!count)
        put_empty_fold(expander, near);
    for (unsigned i = 0; fold->is_left && i < count; i++)
        put_new(expander, near, '(', 0, "(");
    for (unsigned i = 0; i < count; i++) {
        if (i)
            put_span(expander, fold->operation);
        if (!fold->is_left)
            put_new(expander, near, '(', 0, "(");
        if (has_first && i == (fold->is_left ? 0 : count - 1))
            put_span(expander, fold->first);
        else
            put_member(expander, fold->pattern, i - (fold->is_left && has_first));
        if (fold->is_left)
            put_new(expander, near, ')', 0, ")");
    }
    for (unsigned i = 0; !fold->is_left && i < count; i++)
        put_new(expander, near, ')', 0, ")");
}

static bool is_operator(const Lexeme *at) {
    return (at->kind < 256 && strchr("+-*/%^&|<>,=", at->kind) && at->kind) ||
           (at->kind >= TOKEN_SHIFT_LEFT && at->kind <= TOKEN_COMPOUND);
}

// Whether this `...` is the middle of (a op ...), (... op a) or (a op ... op b), and not that of `T &...)`.
static bool is_fold(const Expander *expander, const Lexeme *dots) {
    const int before = dots[-1].kind, after = dots[1].kind;
    if (before == '(')
        return is_operator(dots + 1);
    if (!is_operator(dots - 1) || before == '>')
        return false;
    if (after != ')')
        return after == before;
    const Lexeme *declarer = table_find_pointer(&expander->packs, dots[-2].symbol);
    return dots[-2].kind != TOKEN_QUALIFIER &&
           !(declarer && (declarer->kind == TOKEN_TYPENAME || declarer->kind == TOKEN_CLASS_KEY) && before != ',');
}

// The copy ends with the inside of a fold's parentheses, whose `...` is at `middle`.
static void expand_fold(Expander *expander, uint32_t start, uint32_t middle) {
    if (!has_pack(expander, tail_from(expander, start)))
        return;
    const Span whole = cut_tail(expander, start);
    const Lexeme *dots = whole.begin + (middle - start);
    const Span left = {whole.begin, dots - (dots > whole.begin)},
               right = {dots + 1 + (dots + 1 < whole.end), whole.end};
    const bool is_left = !has_pack(expander, left);
    const Lexeme *operation = is_left ? dots + 1 : dots - 1;
    put_fold(expander, &(Fold){is_left ? right : left, {operation, operation + 1}, is_left ? left : right, is_left});
}

static void copy_span(Expander *expander, Span span, Span header);

static void copy_group(Expander *expander, const Lexeme *opener) {
    put(expander, *opener);
    copy_span(expander, lexeme_inside(opener), (Span){opener, opener});
    put(expander, *lexeme_inside(opener).end);
}

static void copy_span(Expander *expander, Span span, Span header) {
    const uint32_t start = expander->out.count;
    uint32_t fold = 0;
    for (const Lexeme *at = span.begin; at < span.end && expander->out.count <= LEXEME_LIMIT;) {
        if (at->kind == TOKEN_SIZEOF && at[1].kind == TOKEN_ELLIPSIS && at[2].kind == '(' &&
            is_pack(expander, at + 3)) {
            put_new(expander, at, TOKEN_NUMBER, 0, arena_format(expander->arena, "%uul", expander->length));
            at = lexeme_skip(at + 2);
        } else if (lexeme_opens(at)) {
            copy_group(expander, at);
            at = lexeme_skip(at);
        } else if (at->kind != TOKEN_ELLIPSIS) {
            put(expander, *at++);
        } else if (!fold && span.begin[-1].kind == '(' && is_fold(expander, at)) {
            fold = expander->out.count;
            put(expander, *at++);
        } else {
            at = expand_list(expander, at, span.end, at >= header.begin && at < header.end);
        }
    }
    if (fold && fold < expander->out.count && expander->out.count <= LEXEME_LIMIT)
        expand_fold(expander, start, fold);
}

bool packs_expand(Symbols *symbols, const Outline *outline, unsigned length, Diagnostics *diagnostics, Outline *out) {
    Expander expander = {symbols, symbols->table.arena, length, {.arena = symbols->table.arena}, {0}};
    const Lexeme *first = outline->headers[0].begin - 2;
    for (unsigned i = 0; i < LEXEME_MARGIN; i++)
        put_new(&expander, first, ';', 0, ";");
    copy_span(&expander, (Span){first, outline->span.end}, outline->headers[outline->header_count - 1]);
    const uint32_t end = expander.out.count;
    for (unsigned i = 0; i < LEXEME_MARGIN; i++)
        put_new(&expander, outline->span.end, ';', 0, ";");
    if (expander.out.count > LEXEME_LIMIT) {
        report_error(diagnostics, first->location, "with its packs expanded, this template is past the size limit");
        return false;
    }
    Span text = {expander.out.items + LEXEME_MARGIN, expander.out.items + end};
    if (!lexemes_pair(expander.out.items + LEXEME_MARGIN, end - LEXEME_MARGIN, diagnostics))
        return false;
    *out = outline_next(&text);
    if (out->name && out->header_count == outline->header_count)
        return true;
    report_error(diagnostics, first->location, "this template declares nothing");
    return false;
}
