/* Running stages on boxes of points. */
#ifndef TW_STENCIL_SWEEP_H
#define TW_STENCIL_SWEEP_H

#include "stencil/plan.h"

/* One thread's means to run stages. */
typedef struct tw_sweeper {
    const tw_stencil *plan;
    int thread;
    char *origins[TW_MAX_FIELDS][3]; /* of each array */
    tw_frame frame;
    int strayed; /* 0, or one more than the number of a stage whose offsets did */
} tw_sweeper;

void tw_sweeper_start(tw_sweeper *sweeper, const tw_stencil *plan, int thread);

/* Runs a stage, `step` steps after the scheme's present one, on its points in the box. Along a
 * periodic axis the box may pass the ends. */
void tw_sweep(tw_sweeper *sweeper, int stage, int step, tw_box box);

/* Sorts each stage's points, once the tiling is known. */
tw_status tw_order_points(tw_stencil *plan);

#endif
