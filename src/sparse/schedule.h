/* Running the pieces of a matrix on threads, so that every row is added to in one fixed order.
 *
 * A mirrored piece p touches its own rows and those of p - 1. So the even pieces are independent,
 * and an odd one runs after both its neighbours, on the thread that finishes the later of them.
 * No thread ever waits for another, and no copy of y is needed. */
#ifndef TW_SPARSE_SCHEDULE_H
#define TW_SPARSE_SCHEDULE_H

#include "sparse/matrix.h"

/* What to do with each panel. `open` comes before anything touches the panel's rows, and `close`
 * after everything has; either may be null. */
typedef void tw_panel_step(void *context, const tw_panel *panel);
typedef struct tw_panel_job {
    tw_panel_step *open, *work, *close;
    void *context;
    double cycles;   /* of the whole job, roughly: decides how many threads pay */
    bool is_product; /* only products are timed and rebalanced */
} tw_panel_job;

int64_t tw_schedule_tasks(const tw_sparse *matrix);
void tw_schedule_run(const tw_sparse *matrix, const tw_panel_job *job);

#endif
