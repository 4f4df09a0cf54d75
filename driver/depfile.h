// -MD: a Make rule that names the files a compilation read. Ninja and CMake take it too.
#ifndef KC_DRIVER_DEPFILE_H
#define KC_DRIVER_DEPFILE_H

#include "driver/compile.h"

// `products` are the rule's targets unless -MT gives others. Reports an error for a path that no rule can hold.
void write_depfile(const Compilation *compilation, const StringList *products, Text *out);

#endif
