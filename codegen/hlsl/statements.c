// Blocks, ifs, loops and the assignments that take the place of SSA's results and carried values.
#include "codegen/hlsl/writer.h"

// One of the assignments that a jump makes all at once.
typedef struct {
    Variable *variable;
    const IrValue *value;
    const char *saved; // a temporary that holds the value, or NULL
    bool is_done;
} Copy;

typedef VECTOR(Copy) CopyList;

static void set_origin(Writer *writer, const IrValue *value) {
    const Location location = location_outermost(value->location);
    if (writer->file->with_lines && location.file && !location.file->is_builtin)
        writer->body->origin = location;
}

// #line counts on from line to line, so a statement of several lines needs one before each.
static void write_position(Body *body) {
    const Location location = body->origin;
    if (!location.file)
        return;
    const uint32_t line = location_line_column(location).line;
    if (location.file == body->file && line == body->line)
        return;
    text_format(&body->text, "#line %u", line);
    if (location.file != body->file) {
        // Compilers disagree on escapes here, so there are none.
        text_append(&body->text, " \"");
        for (const char *at = location.file->path; *at; at++)
            text_append_bytes(&body->text, *at == '\\' ? "/" : *at == '"' || *at < ' ' || *at > '~' ? "_" : at, 1);
        text_append(&body->text, "\"");
    }
    text_append(&body->text, "\n");
    body->file = location.file;
    body->line = line;
}

void write_line(Writer *writer, const char *format, ...) {
    Body *body = writer->body;
    if (*format != '}')
        write_position(body);
    text_format(&body->text, "%*s", (int)(4 * body->depth), "");
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&body->text, format, arguments);
    va_end(arguments);
    text_append(&body->text, "\n");
    body->line++;
}

// Without `precise`, HLSL compilers reorder float arithmetic and assume that it meets no NaN.
const char *declare(Writer *writer, Variable *variable) {
    if (variable->name)
        return variable->name;
    variable->name = names_make(&writer->body->names, variable->source_name);
    return arena_format(writer->arena, "%s%s %s", ir_is_float(variable->type) ? "precise " : "",
                        type_name(writer->file, variable->type, false), variable->name);
}

void write_assignment(Writer *writer, Variable *variable, const char *text) {
    write_line(writer, "%s = %s;", declare(writer, variable), text);
}

static const char *set_variable(Writer *writer, Variable *variable, const IrValue *value, bool is_definition) {
    if (variable->name)
        return assignment_text(writer, variable, value, is_definition);
    const char *text = is_definition ? definition_text(writer, value) : value_text(writer, value, false);
    return arena_format(writer->arena, "%s = %s", declare(writer, variable), text);
}

// Those of a break, a repeat or the start of a loop, without any that would change nothing.
static CopyList copies_of(const Writer *writer, const IrValue *jump) {
    const IrConstruct *target = (jump->op == IR_LOOP ? jump : jump->target)->construct;
    const IrValueList *merges = jump->op == IR_BREAK ? &target->results : &target->carried;
    CopyList copies = {0};
    for (uint32_t i = 0; i < merges->count; i++) {
        Variable *variable = variable_of(writer->placement, merges->items[i]);
        if (variable != variable_of(writer->placement, jump->operands[i]))
            VECTOR_PUSH(writer->arena, &copies, (Copy){.variable = variable, .value = jump->operands[i]});
    }
    return copies;
}

// Adds `step` to the readers of each variable in the value's expression, but for `spared`.
static void count_readers(const Writer *writer, const IrValue *value, const Variable *spared, int step) {
    Variable *variable = variable_of(writer->placement, value);
    if (variable && variable != spared)
        variable->readers += (uint32_t)step;
    for (uint32_t i = 0; is_nested(writer->placement, value) && i < value->operand_count; i++)
        count_readers(writer, written_operand(value, i), spared, step);
}

static void save_copy(Writer *writer, Copy *copy) {
    Variable saved = {.type = copy->variable->type,
                      .source_name = arena_format(writer->arena, "next_%s", copy->variable->name)};
    write_assignment(writer, &saved, value_text(writer, copy->value, false));
    copy->saved = saved.name;
    count_readers(writer, copy->value, copy->variable, -1);
}

static void write_copy(Writer *writer, Copy *copy) {
    copy->is_done = true;
    if (copy->saved) {
        write_assignment(writer, copy->variable, copy->saved);
        return;
    }
    write_line(writer, "%s;", set_variable(writer, copy->variable, copy->value, false));
    count_readers(writer, copy->value, copy->variable, -1);
}

// A variable is set once nothing else has still to read it. A cycle is broken by a temporary.
static void write_copies(Writer *writer, const CopyList *copies) {
    VECTOR_FOR_EACH (copy, copies)
        count_readers(writer, copy->value, copy->variable, 1);
    for (uint32_t left = copies->count, unsaved = 0; left;) {
        const uint32_t before = left;
        VECTOR_FOR_EACH (copy, copies)
            if (!copy->is_done && !copy->variable->readers) {
                write_copy(writer, copy);
                left--;
            }
        while (left == before && copies->items[unsaved].is_done)
            unsaved++;
        if (left == before)
            save_copy(writer, &copies->items[unsaved++]);
    }
}

static void declare_results(Writer *writer, const IrValue *construct) {
    VECTOR_FOR_EACH (result, &construct->construct->results) {
        Variable *variable = variable_of(writer->placement, *result);
        if (!variable->name)
            write_line(writer, "%s;", declare(writer, variable));
    }
}

// Whether the block does nothing but break to the target.
static bool only_leaves(const Writer *writer, const IrBlock *block, const IrValue *target) {
    const IrValue *first = next_statement(writer->placement, block->first);
    return first->op == IR_BREAK && first->target == target && !copies_of(writer, first).count;
}

static bool is_empty(const Writer *writer, const IrBlock *arm) { return only_leaves(writer, arm, arm->owner); }

static bool are_results_declared(const Writer *writer, const IrValue *construct) {
    VECTOR_FOR_EACH (result, &construct->construct->results)
        if (!variable_of(writer->placement, *result)->name)
            return false;
    return true;
}

// The if that makes up all of an else, if it can be written as `else if`.
static const IrValue *chained_if(const Writer *writer, const IrBlock *arm) {
    const IrValue *test = next_statement(writer->placement, arm->first);
    if (test->op != IR_IF || !are_results_declared(writer, test) || !ir_falls_through(arm) ||
        next_statement(writer->placement, test->next) != arm->last || copies_of(writer, arm->last).count)
        return NULL;
    return test;
}

static void write_indented(Writer *writer, const IrBlock *block) {
    writer->body->depth++;
    write_block(writer, block);
    writer->body->depth--;
}

static const char *condition_of_arm(Writer *writer, const IrValue *test, unsigned arm) {
    return arm ? negation_text(writer, test->operands[0]) : value_text(writer, test->operands[0], false);
}

// The arm to write first: one that jumps away, so that the other needs no else, or at least one that does something.
static unsigned leading_arm(const Writer *writer, const IrValue *test) {
    if (!ir_falls_through(ir_block(test, 0)))
        return 0;
    return !ir_falls_through(ir_block(test, 1)) || is_empty(writer, ir_block(test, 0));
}

static void write_jump(Writer *writer, const IrValue *jump) {
    const CopyList copies = copies_of(writer, jump);
    if (copies.count || jump->target->op == IR_LOOP)
        set_origin(writer, jump);
    write_copies(writer, &copies);
    if (jump->op == IR_BREAK && jump->target->op == IR_LOOP)
        write_line(writer, "break;");
}

// An else that only gives constants to new variables goes into their declarations.
static bool absorbs_else(const Writer *writer, const IrBlock *arm) {
    if (!ir_falls_through(arm) || next_statement(writer->placement, arm->first) != arm->last)
        return false;
    const CopyList copies = copies_of(writer, arm->last);
    VECTOR_FOR_EACH (copy, &copies)
        if (copy->variable->name || !ir_is_constant(copy->value))
            return false;
    return copies.count;
}

static bool write_if_without_else(Writer *writer, const IrValue *test) {
    const unsigned arm = !absorbs_else(writer, ir_block(test, 1));
    if (!absorbs_else(writer, ir_block(test, !arm)))
        return false;
    write_jump(writer, ir_block(test, !arm)->last);
    declare_results(writer, test);
    write_line(writer, "if (%s) {", condition_of_arm(writer, test, arm));
    write_indented(writer, ir_block(test, arm));
    write_line(writer, "}");
    return true;
}

static void write_if(Writer *writer, const IrValue *test) {
    if (write_if_without_else(writer, test))
        return;
    declare_results(writer, test);
    for (bool is_first = true; test; is_first = false) {
        const unsigned arm = leading_arm(writer, test);
        const IrBlock *first = ir_block(test, arm), *second = ir_block(test, !arm);
        write_line(writer, "%sif (%s) {", is_first ? "" : "} else ", condition_of_arm(writer, test, arm));
        write_indented(writer, first);
        if (is_first && !ir_falls_through(first)) {
            write_line(writer, "}");
            write_block(writer, second);
            return;
        }
        test = chained_if(writer, second);
        if (!test && !is_empty(writer, second)) {
            write_line(writer, "} else {");
            write_indented(writer, second);
        }
    }
    write_line(writer, "}");
}

static void write_statement(Writer *writer, const IrValue *value) {
    if (value->op == IR_BREAK || value->op == IR_REPEAT) {
        write_jump(writer, value);
        return;
    }
    if (value->op == IR_UNREACHABLE || (value->op == IR_RETURN && !value->block->owner))
        return;
    set_origin(writer, value);
    if (value->op == IR_RETURN)
        write_line(writer, "return;");
    else if (value->op == IR_IF)
        write_if(writer, value);
    else if (is_helper_loop(writer->placement, value))
        write_helper_call(writer, value);
    else if (value->op == IR_LOOP)
        write_loop(writer, value, false);
    else if (ir_has_effect(value) || value->type == IR_VOID)
        write_effect(writer, value);
    else
        write_line(writer, "%s;", set_variable(writer, variable_of(writer->placement, value), value, true));
}

// From `first` up to `end`, which is left out.
static void write_statements(Writer *writer, const IrValue *first, const IrValue *end) {
    for (const IrValue *value = first; value != end; value = value->next)
        if (is_statement(writer->placement, value))
            write_statement(writer, value);
}

void write_block(Writer *writer, const IrBlock *block) { write_statements(writer, block->first, NULL); }

// The parts of `for (start; test; step)`, where a loop has them.
typedef struct {
    const IrValue *test; // the if that opens the body
    unsigned staying_arm;
    Copy *start, *step;
    CopyList starts, steps;
} LoopHead;

static bool reads(const Writer *writer, const IrValue *value, const Variable *variable) {
    for (uint32_t i = 0; is_nested(writer->placement, value) && i < value->operand_count; i++)
        if (reads(writer, written_operand(value, i), variable))
            return true;
    return variable_of(writer->placement, value) == variable;
}

// Whether the copy is `counter op= something that the loop does not change`, and so can be made after all others.
static bool is_step(const Writer *writer, const IrValue *loop, const Copy *copy) {
    const IrValue *value = copy->value;
    if (!is_nested(writer->placement, value) || value->op == IR_LOAD ||
        variable_of(writer->placement, value->operands[0]) != copy->variable)
        return false;
    for (uint32_t i = 1; i < value->operand_count; i++)
        if (is_defined_in(writer->placement, value->operands[i], loop))
            return false;
    return true;
}

// Takes the copy to a variable out of the list.
static Copy *extract_copy(const Writer *writer, CopyList *copies, const Variable *variable) {
    Copy *found = NULL;
    uint32_t kept = 0;
    VECTOR_FOR_EACH (copy, copies) {
        if (copy->variable == variable)
            *(found = ARENA_NEW(writer->arena, Copy)) = *copy;
        else
            copies->items[kept++] = *copy;
    }
    copies->count = kept;
    return found;
}

static bool outlives(const Writer *writer, const IrValue *loop, const Variable *variable) {
    VECTOR_FOR_EACH (result, &loop->construct->results)
        if (variable_of(writer->placement, *result) == variable)
            return true;
    return false;
}

static LoopHead find_head(const Writer *writer, const IrValue *loop, bool is_started) {
    const IrBlock *body = ir_block(loop, 0);
    const IrValue *first = next_statement(writer->placement, body->first);
    LoopHead head = {0};
    if (!is_started)
        head.starts = copies_of(writer, loop);
    if (body->last->op == IR_REPEAT)
        head.steps = copies_of(writer, body->last);
    for (unsigned arm = 0; arm < 2 && first->op == IR_IF; arm++)
        if (only_leaves(writer, ir_block(first, !arm), loop)) {
            head.test = first;
            head.staying_arm = arm;
        }
    for (uint32_t i = 0; head.test && !head.step && i < head.steps.count; i++) {
        const Variable *counter = head.steps.items[i].variable;
        if (!reads(writer, first->operands[0], counter) || !is_step(writer, loop, &head.steps.items[i]))
            continue;
        head.step = extract_copy(writer, &head.steps, counter);
        if (!outlives(writer, loop, counter))
            head.start = extract_copy(writer, &head.starts, counter);
    }
    return head;
}

// kc has unrolled what it should. [loop] keeps FXC from trying the rest, which can take it minutes.
static void write_loop_head(Writer *writer, const IrValue *loop, const LoopHead *head) {
    const char *attributes = writer->uav_loops[loop->id] ? "[loop] KC_UAV_LOOP" : "[loop]";
    writer->file->uses_uav_loops |= writer->uav_loops[loop->id];
    const char *start = head->start ? set_variable(writer, head->start->variable, head->start->value, false) : "";
    const char *condition = head->test ? condition_of_arm(writer, head->test, head->staying_arm) : "true";
    if (head->step)
        write_line(writer, "%s for (%s; %s; %s) {", attributes, start, condition,
                   assignment_text(writer, head->step->variable, head->step->value, false));
    else
        write_line(writer, "%s while (%s) {", attributes, condition);
}

void write_loop(Writer *writer, const IrValue *loop, bool is_started) {
    const IrBlock *body = ir_block(loop, 0);
    const LoopHead head = find_head(writer, loop, is_started);
    write_copies(writer, &head.starts);
    declare_results(writer, loop);
    write_loop_head(writer, loop, &head);
    writer->body->depth++;
    if (head.test) {
        declare_results(writer, head.test);
        write_block(writer, ir_block(head.test, head.staying_arm));
    }
    write_statements(writer, head.test ? head.test->next : body->first, body->last);
    if (body->last->op == IR_REPEAT)
        write_copies(writer, &head.steps);
    else
        write_statement(writer, body->last);
    writer->body->depth--;
    write_line(writer, "}");
}
