/* The least change to the flows between columns after which each keeps its air.
 *
 * Archived winds do not conserve mass. A column that is open at an end can let its surplus out
 * there. That of a closed one must flow sideways: to an edge, to an open column, or to one that is
 * short of air. Most goes as a potential flow, found to a few digits. The rest is passed along a
 * spanning tree, which makes the balance exact. */
#ifndef TW_TRANSPORT_CONTINUITY_BALANCE_H
#define TW_TRANSPORT_CONTINUITY_BALANCE_H

#include "transport/grid/geometry.h"

typedef struct tw_air_balance tw_air_balance;

/* `conductances` has one for each side, 0 at a wall, and must outlive the result, as must the
 * geometry. `closed` has one for each column. Null if memory is short. */
tw_air_balance *tw_air_balance_create(const tw_geometry *geometry, const double *conductances,
                                      const bool *closed);
void tw_air_balance_free(tw_air_balance *balance);

/* Sets the flow through each side, and takes those flows from the columns' `surplus`. Up to about
 * `tolerance` may go through a side of the tree. */
void tw_air_balance_flows(tw_air_balance *balance, double *surplus, double tolerance,
                          double *flows);

/* Subtracts the weighted mean of `values` in each region that has no way out. */
void tw_air_balance_remove_means(const tw_air_balance *balance, const double *weights,
                                 double *values);

#endif
