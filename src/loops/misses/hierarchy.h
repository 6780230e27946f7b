/* How deep into the caches one access goes. */
#ifndef TW_LOOPS_HIERARCHY_H
#define TW_LOOPS_HIERARCHY_H

#include "loops/misses/crowd.h"

typedef struct tw_hierarchy {
    const tw_trace *trace;
    int levels;
    const tw_cache *caches;
    tw_crowd crowd;
} tw_hierarchy;

typedef struct tw_fate {
    int missed;  /* so many levels miss */
    int cold;    /* so many of those never held the line */
    bool nearly; /* one more line in its set, and the next level would have missed too */
} tw_fate;

/* Of that part of a touch which lies in the first level's line at `address`. */
tw_fate tw_fate_of(tw_hierarchy *hierarchy, const tw_touch *touch, int64_t address);

/* The ways that stay free of other lines between two times, in a line's set of a cache that sees
 * every access. With none, the line is lost. */
int tw_ways_left(const tw_trace *trace, const tw_cache *cache, int64_t address,
                 const tw_time *after, const tw_time *before, tw_crowd *crowd);

#endif
