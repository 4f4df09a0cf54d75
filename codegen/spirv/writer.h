// Puts a SPIR-V module together: a stream of words for each section, with types and constants that exist once.
#ifndef KC_CODEGEN_SPIRV_WRITER_H
#define KC_CODEGEN_SPIRV_WRITER_H

#include <spirv/unified1/spirv.h>

#include "support/table.h"
#include "support/text.h"
#include "support/vector.h"

// In the order that a module must have.
typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS, // and the memory model
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_DECLARATIONS,
    SECTION_CODE,
    SECTION_COUNT
} Section;

typedef VECTOR(uint32_t) WordList;

typedef struct {
    const uint32_t *items;
    uint32_t count;
} Words;

#define WORDS(...)                                                                                                     \
    ((Words){(const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_WORDS ((Words){NULL, 0})

typedef struct {
    Arena *arena;
    WordList sections[SECTION_COUNT];
    uint32_t last_id;
    Table declared;
    bool has_overflowed; // an instruction had more words than its header can count
} Writer;

static inline uint32_t spirv_new_id(Writer *writer) { return ++writer->last_id; }
static inline Words spirv_words_of(const WordList *list) { return (Words){list->items, list->count}; }

void spirv_write(Writer *writer, Section section, SpvOp op, Words operands);
void spirv_write_string(Writer *writer, Section section, SpvOp op, Words before, const char *string, Words after);

// An instruction that gives a value. Returns `id`.
uint32_t spirv_define(Writer *writer, Section section, SpvOp op, uint32_t type, uint32_t id, Words operands);

// The one type (for which `type` is 0) or constant with these operands, of which there are six at most.
uint32_t spirv_declare(Writer *writer, SpvOp op, uint32_t type, Words operands);

// Where the caller keeps the id of something else that is to exist once, 0 until it is set. A key starts with an SpvOp.
uint32_t *spirv_remembered(Writer *writer, Words key);

void spirv_name(Writer *writer, uint32_t id, const char *name);

// Appends the whole module. False if it is past a limit of the format.
bool spirv_finish(const Writer *writer, Text *out);

#endif
