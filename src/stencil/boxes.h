/* Stages of the library's own that take a whole box at a time, and declare their reach.
 *
 * They suit schemes that share work between neighbours, which a stage of one point cannot. A
 * process runs each point of such a stage once in each step, though other processes may run it too.
 * Give the stage all three ranges. */
#ifndef TW_STENCIL_BOXES_H
#define TW_STENCIL_BOXES_H

#include "stencil/plan.h"

/* `thread` is below the tw_threads() of the time when the plan was made. */
typedef void tw_box_function(const tw_frame *frame, const tw_box *box, int thread);

typedef struct tw_box_update {
    tw_update update; /* only its name and real_bytes */
    tw_box_function *run;
    tw_reach reaches[TW_MAX_FIELDS][TW_LEVEL_COUNT_];
    bool changes_now; /* it works in place on the present level of the fields that are written */
} tw_box_update;

/* Null for any other stage. */
static inline const tw_box_update *tw_as_box_update(const tw_update *update) {
    return update->sweeps[0][TW_SWEEP_EDGES_] ? NULL : (const tw_box_update *)update;
}

#endif
