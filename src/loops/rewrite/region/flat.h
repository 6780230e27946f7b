/* Loops that run through all the rows of a flat array at once. */
#ifndef TW_LOOPS_REGION_FLAT_H
#define TW_LOOPS_REGION_FLAT_H

#include "loops/model/script.h"

/* A loop such as `for (c = 0; c < nx * ny; c++)` keeps u[c] from being split into dimensions, and
 * with it u[j * nx + i] elsewhere in the nest; c / nx and c % nx are no more affine than that.
 * Gives a script that does the same with a loop over the rows and one within them, and with such
 * arrays split. An array is also split where its rows overlap, as those of a band matrix may seem
 * to, which does no harm if it is only read. Null if there is no call for any of this. */
const tw_script *flat_loops_split(tw_arena *arena, const tw_script *script);

#endif
