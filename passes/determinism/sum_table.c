#include "passes/determinism/sum_table.h"

#include "passes/determinism/accumulator.h"
#include "passes/determinism/window.h"
#include "passes/threads/warp.h"
#include "support/bits.h"

enum { MOST_SCOUTS = 128 };

static unsigned fewest_peers(const Pass *pass) {
    if (!target_can(pass->target, CAN_CONVERGE) || !warp_can(pass, CAN_SHUFFLE))
        return 0;
    return warp_can(pass, CAN_REDUCE) ? 2 : 4;
}

SumTable open_sum_table(const Pass *pass, IrBuilder *b, uint32_t layout, IrValue *cells) {
    const SumLayout *sum = &pass->kernel->parameters.items[layout].sum;
    IrValue *bits = ir_parameter(b, IR_I32, layout, 0);
    SumTable table = {sum,
                      {sum->cell_size == 4 ? IR_F32 : IR_F64, ir_integer_type(8 * sum->word_size), SCOPE_DEVICE, cells,
                       .part_count = sum->parts, .is_paged = true, .marked_rank = sum->is_exact ? 0 : sum->words - 1,
                       .mark = sum->is_exact ? EXACT_MARK : WINDOW_MARK,
                       .can_convert = target_can(pass->target, CAN_ROUND_EXACTLY), .fewest_peers = fewest_peers(pass)}};
    table.planes.is_sparse =
        ir_immediate(b, IR_NE, ir_immediate(b, IR_AND, bits, sum->terms.count ? SUM_IS_SPARSE : 0), 0);
    if (sum->terms.count)
        table.planes.table_shift =
            ir_immediate(b, IR_AND, ir_immediate(b, IR_SHR_U, bits, SUM_TABLE_FIELD), SUM_FIELD_MASK);
    for (uint32_t i = 0; i < sum->parts; i++)
        table.planes.parts[i] = ir_parameter(b, IR_POINTER, layout + 1 + i, 0);
    IrValue *part_shift = ir_immediate(b, IR_SHR_U, bits, SUM_PART_FIELD);
    part_shift = ir_immediate(b, IR_SUB, part_shift, trailing_zeros(sum->word_size));
    table.planes.part_shift = ir_immediate(b, IR_AND, part_shift, SUM_FIELD_MASK); // with no parts, more than any place
    return table;
}

// Of a launch that has a hash table.
static IrValue *direct_count(IrBuilder *b, const SumTable *table) {
    return ir_immediate(b, IR_DIV_U, hashed_count(b, &table->planes), SUM_HASHED_FOR_DIRECT);
}

// With no table, the count wraps to more bits than any cell has.
static IrValue *is_past_direct(IrBuilder *b, const SumTable *table, IrValue *cell) {
    IrValue *shift = ir_immediate(b, IR_SUB, table->planes.table_shift, trailing_zeros(SUM_HASHED_FOR_DIRECT));
    return ir_immediate(b, IR_NE, ir_binary(b, IR_SHR_U, cell, ir_immediate(b, IR_AND, shift, SUM_FIELD_MASK)), 0);
}

// The keys follow the planes. A key is one more than its cell, and 0 in a slot that is free.
static IrValue *key_of(IrBuilder *b, const SumTable *table, IrValue *entry) {
    return word_of(b, &table->planes, entry, ir_i32(b, table->layout->words));
}

static IrValue *scramble(IrBuilder *b, IrValue *x) {
    x = ir_immediate(b, IR_MUL, x, GOLDEN_RATIO);
    x = ir_immediate(b, IR_MUL, ir_binary(b, IR_XOR, x, ir_immediate(b, IR_SHR_U, x, 15)), 0x85ebca6b);
    return ir_binary(b, IR_XOR, x, ir_immediate(b, IR_SHR_U, x, 13));
}

// The cells of one warp's width probe side by side, so neighbours stay neighbours. An odd step reaches every entry. A
// key never changes once it is set, so a stale load can only send a thread on to the CAS.
static IrValue *claim_entry(IrBuilder *b, const SumTable *table, IrValue *cell, IrVariable is_full, IrValue *done) {
    const Planes *planes = &table->planes;
    IrValue *key = ir_resize(b, planes->word, ir_immediate(b, IR_ADD, cell, 1));
    IrValue *hash = scramble(b, ir_low_word(b, ir_immediate(b, IR_DIV_U, cell, WARP_SIZE)));
    IrValue *step = ir_immediate(b, IR_OR, scramble(b, hash), 1),
            *lane = ir_immediate(b, IR_AND, ir_low_word(b, cell), WARP_SIZE - 1);
    IrValue *mask = ir_immediate(b, IR_SUB, ir_low_word(b, hashed_count(b, planes)), 1);
    const IrVariable probe = variable_with(b, hash, "probe"), entry = ir_variable(b, IR_I64, "entry");
    IrValue *loop = ir_begin_loop(b);
    loop->construct->unroll = UNROLL_NEVER;
    ir_set(b, entry, ir_resize(b, IR_I64, ir_binary(b, IR_AND, ir_binary(b, IR_XOR, ir_get(b, probe), lane), mask)));
    IrValue *place = key_of(b, table, ir_get(b, entry));
    const IrVariable owner = variable_with(b, load_word(b, planes, place), "owner");
    IrValue *is_free = ir_begin_if(b, ir_immediate(b, IR_EQ, ir_get(b, owner), 0));
    IrValue *found = swap_word(b, planes, place, ir_constant(b, planes->word, 0), key);
    ir_set(b, owner, ir_select(b, ir_immediate(b, IR_EQ, found, 0), key, found));
    ir_end(b, is_free);
    ir_break_if(b, ir_binary(b, IR_EQ, ir_get(b, owner), key), loop);
    ir_set(b, probe, ir_binary(b, IR_ADD, ir_get(b, probe), step));
    IrValue *moved = ir_binary(b, IR_AND, ir_binary(b, IR_XOR, ir_get(b, probe), hash), mask);
    IrValue *has_tried_all = ir_begin_if(b, ir_immediate(b, IR_EQ, moved, 0));
    ir_set(b, is_full, ir_bool(b, true));
    ir_break(b, done);
    ir_end(b, has_tried_all);
    ir_end(b, loop);
    return ir_get(b, entry);
}

IrValue *find_slot(IrBuilder *b, const SumTable *table, IrValue *is_wanted, IrValue *cell, IrVariable is_full,
                   IrValue *done) {
    if (!table->layout->terms.count)
        return cell;
    const IrVariable slot = variable_with(b, cell, "slot");
    IrValue *is_hashed = ir_begin_if(b, ir_binary(b, IR_AND, is_wanted, is_past_direct(b, table, cell)));
    ir_set(b, slot, ir_binary(b, IR_ADD, direct_count(b, table), claim_entry(b, table, cell, is_full, done)));
    ir_end(b, is_hashed);
    return ir_get(b, slot);
}

// Frees the slot, or breaks to `done` if it was free.
static IrValue *take_cell(IrBuilder *b, const SumTable *table, IrValue *slot, IrValue *done) {
    if (!table->layout->terms.count)
        return slot;
    const IrVariable cell = variable_with(b, slot, "cell");
    IrValue *is_hashed = ir_begin_if(b, is_past_direct(b, table, slot));
    IrValue *place = key_of(b, table, ir_binary(b, IR_SUB, slot, direct_count(b, table)));
    IrValue *key = load_word(b, &table->planes, place);
    ir_break_if(b, ir_immediate(b, IR_EQ, key, 0), done);
    clear_word(b, &table->planes, place);
    ir_set(b, cell, ir_immediate(b, IR_SUB, ir_resize(b, IR_I64, key), 1));
    ir_end(b, is_hashed);
    return ir_get(b, cell);
}

// The first thread has the first slot, and so may clear the mark.
static void round_page(IrBuilder *b, const SumTable *table, const CellRange *cells, IrValue *page) {
    Planes planes = table->planes;
    planes.mark = planes.fewest_peers = 0;
    IrValue *thread = ir_builtin(b, BUILTIN_THREAD_INDEX, 0), *first = ir_immediate(b, IR_MUL, page, SUM_PAGE_CELLS);
    IrValue *count =
        ir_low_word(b, ir_immediate(b, IR_MIN_U, ir_binary(b, IR_SUB, cell_count(b, &planes), first), SUM_PAGE_CELLS));
    const CountedLoop slots = begin_counted_loop(b, thread, count, ir_builtin(b, BUILTIN_BLOCK_SIZE, 0));
    IrValue *slot = ir_binary(b, IR_ADD, first, ir_resize(b, IR_I64, slots.index)), *scope = ir_begin_scope(b);
    IrValue *destination = build_pointer_to_cell(b, cells, take_cell(b, table, slot, scope));
    (table->layout->is_exact ? round_accumulator : round_window)(b, &planes, slot, destination);
    ir_end(b, scope);
    end_counted_loop(b, &slots);
    IrValue *is_first = ir_begin_if(b, ir_immediate(b, IR_EQ, thread, 0));
    clear_word(b, &planes, mark_of(b, &planes, page));
    ir_end(b, is_first);
}

// Pages are dealt out to the blocks in turn. A block's threads each look at the mark of one, and then round the marked
// pages together. The list has a count, and then the numbers of the threads that have found one.
void round_sum_table(IrBuilder *b, const SumTable *table, const CellRange *cells, IrObject **list) {
    if (!*list)
        *list = ir_object_create(b->function->module, SPACE_SHARED, "marked_pages", 4 * (UINT64_C(1) + MOST_SCOUTS), 4);
    IrValue *count = ir_address(b, *list), *finders = ir_offset(b, count, 4);
    IrValue *thread = ir_builtin(b, BUILTIN_THREAD_INDEX, 0), *pages = page_count(b, &table->planes);
    IrValue *scouts = ir_immediate(b, IR_MIN_U, ir_builtin(b, BUILTIN_BLOCK_SIZE, 0), MOST_SCOUTS);
    IrValue *blocks = ir_resize(b, IR_I64, ir_builtin(b, BUILTIN_DISPATCH_SIZE, 0));
    const CountedLoop rounds = begin_counted_loop(b, ir_resize(b, IR_I64, ir_builtin(b, BUILTIN_DISPATCH_INDEX, 0)),
                                                  pages, ir_binary(b, IR_MUL, blocks, ir_resize(b, IR_I64, scouts)));
    IrValue *branch = ir_begin_if(b, ir_immediate(b, IR_EQ, thread, 0));
    ir_store(b, count, ir_i32(b, 0));
    ir_end(b, branch);
    ir_barrier(b);

    IrValue *page = ir_binary(b, IR_ADD, rounds.index, ir_binary(b, IR_MUL, blocks, ir_resize(b, IR_I64, thread)));
    branch =
        ir_begin_if(b, ir_binary(b, IR_AND, ir_binary(b, IR_LT_U, thread, scouts), ir_binary(b, IR_LT_U, page, pages)));
    IrValue *is_marked =
        ir_begin_if(b, ir_immediate(b, IR_NE, load_word(b, &table->planes, mark_of(b, &table->planes, page)), 0));
    IrValue *place = ir_atomic(b, ATOMIC_ADD, count, ir_i32(b, 1));
    place->access.is_explained = true;
    ir_store(b, ir_element(b, finders, place, 4), thread);
    ir_end(b, is_marked);
    ir_end(b, branch);
    ir_barrier(b);

    const CountedLoop marked = begin_counted_loop(b, ir_i32(b, 0), ir_load(b, IR_I32, count), ir_i32(b, 1));
    IrValue *finder = ir_resize(b, IR_I64, ir_load(b, IR_I32, ir_element(b, finders, marked.index, 4)));
    round_page(b, table, cells, ir_binary(b, IR_ADD, rounds.index, ir_binary(b, IR_MUL, blocks, finder)));
    end_counted_loop(b, &marked);
    ir_barrier(b);
    end_counted_loop(b, &rounds);
}
