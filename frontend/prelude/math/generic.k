// The code of the math library that is written once, on the type `real`. Each file builds on those before it.
#include "pairs.k"
#include "exponentials.k"
#include "trigonometry.k"
#include "algebraic.k"
#include "special.k"
#include "bessel.k"
#include "directed.k"
