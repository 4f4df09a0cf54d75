// The validator and the disassembler of SPIRV-Tools.
#include <spirv-tools/libspirv.h>
#include <string.h>

#include "codegen/spirv/emitter.h"

// An arena's memory is aligned for any type.
static spv_const_binary_t words_of(const Text *binary) {
    return (spv_const_binary_t){(const uint32_t *)(const void *)binary->bytes, binary->length / sizeof(uint32_t)};
}

static bool succeeded(spv_result_t result, spv_diagnostic cause, Diagnostics *diagnostics) {
    const char *message = cause ? cause->error : "no cause is given";
    if (result != SPV_SUCCESS && (strstr(message, "limit") || strstr(message, "exceed")))
        report_error(diagnostics, (Location){0}, "the code is past a limit of SPIR-V: %s", message);
    else if (result != SPV_SUCCESS)
        report_error(diagnostics, (Location){0}, "internal error: the SPIR-V is not valid: %s", message);
    spvDiagnosticDestroy(cause);
    return result == SPV_SUCCESS;
}

bool spirv_validate(const Text *binary, Diagnostics *diagnostics) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetFriendlyNames(options, false); // making them up takes time quadratic in equal names
    spv_const_binary_t words = words_of(binary);
    spv_diagnostic cause = NULL;
    const spv_result_t result = spvValidateWithOptions(context, options, &words, &cause);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return succeeded(result, cause, diagnostics);
}

bool disassemble_spirv(const Text *binary, Diagnostics *diagnostics, Text *out) {
    const uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
    const spv_const_binary_t words = words_of(binary);
    spv_text text = NULL;
    spv_diagnostic cause = NULL;
    const spv_result_t result = spvBinaryToText(context, words.code, words.wordCount, style, &text, &cause);
    spvContextDestroy(context);
    if (result == SPV_SUCCESS)
        text_append_bytes(out, text->str, text->length);
    spvTextDestroy(text);
    return succeeded(result, cause, diagnostics);
}
