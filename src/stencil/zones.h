/* One time tile over the whole grid.
 *
 * Along each axis the grid is cut into zones. A trapezoid shrinks with each step, so it needs
 * nothing from its neighbours, and all threads can start at once. A wedge then grows into the gap
 * between two trapezoids; a periodic boundary is one more such gap. A thread takes a product of
 * zones, and walks it in leaning tiles that fit its cache. */
#ifndef TW_STENCIL_ZONES_H
#define TW_STENCIL_ZONES_H

#include "stencil/plan.h"

/* Takes up to a tile's steps, from the scheme's present one, without advancing the scheme. Returns
 * 0, or one more than the number of a stage whose offsets strayed. */
int tw_run_time_tile(const tw_stencil *plan, int steps, bool exchange_all);

#endif
