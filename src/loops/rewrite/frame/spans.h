/* The bytes that a variable's references may touch, as C. */
#ifndef TW_LOOPS_SPANS_H
#define TW_LOOPS_SPANS_H

#include "loops/rewrite/frame/checks.h"

/* What all the references to a variable have in common. */
typedef struct tw_shape {
    int variable;
    const tw_reference *model;    /* any of them, for its strides */
    int row_levels;               /* subscripts that go through row pointers */
    int64_t first_byte, end_byte; /* within an element */
    bool is_uncertain;            /* the data decide whether some of them run */
    bool has_odd_table;           /* a row is not reached by plain subscripts of the start */
} tw_shape;

/* By variable. One without references has no model. */
tw_shape *tw_find_shapes(tw_arena *arena, const tw_script *script);

/* An expression of type struct tiled_span for one start of a variable without row pointers. It is
 * null if that is never touched. */
const char *tw_span_of(tw_checks *checks, const tw_shape *shape, int start);

/* Writes loops that add a span for each row of one start. They load no other row pointers. */
void tw_list_rows(tw_checks *checks, tw_writer *writer, const tw_shape *shape, int start);

#endif
