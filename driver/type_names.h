// A host type's name, for messages and reflection.
#ifndef KC_DRIVER_TYPE_NAMES_H
#define KC_DRIVER_TYPE_NAMES_H

#include "ir/interface.h"

// Such as "const float *", "uint32_t[3]" or "Particle".
const char *host_type_name(Arena *arena, const HostType *type);

#endif
