// Picks the image of a module that a device runs, keeps it loaded, and finds the module's variables.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "state.h"
#include "system.h"

static const char *feature_name(uint32_t features) {
    static const struct {
        uint32_t feature;
        const char *name;
    } names[] = {
        {KC_FEATURE_FLOAT64, "double precision"},
        {KC_FEATURE_INT64, "64-bit integers"},
        {KC_FEATURE_BUFFER_ATOMIC64, "64-bit atomics on buffers"},
        {KC_FEATURE_SHARED_ATOMIC64, "64-bit atomics on shared memory"},
        {KC_FEATURE_BUFFER_FLOAT_ADD, "atomic float adds on buffers"},
        {KC_FEATURE_SHARED_FLOAT_ADD, "atomic float adds on shared memory"},
        {KC_FEATURE_BUFFER_STORAGE8, "8-bit accesses to buffers"},
        {KC_FEATURE_BUFFER_STORAGE16, "16-bit accesses to buffers"},
        {KC_FEATURE_INT8, "8-bit integers"},
        {KC_FEATURE_INT16, "16-bit integers"},
        {KC_FEATURE_BUFFER_DOUBLE_ADD, "atomic double adds on buffers"},
    };
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (features & names[i].feature)
            return names[i].name;
    return "a feature";
}

// Code with subgroup operations always has a form without them too.
static uint32_t missing_features(const kc_context *context, const kc_entry *entry) {
    const uint32_t offered = context->limits.features | KC_FEATURE_SUBGROUP;
    return entry ? (entry->features & ~offered) | missing_features(context, entry->finisher) : 0;
}

kc_status kc_check_features(kc_context *context, const kc_image *image, const kc_entry *entry) {
    const uint32_t missing = missing_features(context, entry);
    if (missing)
        return kc_fail(context, KC_ERROR_TARGET, "kernel '%s' for %s needs %s, which %s does not offer", entry->name,
                       image->target, feature_name(missing), context->name);
    return KC_OK;
}

// One more than the number of its kernels that the device can run, or 0 if the image is not for this device.
static uint32_t fitness(const kc_context *context, const kc_module *module, const kc_image *image) {
    if (image->api != (uint32_t)context->api || image->version > context->limits.version)
        return 0;
    uint32_t count = 1;
    for (uint32_t i = 0; i < module->kernel_count; i++)
        count += !missing_features(context, &image->entries[i]);
    return count;
}

static kc_status refuse_targets(kc_context *context, const kc_module *module) {
    char targets[512] = "";
    for (uint32_t i = 0; i < module->image_count; i++) {
        const size_t length = strlen(targets);
        if (!i || strcmp(module->images[i].target, module->images[i - 1].target) != 0)
            (void)snprintf(targets + length, sizeof targets - length, "%s%s", i ? "," : "", module->images[i].target);
    }
    char advice[64];
    static const char *const families[] = {"cpu", "sm_", "spirv", "hlsl"};
    (void)snprintf(advice, sizeof advice, context->api == KC_CUDA ? "%s%u or older" : "%s", families[context->api],
                   (unsigned)context->limits.version);
    return kc_fail(context, KC_ERROR_TARGET, "'%s' was compiled with -target=%s, and %s takes %s", module->name,
                   targets, context->name, advice);
}

// Variables are shared by a file's kernels, so one image serves them all: the best of those that run the most kernels.
static kc_status load_best_image(kc_context *context, kc_loaded_module *loaded) {
    const kc_module *module = loaded->module;
    uint32_t best = 0;
    for (uint32_t i = 0; i < module->image_count; i++)
        best = (uint32_t)kc_larger(best, fitness(context, module, &module->images[i]));
    if (!best)
        return refuse_targets(context, module);

    kc_status status = KC_ERROR_TARGET;
    for (uint32_t i = 0; i < module->image_count && status == KC_ERROR_TARGET; i++)
        if (fitness(context, module, &module->images[i]) == best) {
            loaded->image = &module->images[i];
            status = context->device->load ? context->device->load(context, loaded->image, &loaded->loaded) : KC_OK;
        }
    return status;
}

static kc_status load_new_module(kc_context *context, const kc_module *module, kc_loaded_module **result) {
    if (!module->format || module->format > KC_STUB_FORMAT)
        return kc_fail(context, KC_ERROR_TARGET,
                       "the stub has format %u, and this runtime knows formats up to %d: link "
                       "the runtime of the kc that wrote it",
                       (unsigned)module->format, KC_STUB_FORMAT);
    kc_loaded_module *loaded = calloc(1, sizeof *loaded);
    kc_entry_state *entries = calloc(KC_LONGEST_CHAIN * (size_t)module->kernel_count + 1, sizeof *entries);
    kc_status status = KC_ERROR_MEMORY;
    if (loaded && entries) {
        *loaded = (kc_loaded_module){.next = context->state->modules, .module = module, .entries = entries};
        status = load_best_image(context, loaded);
    } else {
        (void)kc_out_of_memory(context);
    }
    if (status != KC_OK) {
        free(entries);
        free(loaded);
        return status;
    }
    *result = context->state->modules = loaded;
    return KC_OK;
}

kc_status kc_load_module(kc_context *context, const kc_module *module, kc_loaded_module **loaded) {
    KC_TRY(kc_check_open(context));
    for (*loaded = context->state->modules; *loaded; *loaded = (*loaded)->next)
        if ((*loaded)->module == module)
            return KC_OK;
    return load_new_module(context, module, loaded);
}

kc_status kc_chosen_image(kc_context *context, const kc_module *module, const kc_image **image) {
    kc_loaded_module *loaded;
    KC_TRY(kc_load_module(context, module, &loaded));
    *image = loaded->image;
    return KC_OK;
}

kc_status kc_provide_storage(kc_context *context, kc_loaded_module *loaded) {
    const kc_storage *storage = &loaded->image->storage;
    if (loaded->has_storage || !storage->bytes)
        return KC_OK;
    if (!loaded->storage.handle)
        KC_TRY(kc_allocate_memory(context, storage->bytes, &loaded->storage));
    const kc_buffer whole = kc_buffer_of(loaded->storage, loaded->storage.bytes);
    KC_TRY(context->device->zero(context, whole));
    KC_TRY(kc_write(context, whole, storage->initial, storage->initial_bytes));
    loaded->has_storage = true;
    return KC_OK;
}

static void unload_module(kc_context *context, kc_loaded_module *loaded) {
    for (size_t i = 0; i < KC_LONGEST_CHAIN * (size_t)loaded->module->kernel_count; i++) {
        const kc_entry_state *entry = &loaded->entries[i];
        if (entry->program && context->device->forget)
            context->device->forget(context, entry->program);
        kc_aligned_free(entry->arguments);
        free(entry->buffers);
        free(entry->fields);
    }
    kc_release_memory(context, &loaded->storage);
    kc_release_memory(context, &loaded->strays.memory);
    free(loaded->strays.copy);
    if (context->device->unload)
        context->device->unload(context, loaded->loaded);

    free(loaded->entries);
    free(loaded);
}

void kc_unload_modules(kc_context *context) {
    while (context->state->modules) {
        kc_loaded_module *loaded = context->state->modules;
        context->state->modules = loaded->next;
        unload_module(context, loaded);
    }
}

kc_status kc_stub_variable(kc_context *context, const kc_module *module, uint32_t variable, kc_buffer *buffer) {
    kc_loaded_module *loaded;
    KC_TRY(kc_load_module(context, module, &loaded));
    if (variable >= module->variable_count)
        return kc_fail(context, KC_ERROR_ARGUMENT, "'%s' has no variable %u", module->name, (unsigned)variable);
    const kc_variable *found = &loaded->image->variables[variable];
    if (context->device->find_variable) {
        KC_TRY(context->device->find_variable(context, loaded->loaded, found, buffer));
        kc_note_reused(context, buffer->handle);
        return KC_OK;
    }
    KC_TRY(kc_provide_storage(context, loaded));
    *buffer = (kc_buffer){loaded->storage.handle, found->offset, found->bytes};
    return KC_OK;
}

kc_status kc_stub_elements(kc_context *context, const kc_module *module, uint32_t variable, uint64_t element_bytes,
                           uint64_t first, uint64_t count, kc_buffer *buffer) {
    KC_TRY(kc_stub_variable(context, module, variable, buffer));
    const uint64_t length = buffer->bytes / element_bytes;
    if (first > length || count > length - first)
        return kc_fail(context, KC_ERROR_ARGUMENT,
                       "cannot copy %" PRIu64 " elements from index %" PRIu64 ": '%s' has %" PRIu64, count, first,
                       module->images[0].variables[variable].name, length);
    buffer->offset += first * element_bytes;
    buffer->bytes = count * element_bytes;
    return KC_OK;
}
