/* One word or fixed-width field as a number, with the reason where it is none. */
#ifndef TW_IO_FIELDS_H
#define TW_IO_FIELDS_H

#include "io/text.h"

/* A count, from 0 to 2^53. `what` names it in messages. */
tw_status tw_field_count(tw_span field, const char *what, int64_t *count);

/* An index from 1 to `side`, returned with base 0. `what` is "row" or "column". */
tw_status tw_field_index(tw_span field, const char *what, int64_t side, int32_t *index);

/* What a Fortran format adds to a number's own text. */
typedef struct tw_field_scaling {
    int decimals; /* digits that count as a fraction where there is no point */
    int scale;    /* a power of ten to divide by where there is no exponent */
} tw_field_scaling;

/* A real number, NaN or Inf. `scaling` is null outside Fortran formats. */
tw_status tw_field_value(tw_span field, const tw_field_scaling *scaling, bool finite_only,
                         double *value);

#endif
