#ifndef TILED_IF
/* The span, or an empty one. The call keeps compilers from saying that a pointer cannot be null. */
#define TILED_IF(test, span) (tiled_holds((__UINTPTR_TYPE__)(test)) ? (span) : TILED_READS(0, 0, 0))
TILED_HELPER int tiled_holds(__UINTPTR_TYPE__ test) { return test != 0; }
#endif
