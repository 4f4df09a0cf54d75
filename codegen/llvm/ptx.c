// The PTX back end: entry points, their parameters, and the module as text.
#include "codegen/llvm/ptx.h"

#include <string.h>

#include "codegen/llvm/llvm.h"
#include "codegen/llvm/ptx_warp.h"
#include "ir/layout.h"
#include "support/bits.h"

// LLVM's DebugDirectivesOnly, which the C API passes on but does not name. The named kinds turn ptxas's optimiser off.
enum { LINE_DIRECTIVES_ONLY = 3 };

static bool is_aggregate(const HostType *type) { return type->kind >= HOST_ARRAY; }

static LLVMTypeRef parameter_type(const Translator *t, const HostType *type) {
    if (is_aggregate(type))
        return t->types[IR_POINTER];
    if (type->kind == HOST_POINTER)
        return pointer_type(t, SPACE_GLOBAL);
    if (type->kind == HOST_FLOAT)
        return t->types[type->size == 4 ? IR_F32 : IR_F64];
    return t->types[ir_integer_type(8 * (unsigned)type->size)];
}

static LLVMValueRef read_parameter(Translator *t, const IrValue *leaf) {
    const HostType *type = t->kernel->parameters.items[leaf->parameter.index].type;
    LLVMValueRef whole = LLVMGetParam(t->function, leaf->parameter.index);
    if (is_aggregate(type))
        return load_parameter(t, leaf, whole);
    if (LLVMTypeOf(whole) == type_of(t, leaf) || (type->kind == HOST_POINTER && leaf->type == IR_POINTER))
        return whole;
    const IrType integer = ir_integer_type(8 * (unsigned)type->size);
    LLVMValueRef bits = type->kind == HOST_POINTER ? LLVMBuildPtrToInt(t->builder, whole, t->types[integer], "")
                                                   : LLVMBuildBitCast(t->builder, whole, t->types[integer], "");
    return bits_as(t, LLVMBuildLShr(t->builder, bits, constant_of(t, integer, 8 * leaf->parameter.offset), ""), leaf);
}

// As assembly, because LLVM copies a parameter to local memory once a pointer into it passes through a select or a
// loop.
static LLVMValueRef parameter_address(Translator *t, uint32_t index) {
    const char *code = arena_format(t->arena, "mov.b64 \t$0, %s_param_%u;", t->kernel->entry, index);
    return call_assembly(t, pointer_type(t, SPACE_PARAMETER), code, "=l", false, NULL, 0);
}

static LLVMValueRef read_builtin(Translator *t, const IrValue *leaf) {
    static const char *const registers[] = {
        [BUILTIN_THREAD_INDEX] = "tid", [BUILTIN_BLOCK_SIZE] = "ntid",      [BUILTIN_BLOCK_INDEX] = "ctaid",
        [BUILTIN_GRID_SIZE] = "nctaid", [BUILTIN_DISPATCH_INDEX] = "ctaid", [BUILTIN_DISPATCH_SIZE] = "nctaid",
    };
    const char *name = arena_format(t->arena, "llvm.nvvm.read.ptx.sreg.%s.%c", registers[leaf->builtin.which],
                                    "xyz"[leaf->builtin.axis]);
    return call_intrinsic(t, name, NULL, 0);
}

LLVMValueRef ptx_allocate_local(Translator *t, uint64_t size, uint64_t alignment) {
    LLVMValueRef memory =
        LLVMBuildAlloca(t->session->builders[1], LLVMArrayType2(t->types[IR_I8], larger(size, 1)), "");
    LLVMSetAlignment(memory, (unsigned)local_alignment(size, alignment));
    return memory;
}

static LLVMValueRef ptx_leaf(Translator *t, const IrValue *leaf) {
    if (leaf->op == IR_PARAMETER)
        return read_parameter(t, leaf);
    if (leaf->op == IR_BUILTIN)
        return read_builtin(t, leaf);
    if (leaf->object->space == SPACE_PARAMETER)
        return parameter_address(t, leaf->object->parameter);
    return leaf->object->space == SPACE_LOCAL ? ptx_allocate_local(t, leaf->object->size, leaf->object->alignment)
                                              : NULL;
}

static void ptx_end_thread(Translator *t) { LLVMBuildRetVoid(t->builder); }

static const Backend ptx_backend = {
    .address_spaces =
        {[SPACE_GLOBAL] = 1, [SPACE_SHARED] = 3, [SPACE_CONSTANT] = 4, [SPACE_PARAMETER] = 101, [SPACE_LOCAL] = 5},
    .private_prefix = "$",
    .granule = 1,
    .line_information = (LLVMDWARFEmissionKind)LINE_DIRECTIVES_ONLY,
    .leaf = ptx_leaf,
    .instruction = ptx_instruction,
    .end_thread = ptx_end_thread,
};

static void pass_by_value(Translator *t, LLVMValueRef function, unsigned index, const HostType *type) {
    const unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMTypeRef bytes = LLVMArrayType2(t->types[IR_I8], larger(type->size, 1));
    LLVMAddAttributeAtIndex(function, index + 1, LLVMCreateTypeAttribute(t->context, kind, bytes));
    LLVMAddAttributeAtIndex(function, index + 1, named_attribute(t, "align", type->alignment));
}

static void add_bound(Translator *t, LLVMValueRef function, const char *name, uint32_t bound) {
    if (bound)
        LLVMAddTargetDependentFunctionAttr(function, name, arena_format(t->arena, "%u", bound));
}

static void add_entry(Translator *t, const IrFunction *kernel) {
    const uint32_t count = kernel->parameters.count;
    LLVMTypeRef *types = ARENA_ARRAY(t->arena, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = parameter_type(t, kernel->parameters.items[i].type);
    LLVMValueRef function =
        LLVMAddFunction(t->session->module, kernel->entry, LLVMFunctionType(t->types[IR_VOID], types, count, false));
    LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
    for (uint32_t i = 0; i < count; i++)
        if (is_aggregate(kernel->parameters.items[i].type))
            pass_by_value(t, function, i, kernel->parameters.items[i].type);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, named_attribute(t, "convergent", 0));
    add_bound(t, function, "nvvm.maxntid", kernel->needs.max_threads);
    add_bound(t, function, "nvvm.minctasm", kernel->needs.min_blocks);
    if (kernel->flushes_subnormals)
        LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    LLVMBasicBlockRef start = translate_kernel(t, kernel, function);
    LLVMBuildBr(t->builder, start);
}

typedef enum { UNSEEN, OPEN, DONE } Visit;

// PTX declares a variable before any initial value that points at it.
static bool check_acyclic(const IrObject *object, Visit *visits, Diagnostics *diagnostics) {
    if (visits[object->id] == OPEN)
        report_error(diagnostics, object->location,
                     "in PTX the initial value of '%s' cannot lead back to it; set the pointer in a kernel",
                     object->name);
    if (visits[object->id] != UNSEEN)
        return visits[object->id] == DONE;
    visits[object->id] = OPEN;
    VECTOR_FOR_EACH (relocation, &object->relocations)
        if (!check_acyclic(relocation->target, visits, diagnostics))
            return false;
    visits[object->id] = DONE;
    return true;
}

static bool ptx_can_state(const IrModule *module, Diagnostics *diagnostics) {
    Visit *visits = ARENA_ARRAY(module->arena, Visit, module->object_count);
    VECTOR_FOR_EACH (object, &module->objects)
        if (!check_acyclic(*object, visits, diagnostics))
            return false;
    VECTOR_FOR_EACH (kernel, &module->functions)
        if (is_reserved_symbol((*kernel)->entry)) {
            report_error(diagnostics, (*kernel)->location, "PTX reserves the name '%s'; rename the kernel",
                         (*kernel)->entry);
            return false;
        }
    return true;
}

static void write_module(Session *session, void *data) {
    Ptx *ptx = data;
    Translator *t = &ptx->translator;
    translator_start(t, session, &ptx_backend, ptx->module, "");
    VECTOR_FOR_EACH (kernel, &ptx->module->functions)
        add_entry(t, *kernel);
    finish_globals(t);

    const Generation generation = {
        .triple = "nvptx64-nvidia-cuda",
        .processor = ptx->target->name,
        .features = arena_format(t->arena, "+ptx%u", ptx->version),
        .level = LLVMCodeGenLevelNone,
        .optimise = ptx_optimise,
        .data = ptx,
        .as_text = true,
    };
    Text text = {.arena = t->arena};
    session_generate(session, &generation, &text);
    if (session->failed)
        return;
    text_append(ptx->out, "// Generated by kc.\n");
    if (ptx_lacks_sync(ptx->module, ptx->target))
        text_format(ptx->out, "// For cards before sm_%d only: its warp operations have no `.sync`.\n",
                    PTX_FIRST_NEEDING_SYNC);
    ptx_append_text(ptx->out, text_string(&text));
}

bool emit_ptx(const IrModule *module, const Target *target, Diagnostics *diagnostics, Text *out) {
    Ptx ptx = {.module = module, .target = target, .out = out, .version = target->ptx_version};
    return ptx_can_state(module, diagnostics) && session_run(module->arena, diagnostics, write_module, &ptx);
}
