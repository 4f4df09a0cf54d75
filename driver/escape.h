// Source text inside other languages, where it must stay text. Bytes that are not UTF-8 become U+FFFD.
#ifndef KC_DRIVER_ESCAPE_H
#define KC_DRIVER_ESCAPE_H

#include "support/text.h"

// With its quotes.
void write_json_string(const char *string, Text *out);

// For an element's contents or a quoted attribute.
void write_html_text(const char *bytes, size_t length, Text *out);

#endif
