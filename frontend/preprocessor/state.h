// What the files of the preprocessor share.
//
// Tokens flow from a stack of open files (files.c), through the directives (directives.c), then through a stack of
// macro expansions (expand.c), into the result (preprocessor.c).
#ifndef KC_FRONTEND_PREPROCESSOR_STATE_H
#define KC_FRONTEND_PREPROCESSOR_STATE_H

#include <string.h>

#include "frontend/preprocessor/bounds.h"
#include "frontend/preprocessor/preprocessor.h"
#include "frontend/preprocessor/scanner.h"

#define COMMAND_LINE_PATH "<command line>"

typedef struct {
    const Token *items;
    uint32_t count;
} TokenSpan;

typedef enum {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_INERT, // counts as defined and stays as it is, like __device__ and __has_include
    MACRO_FILE,
    MACRO_LINE,
    MACRO_COUNTER,
    MACRO_INCLUDE_LEVEL,
} MacroKind;

// What a token of a macro's body does. The # and ## operators and the parentheses of __VA_OPT__ are folded into it.
typedef struct {
    uint32_t parameter;       // counted from 1; 0 for none
    uint32_t optional_length; // how many of the following tokens this __VA_OPT__ holds
    bool is_optional, stringizes, pastes_next;
} Role;

typedef struct Macro {
    Symbol *name;
    Location location;
    MacroKind kind;
    uint32_t parameter_count; // with the variadic one
    bool is_variadic;
    bool is_active; // being expanded
    TokenSpan body;
    const Role *roles; // one for each token, or NULL if the body is used as it stands
} Macro;

// Tokens that are read before the file goes on.
typedef struct {
    TokenSpan rest;
    Macro *macro;               // active until the context is left, or NULL
    const Expansion *expansion; // for the tokens' locations, or NULL if they have theirs
    bool is_fenced;             // reading ends with it
} Context;

typedef struct {
    const SourceFile *source;
    bool is_once;
    const Symbol *guard; // while this macro is defined, the file is empty
} KnownFile;

typedef struct {
    Arena *arena;
    Scanner *scanner;
    Token next;
    KnownFile *known;      // or NULL for text that is no file
    const char *path;      // as opened, whatever #line says
    uint32_t next_folder;  // where #include_next goes on
    uint32_t outer_groups; // conditionals that were open before the file
    uint32_t first_offset; // of its first token
    const Symbol *guard;   // the macro of an #ifndef that opens the file
} OpenFile;

// An open #if.
typedef struct {
    Location location;
    bool was_taken, has_else;
} Conditional;

typedef struct {
    Arena *arena;     // of the result
    Arena *scratch;   // for the run
    Arena *transient; // for one directive or one use of a macro
    Symbols *symbols;
    Diagnostics *diagnostics;
    const FrontendOptions *options; // NULL for built-in text
    Preprocessed *result;
    bool has_stopped; // by an error that makes the rest meaningless; every reader then gives PP_END

    VECTOR(OpenFile) files;
    VECTOR(Conditional) conditionals;
    VECTOR(Context) contexts;
    VECTOR(Symbol *) defined; // every name that has been a macro
    Table known_files, absent_headers, pushed_macros;
    unsigned supplied_sets; // of MacroSet

    Token end;
    uint32_t nesting, counter;
    uint64_t source_bytes, tokens_read, includes, steps, steps_before_use, steps_at_recycling;
} Preprocessor;

static inline bool is_spelled(const Token *token, const char *text) { return strcmp(token->symbol->text, text) == 0; }
static inline TokenSpan span_of(TokenList list) { return (TokenSpan){list.items, list.count}; }

static inline TokenSpan span_after(TokenSpan span, uint32_t count) {
    return count < span.count ? (TokenSpan){span.items + count, span.count - count} : (TokenSpan){0};
}

static inline bool span_starts_with(TokenSpan span, TokenKind kind) { return span.count && span.items[0].kind == kind; }

// preprocessor.c

// Reports an error and ends the run.
void stop_preprocessing(Preprocessor *preprocessor, Location location, const char *format, ...) PRINTF_LIKE(3);

// Frees the transient memory now and then, and starts the count of steps for the next use. Nothing may be in progress.
void begin_use(Preprocessor *preprocessor);

// Counts steps of expansion. False past a limit.
bool spend_steps(Preprocessor *preprocessor, uint64_t steps, Location location);

// files.c

static inline OpenFile *current_file(const Preprocessor *preprocessor) { return &VECTOR_LAST(&preprocessor->files); }

void open_main_file(Preprocessor *preprocessor);
void open_builtin_text(Preprocessor *preprocessor, const char *path, const char *text, size_t length);
void close_file(Preprocessor *preprocessor);
Token take_from_file(Preprocessor *preprocessor);
TokenSpan take_rest_of_line(Preprocessor *preprocessor);

// The tokens of text that the preprocessor made itself, all placed at `location`.
TokenSpan scan_made_text(Preprocessor *preprocessor, const char *text, size_t length, Location location);

typedef struct {
    const char *name; // NULL after an error has been reported
    bool is_quoted, is_next;
    Location location;
} HeaderName;

// From "name" or <name>, or from macros that expand to one.
HeaderName read_header_name(Preprocessor *preprocessor, TokenSpan tokens, Location asker);
void include_header(Preprocessor *preprocessor, HeaderName header);
bool can_include(Preprocessor *preprocessor, HeaderName header);

// directives.c

// Runs the directive whose # is next in the file.
void run_directive(Preprocessor *preprocessor);

// condition.c

// The value of the expression of an #if. False after an error.
bool evaluate_condition(Preprocessor *preprocessor, TokenSpan tokens, Location directive);

// pragmas.c

void run_pragma(Preprocessor *preprocessor, TokenSpan tokens);

// Reads the operand of the _Pragma that has just been read, and runs it.
void run_pragma_operator(Preprocessor *preprocessor, Location location);

// macros.c

// `tokens` start with the name.
void define_macro(Preprocessor *preprocessor, TokenSpan tokens);
void define_special_macro(Preprocessor *preprocessor, const char *name, MacroKind kind);

// expand.c

void push_context(Preprocessor *preprocessor, Context context);
Token next_unexpanded(Preprocessor *preprocessor);
Token next_expanded(Preprocessor *preprocessor);

// Between these two, reading gives `tokens` and then PP_END.
uint32_t enter_fence(Preprocessor *preprocessor, TokenSpan tokens);
void leave_fence(Preprocessor *preprocessor, uint32_t fence);
TokenSpan expand_tokens(Preprocessor *preprocessor, TokenSpan tokens);

// substitute.c

typedef struct {
    TokenSpan written, expanded;
    bool is_expanded, is_omitted;
} Argument;

// The body of a macro that has roles, with its arguments put in and its operators applied.
TokenSpan substitute(Preprocessor *preprocessor, const Macro *macro, Argument *arguments, const Expansion *expansion);

// spelling.c

// The spellings in a row, with one space wherever there was any.
const char *spell_tokens(Arena *arena, TokenSpan tokens);

// A string literal that holds `text`, and the reverse. Only quotes and backslashes are escaped.
const char *quote_text(Arena *arena, const char *text);
const char *unquote_text(Arena *arena, const Symbol *literal);

// Appends `text` with a backslash before each quote and backslash, and with line breaks as \n.
void append_escaped(Text *out, const char *text);

#endif
