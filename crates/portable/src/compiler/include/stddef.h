// hipRTC has no C library. It has `size_t` and `printf` built in.
#pragma once

typedef __PTRDIFF_TYPE__ ptrdiff_t;
namespace std { using ::ptrdiff_t; using ::size_t; }

#define offsetof __builtin_offsetof
#ifndef NULL
#define NULL __null
#endif
