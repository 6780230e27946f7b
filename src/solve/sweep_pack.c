#include "solve/sweep_pack.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <string.h>

enum {
    /* Work is counted in entries, and a row costs as much as this many more. */
    ROW_WORK = 3,
    WORK_PER_THREAD = 1500,
    /* Kernels read up to a vector past a node's last value. */
    SPARE_VALUES = TW_GROUP_ROWS,
    PREFETCH_NODES = 12,
};

typedef struct packer {
    const tw_triangle *triangle;
    const int32_t *columns;
    const void *values;
    tw_precision precision;
    int32_t *steps; /* of each column in the node being packed, or else anything */
    int32_t *slots; /* the indices of the group being packed */
    tw_sweep *sweep;
    tw_sweep_cursor at;
} packer;

static int64_t node_work(const tw_node *node) {
    return (int64_t)(node->width + ROW_WORK) * (node->height + 1) / 2;
}

static void place_row(packer *p, int32_t row, int lane) {
    const tw_factors *factors = p->triangle->factors;
    int64_t slot = p->at.slot + lane;
    p->sweep->sources[slot] = row;
    if (p->sweep->scales)
        tw_store_real(p->sweep->scales, p->precision, slot,
                      tw_load_real(factors->inverse_pivots, p->precision, row));
}

/* Gives the group its slots, of which the first `rows` hold rows. The others repeat the first. */
static void place_rows(packer *p, const int32_t *rows, int count, int slots) {
    for (int lane = 0; lane < slots; lane++)
        place_row(p, rows[lane < count ? lane : 0], lane);
    for (int lane = 0; lane < count; lane++)
        p->sweep->slot_of_row[rows[lane]] = (int32_t)(p->at.slot + lane);
}

/* Writes the group's indices, in 16 bits if they all fit, and moves past the group. */
static void close_group(packer *p, tw_group group, int64_t values, int64_t indices) {
    int32_t base = (int32_t)tw_group_base(p->at.slot), misfits = 0;
    uint16_t *to = p->sweep->indices + p->at.index;
    const int32_t *slots = p->slots;
    for (int64_t i = 0; i < indices; i++) {
        to[i] = (uint16_t)(slots[i] - base);
        misfits |= slots[i] - base;
    }
    group.is_wide = misfits < 0;
    if (group.is_wide)
        memcpy(to, slots, indices * sizeof *slots);
    p->sweep->groups[p->at.group++] = group;
    p->at.slot += tw_group_slots(group.height);
    p->at.value += values;
    p->at.index += indices << group.is_wide;
}

/* Packs `count` single rows, of which the first is the longest, side by side. Short rows and empty
 * lanes are padded with zeros times what the first lane reads. */
static void pack_rows(packer *p, const tw_node *nodes, int count) {
    int lanes = tw_group_slots(count), direction = p->triangle->direction;
    int64_t steps = nodes[0].width;
    float *values = p->sweep->values + p->at.value;
    const int32_t *slot_of_row = p->sweep->slot_of_row;
    int32_t rows[TW_GROUP_ROWS], *slots = p->slots;
    for (int lane = 0; lane < lanes; lane++) {
        int64_t step = 0;
        if (lane < count) {
            tw_triangle_row row = tw_triangle_row_at(p->triangle, rows[lane] = nodes[lane].row);
            for (int64_t at = row.first; step < row.length; step++, at += direction) {
                values[step * lanes + lane] = (float)-tw_load_real(p->values, p->precision, at);
                slots[step * lanes + lane] = slot_of_row[p->columns[at]];
            }
        }
        for (; step < steps; step++) {
            values[step * lanes + lane] = 0;
            slots[step * lanes + lane] = slots[step * lanes];
        }
    }
    place_rows(p, rows, count, lanes);
    tw_group group = {(int32_t)steps, lanes > 1 ? TW_GROUP_SLICE : TW_GROUP_ROW, lanes, false};
    close_group(p, group, steps * lanes, steps * lanes);
}

/* The step of the column in the node being packed, which has `*steps` of them so far. */
static int64_t step_of(packer *p, int32_t column, int32_t *steps) {
    int32_t step = p->steps[column], slot = p->sweep->slot_of_row[column];
    if ((uint32_t)step < (uint32_t)*steps && p->slots[step] == slot)
        return step;
    p->slots[*steps] = slot;
    return p->steps[column] = (*steps)++;
}

static void pack_node(packer *p, const tw_node *node) {
    int direction = p->triangle->direction;
    int64_t height = node->height, count = (node->width + height - 1) * height;
    float *values = memset(p->sweep->values + p->at.value, 0, count * sizeof *values);
    int32_t rows[TW_GROUP_ROWS], steps = 0;
    for (int lane = 0; lane < height; lane++) {
        tw_triangle_row row =
            tw_triangle_row_at(p->triangle, rows[lane] = node->row + lane * direction);
        for (int64_t i = 0, at = row.first; i < row.length; i++, at += direction) {
            int64_t inside = (int64_t)(p->columns[at] - node->row) * direction;
            int64_t step = inside >= 0 ? node->width + inside : step_of(p, p->columns[at], &steps);
            values[step * height + lane] = (float)-tw_load_real(p->values, p->precision, at);
        }
    }
    place_rows(p, rows, node->height, tw_group_slots(node->height));
    close_group(p, (tw_group){steps, TW_GROUP_NODE, node->height, false}, count, steps);
}

/* How many of the single rows at `nodes` to take side by side: as many as fill 5/8 of the lanes. */
static int rows_for_slice(const tw_node *nodes, int64_t available) {
    int64_t work = 0, longest = nodes[0].width + ROW_WORK;
    int count = 0, best = 1;
    for (; count < tw_min(available, TW_GROUP_ROWS) && nodes[count].height == 1 &&
           nodes[count].width <= nodes[0].width;) {
        work += nodes[count++].width + ROW_WORK;
        if (8 * work >= (count > 4 ? 7 : 5) * longest * tw_round_up(count, 4))
            best = count;
    }
    return best;
}

/* Levels jump about in the matrix, where the hardware does not see the next rows coming. */
static void prefetch_rows(const packer *p, const tw_node *nodes, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        tw_triangle_row row = tw_triangle_row_at(p->triangle, nodes[i].row);
        __builtin_prefetch(p->columns + row.first);
        __builtin_prefetch((const char *)p->values + row.first * tw_precision_bytes(p->precision));
    }
}

static void start_piece(packer *p, int64_t after, int thread) {
    p->sweep->pieces[p->sweep->piece_count++] = (tw_sweep_piece){p->at, after, thread};
}

/* Packs a level in `shares` pieces. Levels of one share run on in the same piece. */
static void pack_level(packer *p, const tw_node *nodes, int64_t count, int64_t work, int shares) {
    const tw_sweep *sweep = p->sweep;
    int64_t before = sweep->piece_count, done = 0;
    if (shares > 1 || before == 0 || sweep->pieces[before - 1].thread > 0)
        start_piece(p, before, 0);
    int thread = 0;
    for (int64_t i = 0, taken; i < count; i += taken) {
        if (done * shares >= work * (thread + 1))
            start_piece(p, before, ++thread);
        taken = nodes[i].height > 1 ? 1 : rows_for_slice(nodes + i, count - i);
        prefetch_rows(p, nodes + i + PREFETCH_NODES, tw_min(taken, count - i - PREFETCH_NODES));
        if (nodes[i].height > 1)
            pack_node(p, nodes + i);
        else
            pack_rows(p, nodes + i, (int)taken);
        for (int64_t j = i; j < i + taken; j++)
            done += node_work(nodes + j);
    }
}

static void pack_levels(packer *p, const tw_levels *levels, int threads) {
    const tw_node *nodes = levels->nodes;
    int64_t all_work = 0, shared_work = 0, most_shares = 1;
    for (int64_t begin = 0, end = 0; begin < levels->node_count; begin = end) {
        int64_t work = 0;
        for (; end < levels->node_count && nodes[end].level == nodes[begin].level; end++)
            work += node_work(nodes + end);
        int64_t shares = tw_clamp(work / WORK_PER_THREAD, 1, threads);
        pack_level(p, nodes + begin, end - begin, work, (int)shares);
        all_work += work;
        shared_work += shares > 1 ? work : 0;
        most_shares = tw_max(most_shares, shares);
    }
    p->sweep->pieces[p->sweep->piece_count].start = p->at;
    memset(p->sweep->values + p->at.value, 0, SPARE_VALUES * sizeof(float));
    bool worth_threads = 2 * shared_work > all_work && shared_work > 16 * WORK_PER_THREAD;
    p->sweep->threads = worth_threads ? (int)most_shares : 1;
}

/* Takes room for the most padding that rows_for_slice allows, and for wide indices throughout.
 * Pages that stay unused are never touched. */
static bool allocate(packer *p, const tw_levels *levels) {
    const tw_csr *csr = p->triangle->factors->csr;
    int64_t slots = 0, values = 0, indices = 0, work = 0, widest = 0;
    for (int64_t i = 0; i < levels->node_count; i++) {
        const tw_node *node = &levels->nodes[i];
        int64_t padded = 8 * (int64_t)(node->width + ROW_WORK) / 5 + 1;
        bool single = node->height == 1;
        slots += single ? 2 : tw_group_slots(node->height);
        values += single ? padded : (int64_t)(node->width + node->height) * node->height;
        indices += single ? padded : node->width;
        work += node_work(node);
        widest = tw_max(widest, node->width);
    }
    size_t real_bytes = tw_precision_bytes(csr->precision);
    bool scaled = p->triangle->direction < 0;
    tw_sweep *s = p->sweep;
    s->groups = tw_allocate(levels->node_count, sizeof *s->groups);
    s->values = tw_allocate(values + SPARE_VALUES, sizeof *s->values);
    s->indices = tw_allocate(indices, sizeof(int32_t));
    s->sources = tw_allocate(slots, sizeof *s->sources);
    s->scales = scaled ? tw_allocate(slots, real_bytes) : NULL;
    s->out = tw_allocate(slots, real_bytes);
    s->slot_of_row = tw_allocate(csr->rows, sizeof *s->slot_of_row);
    s->pieces = tw_allocate(2 * work / WORK_PER_THREAD + 2, sizeof *s->pieces);
    p->slots = tw_allocate(widest * TW_GROUP_ROWS, sizeof *p->slots);
    return slots <= INT32_MAX && s->groups && s->values && s->indices && s->sources &&
           (s->scales || !scaled) && s->out && s->slot_of_row && s->pieces && p->slots;
}

bool tw_sweep_pack(const tw_triangle *triangle, int threads, tw_sweep *sweep) {
    const tw_factors *factors = triangle->factors;
    *sweep = (tw_sweep){0};
    packer p = {.triangle = triangle,
                .columns = factors->csr->columns,
                .values = factors->values,
                .precision = factors->csr->precision,
                .steps = tw_allocate(factors->csr->rows, sizeof(int32_t)),
                .sweep = sweep};
    tw_levels levels = {0};
    bool ready = p.steps && tw_levels_create(triangle, p.steps, &levels) && allocate(&p, &levels);
    if (ready)
        pack_levels(&p, &levels, threads);
    tw_free(levels.nodes);
    tw_free(p.steps);
    tw_free(p.slots);
    return ready;
}

void tw_sweep_free(tw_sweep *sweep) {
    tw_free(sweep->groups);
    tw_free(sweep->values);
    tw_free(sweep->indices);
    tw_free(sweep->sources);
    tw_free(sweep->scales);
    tw_free(sweep->out);
    tw_free(sweep->slot_of_row);
    tw_free(sweep->pieces);
}
