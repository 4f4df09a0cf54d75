// A gang form as a function that runs a whole block:
//
//     do {
//         for (gang = first; gang != end; gang++)
//             switch (gang->resume) {
//             case 0: ...; gang->resume = 1; waits = true; break;      a barrier
//             case 1: ...; gang->resume = RETURNED;
//             }
//     } while (waits);
//
// No value lives across a barrier, as a pass has put all such values into local objects, and those follow the gang in
// memory. So a fork is a copy of that memory.
#include <stddef.h>
#include <string.h>

#include "codegen/llvm/cpu.h"
#include "support/bits.h"

enum { FIRST = CPU_BLOCK + 1, END, FAILURE, PARAMETER_COUNT }; // the function's parameters
enum { RETURNED = UINT32_MAX };

// The variables of the loops. A barrier's count is `votes` during a round, and `total` in the next.
typedef enum { GANG, LIMIT, WAITS, VOTES, TOTAL, HAS_FAILED, VARIABLE_COUNT } Variable;

typedef struct GangLoop {
    LLVMBasicBlockRef prologue, round, header, next;
    LLVMValueRef variables[VARIABLE_COUNT], gang;
    uint64_t *offsets; // by object id
    uint64_t bytes[HOME_STACK], alignments[HOME_STACK];
    bool stops, forks;
} GangLoop;

static IrType type_of_variable(Variable variable) { return variable <= LIMIT ? IR_POINTER : IR_I32; }

static LLVMValueRef get(Translator *t, Variable variable) {
    return LLVMBuildLoad2(t->builder, t->types[type_of_variable(variable)], cpu_of(t)->loop->variables[variable], "");
}

static LLVMValueRef set(Translator *t, Variable variable, LLVMValueRef value) {
    return LLVMBuildStore(t->builder, value, cpu_of(t)->loop->variables[variable]);
}

static LLVMValueRef word(Translator *t, uint64_t bits) { return constant_of(t, IR_I32, bits); }
static void move_to(Translator *t, LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(t->builder, block); }

static void lay_out(GangLoop *loop, Arena *arena, const IrFunction *form) {
    loop->offsets = ARENA_ARRAY(arena, uint64_t, form->module->object_count);
    loop->bytes[HOME_GANG] = sizeof(kc_cpu_gang);
    loop->alignments[HOME_GANG] = loop->alignments[HOME_FRAME] = sizeof(uint64_t);
    const IrObjectList objects = ir_used_objects(arena, form);
    VECTOR_FOR_EACH (item, &objects) {
        const IrObject *object = *item;
        if (object->space != SPACE_LOCAL || object->home == HOME_STACK)
            continue;
        loop->offsets[object->id] = align_up(loop->bytes[object->home], object->alignment);
        loop->bytes[object->home] = loop->offsets[object->id] + object->size;
        loop->alignments[object->home] = larger(loop->alignments[object->home], object->alignment);
    }
    loop->bytes[HOME_GANG] = align_up(loop->bytes[HOME_GANG], loop->alignments[HOME_GANG]);
    IR_WALK (value, &form->body) {
        loop->stops |= ir_is_barrier(value->op);
        loop->forks |= value->op == IR_FORK;
    }
}

static LLVMValueRef lane_numbers(Translator *t) {
    LLVMValueRef numbers[32];
    for (uint32_t lane = 0; lane < t->kernel->gangs.lanes; lane++)
        numbers[lane] = word(t, lane);
    return LLVMConstVector(numbers, t->kernel->gangs.lanes);
}

static LLVMValueRef stack_object(Translator *t, const IrObject *object) {
    LLVMValueRef address = LLVMBuildAlloca(t->builder, LLVMArrayType2(t->types[IR_I8], object->size), "");
    LLVMSetAlignment(address, (unsigned)object->alignment);
    return address;
}

static LLVMValueRef gang_leaf(Translator *t, const IrValue *leaf) {
    const GangLoop *loop = cpu_of(t)->loop;
    const IrObject *local = leaf->op == IR_ADDRESS && leaf->object->space == SPACE_LOCAL ? leaf->object : NULL;
    if (leaf->op == IR_BUILTIN && leaf->builtin.which == BUILTIN_LANE)
        return lane_numbers(t);
    if (leaf->op == IR_BUILTIN && leaf->builtin.which == BUILTIN_THREAD_INDEX)
        return cpu_read_field(t, loop->gang, offsetof(kc_cpu_gang, index) + sizeof(uint32_t) * leaf->builtin.axis,
                              IR_I32);
    if (local && local->home == HOME_GANG)
        return offset_by(t, loop->gang, loop->offsets[local->id]);
    if (local && local->home == HOME_FRAME)
        return offset_by(t, cpu_read_field(t, loop->gang, offsetof(kc_cpu_gang, frame), IR_POINTER),
                         loop->offsets[local->id]);
    LLVMBasicBlockRef current = LLVMGetInsertBlock(t->builder);
    move_to(t, loop->prologue);
    LLVMValueRef result = local ? stack_object(t, local) : cpu_block_leaf(t, leaf);
    move_to(t, current);
    return result;
}

static void set_resumption(Translator *t, LLVMValueRef gang, uint32_t number) {
    cpu_write_field(t, gang, offsetof(kc_cpu_gang, resume), word(t, number));
}

// Makes a block the place where `gang` goes on in its next turn.
static LLVMBasicBlockRef add_resumption(Translator *t, LLVMValueRef gang) {
    Cpu *cpu = cpu_of(t);
    VECTOR_PUSH(t->arena, &cpu->resumptions, add_block(t));
    set_resumption(t, gang, cpu->resumptions.count);
    t->run_length = 0;
    return VECTOR_LAST(&cpu->resumptions);
}

static void end_gang(Translator *t) {
    const GangLoop *loop = cpu_of(t)->loop;
    if (loop->stops)
        set_resumption(t, loop->gang, RETURNED);
    LLVMBuildBr(t->builder, loop->next);
}

static LLVMValueRef barrier(Translator *t, const IrValue *value) {
    const GangLoop *loop = cpu_of(t)->loop;
    if (value->op == IR_BARRIER_COUNT) {
        LLVMValueRef votes = call_intrinsic(t, "llvm.ctpop", VALUES(cpu_lane_bits(t, value->operands[0])));
        set(t, VOTES, LLVMBuildAdd(t->builder, get(t, VOTES), votes, ""));
    }
    set(t, WAITS, word(t, true));
    LLVMBasicBlockRef resumption = add_resumption(t, loop->gang);
    LLVMBuildBr(t->builder, loop->next);
    move_to(t, resumption);
    return get(t, TOTAL);
}

// The new gang has its turn later in this round.
static LLVMValueRef fork_gang(Translator *t) {
    const GangLoop *loop = cpu_of(t)->loop;
    LLVMValueRef copy = get(t, LIMIT);
    LLVMBuildMemCpy(t->builder, copy, 1, loop->gang, 1, constant_of(t, IR_I64, loop->bytes[HOME_GANG]));
    set(t, LIMIT, offset_by(t, copy, loop->bytes[HOME_GANG]));
    LLVMBasicBlockRef ways[] = {LLVMGetInsertBlock(t->builder), add_resumption(t, copy)}, after = add_block(t);
    for (unsigned i = 0; i < COUNT_OF(ways); i++) {
        move_to(t, ways[i]);
        LLVMBuildBr(t->builder, after);
    }
    move_to(t, after);
    LLVMValueRef is_new = LLVMBuildPhi(t->builder, t->types[IR_BOOL], "");
    LLVMAddIncoming(is_new, (LLVMValueRef[]){constant_of(t, IR_BOOL, false), constant_of(t, IR_BOOL, true)}, ways, 2);
    return is_new;
}

static LLVMValueRef fail(Translator *t, const IrValue *value) {
    LLVMValueRef failure = LLVMGetParam(t->function, FAILURE), *operands = generic_operands(t, value);
    cpu_write_failure(t, failure, operands);
    cpu_write_field(t, failure, offsetof(kc_cpu_gang_failure, thread), operands[4]);
    return set(t, HAS_FAILED, word(t, true));
}

// Tells LLVM that accesses to different kinds of memory never meet, as if they were of different types.
static void tag_access(Translator *t, LLVMValueRef access, const IrValue *value) {
    static const char root_name[] = "kc";
    const IrValue *address = value->operands[0];
    const bool is_saved =
        address->op == IR_ADDRESS && address->object->space == SPACE_LOCAL && address->object->home == HOME_GANG;
    const IrSpace space = value->access.memory == SPACE_CONSTANT ? SPACE_GLOBAL : value->access.memory;
    if (!is_saved && space == SPACE_GENERIC)
        return;
    const char *name = is_saved ? "saved" : ir_space_name(space);
    LLVMMetadataRef zero = LLVMValueAsMetadata(constant_of(t, IR_I64, 0));
    LLVMMetadataRef root = LLVMMDStringInContext2(t->context, root_name, strlen(root_name));
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(t->context, name, strlen(name)),
                               LLVMMDNodeInContext2(t->context, &root, 1), zero};
    parts[0] = parts[1] = LLVMMDNodeInContext2(t->context, parts, COUNT_OF(parts));
    set_metadata(t, access, "tbaa", LLVMMDNodeInContext2(t->context, parts, COUNT_OF(parts)));
}

// Only a fault of a pass can leave a vector where the instruction takes one value for all lanes.
static bool takes_vectors(const IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->is_varying)
            return true;
    return false;
}

// kc moves no access across an atomic or a volatile one, which LLVM would if their addresses differ.
static bool hears_other_blocks(const IrValue *value) {
    return ir_is_access(value) && (value->op == IR_ATOMIC || value->access.is_volatile) &&
           value->access.memory != SPACE_SHARED;
}

static LLVMValueRef gang_instruction(Translator *t, const IrValue *value) {
    switch (value->op) {
    case IR_BARRIER:
    case IR_BARRIER_COUNT: return barrier(t, value);
    case IR_FORK: return fork_gang(t);
    case IR_RARELY: return word(t, 0);
    default: break;
    }
    LLVMValueRef result = cpu_vector_instruction(t, value);
    if (!result && takes_vectors(value))
        session_fail(t->session, value->location, "an instruction for all lanes of a gang is given a vector");
    if (!result)
        result = value->op == IR_FAIL ? fail(t, value) : cpu_instruction(t, value);
    if (!result)
        result = translate_operation(t, value);
    if (value->op == IR_LOAD || value->op == IR_STORE || (ir_is_lanes_access(value->op) && !value->is_called))
        tag_access(t, result, value);
    if (hears_other_blocks(value)) // this fence costs no instruction
        LLVMBuildFence(t->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    return result;
}

static void begin_loops(Translator *t, GangLoop *loop) {
    loop->prologue = add_block(t);
    loop->round = add_block(t);
    loop->header = add_block(t);
    loop->next = add_block(t);
    LLVMSetCurrentDebugLocation2(t->builder, NULL);
    move_to(t, loop->prologue);
    for (Variable variable = 0; variable < VARIABLE_COUNT; variable++) {
        LLVMTypeRef type = t->types[type_of_variable(variable)];
        loop->variables[variable] = LLVMBuildAlloca(t->builder, type, "");
        set(t, variable, variable == LIMIT ? LLVMGetParam(t->function, END) : LLVMConstNull(type));
    }
    move_to(t, loop->round);
    set(t, GANG, LLVMGetParam(t->function, FIRST));
    set(t, TOTAL, get(t, VOTES));
    set(t, VOTES, word(t, 0));
    set(t, WAITS, word(t, false));
    LLVMBuildBr(t->builder, loop->header);
    move_to(t, loop->header);
    loop->gang = get(t, GANG);
}

// Goes on in a new block if `condition` is false.
static void branch_if(Translator *t, LLVMValueRef condition, LLVMBasicBlockRef target) {
    LLVMBasicBlockRef otherwise = add_block(t);
    LLVMBuildCondBr(t->builder, condition, target, otherwise);
    move_to(t, otherwise);
}

// The builder is at the end of the block that computes a gang's leaves.
static void end_loops(Cpu *cpu, LLVMBasicBlockRef start) {
    Translator *t = &cpu->translator;
    const GangLoop *loop = cpu->loop;
    LLVMBasicBlockRef leaves = LLVMGetInsertBlock(t->builder), failed = add_block(t);
    LLVMValueRef resume =
        loop->stops ? cpu_read_field(t, loop->gang, offsetof(kc_cpu_gang, resume), IR_I32) : word(t, 0);
    LLVMValueRef jump = LLVMBuildSwitch(t->builder, resume, loop->next, cpu->resumptions.count + 1);
    for (uint32_t i = 0; i <= cpu->resumptions.count; i++)
        LLVMAddCase(jump, word(t, i), i ? cpu->resumptions.items[i - 1] : start);
    move_to(t, loop->prologue);
    LLVMBuildBr(t->builder, loop->round);
    move_to(t, loop->header);
    LLVMBuildBr(t->builder, leaves);

    move_to(t, loop->next);
    branch_if(t, LLVMBuildIsNotNull(t->builder, get(t, HAS_FAILED), ""), failed);
    set(t, GANG, offset_by(t, loop->gang, loop->bytes[HOME_GANG]));
    branch_if(t, LLVMBuildICmp(t->builder, LLVMIntNE, get(t, GANG), get(t, LIMIT), ""), loop->header);
    branch_if(t, LLVMBuildIsNotNull(t->builder, get(t, WAITS), ""), loop->round);
    LLVMBuildRet(t->builder, word(t, KC_CPU_RETURNED));
    move_to(t, failed);
    LLVMBuildRet(t->builder, word(t, KC_CPU_FAILED));
}

static LLVMValueRef add_function(Cpu *cpu, const IrFunction *form, GangLoop *loop) {
    Translator *t = &cpu->translator;
    Backend backend = thread_backend;
    backend.leaf = gang_leaf;
    backend.instruction = gang_instruction;
    backend.end_thread = end_gang;
    backend.widen = cpu_widen;
    const char *name =
        arena_format(t->arena, "%s.%s%s", form->entry, form->simd->name, form->gangs.row_multiple > 1 ? ".whole" : "");
    t->function = cpu_begin_function(cpu, form, &backend, name, PARAMETER_COUNT);
    cpu_use_simd(t->function, form->simd);
    cpu->loop = loop;
    cpu_choose_vectors(t, form);
    lay_out(loop, t->arena, form);
    begin_loops(t, loop);
    end_loops(cpu, translate_kernel(t, form, t->function));
    t->backend = &thread_backend;
    cpu->loop = NULL;
    VECTOR_PUSH(t->arena, &cpu->gang_functions, t->function);
    return t->function;
}

LLVMValueRef cpu_add_gang_code(Cpu *cpu, const IrFunction *form) {
    Translator *t = &cpu->translator;
    const IrGangs gangs = form->gangs;
    GangLoop loop = {0};
    LLVMValueRef function = add_function(cpu, form, &loop);
    LLVMValueRef fields[] = {
        function,
        word(t, form->simd->level),
        word(t, gangs.lanes),
        word(t, gangs.is_flat),
        word(t, gangs.least_row),
        word(t, gangs.row_multiple),
        word(t, loop.stops),
        word(t, loop.forks),
        constant_of(t, IR_I64, loop.bytes[HOME_GANG]),
        constant_of(t, IR_I64, loop.bytes[HOME_FRAME]),
        constant_of(t, IR_I64, loop.alignments[HOME_FRAME]),
        constant_of(t, IR_I64, cpu->shared.bytes),
    };
    return LLVMConstStructInContext(t->context, fields, COUNT_OF(fields), false);
}
