// The code of the math library for doubles.

#define IS_SINGLE 0

namespace __kc_double {
#include "math/double.k"
#include "math/parts.k"
#include "math/double_tables.k"
#include "math/double_bessel_tables.k"
#include "math/generic.k"
#include "math/double_quick_tables.k"
#include "math/quick/choice.k"
}
