#include "solve/sweep_levels.h"

#include "base/arithmetic.h"
#include "solve/sweep_format.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_NODE_WIDTH = 4,
    /* A row joins a node if it brings few new columns, and lacks few of the node's. */
    MOST_NEW_PERCENT = 20,
    MOST_MISSING_PERCENT = 33,
    LENGTH_KEYS = 256,
};

typedef struct grower {
    tw_triangle triangle;
    int32_t *marks;
    int16_t *levels;
    int64_t begin; /* of the window */
    tw_node node;
    tw_triangle_row head;
    int64_t entries; /* of the node's rows */
    bool is_marked;
} grower;

/* Earlier windows are done, so only the row's nearest entries count. */
static inline void raise_level(grower *g, tw_triangle_row row) {
    int64_t level = g->node.level;
    for (int64_t i = row.length - 1; i >= 0; i--) {
        int64_t need = tw_triangle_need(&g->triangle, row, i) - g->begin;
        if (need < 0)
            break;
        level = tw_max(level, g->levels[need] + 1);
    }
    g->node.level = (int16_t)level;
}

static inline const int32_t *ascending_columns(const grower *g, tw_triangle_row row) {
    return g->triangle.columns +
           (g->triangle.direction > 0 ? row.first : row.first + 1 - row.length);
}

/* Returns how many of the row's columns were marked before. No node with columns is at position 0,
 * so that can stand for no mark. */
static inline int64_t mark_columns(const grower *g, tw_triangle_row row) {
    const int32_t *columns = ascending_columns(g, row);
    int32_t shared = 0, mark = g->node.position;
    for (int32_t i = 0; i < row.length; i++) {
        shared += g->marks[columns[i]] == mark;
        g->marks[columns[i]] = mark;
    }
    return shared;
}

/* A quick test that spares most rows of a scalar problem the full comparison. */
static inline bool is_like_head_at(const grower *g, tw_triangle_row row, int64_t i) {
    return llabs(tw_triangle_need(&g->triangle, row, i) -
                 tw_triangle_need(&g->triangle, g->head, i)) <= TW_GROUP_ROWS;
}

/* Adds the next row to the node if it has nearly the same columns. */
static inline bool try_to_join(grower *g) {
    tw_node *node = &g->node;
    tw_triangle_row whole = tw_triangle_row_at(&g->triangle, node->position + node->height);
    int64_t shorter = tw_min(whole.length, g->head.length);
    if (shorter < LEAST_NODE_WIDTH || !is_like_head_at(g, whole, 0) ||
        !is_like_head_at(g, whole, shorter / 2))
        return false;
    tw_triangle_row row = tw_triangle_before(&g->triangle, whole, node->position);
    int64_t length = row.length, width = node->width, shared = length, height = node->height + 1;
    bool same =
        length == g->head.length && memcmp(ascending_columns(g, row), ascending_columns(g, g->head),
                                           length * sizeof(int32_t)) == 0;
    if (!same) {
        if (!g->is_marked)
            mark_columns(g, g->head);
        g->is_marked = true;
        shared = mark_columns(g, row);
    }
    int64_t added = length - shared, entries = g->entries + whole.length;
    if (100 * added > MOST_NEW_PERCENT * length ||
        100 * (width - shared) > MOST_MISSING_PERCENT * width ||
        (width + added + height) * height > TW_MOST_PADDING * (entries + TW_ROW_OVERHEAD * height))
        return false;
    if (added > 0)
        raise_level(g, row);
    node->width += (int32_t)added;
    node->height++;
    g->entries = entries;
    return true;
}

static int64_t find_nodes(const tw_leveller *l, int64_t begin, int64_t end) {
    grower g = {.triangle = *l->triangle, .marks = l->marks, .levels = l->levels, .begin = begin};
    int64_t count = 0;
    for (int64_t position = begin; position < end; position += g.node.height) {
        g.head = tw_triangle_row_at(&g.triangle, position);
        g.node = (tw_node){.position = (int32_t)position, .width = g.head.length, .height = 1};
        g.entries = g.head.length;
        g.is_marked = false;
        raise_level(&g, g.head);
        while (g.node.height < tw_min(TW_GROUP_ROWS, end - position) && try_to_join(&g))
            ;
        g.levels[position - begin] = g.node.level;
        for (int i = 1; i < g.node.height; i++)
            g.levels[position - begin + i] = g.node.level;
        l->nodes[count++] = g.node;
    }
    return count;
}

/* Nodes come first, by height, and then single rows from the longest to the shortest. */
static inline int key_of(const tw_node *node, bool by_level) {
    if (by_level)
        return node->level;
    return node->height > 1
               ? node->height
               : LENGTH_KEYS - 1 - (int)tw_min(node->width, LENGTH_KEYS - 2 - TW_GROUP_ROWS);
}

static inline void sort_stably(const tw_node *from, int64_t count, bool by_level, int16_t *places,
                               tw_node *to) {
    int64_t keys = by_level ? count : LENGTH_KEYS;
    memset(places, 0, keys * sizeof *places);
    for (int64_t i = 0; i < count; i++)
        places[key_of(&from[i], by_level)]++;
    for (int key = 0, sum = 0; key < keys; key++) {
        sum += places[key];
        places[key] = (int16_t)(sum - places[key]);
    }
    for (int64_t i = 0; i < count; i++)
        to[places[key_of(&from[i], by_level)]++] = from[i];
}

int64_t tw_leveller_run(const tw_leveller *l, int64_t begin, int64_t end) {
    int64_t count = find_nodes(l, begin, end);
    int16_t places[LENGTH_KEYS];
    sort_stably(l->nodes, count, false, places, l->spare);
    sort_stably(l->spare, count, true, l->levels, l->nodes);
    return count;
}
