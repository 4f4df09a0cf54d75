// The math library for doubles.

namespace __kc_double {
#include "math/double.k"
#include "math/parts.k"
#include "math/double_tables.k"
#include "math/generic.k"
}

#define IS_FLOAT 0
#define T double
#define OWN __kc_double
#define C_NAME(name) name
#include "math/standard.k"
