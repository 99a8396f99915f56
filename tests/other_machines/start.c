/* What Microsoft's C runtime would give a Rust program that aborts on panic. */

int main(int, char **);
__declspec(dllimport) void ExitProcess(unsigned);
void mainCRTStartup(void) { ExitProcess(main(0, 0)); }

int _fltused;
unsigned _tls_index;
__attribute__((section(".tls"))) char tls_start = 0;
__attribute__((section(".tls$ZZZ"))) char tls_end = 0;
__attribute__((section(".CRT$XLA"))) void *const before_tls_callbacks = 0;
__attribute__((section(".CRT$XLZ"))) void *const after_tls_callbacks = 0;
const void *const _tls_used[] = {&tls_start, &tls_end, &_tls_index, &before_tls_callbacks + 1, 0};

/* Wine commits a thread's whole stack, so no page needs touching. */
__attribute__((naked)) void __chkstk(void) { __asm__("ret"); }
const void *type_info_vtable __asm__("??_7type_info@@6B@") = 0;
