/* The order of a sweep: its rows joined into nodes, and the nodes sorted by level. */
#ifndef TW_SOLVE_SWEEP_LEVELS_H
#define TW_SOLVE_SWEEP_LEVELS_H

#include "solve/incomplete.h"

/* L from the top, or U from the bottom. */
typedef struct tw_triangle {
    const tw_factors *factors;
    int direction; /* 1 for L, -1 for U */
} tw_triangle;

/* A row's entries are at first, first + direction, ...: the farthest from the diagonal first. */
typedef struct tw_triangle_row {
    int64_t first;
    int32_t length;
} tw_triangle_row;

static inline tw_triangle_row tw_triangle_row_at(const tw_triangle *triangle, int64_t row) {
    const tw_factors *f = triangle->factors;
    const int64_t *starts = f->csr->starts;
    if (triangle->direction > 0)
        return (tw_triangle_row){starts[row], f->lower_lengths[row]};
    return (tw_triangle_row){starts[row + 1] - 1, f->upper_lengths[row]};
}

/* The rows row, row + direction, ... Most nodes of a scalar problem are single rows. */
typedef struct tw_node {
    int32_t row;
    int32_t height;
    int32_t width; /* the columns outside the node that any of its rows has */
    int32_t level;
} tw_node;

typedef struct tw_levels {
    tw_node *nodes; /* by level; in a level, single rows of similar length are neighbours */
    int64_t node_count;
} tw_levels;

/* `marks` is scratch memory for an integer a row. Release the nodes with tw_free. False if memory
 * is short. */
bool tw_levels_create(const tw_triangle *triangle, int32_t *marks, tw_levels *levels);

#endif
