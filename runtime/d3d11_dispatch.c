// Binds a job's buffers and dispatches it.
//
// Direct3D 11 unbinds a buffer that is written through one register and is also in another. Pointers that overlap
// therefore share a register (see d3d11_aliases.c), and a range that only shares its buffer goes through a copy.
#include "d3d11_device.h"

#ifdef _WIN32
#include <stdlib.h>
#include <string.h>

#include "state.h"

typedef struct {
    uint64_t handle;     // 0 if nothing is bound
    uint64_t start, end; // the words that the pointer was given
    uint64_t reach;      // where the view ends, unless it is of a copy
    bool needs_copy;
    kc_memory copy;
} Slot;

typedef struct {
    ID3D11Buffer *arguments, *starts;
    ID3D11ComputeShader *shader;
    uint32_t written_count, count; // the written slots come first
    Slot slots[KC_D3D_MAX_BINDINGS];
    ID3D11UnorderedAccessView *uavs[KC_D3D_MAX_UAVS];
    ID3D11ShaderResourceView *srvs[KC_D3D_MAX_BINDINGS];
} Program;

static void release_views(kc_context *context, Program *program) {
    for (uint32_t i = 0; i < program->count; i++) {
        if (i < KC_D3D_MAX_UAVS)
            KC_RELEASE(program->uavs[i]);
        KC_RELEASE(program->srvs[i]);
        kc_release_memory(context, &program->slots[i].copy);
    }
    program->count = program->written_count = 0;
}

void kc_d3d11_forget(kc_context *context, void *data) {
    Program *program = data;
    release_views(context, program);
    KC_RELEASE(program->arguments);
    KC_RELEASE(program->starts);
    free(program);
}

static kc_status fill_slots(kc_context *context, const kc_job *job, Program *program) {
    for (uint32_t i = 0; i < job->entry->parameter_count; i++) {
        const kc_parameter *parameter = &job->entry->parameters[i];
        if (!(parameter->flags & KC_PARAMETER_BOUND))
            continue;
        const bool is_written = !(parameter->flags & KC_PARAMETER_READ_ONLY);
        const uint32_t limit = is_written ? d3d11_of(context)->uav_count : KC_D3D_MAX_BINDINGS;
        if (parameter->binding >= limit)
            return kc_fail(context, KC_ERROR_LIMIT, "kernel '%s' %s more buffers than the device's limit of %u",
                           job->entry->name, is_written ? "writes" : "uses", limit);
        const kc_buffer buffer = job->buffers[i], range = kc_bound_range(context, job, i);
        KC_TRY(kc_d3d11_check_buffer(
            context, buffer, is_written ? D3D11_BIND_UNORDERED_ACCESS : D3D11_BIND_SHADER_RESOURCE, parameter->name));
        const uint64_t reach =
            kc_larger(range.offset + range.bytes, kc_round_up(buffer.offset + buffer.bytes, KC_D3D_WORD));
        program->slots[parameter->binding] =
            (Slot){.handle = buffer.handle == context->state->spare.handle ? 0 : buffer.handle,

                   .start = kc_smaller(buffer.offset - buffer.offset % KC_D3D_WORD, reach - KC_D3D_WORD),
                   .end = buffer.bytes ? kc_round_up(buffer.offset + buffer.bytes, KC_D3D_WORD) : reach,
                   .reach = reach};
        program->count++;
        program->written_count += is_written;
    }
    return KC_OK;
}

// Whether a written slot of this buffer overlaps another.
static bool has_overlap(const Program *program, uint64_t handle) {
    const Slot *slots = program->slots;
    for (uint32_t i = 0; i < program->written_count; i++)
        for (uint32_t j = i + 1; j < program->count && slots[i].handle == handle; j++)
            if (slots[j].handle == handle && slots[i].start < slots[j].end && slots[j].start < slots[i].end)
                return true;
    return false;
}

// Gives the owner one view of all its buffer's slots, and notes the word of that view at which each starts.
static void merge_slots(Program *program, uint32_t owner, d3d11_shape *shape, uint32_t starts[][4]) {
    Slot whole = program->slots[owner];
    for (uint32_t i = owner; i < program->count; i++)
        if (program->slots[i].handle == whole.handle)
            whole.start = kc_smaller(whole.start, program->slots[i].start);
    whole.start -= whole.start % KC_BINDING_ALIGNMENT;
    for (uint32_t i = owner; i < program->count; i++) {
        Slot *slot = &program->slots[i];
        if (slot->handle != whole.handle)
            continue;
        shape->merges_into[i] = (uint8_t)(owner + 1);
        starts[i][0] = (uint32_t)((slot->start - whole.start) / KC_D3D_WORD);
        whole.reach = kc_larger(whole.reach, slot->reach);
        slot->handle = 0;
    }
    program->slots[owner] = whole;
}

static kc_status provide_constants(kc_context *context, ID3D11Buffer **buffer, uint64_t bytes) {
    const D3D11_BUFFER_DESC description = {.ByteWidth = (UINT)kc_round_up(kc_larger(bytes, 1), 16),
                                           .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
    if (*buffer)
        return KC_OK;
    return kc_d3d11_check(context, ID3D11Device_CreateBuffer(d3d11_of(context)->device, &description, NULL, buffer),
                          "CreateBuffer");
}

static kc_status keep_apart(kc_context *context, const kc_job *job, Program *program, d3d11_shape *shape) {
    uint32_t starts[KC_D3D_MAX_BINDINGS][4] = {{0}};
    for (uint32_t i = 0; i < program->written_count; i++) {
        const Slot *slot = &program->slots[i];
        if (slot->handle && has_overlap(program, slot->handle))
            merge_slots(program, i, shape, starts);
        if (shape->merges_into[i] && slot->reach - slot->start > context->limits.max_buffer)
            return kc_fail(context, KC_ERROR_LIMIT,
                           "kernel '%s': buffers that overlap span more than the limit of %u MiB", job->entry->name,
                           (unsigned)(context->limits.max_buffer >> 20));
        for (uint32_t j = i + 1; j < program->count; j++)
            program->slots[j].needs_copy |= program->slots[j].handle == slot->handle;
    }
    if (!kc_d3d11_has_merges(shape))
        return KC_OK;
    KC_TRY(provide_constants(context, &program->starts, sizeof starts));
    ID3D11DeviceContext_UpdateSubresource(d3d11_of(context)->commands, (ID3D11Resource *)program->starts, 0, NULL,
                                          starts, 0, 0);
    return KC_OK;
}

static kc_status make_view(kc_context *context, Program *program, uint32_t index) {
    Slot *slot = &program->slots[index];
    slot->needs_copy |= slot->start % d3d11_of(context)->view_alignment != 0;
    const uint64_t bytes = (slot->needs_copy ? slot->end : slot->reach) - slot->start;
    if (slot->needs_copy)
        KC_TRY(kc_allocate_memory(context, bytes, &slot->copy));
    ID3D11Buffer *buffer = d3d11_buffer(slot->needs_copy ? slot->copy.handle : slot->handle);
    const uint64_t first = slot->needs_copy ? 0 : slot->start / KC_D3D_WORD;
    const uint64_t words = kc_smaller(bytes / KC_D3D_WORD, KC_D3D_MAX_VIEW_WORDS);
    if (index < program->written_count)
        return kc_d3d11_make_uav(context, buffer, first, words, &program->uavs[index]);
    const D3D11_SHADER_RESOURCE_VIEW_DESC description = {.ViewDimension = D3D11_SRV_DIMENSION_BUFFER,
                                                         .Buffer = {{(UINT)first}, {(UINT)words}}};
    return kc_d3d11_check(context,
                          ID3D11Device_CreateShaderResourceView(d3d11_of(context)->device, (ID3D11Resource *)buffer,
                                                                &description, &program->srvs[index]),
                          "CreateShaderResourceView");
}

static kc_status provide_program(kc_context *context, kc_job *job) {
    if (!*job->program && !(*job->program = calloc(1, sizeof(Program))))
        return kc_out_of_memory(context);
    Program *program = job->prepared = *job->program;
    return provide_constants(context, &program->arguments, job->entry->argument_bytes);
}

kc_status kc_d3d11_prepare(kc_context *context, kc_job *job) {
    KC_TRY(provide_program(context, job));
    Program *program = job->prepared;
    d3d11_shape shape = {.block = {job->block[0], job->block[1], job->block[2]}, .shared_bytes = job->shared_bytes};
    KC_TRY(fill_slots(context, job, program));
    KC_TRY(keep_apart(context, job, program, &shape));
    KC_TRY(kc_d3d11_find_shader(context, job, &shape, &program->shader));
    for (uint32_t i = 0; i < program->count; i++)
        if (program->slots[i].handle)
            KC_TRY(make_view(context, program, i));
    return KC_OK;
}

static void copy_slots(const kc_context *context, const Program *program, bool is_back) {
    for (uint32_t i = 0; i < (is_back ? program->written_count : program->count); i++) {
        const Slot *slot = &program->slots[i];
        const kc_buffer original = {slot->handle, slot->start, slot->end - slot->start};
        const kc_buffer copy = {slot->copy.handle, 0, original.bytes};
        const kc_buffer from = is_back ? copy : original, to = is_back ? original : copy;
        if (copy.handle)
            kc_d3d11_copy(context, d3d11_buffer(to.handle), to.offset, from);
    }
}

static void begin_job(kc_context *context, const Program *program) {
    copy_slots(context, program, false);
    d3d11_stage stage = {
        .shader = program->shader, .constants = {program->arguments, program->starts}, .srv_count = program->count};
    memcpy(stage.uavs, program->uavs, sizeof stage.uavs);
    memcpy(stage.srvs, program->srvs, sizeof stage.srvs);
    kc_d3d11_enter_stage(d3d11_of(context), &stage);
}

static void end_job(kc_context *context, const Program *program) {
    kc_d3d11_leave_stage(d3d11_of(context));
    copy_slots(context, program, true);
}

void kc_d3d11_finish(kc_context *context, kc_job *job) { release_views(context, job->prepared); }

// Direct3D 11 orders dispatches by itself.
kc_status kc_d3d11_dispatch(kc_context *context, kc_job *job, const kc_dispatch *dispatch) {
    const d3d11_device *own = d3d11_of(context);
    Program *program = job->prepared;
    if (dispatch->is_first)
        begin_job(context, program);
    ID3D11DeviceContext_UpdateSubresource(own->commands, (ID3D11Resource *)program->arguments, 0, NULL, job->arguments,
                                          0, 0);
    ID3D11DeviceContext_Dispatch(own->commands, dispatch->count[0], dispatch->count[1], dispatch->count[2]);
    if (dispatch->stands_alone)
        ID3D11DeviceContext_Flush(own->commands);
    if (!dispatch->is_last)
        return KC_OK;
    end_job(context, program);
    return kc_d3d11_check(context, ID3D11Device_GetDeviceRemovedReason(own->device), "Dispatch");
}

#endif
