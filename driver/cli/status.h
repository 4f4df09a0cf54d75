// How a command tells the user how it went.
#ifndef KC_DRIVER_CLI_STATUS_H
#define KC_DRIVER_CLI_STATUS_H

#include <stdio.h>

#include "support/diagnostics.h"

typedef enum { STATUS_SUCCESS, STATUS_FAULT, STATUS_USAGE } ExitStatus;

// Prints what was reported since the last call.
static inline void print_diagnostics(Diagnostics *diagnostics) {
    if (!diagnostics->list.count)
        return;
    Text text = {.arena = diagnostics->arena};
    diagnostics_render(diagnostics, &text);
    fputs(text_string(&text), stderr);
    diagnostics->list.count = 0;
}

#endif
