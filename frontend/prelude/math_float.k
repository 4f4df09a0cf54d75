// The code of the math library for floats.

#define IS_SINGLE 1

namespace __kc_float {
#include "math/float.k"
#include "math/parts.k"
#include "math/float_tables.k"
#include "math/float_bessel_tables.k"
#include "math/generic.k"
#include "math/float_quick_tables.k"
#include "math/quick/choice.k"
}
