// How a launch reaches a kernel on Vulkan and Direct3D. The back ends, the stubs and reflection all read it from here.
//
// The argument block is as on the CPU: all parameters, hidden ones too, in order, each at the next multiple of its
// alignment. In Direct3D it is constant buffer 0. In Vulkan it is the push constants if it fits in 128 bytes; if not,
// it is a uniform buffer, and only the part that changes between dispatches is pushed.
//
// Each pointer that the kernel goes through, be it a parameter, a field of one or scratch memory, has a storage buffer
// in set 0. Its binding starts at the pointer's offset in its buffer rounded down to BINDING_ALIGNMENT, which every
// device takes, and its range should be rounded up to 8 bytes where the buffer has room. The pointer's own eight bytes
// in the argument block hold a stand-in address, such as `(buffer's serial number << 40) + offset`:
//
//     - it is below 2^62, and 0 is the null pointer, for which any buffer may be bound;
//     - its remainder by BINDING_ALIGNMENT is the offset's;
//     - the addresses of two pointers differ as their offsets do if they are in one buffer, and are far apart if not.
//
// One buffer may be bound several times, and then each of its bindings reaches as far as the furthest does. The
// module's variables share one more storage buffer, which keeps its contents from launch to launch.
#ifndef KC_IR_BINDINGS_H
#define KC_IR_BINDINGS_H

#include "ir/cells.h"
#include "ir/target.h"

enum { BINDING_ALIGNMENT = 256, MAX_PUSH_BYTES = 128 };
enum { LARGEST_TABLE = 1024 }; // bytes of a `const` object that is written into the code

// Where all this says BINDING_ALIGNMENT, Direct3D has the size of a cell, since a view may start at any. So HLSL runs
// on Vulkan only with pointers at multiples of BINDING_ALIGNMENT, as those of `kc run` are.
static inline uint64_t binding_alignment(const IrModule *module, uint64_t cell_size) {
    return module->binds_at_any_cell ? cell_size : BINDING_ALIGNMENT;
}

// SPIR-V's specialisation constants, each a u32.
enum {
    CONSTANT_BLOCK_X, // 64, 1 and 1 by default
    CONSTANT_BLOCK_Y,
    CONSTANT_BLOCK_Z,
    CONSTANT_SHARED_BYTES, // dynamic shared memory; pass 1 for none
    // 1 if each subgroup of the pipeline is sure to be full, to have 32 or 64 threads, and to reconverge wherever it
    // can. With the default, 0, warp operations go through shared memory.
    CONSTANT_NATIVE_WARPS,
    CONSTANT_SPLIT_SUMS, // 1 if the scratch memory of a sum takes several bindings; 0 by default
    // 1 if the device does more than Vulkan promises; 0 by default. Its multiplies, divisions and conversions are IEEE
    // 754's, subnormal numbers included. Its fma rounds once. NMin and NMax put -0 below +0. A conversion to an integer
    // saturates. Exp2, Log2 and InverseSqrt are the estimates of ir/ops.def, for zeros, infinities and NaN too.
    CONSTANT_NATIVE_FLOATS,
    CONSTANT_HAS_OFFSETS, // 0 if each pointer is at a multiple of BINDING_ALIGNMENT; 1 by default
    // With native warps the workgroup may be one row of all the block's threads, which are then given their indexes in
    // a block of this size. The default, 0, stands for the workgroup's own.
    CONSTANT_FOLDED_X,
    CONSTANT_FOLDED_Y,
    CONSTANT_FOLDED_Z,
};

// What a device must have and enable.
typedef enum {
    FEATURE_FLOAT64 = 1 << 0,
    FEATURE_INT64 = 1 << 1,
    FEATURE_BUFFER_ATOMIC64 = 1 << 2,
    FEATURE_SHARED_ATOMIC64 = 1 << 3,
    FEATURE_BUFFER_FLOAT_ADD = 1 << 4, // shaderBufferFloat32AtomicAdd
    FEATURE_SHARED_FLOAT_ADD = 1 << 5,
    FEATURE_SUBGROUP = 1 << 6, // basic, ballot and shuffle operations in compute shaders
    FEATURE_BUFFER_STORAGE8 = 1 << 9,
    FEATURE_BUFFER_STORAGE16 = 1 << 10,
    FEATURE_INT8 = 1 << 11, // these two for shared and local arrays
    FEATURE_INT16 = 1 << 12,
    FEATURE_BUFFER_DOUBLE_ADD = 1 << 13,
} Feature;

typedef struct {
    uint32_t number;
    bool holds_variables;       // it is the module's; the next three are then unused
    uint32_t parameter, offset; // the pointer: a parameter's index, and the offset inside it
    uint32_t argument_offset;   // the same place, in the argument block
    bool is_written;
    bool has_byte_cells;         // an index is signed, so those reach only 2 GiB
    bool is_coherent_in_overlap; // and need not be coherent in a launch that binds no buffer twice
} Binding;

typedef struct {
    uint32_t *offsets;                // of each parameter in the argument block
    uint32_t argument_bytes;          // a multiple of 4
    uint32_t push_offset, push_bytes; // the part of the block that is the push constants, which start at 0
    bool has_argument_buffer;         // then the whole block, padded to 16 bytes, is in a uniform buffer too
    uint32_t argument_binding;
    // Those that the kernel uses, by rising number. In SPIR-V, pointers are numbered in the order of the argument block
    // whether used or not; then come the variables and the arguments. In HLSL a number is the place in this list,
    // where written buffers come first, and is that of register u for those and t for the others.
    VECTOR(Binding) buffers;
    bool orders_only_overlaps; // its barriers order buffers only for a launch that binds one twice
    unsigned features;
} Bindings;

// For a kernel that run_passes has finished. A finisher has bindings of its own.
Bindings ir_bindings(Arena *arena, const IrFunction *kernel, const Target *target);

// The binding of a root that is in a buffer, else NULL.
const Binding *binding_of_root(const Bindings *bindings, const Root *root);

// The `offsets` of a kernel's Bindings, with `argument_bytes` after the last.
uint32_t *ir_argument_offsets(Arena *arena, const IrFunction *kernel);

// SPIR-V declares features for a whole module, so a device needs those of all its kernels to run any.
unsigned ir_module_features(const IrModule *module, const Target *target);

// The module's buffer of variables: each global or constant object that is not a table in the code.
typedef struct {
    IrObjectList objects;
    uint64_t *offsets; // of each of those; multiples of 16
    uint64_t bytes;    // 0 if there is no such buffer
} Variables;

Variables ir_variables(Arena *arena, const IrModule *module);
uint64_t variable_offset(const Variables *variables, const IrObject *object);

// What the buffer holds before the first launch.
uint8_t *variables_image(Arena *arena, const Variables *variables);

bool ir_is_variable(const IrObject *object); // whether it is in the buffer of variables

// Whether a root has a binding, and is no array of the shader's own.
static inline bool ir_is_buffer(const IrValue *root) {
    return root->op == IR_PARAMETER || ir_is_variable(root->object);
}

#endif
