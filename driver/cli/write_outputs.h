// Puts a command's outputs on disk: all of them, or none.
#ifndef KC_DRIVER_CLI_WRITE_OUTPUTS_H
#define KC_DRIVER_CLI_WRITE_OUTPUTS_H

#include "driver/outputs.h"

// Refuses to replace a file that the compilation read, under any name. False after reporting an error.
bool write_outputs(const Compilation *compilation, const OutputList *outputs);

// Closes the file, which may be the -1 of a failed `open`. False with errno set.
bool write_and_close(int file, const Text *contents);

#endif
