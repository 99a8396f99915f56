/* A library that says when it is run. It may define a MARKER function, and need a symbol. */

#include <stdlib.h>

__attribute__((constructor)) static void announce(void) { setenv("RAN_" NAME, "1", 1); }

#ifdef MARKER
int MARKER(int *version) { return 1; }
#endif

#ifdef DEFINES
int DEFINES;
#endif

#ifdef NEEDS
extern int NEEDS;
int *keep_dependency = &NEEDS;
#endif

#ifdef CALLS_BACK
/* Runs after `announce`, and calls the function whose address that variable holds. */
__attribute__((constructor)) static void call_back(void) {
  ((void (*)(void))strtoull(getenv(CALLS_BACK), NULL, 10))();
}
#endif
