// Matches the NAME=VALUE words of `kc run` to a kernel's parameters and its module's variables.
#ifndef KC_DRIVER_RUN_ARGUMENTS_H
#define KC_DRIVER_RUN_ARGUMENTS_H

#include "driver/cli/status.h"
#include "driver/outputs.h"
#include "driver/run/data.h"

typedef enum {
    SLOT_VALUE,    // a parameter that is no pointer
    SLOT_BUFFER,   // what a pointer parameter points at, or a pointer inside a value
    SLOT_VARIABLE, // __device__ or __constant__
} SlotKind;

// Something that the command line can name.
typedef struct {
    SlotKind kind;
    Data data;
    const HostType *type; // as declared
    uint32_t index;       // of the parameter or the variable
    bool is_field;        // a pointer at `offset` in that parameter
    uint64_t offset;
    bool is_given, is_null, is_writable;
    kc_buffer buffer; // once it is on the device
} Slot;

typedef VECTOR(Slot) SlotList;

// The source's parameters come first, each at its own index. Anything but success comes with an error reported.
ExitStatus bind_arguments(Compilation *compilation, const IrFunction *kernel, SlotList *slots);

// Adds the files of -save, or with no -save prints what the kernel may have written.
bool show_results(Compilation *compilation, const SlotList *slots, OutputList *outputs);

#endif
