// Tells LLVM which loads and stores cannot meet, from the regions that mark_restricted has given them.
//
// The `noalias` of a parameter would not do: LLVM takes it to mean that no barrier brings in what other threads wrote.
#include <string.h>

#include "codegen/llvm/translator.h"

static LLVMMetadataRef named_node(Translator *t, const char *name, LLVMMetadataRef parent) {
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(t->context, name, strlen(name)), parent};
    return LLVMMDNodeInContext2(t->context, parts, parent ? 2 : 1);
}

static void set_scopes(Translator *t, LLVMValueRef access, const char *kind, uint32_t regions) {
    LLVMMetadataRef domain = named_node(t, "regions", NULL), scopes[32];
    unsigned count = 0;
    for (unsigned i = 0; i < COUNT_OF(scopes); i++)
        if (regions >> i & 1)
            scopes[count++] = named_node(t, (const char[]){(char)('A' + i), 0}, domain);
    set_metadata(t, access, kind, LLVMMDNodeInContext2(t->context, scopes, count));
}

uint32_t regions_of_kernel(const IrFunction *kernel) {
    uint32_t regions = 0;
    IR_WALK (value, &kernel->body)
        if (ir_is_access(value))
            regions |= value->access.regions;
    return regions;
}

void add_alias_scopes(Translator *t, const IrValue *value, LLVMValueRef access) {
    const uint32_t own = value->access.regions, others = t->regions & ~own;
    if (!own || !others)
        return;
    set_scopes(t, access, "alias.scope", own);
    set_scopes(t, access, "noalias", others);
}
