/* One triangle of the factors, as its sweep meets it: L from the top, or U from the bottom. A row's
 * position is the number of rows that come before it in that order. */
#ifndef TW_SOLVE_TRIANGLE_H
#define TW_SOLVE_TRIANGLE_H

#include "solve/incomplete.h"

typedef struct tw_triangle {
    const tw_factors *factors;
    const int32_t *columns;
    int64_t rows;
    int64_t direction; /* 1 for L, -1 for U */
} tw_triangle;

/* Entries at first, first + direction, ...: the farthest from the diagonal first. */
typedef struct tw_triangle_row {
    int64_t first;
    int32_t length;
} tw_triangle_row;

static inline tw_triangle tw_triangle_of(const tw_factors *factors, int direction) {
    return (tw_triangle){factors, factors->csr->columns, factors->csr->rows, direction};
}

/* Turns a row or column into its position, and a position into its row. */
static inline int64_t tw_triangle_flip(const tw_triangle *t, int64_t index) {
    return t->direction > 0 ? index : t->rows - 1 - index;
}

static inline tw_triangle_row tw_triangle_row_at(const tw_triangle *t, int64_t position) {
    const tw_factors *f = t->factors;
    int64_t row = tw_triangle_flip(t, position);
    if (t->direction > 0)
        return (tw_triangle_row){f->csr->starts[row], f->lower_lengths[row]};
    return (tw_triangle_row){f->csr->starts[row + 1] - 1, f->upper_lengths[row]};
}

/* The position of the column of the row's entry number i. */
static inline int64_t tw_triangle_need(const tw_triangle *t, tw_triangle_row row, int64_t i) {
    return tw_triangle_flip(t, t->columns[row.first + i * t->direction]);
}

/* The row's entries whose positions are below `limit`. */
static inline tw_triangle_row tw_triangle_before(const tw_triangle *t, tw_triangle_row row,
                                                 int64_t limit) {
    while (row.length > 0 && tw_triangle_need(t, row, row.length - 1) >= limit)
        row.length--;
    return row;
}

#endif
