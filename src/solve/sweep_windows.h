/* Cutting a sweep into windows of consecutive rows, and those among threads.
 *
 * A front is a run of windows whose first rows need nothing from just before it, like a plane of a
 * grid. It can start while the front before it is still under way, so threads take fronts in turn
 * and follow each other like a pipeline. */
#ifndef TW_SOLVE_SWEEP_WINDOWS_H
#define TW_SOLVE_SWEEP_WINDOWS_H

#include "solve/sweep_format.h"
#include "solve/triangle.h"

/* A window's rows and their part of the vectors stay in the L2 cache. */
enum { TW_WINDOW_ROWS = 4096 };

/* Sets the sweep's windows, but for their starts, and as many of `threads` as would gain. The
 * windows do not depend on the threads. False if memory is short. */
bool tw_sweep_cut(const tw_triangle *triangle, int threads, tw_sweep *sweep);

#endif
