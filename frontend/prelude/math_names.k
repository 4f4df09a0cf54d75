// The names of the math library. They stand apart from its code, which is loaded only for a call.

#define IS_FLOAT 1
#define T float
#define OWN __kc_float
#define C_NAME(name) name##f
#include "math/standard.k"

#define IS_FLOAT 0
#define T double
#define OWN __kc_double
#define C_NAME(name) name
#include "math/standard.k"
