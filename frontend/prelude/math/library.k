// The math library. Its code is written once, on the type `real`, and read twice: for floats and for doubles.

#define IS_FLOAT 1
#define T float
#define OWN __kc_float
#define C_NAME(name) name##f
#include "for_each_type.k"

#define IS_FLOAT 0
#define T double
#define OWN __kc_double
#define C_NAME(name) name
#include "for_each_type.k"

#include "intrinsics.k"
