// The stack of open files, and how #include finds the next one.
#include <sys/stat.h>

#include "frontend/preprocessor/headers.h"
#include "frontend/preprocessor/state.h"
#include "support/file.h"

static void open_source(Preprocessor *preprocessor, const SourceFile *source, KnownFile *known, uint32_t next_folder) {
    Arena *arena = arena_create_child(preprocessor->scratch);
    Scanner *scanner = scanner_create(arena, preprocessor->symbols, source, preprocessor->diagnostics);
    const Token first = scanner_next(scanner);
    VECTOR_PUSH(preprocessor->scratch, &preprocessor->files,
                (OpenFile){.arena = arena,
                           .scanner = scanner,
                           .next = first,
                           .known = known,
                           .path = source->path,
                           .next_folder = next_folder,
                           .outer_groups = preprocessor->conditionals.count,
                           .first_offset = first.location.offset});
}

void open_builtin_text(Preprocessor *preprocessor, const char *path, const char *text, size_t length) {
    SourceFile *source = source_file_create(preprocessor->arena, path, text, (uint32_t)length);
    source->is_builtin = strcmp(path, COMMAND_LINE_PATH) != 0;
    open_source(preprocessor, source, NULL, 0);
}

void close_file(Preprocessor *preprocessor) {
    const OpenFile *file = current_file(preprocessor);
    for (; preprocessor->conditionals.count > file->outer_groups; preprocessor->conditionals.count--)
        if (!preprocessor->has_stopped)
            report_error(preprocessor->diagnostics, VECTOR_LAST(&preprocessor->conditionals).location,
                         "this conditional has no #endif");
    arena_destroy(file->arena);
    preprocessor->files.count--;
}

Token take_from_file(Preprocessor *preprocessor) {
    OpenFile *file = current_file(preprocessor);
    const Token token = file->next;
    file->next = scanner_next(file->scanner);
    if (++preprocessor->tokens_read > TOKEN_LIMIT)
        stop_preprocessing(preprocessor, token.location, "the source passes the limit of %d tokens", TOKEN_LIMIT);
    return token;
}

TokenSpan take_rest_of_line(Preprocessor *preprocessor) {
    TokenList line = {0};
    while (!current_file(preprocessor)->next.starts_line && !preprocessor->has_stopped)
        VECTOR_PUSH(preprocessor->transient, &line, take_from_file(preprocessor));
    return span_of(line);
}

TokenSpan scan_made_text(Preprocessor *preprocessor, const char *text, size_t length, Location location) {
    const SourceFile source = {.text = text, .length = (uint32_t)length};
    Arena *arena = arena_create_child(preprocessor->scratch);
    Scanner *scanner = scanner_create(arena, preprocessor->symbols, &source, NULL);
    TokenList tokens = {0};
    for (Token token; (token = scanner_next(scanner)).kind != PP_END;) {
        token.location = location;
        token.starts_line = false;
        VECTOR_PUSH(preprocessor->transient, &tokens, token);
    }
    arena_destroy(arena);
    return span_of(tokens);
}

// One entry for a file, by whichever path it is reached. NULL if there is no such file.
static KnownFile *identify(Preprocessor *preprocessor, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return NULL;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    void **slot = table_slot(&preprocessor->known_files, identity, sizeof identity);
    if (!*slot)
        *slot = ARENA_NEW(preprocessor->scratch, KnownFile);
    return *slot;
}

// Reads the file unless its contents are given. NULL after an error, which ends the run.
static const SourceFile *load(Preprocessor *preprocessor, const char *path, Bytes contents, Location asker) {
    const char *failure = NULL;
    if (!contents.bytes) {
        failure = file_read(preprocessor->transient, path, SOURCE_BYTE_LIMIT, &contents);
        if (!failure && preprocessor->options->files_read)
            VECTOR_PUSH(preprocessor->arena, preprocessor->options->files_read, path);
    } else if (contents.length > SOURCE_BYTE_LIMIT) {
        failure =
            arena_format(preprocessor->transient, "it is larger than the limit of %d MiB", SOURCE_BYTE_LIMIT >> 20);
    }
    if (!failure)
        failure = file_decode_text(preprocessor->arena, &contents);
    if (!failure)
        return source_file_create(preprocessor->arena, path, contents.bytes, (uint32_t)contents.length);
    stop_preprocessing(preprocessor, asker, "cannot read '%s': %s", path, failure);
    return NULL;
}

void open_main_file(Preprocessor *preprocessor) {
    const FrontendOptions *options = preprocessor->options;
    const SourceFile *source =
        load(preprocessor, options->path, (Bytes){options->contents, options->length}, (Location){0});
    if (!source)
        return;
    KnownFile *known = identify(preprocessor, options->path);
    if (known)
        known->source = source;
    preprocessor->source_bytes = source->length;
    open_source(preprocessor, source, known, 0);
}

HeaderName read_header_name(Preprocessor *preprocessor, TokenSpan tokens, Location asker) {
    if (span_starts_with(tokens, PP_IDENTIFIER))
        tokens = expand_tokens(preprocessor, tokens);
    HeaderName header = {.location = tokens.count ? tokens.items[0].location : asker};
    if (span_starts_with(tokens, PP_STRING) && tokens.items[0].symbol->text[0] == '"') {
        const Symbol *literal = tokens.items[0].symbol;
        header.name = arena_copy(preprocessor->transient, literal->text + 1, literal->length - 2);
        header.is_quoted = true;
    } else if (span_starts_with(tokens, PP_LESS)) {
        uint64_t length = 0;
        for (uint32_t end = 1; end < tokens.count && !header.name; length += tokens.items[end++].symbol->length)
            if (tokens.items[end].kind == PP_GREATER && spend_steps(preprocessor, length, asker))
                header.name = spell_tokens(preprocessor->transient, (TokenSpan){tokens.items + 1, end - 1});
    }
    if (!header.name || !*header.name || !spend_steps(preprocessor, strlen(header.name), asker)) {
        if (!preprocessor->has_stopped)
            report_error(preprocessor->diagnostics, header.location,
                         "expected a file to include, as \"name\" or <name>");
        header.name = NULL;
    }
    return header;
}

typedef struct {
    KnownFile *file;
    const char *path;
    uint32_t next_folder;
    const KnownHeader *builtin; // in place of a file
} Found;

static bool look_in(Preprocessor *preprocessor, const char *folder, size_t length, const char *name, Found *found) {
    const char *separator = length && folder[length - 1] != '/' ? "/" : "";
    char *path = arena_format(preprocessor->transient, "%.*s%s%s", (int)length, folder, separator, name);
    found->path = path;
    found->file = identify(preprocessor, path);
    if (!found->file && strchr(name, '\\')) { // as written on Windows
        for (char *backslash = path + length; (backslash = strchr(backslash, '\\'));)
            *backslash = '/';
        found->file = identify(preprocessor, path);
    }
    return found->file;
}

// The CUDA toolkit's own headers need nvcc, so a -I that names the toolkit does not bring them in.
static Found find_header(Preprocessor *preprocessor, HeaderName header) {
    Found found = {0};
    if (header.name[0] == '/') {
        look_in(preprocessor, "", 0, header.name, &found);
        return found;
    }
    const OpenFile *includer = current_file(preprocessor);
    if (header.is_quoted && !header.is_next) {
        const char *slash = strrchr(includer->path, '/');
        if (look_in(preprocessor, includer->path, slash ? (size_t)(slash + 1 - includer->path) : 0, header.name,
                    &found))
            return found;
    }
    const KnownHeader *builtin = find_known_header(header.name);
    const StringList *folders = &preprocessor->options->include_folders;
    if (!builtin || !builtin->is_of_toolkit)
        for (found.next_folder = header.is_next ? includer->next_folder : 0; found.next_folder < folders->count;) {
            const char *folder = folders->items[found.next_folder++];
            if (look_in(preprocessor, folder, strlen(folder), header.name, &found))
                return found;
        }
    return (Found){.builtin = builtin};
}

static bool count_include(Preprocessor *preprocessor, HeaderName header) {
    if (!preprocessor->options)
        stop_preprocessing(preprocessor, header.location, "built-in text cannot include files");
    else if (++preprocessor->includes > INCLUDE_COUNT_LIMIT)
        stop_preprocessing(preprocessor, header.location, "the source passes the limit of %d includes",
                           INCLUDE_COUNT_LIMIT);
    return !preprocessor->has_stopped;
}

bool can_include(Preprocessor *preprocessor, HeaderName header) {
    if (!count_include(preprocessor, header))
        return false;
    const Found found = find_header(preprocessor, header);
    return found.file || (found.builtin && !found.builtin->is_absent);
}

static void include_file(Preprocessor *preprocessor, Found found, Location asker) {
    KnownFile *known = found.file;
    if (known->is_once || (known->guard && known->guard->macro))
        return;
    if (preprocessor->files.count > INCLUDE_DEPTH_LIMIT) {
        stop_preprocessing(preprocessor, asker,
                           "includes nest deeper than the limit of %d; does a file include itself?",
                           INCLUDE_DEPTH_LIMIT);
        return;
    }
    const char *path = arena_copy(preprocessor->arena, found.path, strlen(found.path));
    if (!known->source)
        known->source = load(preprocessor, path, (Bytes){0}, asker);
    if (!known->source)
        return;
    preprocessor->source_bytes += known->source->length;
    if (preprocessor->source_bytes > SOURCE_BYTE_LIMIT) {
        stop_preprocessing(preprocessor, asker, "with this include the source passes the limit of %d MiB",
                           SOURCE_BYTE_LIMIT >> 20);
        return;
    }
    open_source(preprocessor, known->source, known, found.next_folder);
    current_file(preprocessor)->path = path;
}

// <assert.h> looks at NDEBUG anew each time.
static void supply_macros(Preprocessor *preprocessor, MacroSet set) {
    if (set == MACROS_NONE || (set != MACROS_ASSERT && preprocessor->supplied_sets >> set & 1))
        return;
    preprocessor->supplied_sets |= 1U << set;
    const char *text = macro_set_text(set);
    open_builtin_text(preprocessor, "<built-in>", text, strlen(text));
}

static void note_absence(Preprocessor *preprocessor, HeaderName header, const char *library_namespace) {
    if (table_find_string(&preprocessor->absent_headers, header.name))
        return;
    table_set_string(&preprocessor->absent_headers, header.name, preprocessor);
    const char *name = arena_copy(preprocessor->arena, header.name, strlen(header.name));
    VECTOR_PUSH(preprocessor->arena, &preprocessor->result->absent_headers,
                (AbsentHeader){name, library_namespace, header.location});
    // Files lean on what a large library includes in its turn.
    supply_macros(preprocessor, MACROS_FLOAT);
}

void include_header(Preprocessor *preprocessor, HeaderName header) {
    if (!count_include(preprocessor, header))
        return;
    const Found found = find_header(preprocessor, header);
    if (found.file) {
        include_file(preprocessor, found, header.location);
    } else if (found.builtin && found.builtin->is_absent) {
        note_absence(preprocessor, header, found.builtin->library_namespace);
    } else if (found.builtin) {
        supply_macros(preprocessor, found.builtin->macros);
    } else if (header.is_quoted) {
        stop_preprocessing(preprocessor, header.location,
                           "cannot find the include file '%s'; -I adds a folder to search", header.name);
    } else {
        report_warning(preprocessor->diagnostics, header.location,
                       "cannot find <%s>, so it is taken as empty; if device code needs it, name its folder with -I",
                       header.name);
        note_absence(preprocessor, header, NULL);
    }
}
