/* The code of a kernel. A row is what its outer loops leave: a few values of each jammed axis, and
 * all those of the innermost. A run is a stretch of a row in which one block has all its copies,
 * nothing else happens, and its values can be held in variables. The rest of a row is its fringe.
 */
#ifndef TW_LOOPS_EMIT_KERNEL_H
#define TW_LOOPS_EMIT_KERNEL_H

#include "loops/rewrite/emit/storage.h"
#include "loops/rewrite/plan/body.h"

enum { TW_MAX_RUNS = 3 };

typedef struct tw_kernel_row {
    tw_plan *kernel;
    tw_settings settings;
    isl_pw_aff *origins[TW_MAX_AXES]; /* by axis: the first of its values */
    tw_pack **packs;                  /* by block, and then by use */
    isl_set *is_packed;               /* where they are filled; null if that is everywhere */
    tw_unknown counter;               /* of the innermost loop */
} tw_kernel_row;

typedef struct tw_run {
    const tw_body *body;
    isl_set *points;    /* in the parameters, with the counter */
    isl_set *condition; /* under which it has any */
    tw_range range;
} tw_run;

typedef struct tw_runs {
    int count;
    tw_run items[TW_MAX_RUNS]; /* in the order of the axis */
    bool avoids_others;        /* other blocks, or other uses, cut them short */
} tw_runs;

static inline const tw_axis *tw_inner_axis(const tw_kernel_row *row) {
    return row->kernel->axes.items[row->settings.order[row->kernel->axes.count - 1]];
}

/* packs.c: writes the copying. */
void tw_write_packs(tw_scope *scope, tw_kernel_row *row);

/* runs.c */
tw_runs tw_find_runs(const tw_scope *scope, const tw_kernel_row *row);
/* The equations of one copy's instance, as a new reference. */
isl_set *tw_copy_of(const tw_scope *scope, const tw_kernel_row *row, const tw_body *body, int copy);
/* Whether, for the same counters around, no point of `a` lies at or after one of `b`. */
bool tw_lies_before(const tw_kernel_row *row, isl_set *a, isl_set *b);
/* The values of the other parameters for which a set has a point. */
isl_set *tw_without_counter(const tw_scope *scope, const tw_kernel_row *row, isl_set *points);

/* jam.c: the loop over a run, with its loads before and its stores after. It needs braces. */
void tw_write_run(const tw_scope *scope, const tw_kernel_row *row, const tw_run *run);

/* kernel.c */
void tw_write_kernel(tw_scope *scope, tw_plan *kernel);

#endif
