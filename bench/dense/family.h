/* The inputs of a dense suite: listed shapes and a few drawn at random, or else the user's. */
#ifndef TW_BENCH_DENSE_FAMILY_H
#define TW_BENCH_DENSE_FAMILY_H

#include "dense/shape.h"
#include "harness/benchmark.h"

typedef struct tw_family {
    tw_routine routine;
    const char *const *listed; /* names of shapes; ends with a null pointer */
    int drawn_count;
    void (*draw)(uint64_t *state, tw_shape *shape);
    bool (*holds)(const tw_shape *shape); /* claims a shape of the user's for this suite */
    bool enters_libxsmm;
    /* From this least side on, this share of the limit is as good as the target. 0 for never. */
    int enough_from;
    double enough_share;
} tw_family;

tw_status tw_run_family(tw_board *board, const tw_family *family);

/* From `least` to `most`, with each doubling as likely as another. */
int tw_draw_side(uint64_t *state, int least, int most);

#endif
