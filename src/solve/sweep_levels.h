/* The order within a window: its rows joined into nodes, and the nodes sorted by level. */
#ifndef TW_SOLVE_SWEEP_LEVELS_H
#define TW_SOLVE_SWEEP_LEVELS_H

#include "solve/triangle.h"

/* Padding is bounded by counting a row as this many entries longer than it is: then it never takes
 * more than TW_MOST_PADDING values for each entry. */
enum { TW_ROW_OVERHEAD = 3, TW_MOST_PADDING = 2 };

/* Consecutive rows. Most nodes of a scalar problem are single rows. */
typedef struct tw_node {
    int32_t position;
    int32_t width; /* the columns outside the node that any of its rows has */
    int16_t height;
    int16_t level;
} tw_node;

typedef struct tw_leveller {
    const tw_triangle *triangle;
    int32_t *marks;         /* of each column: the position of the latest node that has it, or 0 */
    int16_t *levels;        /* of each row in the window */
    tw_node *nodes, *spare; /* one for each row in the window */
} tw_leveller;

/* Lists the nodes of positions [begin, end) in `nodes`, and returns their count. Within a level,
 * single rows of similar length are neighbours, the longer first. */
int64_t tw_leveller_run(const tw_leveller *leveller, int64_t begin, int64_t end);

#endif
