/* Writing a triangle of the factors in the form of sweep_format.h. */
#ifndef TW_SOLVE_SWEEP_PACK_H
#define TW_SOLVE_SWEEP_PACK_H

#include "solve/sweep_format.h"
#include "solve/triangle.h"

/* U takes the inverse pivots as its scales. False if memory is short. Release
 * the sweep whatever this returns. */
bool tw_sweep_pack(const tw_triangle *triangle, int threads, tw_sweep *sweep);
void tw_sweep_free(tw_sweep *sweep);

#endif
