/* The real header needs a further package, and the libraries take only this type from it. */
#pragma once
struct __half { unsigned short bits; };
