/* The part that each unknown size plays in a function's nests. */
#ifndef TW_LOOPS_FRONT_ROLES_H
#define TW_LOOPS_FRONT_ROLES_H

#include "loops/front/reader.h"

/* Where a size plays several parts, the later one here counts. */
typedef enum role {
    ROLE_NONE,
    ROLE_FLAG,     /* only in conditions */
    ROLE_SETTLED,  /* a flag that has its value */
    ROLE_OFFSET,   /* added to a subscript, or where a loop starts */
    ROLE_EXPONENT, /* of a shift */
    ROLE_STEP,
    ROLE_LIMIT,   /* compared with a counter, or a divisor */
    ROLE_STRIDE,  /* multiplies a counter in a subscript, or is a declared length */
    ROLE_REPEATS, /* the trips of a loop that moves through no array */
    ROLE_EXTENT,
    ROLE_FILTER, /* the trips of a window that slides */
    ROLE_RADIUS,
    ROLE_TILE
} role;

/* How an expression depends on a size. */
enum { RISES = 1, FALLS = 2, DIVIDES = 4, SCALES = 8 };

typedef struct guesser {
    reader *reader;
    role *roles;
    int rank;       /* the most dimensions of any reference */
    int64_t extent; /* the default */
    int used_count; /* the assumed sizes of the current draft */
    int *used;
    int derived_count; /* the sizes that follow from others */
    int *derived;
} guesser;

unsigned size_influence(const tw_expr *e, int size, bool is_negated);

/* Fills `used`. */
void roles_list_sizes(guesser *g, const draft *d);

/* Adds what a draft shows to `roles` and `rank`. */
void roles_cast(guesser *g, const draft *d);

#endif
