/* Drawing accesses so that the few that can miss are not lost among the many that cannot.
 *
 * A reference's touches of lines fall into strata, by the loop that separates each from the same
 * reference's last touch of that line. Those of one stratum mostly share their fate, and each can
 * be drawn directly: an iteration of that loop, a line within it, and the first touch of that. */
#ifndef TW_LOOPS_SAMPLE_H
#define TW_LOOPS_SAMPLE_H

#include "loops/misses/touch.h"

typedef struct tw_stratum {
    const tw_stream *stream;
    const tw_member *member;
    int index; /* of that loop in a time; -1 for the reference's first touches */
} tw_stratum;

enum { TW_MAX_CHOICES = TW_MAX_UNKNOWNS + 1 };

/* Makes a draw's choices: at random but evenly spread, or all in turn. */
typedef struct tw_chooser {
    uint64_t seed, draws;
    bool in_turn;
    int count;
    int64_t values[TW_MAX_CHOICES], sizes[TW_MAX_CHOICES];
} tw_chooser;

typedef struct tw_sample {
    double weight; /* how many draws it stands for; 1 if all are made in turn */
    bool belongs;  /* to the stratum; else the rest is not set */
    int64_t line;
    tw_touch touch;
} tw_sample;

void tw_draw(const tw_trace *trace, const tw_stratum *stratum, tw_chooser *chooser,
             tw_sample *sample);

/* Call after each draw. False after the last of those in turn. */
bool tw_chooser_advance(tw_chooser *chooser);

#endif
