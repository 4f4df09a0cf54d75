// Reports atomics that were out of bounds. A kernel cannot end its launch on every API, so it sets a flag for the
// buffer or array that it missed. All of a module's flags lie together. They are mapped where the device can do that,
// and are otherwise copied after a wait if any may be set.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plan.h"

enum { FLAG_BYTES = sizeof(uint32_t) };

static uint32_t flag_count(const kc_entry *entry) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < entry->parameter_count; i++)
        count += entry->parameters[i].role == KC_ROLE_GUARDED;
    return count;
}

static kc_buffer all_flags(const kc_stray_flags *flags) {
    return kc_buffer_of(flags->memory, (uint64_t)flags->count * FLAG_BYTES);
}

static kc_status make_mapped(kc_context *context, kc_stray_flags *flags) {
    kc_memory memory = {0, kc_round_up(all_flags(flags).bytes, 16), NULL};
    void *mapped;
    KC_TRY(context->device->allocate_mapped(context, &memory, &mapped));
    flags->memory = memory;
    flags->mapped = memset(mapped, 0, (size_t)memory.bytes);
    return KC_OK;
}

static kc_status make_with_copy(kc_context *context, kc_stray_flags *flags) {
    if (!flags->copy)
        flags->copy = calloc((size_t)flags->count + 1, FLAG_BYTES);
    if (!flags->copy)
        return kc_out_of_memory(context);
    if (!flags->memory.handle)
        KC_TRY(kc_allocate_memory(context, all_flags(flags).bytes, &flags->memory));
    const kc_device *device = context->device;
    return (device->write_fresh ? device->write_fresh : device->write)(context, all_flags(flags), flags->copy);
}

// No launch clears the flags, since one that is replayed must not hide what an earlier one found.
static kc_status make_flags(kc_context *context, kc_loaded_module *loaded) {
    kc_stray_flags *flags = &loaded->strays;
    flags->count = 0;
    for (uint32_t kernel = 0; kernel < loaded->module->kernel_count; kernel++) {
        loaded->entries[KC_LONGEST_CHAIN * (size_t)kernel].first_flag = flags->count;
        flags->count += flag_count(&loaded->image->entries[kernel]);
    }
    KC_TRY((context->device->allocate_mapped ? make_mapped : make_with_copy)(context, flags));
    flags->are_made = true;
    return KC_OK;
}

kc_status kc_provide_stray_flags(kc_context *context, const kc_plan *plan, kc_buffer *buffer) {
    kc_loaded_module *loaded = plan->loaded;
    kc_stray_flags *flags = &loaded->strays;
    const uint64_t count = flag_count(plan->entry);
    *buffer = (kc_buffer){0};
    if (!count)
        return KC_OK;
    if (!flags->are_made)
        KC_TRY(make_flags(context, loaded));
    const uint64_t first = plan->states->first_flag;
    *buffer = (kc_buffer){flags->memory.handle, first * FLAG_BYTES, count * FLAG_BYTES};
    flags->may_be_set = true;
    flags->are_recorded |= plan->recording != NULL;
    return KC_OK;
}

// Clears each flag that is set and adds a clause to `text` for it. False if there is none.
static bool take_flags(const kc_loaded_module *loaded, uint32_t *flag, char *text, size_t size) {
    bool has_any = false;
    for (uint32_t kernel = 0; kernel < loaded->module->kernel_count; kernel++) {
        const kc_entry *entry = &loaded->image->entries[kernel];
        for (uint32_t i = 0; i < entry->parameter_count; i++) {
            if (entry->parameters[i].role != KC_ROLE_GUARDED || !*flag++)
                continue;
            flag[-1] = 0;
            const size_t length = strlen(text);
            (void)snprintf(text + length, size - length, "kernel '%s': %s; ", entry->name, entry->parameters[i].name);
            has_any = true;
        }
    }
    return has_any;
}

// A recording may run at any time, so while there is one its flags have to be read after every wait.
static kc_status check_copy(kc_context *context, kc_loaded_module *loaded, char *text, size_t size) {
    kc_stray_flags *flags = &loaded->strays;
    const kc_buffer buffer = all_flags(flags);
    KC_TRY(context->device->read(context, buffer, flags->copy));
    if (take_flags(loaded, flags->copy, text, size))
        KC_TRY(context->device->write(context, buffer, flags->copy));
    flags->may_be_set = flags->are_recorded = flags->are_recorded && context->state->recordings;
    return KC_OK;
}

kc_status kc_check_strays(kc_context *context) {
    char text[sizeof context->error / 2];
    text[0] = '\0';
    kc_status status = KC_OK;
    for (kc_loaded_module *loaded = context->state->modules; loaded && status == KC_OK; loaded = loaded->next)
        if (loaded->strays.mapped)
            take_flags(loaded, loaded->strays.mapped, text, sizeof text);
        else if (loaded->strays.may_be_set)
            status = check_copy(context, loaded, text, sizeof text);
    return text[0] ? kc_fail(context, KC_ERROR_DEVICE, "%s`kc run -check` finds the line", text) : status;
}
