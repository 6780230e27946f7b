/* Which changes of order keep a nest's results, at the sizes that it has. */
#ifndef TW_LOOPS_BAND_H
#define TW_LOOPS_BAND_H

#include "loops/model/model.h"

/* The loops from depth `from` down to the loop `innermost`, with all that lies inside that one.
 * What else these loops hold moves into copies of them, before the band and after it. */
typedef struct tw_band {
    const tw_node *innermost;
    int from;
} tw_band;

/* A new order of a band's loops. */
typedef struct tw_reordering {
    int order[TW_MAX_LOOP_DEPTH]; /* old depths: the loop order[from] becomes the outermost */
    /* By old depth; 0 for none. The loops over tiles go, in that order, outside all the others. */
    int64_t tile[TW_MAX_LOOP_DEPTH];
} tw_reordering;

typedef struct tw_verdict {
    bool legal;            /* false also where isl ran out of its allowance of work */
    bool splits;           /* other statements have to move out of the band */
    const char *expanded;  /* null, or a scalar that has to become an array */
    const char *reordered; /* null, or a reduction whose terms change order, and so its rounding */
} tw_verdict;

typedef struct tw_dependences tw_dependences;

/* Null if there is no memory. The work of this and of each verdict is bounded. */
tw_dependences *tw_dependences_create(const tw_nest *nest);
void tw_dependences_free(tw_dependences *dependences);

/* The verdict holds for any sizes of the tiles. */
tw_verdict tw_judge_reordering(tw_dependences *dependences, tw_band band,
                               const tw_reordering *reordering);

#endif
