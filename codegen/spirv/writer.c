#include "codegen/spirv/writer.h"

#include <string.h>

enum {
    VERSION_1_3 = 0x10300, // the newest that Vulkan 1.1 takes
    MOST_WORDS = 0xffff,
    MOST_IDS = 0x3ffffe,
    LONGEST_NAME = 256,
    LONGEST_DECLARATION = 8,
};

static void append(Writer *writer, Section section, Words words) {
    for (uint32_t i = 0; i < words.count; i++)
        VECTOR_PUSH(writer->arena, &writer->sections[section], words.items[i]);
}

static void begin(Writer *writer, Section section, SpvOp op, size_t operand_count) {
    writer->has_overflowed |= operand_count >= MOST_WORDS;
    append(writer, section, WORDS((uint32_t)(operand_count + 1) << SpvWordCountShift | op));
}

void spirv_write(Writer *writer, Section section, SpvOp op, Words operands) {
    begin(writer, section, op, operands.count);
    append(writer, section, operands);
}

void spirv_write_string(Writer *writer, Section section, SpvOp op, Words before, const char *string, Words after) {
    const size_t length = strlen(string), word_count = length / 4 + 1;
    begin(writer, section, op, before.count + word_count + after.count);
    append(writer, section, before);
    for (size_t i = 0; i < word_count; i++) {
        uint32_t word = 0;
        for (size_t at = 4 * i; at < length && at < 4 * i + 4; at++)
            word |= (uint32_t)(unsigned char)string[at] << 8 * (at % 4);
        append(writer, section, WORDS(word));
    }
    append(writer, section, after);
}

uint32_t spirv_define(Writer *writer, Section section, SpvOp op, uint32_t type, uint32_t id, Words operands) {
    const Words head = type ? WORDS(type, id) : WORDS(id);
    begin(writer, section, op, (size_t)head.count + operands.count);
    append(writer, section, head);
    append(writer, section, operands);
    return id;
}

uint32_t *spirv_remembered(Writer *writer, Words key) {
    void **slot = table_slot(&writer->declared, key.items, key.count * sizeof(uint32_t));
    if (!*slot)
        *slot = ARENA_NEW(writer->arena, uint32_t);
    return *slot;
}

uint32_t spirv_declare(Writer *writer, SpvOp op, uint32_t type, Words operands) {
    uint32_t key[LONGEST_DECLARATION] = {op, type};
    for (uint32_t i = 0; i < operands.count; i++)
        key[2 + i] = operands.items[i];
    uint32_t *id = spirv_remembered(writer, (Words){key, 2 + operands.count});
    if (!*id)
        *id = spirv_define(writer, SECTION_DECLARATIONS, op, type, spirv_new_id(writer), operands);
    return *id;
}

void spirv_name(Writer *writer, uint32_t id, const char *name) {
    if (name && *name && strlen(name) <= LONGEST_NAME)
        spirv_write_string(writer, SECTION_NAMES, SpvOpName, WORDS(id), name, NO_WORDS);
}

bool spirv_finish(const Writer *writer, Text *out) {
    if (writer->has_overflowed || writer->last_id > MOST_IDS)
        return false;
    const uint32_t header[] = {SpvMagicNumber, VERSION_1_3, 0, writer->last_id + 1, 0};
    text_append_bytes(out, header, sizeof header);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (writer->sections[i].count)
            text_append_bytes(out, writer->sections[i].items, writer->sections[i].count * sizeof(uint32_t));
    return true;
}
