// The translation of kc's IR into LLVM's, as far as PTX and the CPU share it.
//
// kc's operations have a result for every input, so nothing here may give LLVM poison or undefined behaviour to
// exploit: no `inbounds`, `mustprogress` or `unreachable`, and `nsw` only for `no_wrap`.
#ifndef KC_CODEGEN_LLVM_TRANSLATOR_H
#define KC_CODEGEN_LLVM_TRANSLATOR_H

#include "codegen/llvm/session.h"
#include "ir/ir.h"

typedef struct Translator Translator;

// What differs between the two.
typedef struct {
    unsigned address_spaces[SPACE_LOCAL + 1]; // LLVM's number for each IrSpace
    const char *private_prefix;               // starts the symbols that no source name may clash with
    uint32_t granule;                         // of the size and alignment of global variables
    uint32_t block_limit;                     // if not 0, longer runs of instructions are cut into several blocks
    LLVMDWARFEmissionKind line_information;

    // The value of a parameter, builtin or address, or NULL for an object that is one of LLVM's global variables.
    LLVMValueRef (*leaf)(Translator *t, const IrValue *leaf);

    // Translates an instruction in the target's own way, or gives NULL to take the common one. For an instruction
    // with no value, anything but NULL will do.
    LLVMValueRef (*instruction)(Translator *t, const IrValue *value);

    void (*end_thread)(Translator *t);

    // Makes a scalar into a vector of `type`. Only gang forms need it.
    LLVMValueRef (*widen)(Translator *t, LLVMValueRef scalar, LLVMTypeRef type);
} Backend;

// Where the breaks and the repeat of a construct go.
typedef struct {
    LLVMBasicBlockRef exit, header;
} Labels;

struct Translator {
    Session *session;
    const Backend *backend;
    const IrModule *source;
    const char *symbol_prefix;
    Arena *arena;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef types[IR_POINTER + 1];   // the pointer is the generic one
    LLVMTypeRef vectors[IR_POINTER + 1]; // for varying values, in a gang form
    LLVMValueRef *globals;               // by object id
    IrObjectList uninitialised;          // globals that still lack their initial value

    // These are for the kernel in hand.
    const IrFunction *kernel;
    LLVMValueRef function;
    LLVMValueRef *values; // by id
    Labels **labels;      // by id
    uint32_t run_length;  // of the current basic block
    uint32_t regions;     // those that its accesses touch
    LLVMMetadataRef subprogram;
    Table line_scopes; // by source file
};

// translator.c: the module, values and small helpers.

void translator_start(Translator *t, Session *session, const Backend *backend, const IrModule *source,
                      const char *symbol_prefix);

LLVMTypeRef pointer_type(const Translator *t, IrSpace space);
LLVMTypeRef type_of(const Translator *t, const IrValue *value);
LLVMValueRef value_of(Translator *t, const IrValue *value);
LLVMValueRef value_as(Translator *t, const IrValue *value, LLVMTypeRef type); // casts a pointer, or widens

static inline LLVMValueRef operand_of(Translator *t, const IrValue *value, uint32_t index) {
    return value_of(t, value->operands[index]);
}

// A vector with a scalar in each lane, if `type` is a vector's; else the scalar.
LLVMValueRef spread_to(const Translator *t, LLVMValueRef scalar, LLVMTypeRef type);

// These take the type of a scalar or of a vector.
LLVMValueRef integer_like(const Translator *t, LLVMTypeRef type, uint64_t bits);
LLVMValueRef real_like(const Translator *t, LLVMTypeRef type, double number);
LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMTypeRef type);

static inline LLVMValueRef constant_of(const Translator *t, IrType type, uint64_t bits) {
    return integer_like(t, t->types[type], bits);
}

// An instruction's operands, with generic pointers, and room for one more.
LLVMValueRef *generic_operands(Translator *t, const IrValue *value);

// The type of a function that takes these arguments.
LLVMTypeRef signature_of(Translator *t, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count, bool is_variadic);

// An array and its length, as arguments.
#define VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)

// An intrinsic that has several forms is taken in that of its first argument.
LLVMValueRef call_intrinsic(Translator *t, const char *name, LLVMValueRef *arguments, unsigned count);
LLVMValueRef call_with_operands(Translator *t, const char *intrinsic, const IrValue *value);
LLVMValueRef call_assembly(Translator *t, LLVMTypeRef result, const char *code, const char *constraints,
                           bool has_effect, LLVMValueRef *arguments, unsigned count);

// The function of that name outside the module. With `is_variadic` it has one fixed parameter.
LLVMValueRef call_external(Translator *t, LLVMTypeRef result, const char *name, bool is_variadic,
                           LLVMValueRef *arguments, unsigned count);

LLVMValueRef resize_unsigned(Translator *t, LLVMValueRef integer, IrType type);
LLVMValueRef offset_by(Translator *t, LLVMValueRef pointer, uint64_t bytes);
LLVMValueRef load_aligned(Translator *t, LLVMTypeRef type, LLVMValueRef pointer, uint64_t alignment);
LLVMValueRef store_aligned(Translator *t, LLVMValueRef pointer, LLVMValueRef value, uint64_t alignment);

// The scalar that a PARAMETER names, given where the parameter starts in memory.
LLVMValueRef load_parameter(Translator *t, const IrValue *leaf, LLVMValueRef start);

// Bits as a value of the leaf's type: they are an integer at least as wide.
LLVMValueRef bits_as(Translator *t, LLVMValueRef bits, const IrValue *leaf);

LLVMAttributeRef named_attribute(const Translator *t, const char *name, uint64_t number);

void set_metadata(const Translator *t, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);

// alias_scopes.c

uint32_t regions_of_kernel(const IrFunction *kernel);
void add_alias_scopes(Translator *t, const IrValue *value, LLVMValueRef access);

// control_flow.c

// Fills `function` with the kernel's body and returns the block where that starts. The builder is left at the end of
// the entry block, which computes the leaves and still needs its branch.
LLVMBasicBlockRef translate_kernel(Translator *t, const IrFunction *kernel, LLVMValueRef function);

// A new last block of the function.
LLVMBasicBlockRef add_block(Translator *t);

// operations.c: NULL for an operation that has no common form.
LLVMValueRef translate_operation(Translator *t, const IrValue *value);

// globals.c

// Declares the constant variables, in the order that check_module_limits has measured.
void start_globals(Translator *t);

LLVMValueRef global_of(Translator *t, const IrObject *object);

// Adds the variables that only the host uses, and gives all their initial values.
void finish_globals(Translator *t);

// lines.c: these do nothing without -g.

void lines_begin_kernel(Translator *t);
void lines_set(Translator *t, Location location);

#endif
