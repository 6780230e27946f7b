/* Advice: changes to a nest, each tried out on the miss model. */
#ifndef TW_LOOPS_ADVISER_H
#define TW_LOOPS_ADVISER_H

#include "loops/study.h"

typedef struct tw_adviser {
    tw_study *study;
    tw_dependences *dependences;
    int64_t last_work;
    int advice_count;
    tw_advice *advice;
} tw_adviser;

/* Fills in the report's advice. */
tw_status tw_advise(tw_study *study);

typedef struct tw_change {
    tw_order order;
    tw_padding padding;
    bool expands;   /* the order needs temporaries to become arrays */
    double seconds; /* once tried; infinite if it could not be */
} tw_change;

/* A rough trial, to choose among changes. */
void tw_try_change(tw_adviser *adviser, tw_change *change);

/* A closer trial. Null unless it beats `rival_seconds` by enough to be worth a user's time; else
 * advice with its gain and misses filled in. */
tw_advice *tw_recommend(tw_adviser *adviser, tw_change *change, double rival_seconds);

/* Gives a copy of a study a nest of its own, in which those temporaries are arrays. */
void tw_expand_temporaries(tw_study *study, tw_band band);

/* Null if there are none. */
const char *tw_names_of_temporaries(const tw_study *study, tw_band band);

void tw_describe_reordering(tw_adviser *adviser, const tw_change *change, tw_advice_kind kind,
                            tw_advice *advice);

void tw_advise_on_loops(tw_adviser *adviser);
void tw_advise_on_padding(tw_adviser *adviser);
void tw_advise_on_sharing(tw_adviser *adviser);

/* The least gain that is worth telling of: smaller ones are within the error of the times. */
#define TW_WORTHWHILE 1.25

#endif
