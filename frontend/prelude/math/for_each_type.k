// The library for one type. It takes the macros that library.k sets, and removes them.

namespace OWN {
#if IS_FLOAT
#include "float.k"
#else
#include "double.k"
#endif
#include "parts.k"
#if IS_FLOAT
#include "float_tables.k"
#else
#include "double_tables.k"
#endif
#include "pairs.k"
#include "exponentials.k"
#include "trigonometry.k"
#include "algebraic.k"
#include "special.k"
#include "bessel.k"
#include "directed.k"
}

#include "standard.k"

#undef IS_FLOAT
#undef T
#undef OWN
#undef C_NAME
