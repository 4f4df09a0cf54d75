// The front end's steps, in order.
#include "frontend/frontend.h"

#include "frontend/generate/generator.h"

static IrModule *compile(Checker *checker) {
    Span file;
    lexemes_define_keywords(&checker->symbols);
    if (!preprocess(&checker->symbols, checker->options, checker->diagnostics, &checker->source) ||
        !lexemes_from_tokens(&checker->symbols, checker->source.tokens, 1, checker->diagnostics, &file))
        return NULL;
    note_template_names(checker, file);
    checker->global = checker->context.scope = scope_create(checker, SCOPE_OF_NAMESPACE, NULL);
    declare_all(checker, file);
    return checker->is_exhausted ? NULL : generate_module(checker, choose_kernels(checker));
}

IrModule *frontend_compile(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics) {
    // The checker asks whether there has been an error, and must not see those of an earlier target.
    const unsigned earlier_errors = diagnostics->error_count;
    const Table table = {.arena = arena};
    Checker checker = {arena,
                       options,
                       {table},
                       {table},
                       .diagnostics = diagnostics,
                       .user_diagnostics = diagnostics,
                       .entities = table};
    diagnostics->error_count = 0;
    IrModule *module = compile(&checker);
    diagnostics->error_count += earlier_errors;
    return module;
}
