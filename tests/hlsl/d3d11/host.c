// Launches the kernels of image.k and slots.k on Direct3D 11 through their stubs. under_wine.py builds and runs it.
#ifdef _WIN32
#define COBJMACROS
#define INITGUID
#include <d3d11_1.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image.kc.h"
#include "slots.kc.h"

enum { PIXELS = 3762013, WORDS = 256, THREADS = 32 };

static kc_context *context;
static unsigned image[PIXELS], words[WORDS];
static const kc_launch one_block = {.grid = {1, 1, 1}, .block = {THREADS, 1, 1}};

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            printf("line %d: not %s; the last error: %s\n", __LINE__, #condition, kc_error(context));                  \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)
#define OK(call) CHECK((call) == KC_OK)
#define REFUSED(call, status, word) CHECK((call) == (status) && strstr(kc_error(context), word))

// Gives the context a copy of its methods, those of Direct3D 11.1 too, in which one can be replaced.
static ID3D11DeviceContextVtbl *watch(ID3D11DeviceContext *commands) {
    static union {
        ID3D11DeviceContext1Vtbl all;
        ID3D11DeviceContextVtbl oldest;
    } methods;
    memcpy(&methods, commands->lpVtbl, sizeof methods);
    commands->lpVtbl = &methods.oldest;
    return &methods.oldest;
}

static void(WINAPI *real_dispatch)(ID3D11DeviceContext *, UINT, UINT, UINT);
static unsigned dispatches, widest, groups;

static void WINAPI count_dispatch(ID3D11DeviceContext *commands, UINT x, UINT y, UINT z) {
    dispatches++;
    widest = max(max(widest, x), max(y, z));
    groups += x * y * z;
    real_dispatch(commands, x, y, z);
}

static void(WINAPI *real_set_resources)(ID3D11DeviceContext *, UINT, UINT, ID3D11ShaderResourceView *const *);

// Windows binds null for a resource that is bound as an output too. Wine does not look at the pixel shader's UAVs.
static void WINAPI set_resources_by_the_book(ID3D11DeviceContext *commands, UINT first, UINT count,
                                             ID3D11ShaderResourceView *const *views) {
    ID3D11UnorderedAccessView *outputs[D3D11_PS_CS_UAV_REGISTER_COUNT];
    ID3D11DeviceContext_OMGetRenderTargetsAndUnorderedAccessViews(commands, 0, NULL, NULL, 0, ARRAYSIZE(outputs),
                                                                  outputs);
    for (UINT i = 0; i < count; i++) {
        ID3D11ShaderResourceView *view = views[i];
        for (UINT j = 0; j < ARRAYSIZE(outputs) && view; j++) {
            ID3D11Resource *read, *written = NULL;
            ID3D11ShaderResourceView_GetResource(view, &read);
            if (outputs[j])
                ID3D11UnorderedAccessView_GetResource(outputs[j], &written);
            view = read == written ? NULL : view;
        }
        real_set_resources(commands, first + i, 1, &view);
    }
}

static ID3D11Buffer *own_buffer(ID3D11Device *device, UINT bytes, UINT stride, const void *data) {
    const D3D11_BUFFER_DESC description = {.ByteWidth = bytes,
                                           .BindFlags = D3D11_BIND_UNORDERED_ACCESS,
                                           .MiscFlags = D3D11_RESOURCE_MISC_BUFFER_STRUCTURED,
                                           .StructureByteStride = stride};
    const D3D11_SUBRESOURCE_DATA contents = {data, 0, 0};
    ID3D11Buffer *buffer;
    CHECK(SUCCEEDED(ID3D11Device_CreateBuffer(device, &description, &contents, &buffer)));
    return buffer;
}

static kc_status add_bytecode(const char *entry, const char *path, size_t cut) {
    static char bytecode[1 << 16];
    FILE *file = fopen(path, "rb");
    const size_t bytes = fread(bytecode, 1, sizeof bytecode, file);
    fclose(file);
    return kc_add_bytecode(context, &kc_module_image, entry, 0, bytecode, bytes - cut);
}

// On the caller's own context and buffer, from precompiled bytecode.
static void large_grid(void) {
    ID3D11Device *device;
    ID3D11DeviceContext *commands;
    CHECK(SUCCEEDED(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &device,
                                      NULL, &commands)));
    real_dispatch = commands->lpVtbl->Dispatch;
    watch(commands)->Dispatch = count_dispatch;
    OK(kc_open_d3d11(commands, &context));
    REFUSED(add_bytecode("invert_and_sum", "invert_and_sum.dxbc", 1), KC_ERROR_ARGUMENT, "no whole");
    REFUSED(add_bytecode("missing", "invert_and_sum.dxbc", 0), KC_ERROR_ARGUMENT, "no entry point");
    OK(add_bytecode("invert_and_sum", "invert_and_sum.dxbc", 0));

    unsigned wanted = 0, total;
    for (unsigned i = 0; i < PIXELS; i++)
        wanted += image[i] = i % 251;
    ID3D11Buffer *own = own_buffer(device, sizeof image, 4, image), *wide = own_buffer(device, 64, 16, image);
    ID3D11UnorderedAccessView *bound, *afterwards;
    CHECK(SUCCEEDED(ID3D11Device_CreateUnorderedAccessView(device, (ID3D11Resource *)own, NULL, &bound)));
    ID3D11DeviceContext_CSSetUnorderedAccessViews(commands, 5, 1, &bound, NULL);
    kc_buffer pixels = {(uintptr_t)own, 0, sizeof image}, sum;
    OK(kc_alloc(context, sizeof total, &sum));
    OK(kc_zero(context, sum));

    const kc_launch launch = {.grid = {PIXELS, 1, 1}, .block = {1, 1, 1}};
    REFUSED(image_invert_and_sum(context, one_block, pixels, sum), KC_ERROR_LIMIT, "1x1x1");
    REFUSED(image_invert_and_sum(context, launch, (kc_buffer){(uintptr_t)wide, 0, 64}, sum), KC_ERROR_ARGUMENT,
            "stride");
    REFUSED(image_invert_and_sum(context, launch, (kc_buffer){(uintptr_t)own, 4, sizeof image}, sum), KC_ERROR_ARGUMENT,
            "past");
    REFUSED(image_invert_and_sum(context, launch, pixels, pixels), KC_ERROR_ARGUMENT, "overlap");
    CHECK(dispatches == 0);
    OK(image_invert_and_sum(context, launch, pixels, sum));
    OK(kc_read(context, sum, &total, sizeof total));
    OK(kc_read(context, pixels, image, sizeof image));
    CHECK(total == wanted);
    for (unsigned i = 0; i < PIXELS; i++)
        CHECK(image[i] == 255 - i % 251);
    CHECK(groups == PIXELS && widest <= 65535);
    ID3D11DeviceContext_CSGetUnorderedAccessViews(commands, 5, 1, &afterwards);
    CHECK(afterwards == bound);
    printf("%u groups in %u dispatches of at most %u on %s\n", groups, dispatches, widest, kc_device_name(context));
    kc_close(context);
}

// The caller is in the middle of a frame: its pixel shader writes the kernel's input and its output.
static void callers_bindings(void) {
    ID3D11Device *device;
    ID3D11DeviceContext *commands;
    ID3D11DeviceContext1 *commands_1;
    CHECK(SUCCEEDED(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &device,
                                      NULL, &commands)));
    CHECK(SUCCEEDED(ID3D11DeviceContext_QueryInterface(commands, &IID_ID3D11DeviceContext1, (void **)&commands_1)));
    OK(kc_open_d3d11(commands, &context));
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = i;
    kc_buffer buffers[2];
    ID3D11UnorderedAccessView *outputs[2], *outputs_after[2];
    for (unsigned i = 0; i < 2; i++) {
        OK(kc_alloc(context, sizeof words, &buffers[i]));
        OK(kc_write(context, buffers[i], words, sizeof words));
        ID3D11Resource *resource = (ID3D11Resource *)(uintptr_t)buffers[i].handle;
        CHECK(SUCCEEDED(ID3D11Device_CreateUnorderedAccessView(device, resource, NULL, &outputs[i])));
    }
    const D3D11_TEXTURE2D_DESC picture = {
        4, 4, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, .BindFlags = D3D11_BIND_RENDER_TARGET};
    ID3D11Texture2D *texture;
    ID3D11RenderTargetView *target, *target_after;
    CHECK(SUCCEEDED(ID3D11Device_CreateTexture2D(device, &picture, NULL, &texture)));
    CHECK(SUCCEEDED(ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)texture, NULL, &target)));
    ID3D11DeviceContext_OMSetRenderTargetsAndUnorderedAccessViews(commands, 1, &target, NULL, 2, 2, outputs, NULL);

    const D3D11_BUFFER_DESC description = {.ByteWidth = 4096, .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
    ID3D11Buffer *constants[2], *constants_after[2];
    CHECK(SUCCEEDED(ID3D11Device_CreateBuffer(device, &description, NULL, &constants[0])));
    constants[1] = constants[0];
    const UINT firsts[2] = {32, 0}, counts[2] = {16, 48};
    UINT firsts_after[2], counts_after[2];
    ID3D11DeviceContext1_CSSetConstantBuffers1(commands_1, 0, 2, constants, firsts, counts);

    real_set_resources = commands->lpVtbl->CSSetShaderResources;
    watch(commands)->CSSetShaderResources = set_resources_by_the_book;

    OK(image_triple(context, one_block, buffers[0], buffers[1]));
    OK(kc_read(context, buffers[1], words, sizeof words));
    for (unsigned i = 0; i < THREADS; i++)
        CHECK(words[i] == 4 * i);
    ID3D11DeviceContext_OMGetRenderTargetsAndUnorderedAccessViews(commands, 1, &target_after, NULL, 2, 2,
                                                                  outputs_after);
    CHECK(target_after == target && memcmp(outputs_after, outputs, sizeof outputs) == 0);
    ID3D11DeviceContext1_CSGetConstantBuffers1(commands_1, 0, 2, constants_after, firsts_after, counts_after);
    CHECK(memcmp(constants_after, constants, sizeof constants) == 0);
    CHECK(memcmp(firsts_after, firsts, sizeof firsts) == 0 && memcmp(counts_after, counts, sizeof counts) == 0);
    kc_close(context);
}

static kc_buffer part(kc_buffer whole, uint64_t first_word, uint64_t count) {
    return (kc_buffer){whole.handle, 4 * first_word, 4 * count};
}

static void fill(kc_buffer buffer) {
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = i;
    OK(kc_write(context, buffer, words, sizeof words));
}

static void copies_of_odd_bytes(kc_buffer buffer) {
    char text[13] = {0};
    OK(kc_write(context, buffer, "abcdefghijkl", 12));
    OK(kc_write(context, (kc_buffer){buffer.handle, 3, 6}, "DEFGHI", 6));
    OK(kc_write(context, (kc_buffer){buffer.handle, 10, 1}, "K", 1));
    OK(kc_read(context, (kc_buffer){buffer.handle, 1, 11}, text, 11));
    CHECK(strcmp(text, "bcDEFGHIjKl") == 0);
}

static void one_buffer_twice(kc_buffer buffer) {
    fill(buffer);
    OK(image_triple(context, one_block, part(buffer, 0, THREADS), part(buffer, 0, THREADS)));
    OK(image_triple(context, one_block, part(buffer, 70, THREADS), part(buffer, 130, THREADS)));
    OK(kc_read(context, buffer, words, sizeof words));
    for (unsigned i = 0; i < WORDS; i++)
        CHECK(words[i] == (i < THREADS ? 6 * i : i >= 130 && i < 130 + THREADS ? 4 * (i - 60) : i));

    fill(buffer);
    OK(image_split(context, one_block, part(buffer, 1, THREADS), part(buffer, 100, THREADS), (kc_buffer){0}));
    OK(kc_read(context, buffer, words, sizeof words));
    for (unsigned i = 0; i < WORDS; i++)
        CHECK(words[i] == (i - 1 < THREADS ? 2 * (i - 1) : i - 100 < THREADS ? 2 * (i - 100) + 1 : i));

    // The lengths overlap, but not the words that the kernel touches.
    for (unsigned first = 0; first <= 200; first += 200) {
        fill(buffer);
        OK(image_triple(context, one_block, part(buffer, first, WORDS - first), part(buffer, 67, WORDS - 67)));
        OK(kc_read(context, buffer, words, sizeof words));
        for (unsigned i = 0; i < WORDS; i++)
            CHECK(words[i] == (i - 67 < THREADS ? 4 * (i - 67 + first) : i));
    }
}

static void shapes(kc_buffer buffer) {
    for (unsigned count = 20; count < 200; count += 170) {
        fill(buffer);
        OK(image_line(context, (kc_launch){.grid = {1, 1, 1}, .block = {count + 7, 1, 1}, .shared_bytes = 4 * count},
                      buffer, count));
        OK(kc_read(context, buffer, words, sizeof words));
        for (unsigned i = 0; i < WORDS; i++)
            CHECK(words[i] == (i < count ? count - 1 - i : i));
    }
    REFUSED(image_line(context, (kc_launch){.grid = {1, 1, 1}, .block = {1, 1, 65}}, buffer, 1), KC_ERROR_LIMIT, "64");
    REFUSED(image_line(context, (kc_launch){.grid = {1, 1, 1}, .block = {1, 1, 1}, .shared_bytes = 32769}, buffer, 1),
            KC_ERROR_LIMIT, "32768");
}

// Any order of float adds would lose the ones.
static void exact_sum(kc_buffer buffer) {
    float terms[2 * THREADS] = {1e30f, -1e30f}, sum = 0.5f;
    for (int i = 2; i < 2 * THREADS; i++)
        terms[i] = 1;
    kc_buffer result;
    OK(kc_alloc(context, sizeof sum, &result));
    OK(kc_write(context, result, &sum, sizeof sum));
    OK(kc_write(context, buffer, terms, sizeof terms));
    OK(image_total(context, (kc_launch){.grid = {2, 1, 1}, .block = {THREADS, 1, 1}, .max_blocks = 1}, buffer, result));
    OK(kc_read(context, result, &sum, sizeof sum));
    CHECK(sum == 2 * THREADS - 1.5f);
}

static void rounds(kc_buffer buffer) {
    enum { COUNT = 3 * THREADS };
    const kc_launch launch = {.grid = {3, 1, 1}, .block = {THREADS, 1, 1}};
    kc_buffer counts;
    OK(kc_alloc(context, 3 * sizeof(unsigned), &counts));
    OK(kc_zero(context, counts));
    OK(slots_take(context, launch, counts, buffer));
    OK(kc_read(context, buffer, words, sizeof words));
    for (unsigned id = 0; id < COUNT; id++)
        CHECK(words[id] == id / 3);

    unsigned length, times[COUNT] = {0};
    OK(kc_zero(context, counts));
    OK(slots_append(context, launch, counts, buffer));
    OK(kc_read(context, counts, &length, sizeof length));
    OK(kc_read(context, buffer, words, sizeof words));
    CHECK(length == COUNT);
    for (unsigned i = 0; i < COUNT; i++)
        times[words[i] % COUNT]++;
    for (unsigned id = 0; id < COUNT; id++)
        CHECK(times[id] == id % 3);
}

static void one_cell(kc_buffer buffer) {
    fill(buffer);
    OK(image_any_one(context, one_block, buffer));
    OK(kc_read(context, buffer, words, sizeof words));
    CHECK(words[0] - 1000 < THREADS && words[1] == 1);
}

int main(void) {
    large_grid();
    callers_bindings();
    CHECK(kc_open_device(KC_D3D11, 99, &context) == KC_ERROR_UNAVAILABLE);
    kc_close(context);
    OK(kc_open(KC_D3D11, &context));
    kc_buffer buffer;
    OK(kc_alloc(context, sizeof words, &buffer));
    copies_of_odd_bytes(buffer);
    one_buffer_twice(buffer);
    shapes(buffer);
    exact_sum(buffer);
    one_cell(buffer);
    rounds(buffer);
    OK(kc_wait(context));
    kc_close(context);
    puts("all checks passed");
    return 0;
}
#else
typedef int only_on_windows;
#endif
