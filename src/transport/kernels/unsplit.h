/* Rows in a step of leapfrog or upwind, which take all three axes at once. */
#ifndef TW_TRANSPORT_KERNELS_UNSPLIT_H
#define TW_TRANSPORT_KERNELS_UNSPLIT_H

#include "transport/kernels/rows.h"

/* Some levels of a slab. In every field each lies `stride` after the one above. There is only one
 * if it is the first or the last level, or if more than its ends are open. */
typedef struct sheet {
    const pass *pass;
    int64_t y, level, levels, stride;
    bool is_open;             /* along more than its ends */
    real base_left, now_left; /* the shares of those levels that have not decayed at the result */
    const real *now, *base;
    real *result;
    blend air; /* at the result */
} sheet;

enum { MOST_SHEET_LEVELS = TW_LEAST_SCRATCH_ROW / 2 };

/* Whether air can cross the sides before and after a row, along y and then z. */
TW_INLINE void find_open_sides(const tw_transport *run, int64_t y, int64_t level, bool open[4]) {
    const tw_geometry *g = &run->geometry;
    open[0] = y == 0 && g->sides[tw_y_side(g, 0, 0)] > 0;
    open[1] = y == run->ny - 1 && g->sides[tw_y_side(g, 0, run->ny)] > 0;
    open[2] = level == 0 && run->winds->grid.open_top;
    open[3] = level == run->levels - 1 && run->winds->grid.open_bottom;
}

#define update_within_walls TW_VARIANT(tw_update_within_walls)
void update_within_walls(const sheet *s);

#define note_edges TW_VARIANT(tw_note_edges)
#define take_edges TW_VARIANT(tw_take_edges)
/* Keeps what the edges need of the base, before the sheet is updated as if they were walls. */
void note_edges(const sheet *s);
/* After that, with its groups merged. */
void take_edges(const sheet *s);

#endif
