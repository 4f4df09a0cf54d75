#include "ir/interface.h"

const HostType *host_type_of_role(ParameterRole role) {
    static const HostType nothing = {.kind = HOST_VOID, .alignment = 1};
    static const HostType u32 = {.kind = HOST_UNSIGNED, .size = 4, .alignment = 4};
    static const HostType u64 = {.kind = HOST_UNSIGNED, .size = 8, .alignment = 8};
    static const HostType axes = {.kind = HOST_ARRAY, .size = 12, .alignment = 4, .element = &u32, .count = 3};
    static const HostType phase = {.kind = HOST_ARRAY,
                                   .size = 4 * (uint64_t)PHASE_FIELD_COUNT,
                                   .alignment = 4,
                                   .element = &u32,
                                   .count = PHASE_FIELD_COUNT};
    static const HostType pointer = {.kind = HOST_POINTER, .size = 8, .alignment = 8, .element = &nothing};
    switch (role) {
    case ROLE_FIRST_BLOCK:
    case ROLE_DISPATCH:
    case ROLE_GRID: return &axes;
    case ROLE_STRAY_FLAGS:
    case ROLE_SCRATCH: return &pointer;
    case ROLE_BUFFER_BYTES: return &u64;
    case ROLE_SUM_LAYOUT:
    case ROLE_SHARED_BYTES: return &u32;
    case ROLE_PHASE: return &phase;
    case ROLE_SOURCE: break;
    }
    return NULL;
}
