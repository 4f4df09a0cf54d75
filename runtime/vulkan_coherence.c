// Fits what a kernel's SPIR-V says of its buffers to one launch. As compiled, it allows for any pointers being one
// buffer, and for a device on which only a Coherent buffer is ordered by barriers.
//
// - A buffer that is Coherent only in case it is bound twice loses that if it is not, and can then be cached.
// - If no memory is bound twice, Aliased becomes Restrict, and a buffer that is only read becomes NonWritable.
// - Barriers that order buffers only in that case then order shared memory alone.
// - If what is left of Coherent is for the sake of barriers, and the device has Vulkan's memory model, the module
//   moves to that. There a barrier orders the accesses that are marked NonPrivatePointer, for its own block alone. That
//   is CUDA's rule, and lets them stay in the block's cache.
#include <stdlib.h>

#include "vulkan_device.h"
#include "vulkan_spirv.h"

enum { RESTRICT = 19, ALIASED = 20, VOLATILE = 21, COHERENT = 23, NON_WRITABLE = 24, BINDING = 33 }; // decorations
enum { CAPABILITY_MODEL = 5345, CAPABILITY_DEVICE_SCOPE = 5346, VULKAN_MODEL = 3, NON_PRIVATE_POINTER = 0x20 };
enum { ORDERS_BUFFERS = 0x40, MAKES_AVAILABLE_AND_VISIBLE = 0x6000 }; // memory semantics

static const char model_extension[28] = "SPV_KHR_vulkan_memory_model";
enum { ADDED_WORDS = 2 * 2 + 1 + sizeof model_extension / 4 + 4 };

// What is known of an id.
typedef struct {
    const kc_parameter *parameter; // of a buffer's variable
    bool has_twin;                 // another variable has the same binding
    bool stays_coherent;           // a variable, or a pointer into it
    bool is_shared;                // a type of pointer, or a pointer, to memory that other threads can see
} Note;

typedef struct {
    const uint32_t *start, *end;
    const kc_entry *entry;
    kc_vulkan_variant variant;
    Note *notes;
    uint32_t bound;
    uint32_t semantics; // the constant that the barriers have, or 0 if there are none
    bool has_coherent, needs_old_model, moves_to_model, lightens_barriers;
} Fitter;

// An id that is out of range gets the note of 0, which no valid module reads.
static Note *note_of(const Fitter *fitter, uint32_t id) { return &fitter->notes[id < fitter->bound ? id : 0]; }

static const kc_parameter *bound_at(const kc_entry *entry, uint32_t binding) {
    for (uint32_t i = 0; i < entry->parameter_count; i++)
        if (entry->parameters[i].flags & KC_PARAMETER_BOUND && entry->parameters[i].binding == binding)
            return &entry->parameters[i];
    return NULL;
}

static void find_twins(const Fitter *fitter, const uint32_t *binding) {
    for (const uint32_t *at = fitter->start; at < binding; at += length_of(at))
        if (op_of(at) == OP_DECORATE && operand(at, 2) == BINDING && operand(at, 3) == operand(binding, 3))
            note_of(fitter, at[1])->has_twin = note_of(fitter, binding[1])->has_twin = true;
}

// kc gives a variable its Binding first.
static void survey_decoration(Fitter *fitter, const uint32_t *decoration) {
    Note *note = note_of(fitter, operand(decoration, 1));
    switch (operand(decoration, 2)) {
    case BINDING:
        note->parameter = bound_at(fitter->entry, operand(decoration, 3));
        find_twins(fitter, decoration);
        break;
    case COHERENT:
        note->stays_coherent = fitter->variant.binds_buffer_twice || !note->parameter ||
                               !(note->parameter->flags & KC_PARAMETER_COHERENT_IN_OVERLAP);
        fitter->has_coherent |= note->stays_coherent;
        break;
    case VOLATILE: fitter->needs_old_model = true; break;
    default: break;
    }
}

// Fences and volatile accesses are for threads that watch each other, which the new model calls a race. So may plain
// accesses beside atomics be, as where a store gives a lock back.
static void survey(Fitter *fitter) {
    for (const uint32_t *at = fitter->start; at < fitter->end; at += length_of(at))
        switch (op_of(at)) {
        case OP_DECORATE: survey_decoration(fitter, at); break;
        case OP_TYPE_POINTER:
            note_of(fitter, operand(at, 1))->is_shared =
                operand(at, 2) == STORAGE_WORKGROUP || operand(at, 2) == STORAGE_BUFFER;
            break;
        case OP_ACCESS_CHAIN:
            note_of(fitter, operand(at, 2))->is_shared = note_of(fitter, operand(at, 1))->is_shared;
            note_of(fitter, operand(at, 2))->stays_coherent = note_of(fitter, operand(at, 3))->stays_coherent;
            break;
        case OP_LOAD: fitter->needs_old_model |= length_of(at) != 4; break;
        case OP_STORE: fitter->needs_old_model |= length_of(at) != 3; break;
        case OP_MEMORY_BARRIER: fitter->needs_old_model = true; break;
        case OP_CONTROL_BARRIER:
            fitter->needs_old_model |= length_of(at) != 4 || (fitter->semantics && fitter->semantics != at[3]);
            fitter->semantics = operand(at, 3);
            break;
        default: fitter->needs_old_model |= is_atomic(at) && note_of(fitter, operand(at, 3))->stays_coherent;
        }
}

static uint32_t *decorate(uint32_t *out, uint32_t id, uint32_t decoration) {
    return append(out, (const uint32_t[]){head(OP_DECORATE, 3), id, decoration}, 3);
}

static uint32_t *fit_decoration(const Fitter *fitter, const uint32_t *at, uint32_t *out) {
    const Note *note = note_of(fitter, operand(at, 1));
    if (operand(at, 2) == COHERENT && (!note->stays_coherent || fitter->moves_to_model))
        return out;
    if (operand(at, 2) != ALIASED || !note->parameter || !fitter->variant.has_buffers_apart)
        return append(out, at, length_of(at));
    if (!(note->parameter->flags & KC_PARAMETER_READ_ONLY))
        return decorate(out, at[1], note->has_twin ? ALIASED : RESTRICT);
    out = decorate(out, at[1], RESTRICT);
    return note->stays_coherent ? out : decorate(out, at[1], NON_WRITABLE);
}

// `copy` is the instruction that has just been written, up to `out`. The barriers' new constant has the id `bound`.
static uint32_t *fit_barriers(const Fitter *fitter, uint32_t *copy, uint32_t *out) {
    if (op_of(copy) == OP_CONTROL_BARRIER && operand(copy, 3) == fitter->semantics)
        copy[3] = fitter->bound;
    if (op_of(copy) != OP_CONSTANT || length_of(copy) != 4 || copy[2] != fitter->semantics)
        return out;
    uint32_t semantics = copy[3] & (fitter->lightens_barriers ? ~(uint32_t)ORDERS_BUFFERS : UINT32_MAX);
    semantics |= fitter->moves_to_model ? MAKES_AVAILABLE_AND_VISIBLE : 0;
    return append(out, (const uint32_t[]){copy[0], copy[1], fitter->bound, semantics}, 4);
}

static uint32_t *move_to_model(const Fitter *fitter, uint32_t *copy, uint32_t *out) {
    switch (op_of(copy)) {
    case OP_MEMORY_MODEL: out[-1] = VULKAN_MODEL; return out;
    case OP_LOAD:
    case OP_STORE:
        if (!note_of(fitter, copy[op_of(copy) == OP_LOAD ? 3 : 1])->is_shared)
            return out;
        *copy = head(op_of(copy), length_of(copy) + 1);
        *out = NON_PRIVATE_POINTER;
        return out + 1;
    default: return out;
    }
}

// No instruction grows to more than twice its length.
static uint32_t *fit(const Fitter *fitter, uint32_t *out) {
    bool lacks_capability = fitter->moves_to_model;
    for (const uint32_t *at = fitter->start; at < fitter->end; at += length_of(at)) {
        if (lacks_capability && op_of(at) != OP_CAPABILITY) {
            out = append_capability(append_capability(out, CAPABILITY_MODEL), CAPABILITY_DEVICE_SCOPE);
            out = append_extension(out, model_extension, sizeof model_extension);
            lacks_capability = false;
        }
        uint32_t *copy = out;
        if (op_of(at) == OP_DECORATE) {
            out = fit_decoration(fitter, at, out);
            continue;
        }
        out = append(out, at, length_of(at));
        if (fitter->semantics && (fitter->moves_to_model || fitter->lightens_barriers))
            out = fit_barriers(fitter, copy, out);
        if (fitter->moves_to_model)
            out = move_to_model(fitter, copy, out);
    }
    return out;
}

uint32_t *kc_vulkan_fit_coherence(const kc_context *context, const kc_entry *entry, kc_vulkan_variant variant,
                                  const uint32_t *words, size_t *count) {
    const uint32_t bound = words[BOUND_WORD];
    Fitter fitter = {.start = words + HEADER_WORDS,
                     .end = words + *count,
                     .entry = entry,
                     .variant = variant,
                     .notes = calloc((size_t)bound + 1, sizeof(Note)),
                     .bound = bound};
    uint32_t *fitted = fitter.notes ? calloc(2 * *count + ADDED_WORDS, sizeof *fitted) : NULL;
    if (fitted) {
        survey(&fitter);
        // Two bindings of one buffer are not ordered with each other in the new model.
        fitter.moves_to_model = context->limits.features & KC_FEATURE_MEMORY_MODEL && variant.has_buffers_apart &&
                                fitter.has_coherent && !fitter.needs_old_model;
        fitter.lightens_barriers = entry->flags & KC_ENTRY_ORDERS_OVERLAPS && variant.has_buffers_apart;
        *count = (size_t)(fit(&fitter, append(fitted, words, HEADER_WORDS)) - fitted);
        fitted[BOUND_WORD] += fitter.moves_to_model || fitter.lightens_barriers;
    }
    free(fitter.notes);
    return fitted;
}
