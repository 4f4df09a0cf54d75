// The release. The Makefile reads it here too.
#ifndef KC_DRIVER_VERSION_H
#define KC_DRIVER_VERSION_H

#define KC_VERSION "0.1.0"

#endif
