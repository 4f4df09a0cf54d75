#include "codegen/llvm/translator.h"

#include <string.h>

#include "support/bits.h"

void translator_start(Translator *t, Session *session, const Backend *backend, const IrModule *source,
                      const char *symbol_prefix) {
    *t = (Translator){.session = session,
                      .backend = backend,
                      .source = source,
                      .symbol_prefix = symbol_prefix,
                      .arena = session->arena,
                      .context = session->context,
                      .builder = session->builders[0],
                      .globals = ARENA_ARRAY(session->arena, LLVMValueRef, source->object_count)};
    t->types[IR_VOID] = LLVMVoidTypeInContext(t->context);
    for (IrType type = IR_BOOL; type <= IR_I64; type++)
        t->types[type] = LLVMIntTypeInContext(t->context, ir_width(type));
    t->types[IR_F32] = LLVMFloatTypeInContext(t->context);
    t->types[IR_F64] = LLVMDoubleTypeInContext(t->context);
    t->types[IR_POINTER] = pointer_type(t, SPACE_GENERIC);
    start_globals(t);
}

LLVMTypeRef pointer_type(const Translator *t, IrSpace space) {
    return LLVMPointerTypeInContext(t->context, t->backend->address_spaces[space]);
}

LLVMTypeRef type_of(const Translator *t, const IrValue *value) {
    if (value->is_varying)
        return t->vectors[value->type];
    if (value->type != IR_POINTER)
        return t->types[value->type];
    return pointer_type(t, value->op == IR_ADDRESS ? value->object->space : value->space);
}

static bool is_vector(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }
static LLVMTypeRef element_of(LLVMTypeRef type) { return is_vector(type) ? LLVMGetElementType(type) : type; }

LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMTypeRef type) {
    return is_vector(type) ? LLVMVectorType(element, LLVMGetVectorSize(type)) : element;
}

LLVMValueRef spread_to(const Translator *t, LLVMValueRef scalar, LLVMTypeRef type) {
    if (!is_vector(type))
        return scalar;
    LLVMTypeRef word = LLVMInt32TypeInContext(t->context);
    LLVMValueRef first = LLVMBuildInsertElement(t->builder, LLVMGetPoison(type), scalar, LLVMConstNull(word), "");
    return LLVMBuildShuffleVector(t->builder, first, LLVMGetPoison(type), LLVMConstNull(shaped_like(word, type)), "");
}

LLVMValueRef integer_like(const Translator *t, LLVMTypeRef type, uint64_t bits) {
    return spread_to(t, LLVMConstInt(element_of(type), bits, false), type);
}

LLVMValueRef real_like(const Translator *t, LLVMTypeRef type, double number) {
    return spread_to(t, LLVMConstReal(element_of(type), number), type);
}

static LLVMValueRef cast_pointer(Translator *t, LLVMValueRef pointer, LLVMTypeRef type) {
    if (LLVMTypeOf(pointer) == type)
        return pointer;
    if (is_vector(type))
        return t->backend->widen(t, pointer, type);
    if (LLVMIsAConstantPointerNull(pointer))
        return LLVMConstNull(type);
    LLVMValueRef generic = LLVMBuildAddrSpaceCast(t->builder, pointer, t->types[IR_POINTER], "");
    return LLVMBuildAddrSpaceCast(t->builder, generic, type, "");
}

LLVMValueRef bits_as(Translator *t, LLVMValueRef bits, const IrValue *leaf) {
    if (leaf->type == IR_POINTER)
        return cast_pointer(t, LLVMBuildIntToPtr(t->builder, bits, t->types[IR_POINTER], ""), type_of(t, leaf));
    if (ir_is_float(leaf->type))
        return LLVMBuildBitCast(t->builder, resize_unsigned(t, bits, ir_integer_type(ir_width(leaf->type))),
                                t->types[leaf->type], "");
    return resize_unsigned(t, bits, leaf->type);
}

// Leaves are visible everywhere, so they are computed in the entry block.
static LLVMValueRef translate_leaf(Translator *t, const IrValue *leaf) {
    LLVMBuilderRef builder = t->builder;
    t->builder = t->session->builders[1];
    LLVMValueRef result =
        ir_is_constant(leaf) ? bits_as(t, constant_of(t, IR_I64, leaf->bits), leaf) : t->backend->leaf(t, leaf);
    result = cast_pointer(t, result ? result : global_of(t, leaf->object), type_of(t, leaf));
    t->builder = builder;
    return result;
}

LLVMValueRef value_of(Translator *t, const IrValue *value) {
    if (!t->values[value->id])
        t->values[value->id] = translate_leaf(t, value);
    return t->values[value->id];
}

LLVMValueRef value_as(Translator *t, const IrValue *value, LLVMTypeRef type) {
    return cast_pointer(t, value_of(t, value), type);
}

static LLVMValueRef call(Translator *t, LLVMValueRef function, LLVMValueRef *arguments, unsigned count) {
    return LLVMBuildCall2(t->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef call_intrinsic(Translator *t, const char *name, LLVMValueRef *arguments, unsigned count) {
    const unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    if (!id)
        return NULL;
    LLVMTypeRef form = count ? LLVMTypeOf(arguments[0]) : NULL;
    return call(t, LLVMGetIntrinsicDeclaration(t->session->module, id, &form, LLVMIntrinsicIsOverloaded(id) ? 1 : 0),
                arguments, count);
}

LLVMValueRef *generic_operands(Translator *t, const IrValue *value) {
    LLVMValueRef *operands = ARENA_ARRAY(t->arena, LLVMValueRef, value->operand_count + 1);
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = value_as(t, value->operands[i], t->types[value->operands[i]->type]);
    return operands;
}

LLVMValueRef call_with_operands(Translator *t, const char *intrinsic, const IrValue *value) {
    return call_intrinsic(t, intrinsic, generic_operands(t, value), value->operand_count);
}

LLVMTypeRef signature_of(Translator *t, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count, bool is_variadic) {
    LLVMTypeRef *types = ARENA_ARRAY(t->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMFunctionType(result, types, count, is_variadic);
}

LLVMValueRef call_assembly(Translator *t, LLVMTypeRef result, const char *code, const char *constraints,
                           bool has_effect, LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef type = signature_of(t, result, arguments, count, false);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, code, strlen(code), constraints, strlen(constraints), has_effect,
                                             false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef instruction = LLVMBuildCall2(t->builder, type, assembly, arguments, count, "");
    const char *const attributes[] = {has_effect ? "convergent" : "memory", "nounwind", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        LLVMAddCallSiteAttribute(instruction, LLVMAttributeFunctionIndex, named_attribute(t, attributes[i], 0));
    return instruction;
}

LLVMValueRef call_external(Translator *t, LLVMTypeRef result, const char *name, bool is_variadic,
                           LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef type = signature_of(t, result, arguments, is_variadic ? 1 : count, is_variadic);
    LLVMValueRef function = LLVMGetNamedFunction(t->session->module, name);
    if (!function)
        function = LLVMAddFunction(t->session->module, name, type);
    return LLVMBuildCall2(t->builder, type, function, arguments, count, "");
}

LLVMValueRef resize_unsigned(Translator *t, LLVMValueRef integer, IrType type) {
    return LLVMBuildIntCast2(t->builder, integer, t->types[type], false, "");
}

LLVMValueRef offset_by(Translator *t, LLVMValueRef pointer, uint64_t bytes) {
    LLVMValueRef offset = constant_of(t, IR_I64, bytes);
    return bytes ? LLVMBuildGEP2(t->builder, t->types[IR_I8], pointer, &offset, 1, "") : pointer;
}

static LLVMValueRef with_alignment(LLVMValueRef access, uint64_t alignment) {
    LLVMSetAlignment(access, (unsigned)smaller(alignment, 256));
    return access;
}

LLVMValueRef load_aligned(Translator *t, LLVMTypeRef type, LLVMValueRef pointer, uint64_t alignment) {
    return with_alignment(LLVMBuildLoad2(t->builder, type, pointer, ""), alignment);
}

LLVMValueRef store_aligned(Translator *t, LLVMValueRef pointer, LLVMValueRef value, uint64_t alignment) {
    return with_alignment(LLVMBuildStore(t->builder, value, pointer), alignment);
}

LLVMValueRef load_parameter(Translator *t, const IrValue *leaf, LLVMValueRef start) {
    const uint64_t alignment = t->kernel->parameters.items[leaf->parameter.index].type->alignment;
    const uint64_t offset = (uint64_t)sign_extend(leaf->parameter.offset, 32);
    const IrType stored = leaf->type == IR_BOOL ? IR_I8 : leaf->type;
    LLVMValueRef loaded = load_aligned(t, t->types[stored], offset_by(t, start, offset),
                                       UINT64_C(1) << trailing_zeros(alignment | offset));
    return leaf->type == IR_BOOL ? LLVMBuildIsNotNull(t->builder, loaded, "") : loaded;
}

LLVMAttributeRef named_attribute(const Translator *t, const char *name, uint64_t number) {
    return LLVMCreateEnumAttribute(t->context, LLVMGetEnumAttributeKindForName(name, strlen(name)), number);
}

void set_metadata(const Translator *t, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(t->context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(t->context, node));
}
