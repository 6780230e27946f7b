/* From a finished contest to its record, from which both the text and the summaries are made. */
#ifndef TW_BENCH_HARNESS_RECORD_H
#define TW_BENCH_HARNESS_RECORD_H

#include "harness/benchmark.h"
#include "harness/contest.h"

#include <math.h>

/* The least that our library must do for one run, or for each of its steps. */
typedef struct tw_work {
    int passes;
    int64_t bytes; /* in each pass */
    double operations;
} tw_work;

/* Adds the contest as a case of the groups named, which end with a null pointer. *runs gets an
 * object for each thread count at which our result was right, for the suite to add figures to. */
tw_status tw_record_contest(tw_board *board, const tw_contest *contest, const char *const *groups,
                            tw_work work, json_t **runs);

/* Spends a second on finding the machine's peak, ahead of a case that is judged by its share. */
void tw_record_peaks(tw_board *board);

/* Adds the ratio to the peers as their users get them: with their own choice of kernels. */
void tw_record_stock_ratio(const tw_contest *contest, json_t *run);

/* Adds a rival's time over the run's, unless the rival is null. */
void tw_record_time_of(json_t *run, const char *key, const tw_rival *rival);

void tw_record_skip(tw_board *board, const char *name, const char *reason);
/* Records a skip if all rivals together need more bytes than the machine has. */
bool tw_skip_if_too_large(tw_board *board, const char *name, double bytes);

/* NaN where there is none. */
static inline double tw_number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Empty where there is none. */
static inline const char *tw_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

#endif
