/* How often events befall a trace's accesses, from samples. More are drawn where they make the
 * totals most certain, until those are certain enough or the allowance of work is spent. */
#ifndef TW_LOOPS_SURVEY_H
#define TW_LOOPS_SURVEY_H

#include "loops/misses/sample.h"

enum { TW_MAX_EVENTS = 3 * TW_MAX_CACHE_LEVELS + 2, TW_WITNESSES = 32 };

typedef struct tw_answer {
    unsigned events; /* a bit for each */
    unsigned nearly; /* those that almost befell it, and so may befall its neighbours */
} tw_answer;

typedef struct tw_question {
    tw_answer (*ask)(void *context, const tw_sample *sample);
    void *context;
    int steering;       /* so many events, from the first, are to be certain */
    double precision;   /* to this standard error */
    unsigned witnessed; /* events of which to keep the first few samples */
    int64_t allowance;
} tw_question;

typedef struct tw_witness {
    double weight;
    int64_t line;
    int64_t time[]; /* up to the trace's slot */
} tw_witness;

typedef struct tw_tally {
    tw_stratum stratum;
    double counts[TW_MAX_EVENTS];
    int witness_counts[TW_MAX_EVENTS];
    const tw_witness **witnesses[TW_MAX_EVENTS];
} tw_tally;

typedef struct tw_survey {
    int tally_count;
    tw_tally *tallies;
    double totals[TW_MAX_EVENTS];
    double errors[TW_MAX_CACHE_LEVELS]; /* of the steering events, as shares of their totals */
} tw_survey;

tw_survey tw_take_survey(tw_arena *arena, const tw_trace *trace, const tw_question *question);

#endif
