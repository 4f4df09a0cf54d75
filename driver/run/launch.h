// Moves the arguments of `kc run` to a device, launches, and brings the results back.
#ifndef KC_DRIVER_RUN_LAUNCH_H
#define KC_DRIVER_RUN_LAUNCH_H

#include "driver/run/arguments.h"

// Leaves the results of one launch in the slots, whatever -repeat says. False after reporting an error.
bool launch_kernel(Compilation *compilation, const kc_module *module, uint32_t kernel, SlotList *slots);

#endif
