/* As C++, the real header needs a C++ library to be installed. */
#include <stddef.h>
