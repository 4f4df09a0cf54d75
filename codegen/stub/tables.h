// Writes a module's descriptors as constant C data, with the device code in them.
#ifndef KC_CODEGEN_STUB_TABLES_H
#define KC_CODEGEN_STUB_TABLES_H

#include "runtime/kc_stub.h"
#include "support/text.h"

// Defines kc_module_PREFIX. Every other name is static and starts with `kc_PREFIX_`.
void write_tables(const kc_module *module, Text *out);

#endif
