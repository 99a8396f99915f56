// A failed assertion ends the kernel with a fault.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#endif
