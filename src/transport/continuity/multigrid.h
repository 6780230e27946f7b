/* An approximate inverse of a weighted Laplacian on a plane of cells:
 *
 *     (A p)[i] = leak[i] p[i] + the sum over i's neighbours j of link(i, j) (p[i] - p[j])
 *
 * Rows are solved exactly, and each coarser level keeps every other row. So it does not mind links
 * along x that are thousands of times stronger than the others, as they are near a pole. */
#ifndef TW_TRANSPORT_CONTINUITY_MULTIGRID_H
#define TW_TRANSPORT_CONTINUITY_MULTIGRID_H

#include "base/status.h"

/* All arrays are [ny][nx], with a row of zeros before and after. */
typedef struct tw_multigrid {
    int64_t nx, ny;
    /* The link to the cell before, along x and y. The first of a row leads to its last. */
    double *west, *south, *leak;
    double *source, *potential;
    double *inverse_pivots, *wrap_response;
    struct tw_multigrid *coarser;
} tw_multigrid;

/* All zeros, or null if memory is short. Fill in the links and leaks, and then factor it. */
tw_multigrid *tw_multigrid_create(int64_t nx, int64_t ny);
void tw_multigrid_factor(tw_multigrid *grid);
void tw_multigrid_free(tw_multigrid *grid);

/* From `source` to `potential`. It is symmetric, and the same for any number of threads. */
void tw_multigrid_cycle(const tw_multigrid *grid);

/* Row y of A p. `p` has a row before and after. */
void tw_multigrid_apply(const tw_multigrid *grid, const double *p, int64_t y, double *row);

#endif
