/* A loop of C while it is made a counter with two bounds and a step. */
#ifndef TW_LOOPS_FRONT_HEADER_H
#define TW_LOOPS_FRONT_HEADER_H

#include "loops/front/induction.h"

typedef struct header {
    const syntax *source;
    induction all;
    const carried *counter; /* null if the loop just counts its iterations, as a pointer's does */
    const tw_expr *leaf;
    tw_loop loop;
    const tw_expr *entry;  /* what must hold for the loop to run at all */
    bool bounds_breaks;    /* `last` is no later than the iteration that breaks */
    bool ends_by_wrapping; /* an unsigned counter runs down until it is larger than its bound */
    const char *trouble;
} header;

static inline int header_direction(const header *h) { return h->loop.descends ? -1 : 1; }

/* loops.c */
moment header_moment_at(reader *r, const header *h, const tw_expr *counter);
moment header_moment_after(reader *r, const header *h, const tw_expr *iterations);
/* Gives all that the loop changes its value at a moment. */
void header_bind(reader *r, const header *h, moment when);

/* script/headers.c, for an exact reading. */
void header_claim(reader *r, const header *h);
void header_claim_meeting(reader *r, const header *h, const tw_expr *slack, const tw_expr *rate);
void header_bind_as_if_run(reader *r, const header *h, const tw_expr *trips);

#endif
