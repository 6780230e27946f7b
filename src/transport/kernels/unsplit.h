/* A row in a step of leapfrog or upwind, which take all three axes at once. */
#ifndef TW_TRANSPORT_KERNELS_UNSPLIT_H
#define TW_TRANSPORT_KERNELS_UNSPLIT_H

#include "transport/kernels/rows.h"

typedef struct unsplit_row {
    const pass *pass;
    int64_t y, level;
    real base_left, now_left; /* the shares of those levels that have not decayed at the result */
    const real *now, *base;
    real *result;
} unsplit_row;

/* What the edges need of the base level, which the result may overwrite. */
typedef struct edge_notes {
    bool whole_row; /* or else only its two ends */
    const real *base;
    real ends[2];
} edge_notes;

#define note_edges TW_VARIANT(tw_note_edges)
#define take_edges TW_VARIANT(tw_take_edges)
/* Before the row is updated as if its edges were walls. Returns false if they are. */
bool note_edges(const unsplit_row *row, edge_notes *notes);
/* After that, with its groups merged. */
void take_edges(const unsplit_row *row, const edge_notes *notes);

#endif
