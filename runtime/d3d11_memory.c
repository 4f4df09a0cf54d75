// Direct3D 11 buffers. They are structured, with a stride of one word, and so are copied in whole words.
#include "d3d11_device.h"

#ifdef _WIN32
#include <inttypes.h>
#include <string.h>

enum { LARGEST_COPY = 16 << 20 };

kc_status kc_d3d11_allocate(kc_context *context, kc_memory *memory) {
    if (memory->bytes > INT32_MAX)
        return kc_fail(context, KC_ERROR_LIMIT, "a buffer of %" PRIu64 " bytes is over Direct3D 11's limit of 2 GiB",
                       memory->bytes);
    const D3D11_BUFFER_DESC description = {.ByteWidth = (UINT)memory->bytes,
                                           .BindFlags = D3D11_BIND_UNORDERED_ACCESS | D3D11_BIND_SHADER_RESOURCE,
                                           .MiscFlags = D3D11_RESOURCE_MISC_BUFFER_STRUCTURED,
                                           .StructureByteStride = KC_D3D_WORD};
    ID3D11Buffer *buffer = NULL;
    const HRESULT result = ID3D11Device_CreateBuffer(d3d11_of(context)->device, &description, NULL, &buffer);
    memory->handle = (uintptr_t)buffer;
    // A size over the device's own limit counts as an invalid argument.
    return kc_d3d11_check(context, result == E_INVALIDARG ? E_OUTOFMEMORY : result, "CreateBuffer");
}

void kc_d3d11_release(kc_context *context, kc_memory memory) {
    (void)context;
    ID3D11Buffer_Release(d3d11_buffer(memory.handle));
}

// Direct3D drops a call that breaks these rules, and says nothing.
kc_status kc_d3d11_check_buffer(kc_context *context, kc_buffer buffer, UINT bind_flags, const char *name) {
    D3D11_BUFFER_DESC description;
    ID3D11Buffer_GetDesc(d3d11_buffer(buffer.handle), &description);
    if (kc_round_up(buffer.offset + buffer.bytes, KC_D3D_WORD) > description.ByteWidth)
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' reaches past the last whole word of its ID3D11Buffer", name);
    if (bind_flags && (!(description.MiscFlags & D3D11_RESOURCE_MISC_BUFFER_STRUCTURED) ||
                       description.StructureByteStride != KC_D3D_WORD))
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' must be a structured buffer with a stride of 4 bytes", name);
    if ((description.BindFlags & bind_flags) != bind_flags)
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' needs D3D11_BIND_%s", name,
                       bind_flags == D3D11_BIND_UNORDERED_ACCESS ? "UNORDERED_ACCESS" : "SHADER_RESOURCE");
    return KC_OK;
}

static D3D11_BOX box_of(uint64_t offset, uint64_t bytes) {
    return (D3D11_BOX){.left = (UINT)offset, .right = (UINT)(offset + bytes), .bottom = 1, .back = 1};
}

void kc_d3d11_copy(const kc_context *context, ID3D11Buffer *to, uint64_t to_offset, kc_buffer from) {
    const D3D11_BOX box = box_of(from.offset, from.bytes);
    ID3D11DeviceContext_CopySubresourceRegion(d3d11_of(context)->commands, (ID3D11Resource *)to, 0, (UINT)to_offset, 0,
                                              0, (ID3D11Resource *)d3d11_buffer(from.handle), 0, &box);
}

static kc_status provide_staging(kc_context *context, uint32_t bytes) {
    d3d11_device *own = d3d11_of(context);
    if (own->staging && bytes <= own->staging_bytes)
        return KC_OK;
    KC_RELEASE(own->staging);
    own->staging_bytes = bytes;
    const D3D11_BUFFER_DESC description = {
        .ByteWidth = bytes, .Usage = D3D11_USAGE_STAGING, .CPUAccessFlags = D3D11_CPU_ACCESS_READ};
    return kc_d3d11_check(context, ID3D11Device_CreateBuffer(own->device, &description, NULL, &own->staging),
                          "CreateBuffer");
}

static kc_status read_part(kc_context *context, kc_buffer part, void *data) {
    const d3d11_device *own = d3d11_of(context);
    const uint64_t lead = part.offset % KC_D3D_WORD;
    const kc_buffer words = {part.handle, part.offset - lead, kc_round_up(lead + part.bytes, KC_D3D_WORD)};
    KC_TRY(provide_staging(context, (uint32_t)words.bytes));
    kc_d3d11_copy(context, own->staging, 0, words);
    ID3D11Resource *staging = (ID3D11Resource *)own->staging;
    D3D11_MAPPED_SUBRESOURCE mapped;
    KC_TRY(
        kc_d3d11_check(context, ID3D11DeviceContext_Map(own->commands, staging, 0, D3D11_MAP_READ, 0, &mapped), "Map"));
    memcpy(data, (const char *)mapped.pData + lead, (size_t)part.bytes);
    ID3D11DeviceContext_Unmap(own->commands, staging, 0);
    return KC_OK;
}

kc_status kc_d3d11_read(kc_context *context, kc_buffer buffer, void *data) {
    KC_TRY(kc_d3d11_check_buffer(context, buffer, 0, "buffer"));
    for (uint64_t done = 0; done < buffer.bytes; done += LARGEST_COPY) {
        const kc_buffer part = {buffer.handle, buffer.offset + done, kc_smaller(buffer.bytes - done, LARGEST_COPY)};
        KC_TRY(read_part(context, part, (char *)data + done));
    }
    return KC_OK;
}

// Whole words, or a part of one word.
static kc_status write_part(kc_context *context, kc_buffer part, const void *data) {
    char word[KC_D3D_WORD];
    if (part.bytes < KC_D3D_WORD) {
        const kc_buffer whole = {part.handle, part.offset - part.offset % KC_D3D_WORD, KC_D3D_WORD};
        KC_TRY(read_part(context, whole, word));
        memcpy(word + part.offset % KC_D3D_WORD, data, (size_t)part.bytes);
        part = whole;
        data = word;
    }
    const D3D11_BOX box = box_of(part.offset, part.bytes);
    ID3D11DeviceContext_UpdateSubresource(d3d11_of(context)->commands, (ID3D11Resource *)d3d11_buffer(part.handle), 0,
                                          &box, data, 0, 0);
    return KC_OK;
}

kc_status kc_d3d11_write(kc_context *context, kc_buffer buffer, const void *data) {
    KC_TRY(kc_d3d11_check_buffer(context, buffer, 0, "buffer"));
    D3D11_BUFFER_DESC description;
    ID3D11Buffer_GetDesc(d3d11_buffer(buffer.handle), &description);
    if (description.Usage != D3D11_USAGE_DEFAULT || description.BindFlags & D3D11_BIND_CONSTANT_BUFFER)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "kc_write needs a buffer of D3D11_USAGE_DEFAULT that holds no constants");
    for (uint64_t done = 0; done < buffer.bytes;) {
        const uint64_t offset = buffer.offset + done, left = buffer.bytes - done;
        const bool is_whole = offset % KC_D3D_WORD == 0 && left >= KC_D3D_WORD;
        const uint64_t bytes = is_whole ? kc_smaller(left - left % KC_D3D_WORD, LARGEST_COPY)
                                        : kc_smaller(left, KC_D3D_WORD - offset % KC_D3D_WORD);
        KC_TRY(write_part(context, (kc_buffer){buffer.handle, offset, bytes}, (const char *)data + done));
        done += bytes;
    }
    return KC_OK;
}

kc_status kc_d3d11_make_uav(kc_context *context, ID3D11Buffer *buffer, uint64_t first_word, uint64_t words,
                            ID3D11UnorderedAccessView **view) {
    const D3D11_UNORDERED_ACCESS_VIEW_DESC description = {.ViewDimension = D3D11_UAV_DIMENSION_BUFFER,
                                                          .Buffer = {(UINT)first_word, (UINT)words, 0}};
    return kc_d3d11_check(
        context,
        ID3D11Device_CreateUnorderedAccessView(d3d11_of(context)->device, (ID3D11Resource *)buffer, &description, view),
        "CreateUnorderedAccessView");
}

kc_status kc_d3d11_zero(kc_context *context, kc_buffer buffer) {
    static const UINT zeros[4] = {0};
    KC_TRY(kc_d3d11_check_buffer(context, buffer, D3D11_BIND_UNORDERED_ACCESS, "buffer"));
    const uint64_t end = (buffer.offset + buffer.bytes) / KC_D3D_WORD;
    for (uint64_t word = buffer.offset / KC_D3D_WORD; word < end; word += KC_D3D_MAX_VIEW_WORDS) {
        ID3D11UnorderedAccessView *view = NULL;
        KC_TRY(kc_d3d11_make_uav(context, d3d11_buffer(buffer.handle), word,
                                 kc_smaller(end - word, KC_D3D_MAX_VIEW_WORDS), &view));
        ID3D11DeviceContext_ClearUnorderedAccessViewUint(d3d11_of(context)->commands, view, zeros);
        KC_RELEASE(view);
    }
    return KC_OK;
}

#endif
