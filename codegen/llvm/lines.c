// -g: the source line and column of each instruction, as LLVM's debug metadata.
#include <string.h>

#include "codegen/llvm/translator.h"

static LLVMMetadataRef describe_file(LLVMDIBuilderRef builder, const SourceFile *file) {
    const char *path = file ? file->path : "unknown";
    return LLVMDIBuilderCreateFile(builder, path, strlen(path), "", 0);
}

static void add_module_flag(Translator *t, const char *name, unsigned number) {
    LLVMAddModuleFlag(t->session->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(constant_of(t, IR_I32, number)));
}

static LLVMDIBuilderRef debug_builder(Translator *t, const SourceFile *file) {
    if (t->session->debug_builder)
        return t->session->debug_builder;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(t->session->module);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC_plus_plus, describe_file(builder, file), "kc", 2,
                                   true, "", 0, 0, "", 0, t->backend->line_information, 0, false, false, "", 0, "", 0);
    add_module_flag(t, "Debug Info Version", LLVMDebugMetadataVersion());
    return t->session->debug_builder = builder;
}

void lines_begin_kernel(Translator *t) {
    if (!t->source->has_line_info)
        return;
    const Location location = location_outermost(t->kernel->location);
    const unsigned line = location.file ? location_line_column(location).line : 0;
    LLVMDIBuilderRef builder = debug_builder(t, location.file);
    LLVMMetadataRef file = describe_file(builder, location.file);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    t->subprogram = LLVMDIBuilderCreateFunction(builder, file, t->kernel->name, strlen(t->kernel->name), "", 0, file,
                                                line, type, false, true, line, LLVMDIFlagZero, true);
    t->line_scopes = (Table){.arena = t->arena};
    table_set_pointer(&t->line_scopes, location.file, t->subprogram);
    LLVMSetSubprogram(t->function, t->subprogram);
    for (size_t i = 0; i < COUNT_OF(t->session->builders); i++)
        LLVMSetCurrentDebugLocation2(t->session->builders[i],
                                     LLVMDIBuilderCreateDebugLocation(t->context, line, 0, t->subprogram, NULL));
}

// Code from the prelude, or from nowhere, stays with the line before it.
void lines_set(Translator *t, Location location) {
    if (!t->source->has_line_info)
        return;
    location = location_outermost(location);
    if (!location.file || location.file->is_builtin)
        return;
    LLVMMetadataRef scope = table_find_pointer(&t->line_scopes, location.file);
    if (!scope) {
        LLVMDIBuilderRef builder = t->session->debug_builder;
        scope = LLVMDIBuilderCreateLexicalBlockFile(builder, t->subprogram, describe_file(builder, location.file), 0);
        table_set_pointer(&t->line_scopes, location.file, scope);
    }
    const LineColumn place = location_line_column(location);
    LLVMSetCurrentDebugLocation2(t->builder,
                                 LLVMDIBuilderCreateDebugLocation(t->context, place.line, place.column, scope, NULL));
}
