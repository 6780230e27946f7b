/* Lines that pass from one thread's cache to another's because one of the two writes. */
#ifndef TW_LOOPS_SHARING_H
#define TW_LOOPS_SHARING_H

#include "loops/misses/misses.h"

typedef struct tw_sharing {
    double true_sharing, false_sharing;
    double *false_by_reference; /* by number */
} tw_sharing;

/* The trial's first cache is the largest that a thread has to itself. */
tw_sharing tw_predict_sharing(tw_splitter *splitter, const tw_trial *trial);

#endif
