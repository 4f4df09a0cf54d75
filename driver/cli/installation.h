// -cflags and -libs: where the runtime's headers and library are, found from where the program itself is.
#ifndef KC_DRIVER_CLI_INSTALLATION_H
#define KC_DRIVER_CLI_INSTALLATION_H

#include "driver/options.h"

// One line. False after reporting an error.
bool print_build_flags(const Options *options, Diagnostics *diagnostics, Text *out);

#endif
