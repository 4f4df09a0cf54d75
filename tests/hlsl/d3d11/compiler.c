// A d3dcompiler_47.dll for Wine, whose own cannot compile compute shaders. It leaves the source in request.hlsl, names
// the entry point on standard output, and waits for under_wine.py to answer with the size of reply.dxbc.
#ifdef _WIN32
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    ID3DBlob interface_;
    SIZE_T size;
    char bytes[];
} Blob;

static ULONG WINAPI release(ID3DBlob *blob) {
    free(blob);
    return 0;
}

static void *WINAPI bytes_of(ID3DBlob *blob) { return ((Blob *)blob)->bytes; }
static SIZE_T WINAPI size_of(ID3DBlob *blob) { return ((Blob *)blob)->size; }

static ID3D10BlobVtbl methods = {.Release = release, .GetBufferPointer = bytes_of, .GetBufferSize = size_of};

HRESULT WINAPI D3DCompile(const void *source, SIZE_T length, const char *name, const D3D_SHADER_MACRO *macros,
                          ID3DInclude *include, const char *entry, const char *profile, UINT flags, UINT effect_flags,
                          ID3DBlob **code, ID3DBlob **messages) {
    (void)name, (void)include, (void)flags, (void)effect_flags, (void)messages;
    FILE *request = fopen("request.hlsl", "wb");
    for (; macros->Name; macros++)
        fprintf(request, "#define %s %s\n", macros->Name, macros->Definition);
    fwrite(source, 1, length, request);
    fclose(request);
    printf("compile %s %s\n", entry, profile);
    fflush(stdout);

    char answer[32];
    const SIZE_T size = fgets(answer, sizeof answer, stdin) ? strtoul(answer, NULL, 10) : 0;
    if (!size)
        return E_FAIL;
    Blob *blob = malloc(sizeof *blob + size);
    FILE *reply = fopen("reply.dxbc", "rb");
    blob->interface_.lpVtbl = &methods;
    blob->size = fread(blob->bytes, 1, size, reply);
    fclose(reply);
    *code = &blob->interface_;
    return S_OK;
}
#else
typedef int only_on_windows;
#endif
