/* What a core takes for a kernel's innermost loop when its data are in the first cache. */
#ifndef TW_LOOPS_CYCLES_H
#define TW_LOOPS_CYCLES_H

#include "loops/rewrite/plan/body.h"

typedef struct tw_loop_cycles {
    double iteration; /* for all the copies, with a vector's time shared among its lanes */
    double busy;      /* the same without waiting, as when short runs overlap */
    double start;     /* for each run of the loop */
    int lanes;
    int pages;        /* new ones that each iteration enters */
    double size;      /* of its code, in operations */
    tw_bits packed;   /* of the first uses */
    bool is_reversed; /* it walks down through most of its arrays */
} tw_loop_cycles;

/* They are remembered in the kernel until `bodies` is cleared. */
const tw_loop_cycles *tw_cycles_of(const tw_planner *planner, tw_plan *kernel,
                                   const tw_settings *settings, int block);

/* Of one instance, in a loop that is not vectorised. */
double tw_scalar_cycles(const tw_block *block);

#endif
