// The constants of math.h. Its functions are built in.
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_inf()
#define HUGE_VALF INFINITY
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

namespace std {
using ::abs; using ::ceil; using ::cos; using ::erf; using ::exp; using ::exp2; using ::fabs; using ::floor;
using ::fma; using ::fmax; using ::fmin; using ::isfinite; using ::isinf; using ::isnan; using ::log; using ::log2;
using ::pow; using ::round; using ::sin; using ::sqrt; using ::tanh; using ::trunc;
}
