/* For cuComplex.h. As C++, the real header needs a C++ library to be installed. */
float fabsf(float), sqrtf(float);
double fabs(double), sqrt(double);
