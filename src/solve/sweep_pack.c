#include "solve/sweep_pack.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "solve/parts.h"
#include "solve/sweep_levels.h"
#include "solve/sweep_windows.h"

#include <string.h>

enum { LARGE_ENTRIES = 1000000 };

typedef struct packer {
    tw_triangle triangle;
    const void *values;
    tw_precision precision;
    int32_t *steps;     /* of each column in the node being packed, or else anything */
    int32_t *distances; /* of the group being packed */
    tw_sweep *sweep;
    tw_sweep_cursor at;
} packer;

static inline float value_at(const packer *p, int64_t at) {
    return (float)-tw_load_real(p->values, p->precision, at);
}

static inline void add_scale(packer *p, int64_t row) {
    if (p->sweep->is_backward)
        tw_store_real(p->sweep->scales, p->precision, p->at.scale++,
                      tw_load_real(p->triangle.factors->inverse_pivots, p->precision, row));
}

/* Writes the group's distances, in 16 bits if they all fit, and moves past the group. */
static void close_group(packer *p, tw_group group, int64_t values, int64_t count) {
    int16_t *to = p->sweep->distances + p->at.distance;
    const int32_t *distances = p->distances;
    int32_t misfits = 0;
    for (int64_t i = 0; i < count; i++) {
        to[i] = (int16_t)distances[i];
        misfits |= to[i] ^ distances[i];
    }
    group.is_wide = misfits != 0;
    if (group.is_wide)
        memcpy(to, distances, count * sizeof *distances);
    p->sweep->groups[p->at.group++] = group;
    p->at.value += values;
    p->at.distance += count << group.is_wide;
}

/* Packs `count` single rows, of which the first is the longest, side by side. A short row is padded
 * with zeros times its last column, and spare lanes do the first row again. */
static void pack_rows(packer *p, const tw_node *nodes, int count) {
    int64_t lanes = count == 1 ? 1 : tw_round_up(count, 4), steps = nodes[0].width;
    int64_t direction = p->triangle.direction;
    const int32_t *columns = p->triangle.columns;
    for (int lane = 0; lane < lanes; lane++) {
        const tw_node *node = &nodes[lane < count ? lane : 0];
        float *values = p->sweep->values + p->at.value + lane;
        int32_t *distances = p->distances + lane,
                row = (int32_t)tw_triangle_flip(&p->triangle, node->position);
        int64_t first = tw_triangle_row_at(&p->triangle, node->position).first,
                last = node->width - 1;
        for (int64_t step = 0; step < steps; step++) {
            int64_t at = first + tw_min(step, last) * direction;
            values[step * lanes] = value_at(p, at) * (float)(step <= last);
            distances[step * lanes] = columns[at] - row;
        }
        p->sweep->rows[p->at.row++] = row;
        add_scale(p, row);
    }
    tw_group group = {(int32_t)steps, lanes > 1 ? TW_GROUP_SLICE : TW_GROUP_ROW, lanes, false};
    close_group(p, group, steps * lanes, steps * lanes);
}

/* The step of a column in the node being packed, which has `*steps` of them so far. */
static inline int64_t step_of(const packer *p, int32_t column, int32_t lowest, int32_t *steps) {
    int32_t step = p->steps[column];
    if ((uint32_t)step < (uint32_t)*steps && p->distances[step] == column - lowest)
        return step;
    p->distances[*steps] = column - lowest;
    return p->steps[column] = (*steps)++;
}

static void pack_node(packer *p, const tw_node *node) {
    int64_t direction = p->triangle.direction, height = node->height;
    int64_t count = (node->width + height - 1) * height;
    float *values = memset(p->sweep->values + p->at.value, 0, count * sizeof *values);
    int64_t head = tw_triangle_flip(&p->triangle, node->position);
    int32_t lowest = (int32_t)(direction > 0 ? head : head + 1 - height), steps = 0;
    for (int lane = 0; lane < height; lane++) {
        tw_triangle_row row =
            tw_triangle_row_at(&p->triangle, tw_triangle_flip(&p->triangle, lowest + lane));
        for (int64_t i = 0, at = row.first; i < row.length; i++, at += direction) {
            int32_t column = p->triangle.columns[at];
            int64_t inside = (column - head) * direction;
            int64_t step = inside >= 0 ? node->width + inside : step_of(p, column, lowest, &steps);
            values[step * height + lane] = value_at(p, at);
        }
        add_scale(p, lowest + lane);
    }
    p->sweep->rows[p->at.row++] = lowest;
    close_group(p, (tw_group){steps, TW_GROUP_NODE, node->height, false}, count, steps);
}

/* How many of the single rows at `nodes` to take side by side: as many as fill 5/8 of the lanes. */
static int rows_for_slice(const tw_node *nodes, int64_t available) {
    int64_t work = 0, longest = nodes[0].width + TW_ROW_OVERHEAD;
    int count = 0, best = 1;
    for (; count < tw_min(available, TW_GROUP_ROWS) && nodes[count].height == 1 &&
           nodes[count].level == nodes[0].level && nodes[count].width <= nodes[0].width &&
           !nodes[count].width == !nodes[0].width;) {
        work += nodes[count++].width + TW_ROW_OVERHEAD;
        if (8 * work >= (count > 4 ? 7 : 5) * longest * tw_round_up(count, 4))
            best = count;
    }
    return best;
}

static void pack_window(packer *p, const tw_leveller *leveller, tw_sweep_window *window) {
    window->start = p->at;
    const tw_node *nodes = leveller->nodes;
    int64_t count = tw_leveller_run(leveller, window->begin, window[1].begin);
    for (int64_t i = 0, taken; i < count; i += taken) {
        taken = nodes[i].height > 1 ? 1 : rows_for_slice(nodes + i, count - i);
        if (nodes[i].height > 1)
            pack_node(p, nodes + i);
        else
            pack_rows(p, nodes + i, (int)taken);
    }
}

static void pack_windows(packer *p, const tw_leveller *leveller) {
    tw_sweep *sweep = p->sweep;
    for (int64_t i = 0; i < sweep->window_count; i++)
        pack_window(p, leveller, &sweep->windows[i]);
    sweep->windows[sweep->window_count].start = p->at;
    memset(sweep->rows + p->at.row, 0, TW_SWEEP_SPARE * sizeof *sweep->rows);
    memset(sweep->values + p->at.value, 0, TW_SWEEP_SPARE * sizeof *sweep->values);
    for (int i = 0; i < TW_SWEEP_SPARE; i++)
        add_scale(p, 0);
}

/* Takes room for the most padding, and for wide distances throughout. Pages that stay unused are
 * never touched. */
static bool allocate(packer *p, tw_leveller *l) {
    int64_t rows = p->triangle.rows, entries = 0, longest = 0;
    for (int64_t position = 0; position < rows; position++) {
        int64_t length = tw_triangle_row_at(&p->triangle, position).length;
        entries += length;
        longest = tw_max(longest, length);
    }
    int64_t values = TW_MOST_PADDING * (entries + TW_ROW_OVERHEAD * rows) + TW_SWEEP_SPARE;
    int64_t lanes = TW_MOST_PADDING * rows + TW_SWEEP_SPARE;
    int64_t window = tw_min(rows, TW_WINDOW_ROWS);
    tw_sweep *s = p->sweep;
    s->block = tw_allocate_parts((const tw_part[]){
        {&p->steps, rows, sizeof *p->steps},
        {&p->distances, longest * TW_GROUP_ROWS, sizeof *p->distances},
        {&l->marks, rows, sizeof *l->marks},
        {&l->levels, window, sizeof *l->levels},
        {&l->nodes, window, sizeof *l->nodes},
        {&l->spare, window, sizeof *l->spare},
        {&s->groups, rows, sizeof *s->groups},
        {&s->rows, lanes, sizeof *s->rows},
        {&s->scales, s->is_backward ? lanes : 0, tw_precision_bytes(p->precision)},
        {&s->values, values, sizeof *s->values},
        {&s->distances, values, sizeof(int32_t)},
        {0}});
    if (!s->block)
        return false;
    memset(p->steps, 0, rows * sizeof *p->steps);
    memset(l->marks, 0, rows * sizeof *l->marks);
    return true;
}

bool tw_sweep_pack(const tw_triangle *triangle, int threads, tw_sweep *sweep) {
    const tw_csr *csr = triangle->factors->csr;
    *sweep = (tw_sweep){.is_backward = triangle->direction < 0};
    sweep->is_large = tw_csr_entries(csr) > LARGE_ENTRIES;
    packer p = {.triangle = *triangle,
                .values = triangle->factors->values,
                .precision = csr->precision,
                .sweep = sweep};
    tw_leveller leveller = {.triangle = triangle};
    if (!tw_sweep_cut(triangle, threads, sweep) || !allocate(&p, &leveller))
        return false;
    pack_windows(&p, &leveller);
    return true;
}

void tw_sweep_free(tw_sweep *sweep) {
    tw_free(sweep->block);
    tw_free(sweep->windows);
}
