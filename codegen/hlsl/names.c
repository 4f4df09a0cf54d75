#include "codegen/hlsl/names.h"

#include <string.h>

#include "codegen/hlsl/hlsl.h"

enum { LONGEST_NAME = 96 };

// The keywords of FXC, DXC, glslang and vkd3d, then the functions and variables that the back end itself writes.
static const char reserved[] =
    " AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer"
    " ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader InputPatch"
    " LineStream NULL OutputPatch PixelShader PointStream RasterizerState RayDesc RayQuery RenderTargetView"
    " SamplerComparisonState SamplerState StructuredBuffer SubpassInput SubpassInputMS TriangleStream VertexShader"
    " asm asm_fragment auto break case catch cbuffer center centroid char class column_major compile compile_fragment"
    " const const_cast continue default defined delete discard do dynamic_cast else enum explicit export extern false"
    " for friend fxgroup globallycoherent goto groupshared if in indices inline inout interface layout line lineadj"
    " linear long matrix mutable namespace new nointerpolation noperspective operator out packoffset payload"
    " pixelfragment pixelshader point precise primitives private protected public register reinterpret_cast"
    " reordercoherent return row_major sample shared short signed sizeof snorm stateblock stateblock_state static"
    " static_cast string struct switch tbuffer template this throw triangle triangleadj true try typedef typename"
    " uniform union unorm unsigned using vector vertexfragment vertexshader vertices virtual void volatile while"
    " abs asdouble asfloat asint asuint ceil countbits firstbithigh floor fma mad max min reversebits rsqrt sqrt"
    " cos exp2 log2 round sin trunc"
    " AllMemoryBarrier AllMemoryBarrierWithGroupSync GroupMemoryBarrier GroupMemoryBarrierWithGroupSync"
    " threadIdx blockDim groupIdx rotl rotr funnel_left funnel_right"
    " double_bits double_from_bits is_nan is_nan_double floor_double ceil_double sqrt_double root_error"
    " mul_high mul_high_signed warp_ballot warp_shuffle ";

// Each may have a size after it, as in float4 and int3x3.
static const char *const scalar_types[] = {
    "bool",     "int",      "uint",      "dword",      "half",      "float",          "double",          "min10float",
    "min12int", "min16int", "min16uint", "min16float", "int16_t",   "int32_t",        "int64_t",         "uint16_t",
    "uint32_t", "uint64_t", "float16_t", "float32_t",  "float64_t", "int8_t4_packed", "uint8_t4_packed",
};

// No name may start with one of these: they begin families of types, functions and macros.
static const char *const reserved_prefixes[] = {"KC_",
                                                "RW",
                                                "Texture",
                                                "RasterizerOrdered",
                                                "Interlocked",
                                                "WaveGet",
                                                "WaveRead",
                                                "WaveActive",
                                                "gl_",
                                                "FeedbackTexture",
                                                "RAY_FLAG_",
                                                "RAYTRACING_",
                                                "HIT_KIND_",
                                                "COMMITTED_",
                                                "CANDIDATE_",
                                                "STATE_OBJECT_",
                                                "SAMPLER_FEEDBACK_",
                                                "ResourceDescriptorHeap",
                                                "SamplerDescriptorHeap",
                                                "GL_",
                                                "SV_",
                                                "__"};

static bool is_size(const char *text) {
    if (*text < '1' || *text > '4')
        return !*text;
    return !text[1] || (text[1] == 'x' && text[2] >= '1' && text[2] <= '4' && !text[3]);
}

// The words of the effects framework, which FXC takes in any case.
static bool is_effect_word(const char *word) {
    static const char *const words[] = {"asm",         "decl",    "pass",          "technique",  "technique10",
                                        "technique11", "texture", "texture1d",     "texture2d",  "texture3d",
                                        "texturecube", "sampler", "sampler1d",     "sampler2d",  "sampler3d",
                                        "samplercube", "dword",   "sampler_state", "vector",     "matrix",
                                        "float",       "string",  "vertexshader",  "pixelshader"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t at = 0;
        while (word[at] && (word[at] | 32) == (words[i][at] | 32))
            at++;
        if (!word[at] && !words[i][at])
            return true;
    }
    return false;
}

static bool is_reserved(const char *word) {
    const size_t length = strlen(word);
    for (const char *at = reserved; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++)
        if (starts_with(word, scalar_types[i]) && is_size(word + strlen(scalar_types[i])))
            return true;
    if (length && word[length - 1] == '_')
        return false;
    for (size_t i = 0; i < COUNT_OF(reserved_prefixes); i++)
        if (starts_with(word, reserved_prefixes[i]))
            return true;
    return is_effect_word(word);
}

static bool is_entry(const IrModule *module, const char *name) {
    VECTOR_FOR_EACH (kernel, &module->functions)
        if (strcmp((*kernel)->entry, name) == 0)
            return true;
    return false;
}

const char *hlsl_entry_name(Arena *arena, const IrFunction *kernel) {
    const char *name = kernel->entry;
    if (is_reserved(name))
        do
            name = arena_format(arena, "%s_", name);
        while (is_entry(kernel->module, name));
    return name;
}

// What the table holds under a name: the last number that has been tried after it.
static uint32_t *find_counter(const Names *names, const char *name) {
    uint32_t *counter = NULL;
    for (; names && !counter; names = names->outer)
        counter = table_find_string(&names->taken, name);
    return counter;
}

void names_take(Names *names, const char *name) {
    uint32_t *counter = ARENA_NEW(names->taken.arena, uint32_t);
    *counter = 1;
    table_set_string(&names->taken, name, counter);
}

static bool is_letter_or_digit(char c) { return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); }

// Letters and digits, with one underscore for each run of anything else between them.
static const char *make_identifier(Arena *arena, const char *text) {
    char name[LONGEST_NAME + 3] = {0};
    size_t length = 0;
    for (const char *at = text; *at && length < LONGEST_NAME; at++) {
        if (!is_letter_or_digit(*at))
            continue;
        if (!length && *at <= '9')
            name[length++] = 'v';
        else if (length && !is_letter_or_digit(at[-1]))
            name[length++] = '_';
        name[length++] = *at;
    }
    return arena_format(arena, is_reserved(name) ? "%s_" : "%s", length ? name : "v");
}

const char *names_make(Names *names, const char *wanted) {
    Arena *arena = names->taken.arena;
    const char *name = NULL;
    if (!wanted) {
        do
            name = arena_format(arena, "t%u", ++names->temporaries);
        while (find_counter(names, name));
    } else if (find_counter(names, name = make_identifier(arena, wanted))) {
        const char *stem = name, *tail = stem[strlen(stem) - 1] == '_' ? "_" : "";
        if (!table_find_string(&names->taken, stem))
            names_take(names, stem);
        uint32_t *counter = find_counter(names, stem);
        do
            name = arena_format(arena, "%s%s%u%s", stem, *tail ? "" : "_", ++*counter, tail);
        while (find_counter(names, name));
    }
    names_take(names, name);
    return name;
}
