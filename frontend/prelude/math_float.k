// The math library for floats.

namespace __kc_float {
#include "math/float.k"
#include "math/parts.k"
#include "math/float_tables.k"
#include "math/generic.k"
}

#define IS_FLOAT 1
#define T float
#define OWN __kc_float
#define C_NAME(name) name##f
#include "math/standard.k"
