#include "driver/run/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "driver/run/checker.h"
#include "driver/run/containment.h"
#include "runtime/control.h"

typedef struct {
    Compilation *compilation;
    const RunOptions *options;
    kc_context *context;
    const kc_module *module;
    uint32_t kernel;
    SlotList *slots;
    kc_launch launch;
    const void **arguments;
} Launcher;

static uint64_t bytes_of(const Slot *slot) { return slot->data.count * slot->data.element.size; }
static bool is_on_device(const Slot *slot) { return slot->kind != SLOT_VALUE && !slot->is_null; }

static bool is_fenced(const Launcher *launcher, const Slot *slot) {
    return slot->kind == SLOT_BUFFER && !slot->is_null && launcher->module->images[0].api == KC_CPU;
}

// A variable that the command line leaves alone is read, so that every launch can start from the same value.
static kc_status place_slot(const Launcher *launcher, Slot *slot) {
    if (is_fenced(launcher, slot))
        return KC_OK;
    if (slot->kind == SLOT_BUFFER)
        return kc_alloc(launcher->context, bytes_of(slot), &slot->buffer);
    const kc_status status = kc_stub_variable(launcher->context, launcher->module, slot->index, &slot->buffer);
    return status || slot->is_given ? status
                                    : kc_read(launcher->context, slot->buffer, slot->data.bytes, bytes_of(slot));
}

static kc_status point_field(const Launcher *launcher, const Slot *slot) {
    kc_pointer pointer = 0;
    const kc_status status = kc_address(launcher->context, slot->buffer, &pointer);
    memcpy(launcher->slots->items[slot->index].data.bytes + slot->offset, &pointer, sizeof pointer);
    if (launcher->compilation->checker)
        checker_add_buffer(launcher->compilation->checker, pointer, bytes_of(slot));
    return status;
}

static kc_status place_slots(Launcher *launcher) {
    launcher->arguments = ARENA_ARRAY(launcher->compilation->arena, const void *, launcher->slots->count);
    VECTOR_FOR_EACH (slot, launcher->slots) {
        kc_status status;
        if ((is_on_device(slot) && (status = place_slot(launcher, slot))) ||
            (slot->is_field && (status = point_field(launcher, slot))))
            return status;
        if (!slot->is_field && slot->kind != SLOT_VARIABLE)
            launcher->arguments[slot->index] =
                slot->kind == SLOT_BUFFER ? (const void *)&slot->buffer : slot->data.bytes;
    }
    return KC_OK;
}

static kc_status copy_slots(const Launcher *launcher, bool to_device) {
    kc_status status = KC_OK;
    VECTOR_FOR_EACH (slot, launcher->slots) {
        if (status || !is_on_device(slot) || !bytes_of(slot))
            continue;
        if (!to_device)
            status = kc_read(launcher->context, slot->buffer, slot->data.bytes, bytes_of(slot));
        else if (slot->is_given || slot->is_writable)
            status = kc_write(launcher->context, slot->buffer, slot->data.bytes, bytes_of(slot));
    }
    return status;
}

static kc_status launch_once(const Launcher *launcher) {
    return kc_stub_launch(launcher->context, launcher->module, launcher->kernel, &launcher->launch,
                          launcher->arguments);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each launch starts from the same inputs. Copying them is not timed.
static kc_status time_launches(const Launcher *launcher) {
    const uint32_t count = launcher->options->repeat;
    double *seconds = ARENA_ARRAY(launcher->compilation->arena, double, count);
    for (uint32_t i = 0; i < count; i++) {
        kc_status status;
        if ((status = copy_slots(launcher, true)) || (status = kc_start_timer(launcher->context)) ||
            (status = launch_once(launcher)) || (status = kc_stop_timer(launcher->context, &seconds[i])))
            return status;
    }
    qsort(seconds, count, sizeof *seconds, compare_times);
    fprintf(stderr, "time: %.3f ms, the median of %u launch%s (%.3f to %.3f)\n",
            500 * (seconds[(count - 1) / 2] + seconds[count / 2]), count, count == 1 ? "" : "es", 1000 * seconds[0],
            1000 * seconds[count - 1]);
    return KC_OK;
}

static kc_status launch_on_open_device(Launcher *launcher) {
    const RunOptions *options = launcher->options;
    kc_control *control = kc_control_of(launcher->context);
    memcpy(control->max_groups, options->max_groups, sizeof control->max_groups);
    control->shuffle = options->shuffle;
    control->cpu_threads = options->check ? 1 : 0;
    control->seed = options->seed;
    memcpy(launcher->launch.grid, options->grid, sizeof options->grid);
    memcpy(launcher->launch.block, options->block, sizeof options->block);
    launcher->launch.shared_bytes = options->shared_bytes;

    if (kc_warning(launcher->context))
        report_warning(launcher->compilation->diagnostics, (Location){0}, "%s", kc_warning(launcher->context));
    print_diagnostics(launcher->compilation->diagnostics);
    if (options->verbose)
        fprintf(stderr, "device: %s\n", kc_device_name(launcher->context));

    // The first launch also loads the code, so it is never one of the timed ones.
    kc_status status;
    if ((status = place_slots(launcher)) || (status = copy_slots(launcher, true)) || (status = launch_once(launcher)) ||
        (status = kc_wait(launcher->context)))
        return status;
    if (options->verbose)
        fprintf(stderr, "dispatches: %" PRIu64 "\n", control->dispatches);
    if (options->repeat && (status = time_launches(launcher)))
        return status;
    return copy_slots(launcher, false);
}

static void open_and_launch(Launcher *launcher) {
    const Compilation *compilation = launcher->compilation;
    kc_status status = kc_open((kc_api)launcher->module->images[0].api, &launcher->context);
    CrashTrap trap;
    crash_trap_set(&trap);
    if (!status)
        status = launch_on_open_device(launcher);
    // What the kernel printed comes before what kc prints.
    fflush(stdout);
    const bool is_explained = compilation->checker && checker_finish(compilation->checker, status);
    if (status && !is_explained)
        report_error(compilation->diagnostics, (Location){0}, "%s", kc_error(launcher->context));
    if (status == KC_ERROR_UNAVAILABLE)
        report_note(compilation->diagnostics, (Location){0}, "-emulate runs this target's code on the CPU");
    kc_close(launcher->context);
    crash_trap_clear(&trap);
}

bool launch_kernel(Compilation *compilation, const kc_module *module, uint32_t kernel, SlotList *slots) {
    Launcher launcher = {compilation, &compilation->options->run, .module = module, .kernel = kernel, .slots = slots};
    Diagnostics *diagnostics = compilation->diagnostics;
    VECTOR_FOR_EACH (slot, slots)
        if (is_fenced(&launcher, slot) && !fenced_allocate(bytes_of(slot), &slot->buffer))
            report_error(diagnostics, (Location){0}, "out of memory for '%s'", slot->data.name);
    if (!diagnostics->error_count)
        open_and_launch(&launcher);
    VECTOR_FOR_EACH (slot, slots) {
        if (!is_fenced(&launcher, slot))
            continue;
        if (!diagnostics->error_count && fenced_was_overrun(slot->buffer))
            report_warning(diagnostics, (Location){0},
                           "the kernel wrote outside '%s', which has %" PRIu64 " element%s; -check finds the line",
                           slot->data.name, slot->data.count, slot->data.count == 1 ? "" : "s");
        fenced_free(slot->buffer);
    }
    return !compilation->diagnostics->error_count;
}
