/* The real header needs a further package, and the libraries take only this type from it. */
#pragma once
struct __nv_bfloat16 { unsigned short bits; };
