// The code of the math library for floats.

namespace __kc_float {
#include "math/float.k"
#include "math/parts.k"
#include "math/float_tables.k"
#include "math/float_bessel_tables.k"
#include "math/generic.k"
}
