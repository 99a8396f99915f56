/* The real header has a C++ class of this layout. */
#pragma once
struct hip_bfloat16 { unsigned short data; };
