/* SuperLU prints and exits when memory runs out. This module replaces its three hooks, so that
 * inside a guarded call such a failure unwinds to the caller instead. */
#ifndef TW_SOLVE_SUPERLU_GUARD_H
#define TW_SOLVE_SUPERLU_GUARD_H

#include "base/status.h"

/* Runs body(context). If SuperLU fails in it, frees all that SuperLU allocated in it. */
tw_status tw_guard_superlu(void (*body)(void *context), void *context);

#endif
