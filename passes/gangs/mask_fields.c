// Moves an array of small records, such as float4 or RGB pixels, as whole vectors, and sorts the fields in registers.
//
//     load p + 12 * lane                     pick every third lane of 3 vectors from p
//     store p + 8 * lane, x
//     store p + 8 * lane + 4, y              2 vectors of x and y in turn, to p
//
// A load also reads the other fields, but nothing before the first lane's cell or after the last's.
#include "passes/analysis/fold.h"
#include "passes/gangs/masker.h"
#include "support/bits.h"

enum { MOST_FIELDS = 8, FURTHEST_NEIGHBOUR = 256 };

typedef struct {
    IrValue *stores[MOST_FIELDS]; // in their order in the code
    unsigned places[MOST_FIELDS]; // the field that each is taken to be
    unsigned count;
} Record;

static int64_t stride_of(Masker *m, const IrValue *access) { return shape_of(&m->shapes, access->operands[0]).stride; }
static unsigned size_of(const IrValue *access) { return ir_size(ir_access_type(access)); }
static unsigned field_count(Masker *m, const IrValue *access) {
    return (unsigned)stride_of(m, access) / size_of(access);
}

bool is_field(Masker *m, const IrValue *access) {
    const int64_t stride = stride_of(m, access), size = size_of(access);
    // With more fields than lanes, the last vector but one would reach past the last lane's cell.
    const int64_t most = (int64_t)smaller(MOST_FIELDS, lane_count(&m->b));
    return stride > size && stride <= most * size && stride % size == 0 && !access->access.is_volatile;
}

IrValue *load_field(Masker *m, const IrValue *load) {
    IrBuilder *b = &m->b;
    const unsigned count = field_count(m, load), lanes = lane_count(b), excess = count - 1;
    IrValue *parts[MOST_FIELDS];
    for (unsigned i = 0; i < count; i++) {
        const int64_t start = i * lanes - (i == count - 1 ? excess : 0);
        IrValue *pointer = ir_offset(b, first_of(m, load->operands[0]), start * size_of(load));
        parts[i] = build_consecutive(b, load->access.memory, load->type, pointer, NULL, ir_bool(b, true));
    }
    uint16_t picks[WARP_SIZE];
    for (unsigned lane = 0; lane < lanes; lane++)
        picks[lane] = (uint16_t)(lane * count + (lane * count >= excess * lanes ? excess : 0));
    return build_pick(b, parts, count, picks);
}

// Where the addresses do not tell, fields are taken to be stored in their order. A test at run time has the last word.
static void guess_places(Record *record) {
    int64_t offsets[MOST_FIELDS];
    const IrValue *base = split_constant_offset(record->stores[0]->operands[0], &offsets[0]);
    bool is_known = true;
    for (unsigned i = 0; i < record->count; i++)
        is_known &= split_constant_offset(record->stores[i]->operands[0], &offsets[i]) == base;
    for (unsigned i = 0; i < record->count; i++)
        for (unsigned other = 0; other < record->count; other++)
            record->places[i] += is_known && offsets[other] != offsets[i] ? offsets[other] < offsets[i] : other < i;
}

// Only arithmetic may stand between the stores, since all of them wait for the last.
static Record *find_record(Masker *m, IrValue *first) {
    Record record = {0};
    IrValue *value = first;
    for (unsigned steps = 0; record.count < field_count(m, first); value = value->next)
        if (value->op == IR_STORE && is_field(m, value) && size_of(value) == size_of(first) &&
            stride_of(m, value) == stride_of(m, first) && value->access.memory == first->access.memory)
            record.stores[record.count++] = value;
        else if (!ir_op_has(value->op, TRAIT_PURE) || ++steps > FURTHEST_NEIGHBOUR)
            return NULL;
    guess_places(&record);
    Record *kept = ARENA_NEW(m->records.arena, Record);
    *kept = record;
    for (unsigned i = 0; i < record.count; i++)
        SIDE(&m->records, Record *, record.stores[i]) = kept;
    return kept;
}

static void store_record(Masker *m, const Record *record) {
    IrBuilder *b = &m->b;
    const IrValue *first = record->stores[0];
    const IrType type = ir_access_type(first);
    const int64_t size = size_of(first);
    IrValue *start = ir_offset(b, first_of(m, first->operands[0]), -size * record->places[0]);
    IrValue *holds = build_all(b, m->mask), *fields[MOST_FIELDS];
    for (unsigned i = 0; i < record->count; i++) {
        IrValue *pointer = record->stores[i]->operands[0];
        IrValue *is_there = ir_binary(b, IR_EQ, first_of(m, pointer), ir_offset(b, start, size * record->places[i]));
        holds = build_both(b, holds, build_both(b, holds_of(m, pointer), is_there));
        fields[record->places[i]] = ir_reinterpret(b, type, vector_of(m, record->stores[i]->operands[1]));
    }
    IrValue *is_whole = ir_begin_if(b, holds);
    const unsigned lanes = lane_count(b);
    for (unsigned part = 0; part < record->count; part++) {
        uint16_t picks[WARP_SIZE];
        for (unsigned lane = 0, cell = part * lanes; lane < lanes; lane++, cell++)
            picks[lane] = (uint16_t)(cell % record->count * lanes + cell / record->count);
        build_consecutive(b, first->access.memory, type, ir_offset(b, start, size * part * lanes),
                          build_pick(b, fields, record->count, picks), ir_bool(b, true));
    }
    ir_begin_else(b, is_whole);
    build_rarely(b);
    for (unsigned i = 0; i < record->count; i++)
        build_scattered(m, record->stores[i]);
    ir_end(b, is_whole);
}

bool store_with_neighbours(Masker *m, IrValue *store) {
    const Record *record = SIDE(&m->records, Record *, store);
    record = record ? record : find_record(m, store);
    if (record && record->stores[record->count - 1] == store)
        store_record(m, record);
    return record;
}
