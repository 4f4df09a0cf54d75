// Each file is written beside its destination under a passing name, and takes its place only when all have been.
#define _XOPEN_SOURCE 700 // realpath

#include "driver/cli/write_outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/paths.h"

enum { LINK_LIMIT = 40 };

typedef struct {
    const Output *output;
    const char *destination; // with no links in it; NULL for a device or pipe, which is written directly
    bool exists;
    struct stat status;
    char *staged, *backup; // the new and the old contents, under passing names
    bool is_placed;
} Plan;

static bool complain(const Compilation *compilation, const Plan *plan, const char *reason) {
    const char *path = plan->output->path;
    report_error(compilation->diagnostics, (Location){0}, "cannot write %s: %s",
                 path_is_standard_output(path) ? "to the standard output"
                                               : arena_format(compilation->arena, "'%s'", path),
                 reason);
    return false;
}

// Follows links, also to a file that is not there yet. NULL with errno set if its folder is missing.
static const char *resolve(Arena *arena, const char *path) {
    char buffer[PATH_MAX];
    ssize_t length;
    for (unsigned i = 0; i < LINK_LIMIT && (length = readlink(path, buffer, sizeof buffer)) > 0; i++)
        path = arena_format(arena, "%s%.*s", buffer[0] == '/' ? "" : path_folder(arena, path), (int)length, buffer);
    if (!realpath(arena_format(arena, "%s.", path_folder(arena, path)), buffer))
        return NULL;
    return arena_format(arena, "%s/%s", buffer, path_name(path));
}

static bool is_input(const Compilation *compilation, const struct stat *status) {
    struct stat input;
    VECTOR_FOR_EACH (path, &compilation->files_read)
        if (stat(*path, &input) == 0 && input.st_dev == status->st_dev && input.st_ino == status->st_ino)
            return true;
    return false;
}

static bool make_plan(const Compilation *compilation, Plan *plan) {
    const char *path = plan->output->path;
    if (path_is_standard_output(path))
        return true;
    plan->exists = stat(path, &plan->status) == 0;
    if (!plan->exists && errno != ENOENT)
        return complain(compilation, plan, strerror(errno));
    if (plan->exists && S_ISDIR(plan->status.st_mode))
        return complain(compilation, plan, "it is a folder");
    if (plan->exists && !S_ISREG(plan->status.st_mode))
        return true;
    if (plan->exists && is_input(compilation, &plan->status))
        return complain(compilation, plan, "it is an input, and kc never overwrites one");
    if (plan->exists && access(path, W_OK) != 0)
        return complain(compilation, plan, strerror(errno));
    plan->destination = resolve(compilation->arena, path);
    return plan->destination ||
           complain(compilation, plan, errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

bool write_and_close(int file, const Text *contents) {
    if (file < 0)
        return false;
    for (size_t done = 0; done < contents->length;) {
        const ssize_t written = write(file, contents->bytes + done, contents->length - done);
        if (written < 0 && errno != EINTR) {
            const int cause = errno;
            close(file);
            errno = cause;
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return close(file) == 0;
}

static bool write_directly(const Compilation *compilation, const Plan *plan) {
    const char *path = plan->output->path;
    const int file = path_is_standard_output(path) ? dup(STDOUT_FILENO) : open(path, O_WRONLY);
    return write_and_close(file, &plan->output->contents) || complain(compilation, plan, strerror(errno));
}

static bool stage(const Compilation *compilation, Plan *plan, mode_t new_mode) {
    char *path = arena_format(compilation->arena, "%s.kc-XXXXXX", path_folder(compilation->arena, plan->destination));
    const int file = mkstemp(path);
    if (file < 0)
        return complain(compilation, plan, strerror(errno));
    plan->staged = path;
    // Some file systems have no modes, and some no links. The file is good without either.
    fchmod(file, plan->exists ? plan->status.st_mode & 0777 : new_mode);
    char *backup = arena_format(compilation->arena, "%s.old", path);
    if (plan->exists && link(plan->destination, backup) == 0)
        plan->backup = backup;
    return write_and_close(file, &plan->output->contents) || complain(compilation, plan, strerror(errno));
}

static bool place(const Compilation *compilation, Plan *plan) {
    plan->is_placed = rename(plan->staged, plan->destination) == 0;
    return plan->is_placed || complain(compilation, plan, strerror(errno));
}

static void finish(const Compilation *compilation, const Plan *plan, bool succeeded) {
    const bool must_undo = plan->is_placed && !succeeded;
    if (plan->staged && !plan->is_placed)
        unlink(plan->staged);
    if (must_undo && !plan->exists)
        unlink(plan->destination);
    if (plan->backup && !must_undo)
        unlink(plan->backup);
    else if (plan->backup && rename(plan->backup, plan->destination) != 0)
        report_note(compilation->diagnostics, (Location){0}, "the earlier '%s' is now '%s'", plan->output->path,
                    plan->backup);
}

// An interrupt waits until the files are all new or all old.
static bool replace_files(const Compilation *compilation, Plan *plans, uint32_t count) {
    sigset_t interrupts, before;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &interrupts, &before);
    const mode_t mask = umask(0);
    umask(mask);

    bool succeeded = true;
    for (uint32_t i = 0; i < count && succeeded; i++)
        succeeded = !plans[i].destination || stage(compilation, &plans[i], 0666 & ~mask);
    for (uint32_t i = 0; i < count && succeeded; i++)
        succeeded = !plans[i].destination || place(compilation, &plans[i]);
    for (uint32_t i = 0; i < count; i++)
        finish(compilation, &plans[i], succeeded);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return succeeded;
}

bool write_outputs(const Compilation *compilation, const OutputList *outputs) {
    Plan *plans = ARENA_ARRAY(compilation->arena, Plan, outputs->count);
    for (uint32_t i = 0; i < outputs->count; i++) {
        plans[i].output = &outputs->items[i];
        if (!make_plan(compilation, &plans[i]))
            return false;
        for (uint32_t j = 0; j < i && plans[i].destination; j++)
            if (plans[j].destination && strcmp(plans[i].destination, plans[j].destination) == 0)
                return complain(compilation, &plans[i], "two outputs have that path");
    }
    for (uint32_t i = 0; i < outputs->count; i++)
        if (!plans[i].destination && !write_directly(compilation, &plans[i]))
            return false;
    return replace_files(compilation, plans, outputs->count);
}
