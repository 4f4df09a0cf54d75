// -reflect: what a host needs to know to launch the kernels without a stub, as JSON.
#ifndef KC_DRIVER_REFLECTION_H
#define KC_DRIVER_REFLECTION_H

#include "codegen/stub/stub.h"

// Keys may be added within a version. Removing one or changing its meaning makes a new version.
enum { REFLECTION_VERSION = 1 };

void write_reflection(const Stub *stub, Text *out);

#endif
