// -report: one HTML page with the source beside each target's code, linked line by line, and the remarks in place.
#ifndef KC_DRIVER_REPORT_REPORT_H
#define KC_DRIVER_REPORT_REPORT_H

#include "driver/compile.h"

// `name` is the stub's. False after reporting an error.
bool write_report(const Compilation *compilation, const char *name, Text *out);

#endif
