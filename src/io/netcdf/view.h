/* One variable of one file, mapped onto the winds' grid by its own coordinates. */
#ifndef TW_IO_NETCDF_VIEW_H
#define TW_IO_NETCDF_VIEW_H

#include "io/netcdf/frame.h"
#include "io/netcdf/slab.h"

/* What is expected of the variable. */
typedef struct tw_view_rules {
    const tw_frame *frame;
    tw_role staggered; /* the axis along which it lies on the cells' sides, or TW_NO_ROLE */
    bool flat;         /* it has one level, whatever the winds have */
    bool exact;        /* it may not reach beyond the grid */
    /* The values are converted to `units`, if that is not null. Without units of their own, they
     * are multiplied by `assumed_factor`. */
    const char *units;
    double assumed_factor;
    const char *member;
} tw_view_rules;

typedef struct tw_view {
    tw_axes axes;
    tw_slab slab;
    tw_chunk_cache cache;
    int64_t *sources; /* those of the slab's three sides */
} tw_view;

/* Refuses a variable that is not on the grid. Free the view even if this fails. */
tw_status tw_view_create(tw_variable variable, const tw_axes *axes, const tw_view_rules *rules,
                         tw_view *view);
void tw_view_free(tw_view *view);

/* The whole field at a position in tw_times.moments. The caller may narrow its sides. */
tw_slab tw_view_at(const tw_view *view, int64_t position);

static inline void tw_slab_narrow(tw_slab *slab, tw_role role, int64_t first, int64_t count) {
    slab->sides[role].source += first;
    slab->sides[role].count = count;
}

#endif
