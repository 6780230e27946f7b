/* Built-in problems for tracer transport, whose answers are known. Each brings its field back to
 * where it began. */
#ifndef TILEWRIGHT_TRANSPORT_CASES_H
#define TILEWRIGHT_TRANSPORT_CASES_H

#include "transport.h"

typedef enum tw_case_kind {
    TW_REVOLVING_SPHERE = 0, /* in a cube of size^3 cells; 59 in Jaruga et al. (2015) */
    TW_OVER_THE_POLE         /* a cosine bell, on size x (size / 2 + 1) cells; 144 by default */
} tw_case_kind;

/* "sphere" or "pole"; null for any other number. */
TW_API const char *tw_case_name(int kind);

typedef struct tw_transport_case {
    const char *title;
    /* With the winds, one tracer, and the duration. The sphere also has its published `dt`; set
     * that to 0 for the longest stable step. */
    tw_transport_setup setup;
} tw_transport_case;

/* A size of 0 is the usual one. */
TW_API tw_status tw_case_create(tw_case_kind kind, int64_t size, tw_transport_case **problem);
TW_API void tw_case_free(tw_transport_case *problem);

/* One level of the field at the start, which is also the answer at the end. */
TW_API void tw_case_field(const tw_transport_case *problem, int64_t level, double *plane);

/* Gives that field to the run's first tracer. */
TW_API tw_status tw_case_start(const tw_transport_case *problem, tw_transport *run);

typedef struct tw_case_errors {
    double least, most; /* of the mixing ratio */
    /* For the sphere, sqrt(mean(error^2)) / duration, as published. Otherwise the error's norm over
     * the answer's, weighted by area. */
    double l2;
} tw_case_errors;

/* Of the run's first tracer, at the end of the case's duration. */
TW_API tw_status tw_case_compare(const tw_transport_case *problem, tw_transport *run,
                                 tw_case_errors *errors);

#endif
