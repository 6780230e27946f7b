#include "solve/sweep_levels.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "solve/sweep_format.h"

#include <string.h>

enum {
    WINDOW_ROWS = 1 << 17,
    LEAST_NODE_WIDTH = 4,
    /* A row joins a node if it brings few new columns, and lacks few of the node's. */
    MOST_NEW_PERCENT = 20,
    MOST_MISSING_PERCENT = 33,
    SORT_NODES = 256,
    SORT_KEYS = 128,
};

typedef struct finder {
    const tw_triangle *triangle;
    const int32_t *columns;
    int32_t *marks;  /* the first row of the latest node that has this column */
    int32_t *levels; /* of each row */
    tw_node node;
    bool is_marked;
} finder;

static int32_t level_after(const finder *f, tw_triangle_row row, int32_t level) {
    const int32_t *columns =
        f->columns + (f->triangle->direction > 0 ? row.first : row.first + 1 - row.length);
    for (int32_t i = 0; i < row.length; i++)
        level = f->levels[columns[i]] < level ? level : f->levels[columns[i]] + 1;
    return level;
}

/* Returns how many of the row's columns were marked before. */
static int32_t mark_columns(const finder *f, tw_triangle_row row) {
    int32_t shared = 0, mark = f->node.row;
    const int32_t *columns =
        f->columns + (f->triangle->direction > 0 ? row.first : row.first + 1 - row.length);
    for (int32_t i = 0; i < row.length; i++) {
        shared += f->marks[columns[i]] == mark;
        f->marks[columns[i]] = mark;
    }
    return shared;
}

/* Adds the next row to the node if it has nearly the same columns. */
static bool try_to_join(finder *f, int64_t next) {
    int direction = f->triangle->direction;
    tw_node *node = &f->node;
    tw_triangle_row row = tw_triangle_row_at(f->triangle, next);
    tw_triangle_row head = tw_triangle_row_at(f->triangle, node->row);
    int32_t whole = row.length;
    while (row.length > 0 &&
           (f->columns[row.first + (row.length - 1) * direction] - node->row) * direction >= 0)
        row.length--;
    if (row.length < LEAST_NODE_WIDTH || head.length == 0 ||
        (row.length == whole && f->columns[row.first] != f->columns[head.first]))
        return false;

    int64_t low = direction > 0 ? 0 : 1 - row.length;
    if (row.length != head.length ||
        memcmp(f->columns + row.first + low, f->columns + head.first + low,
               row.length * sizeof *f->columns) != 0) {
        if (!f->is_marked)
            mark_columns(f, head);
        f->is_marked = true;
        int64_t shared = mark_columns(f, row);
        if (100 * (row.length - shared) > MOST_NEW_PERCENT * (int64_t)row.length ||
            100 * (node->width - shared) > MOST_MISSING_PERCENT * (int64_t)node->width)
            return false;
        node->width += row.length - shared;
        node->level = level_after(f, row, node->level);
    }
    node->height++;
    return true;
}

/* Lists the nodes in the triangle's own order, and returns how many levels they have. Levels never
 * reach across a window's border, so that a level's rows lie close together in the vectors. */
static int64_t find_nodes(finder *f, tw_levels *found) {
    int64_t rows = f->triangle->factors->csr->rows, window_end = 0;
    int direction = f->triangle->direction;
    int32_t lowest = 0, level_count = 0;
    for (int64_t done = 0; done < rows; done += f->node.height) {
        if (done >= window_end) {
            lowest = level_count;
            window_end += WINDOW_ROWS;
        }
        int64_t first = direction > 0 ? done : rows - 1 - done;
        tw_triangle_row row = tw_triangle_row_at(f->triangle, first);
        f->node = (tw_node){(int32_t)first, 1, row.length, level_after(f, row, lowest)};
        f->is_marked = false;
        while (f->node.height < tw_min(TW_GROUP_ROWS, rows - done) &&
               try_to_join(f, first + f->node.height * direction))
            ;
        for (int i = 0; i < f->node.height; i++)
            f->levels[first + i * direction] = f->node.level;
        level_count = (int32_t)tw_max(level_count, f->node.level + 1);
        found->nodes[found->node_count++] = f->node;
    }
    return level_count;
}

static int length_key(const tw_node *node) {
    return node->height > 1 ? 0 : SORT_KEYS - 1 - (int)tw_min(node->width, SORT_KEYS - 2);
}

/* Puts taller nodes first, and then single rows from the longest to the shortest. */
static void sort_by_length(const tw_node *from, int count, tw_node *to) {
    if (count < 3) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    uint16_t places[SORT_KEYS + 1] = {0};
    int least = SORT_KEYS, most = 0;
    for (int i = 0; i < count; i++) {
        int key = length_key(&from[i]);
        places[key + 1]++;
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    for (int key = least; key < most; key++)
        places[key + 1] += places[key];
    for (int i = 0; i < count; i++)
        to[places[length_key(&from[i])]++] = from[i];
}

/* `ends` is scratch memory for an integer a level. */
static bool sort_nodes(tw_levels *levels, int64_t level_count, int32_t *ends) {
    tw_node *nodes = levels->nodes, *by_level = tw_allocate(levels->node_count, sizeof *nodes);
    if (!by_level)
        return false;
    memset(ends, 0, level_count * sizeof *ends);
    for (int64_t i = 0; i < levels->node_count; i++)
        ends[nodes[i].level]++;
    for (int32_t level = 0, begin = 0; level < level_count; level++) {
        begin += ends[level];
        ends[level] = begin - ends[level];
    }
    for (int64_t i = 0; i < levels->node_count; i++)
        by_level[ends[nodes[i].level]++] = nodes[i];
    for (int64_t at = 0, count; at < levels->node_count; at += count) {
        count = tw_min(SORT_NODES, ends[by_level[at].level] - at);
        sort_by_length(by_level + at, (int)count, nodes + at);
    }
    tw_free(by_level);
    return true;
}

bool tw_levels_create(const tw_triangle *triangle, int32_t *marks, tw_levels *levels) {
    const tw_csr *csr = triangle->factors->csr;
    *levels = (tw_levels){.nodes = tw_allocate(csr->rows, sizeof(tw_node))};
    finder f = {.triangle = triangle,
                .columns = csr->columns,
                .marks = memset(marks, -1, csr->rows * sizeof *marks),
                .levels = tw_allocate(csr->rows, sizeof(int32_t))};
    bool done = levels->nodes && f.levels && sort_nodes(levels, find_nodes(&f, levels), f.levels);
    tw_free(f.levels);
    return done;
}
