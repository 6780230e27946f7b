/* Dense blocks: a unit is a group of consecutive rows with nearly the same columns, as the unknowns
 * of one mesh node have. Its blocks start at any column, and take all of its entries. */
#include "base/arithmetic.h"
#include "sparse/encodings/encoding.h"

/* Groups are sorted by shape and then by length, so that the kernels' loops are predictable. */
enum { SORTED_LENGTHS = 64, KEY_COUNT = TW_MAX_BLOCK_HEIGHT * TW_BLOCK_WIDTHS * SORTED_LENGTHS };

typedef struct group {
    uint16_t first_row, steps;
    uint8_t height, width;
    int32_t entries;
    int32_t columns_at; /* in the plan's block_columns */
} group;

typedef struct plan {
    group *groups;
    int32_t *keys, *order, *firsts;
    int32_t *block_columns;
    int32_t *merged[2];
    int32_t group_count, block_count;
} plan;

typedef struct column_set {
    const int32_t *columns;
    int32_t count;
} column_set;

static plan lay_out_plan(const tw_tile *tile) {
    int32_t *cells = tile->scratch;
    const int64_t rows = tile->rows, entries = tile->entries;
    int32_t *lists = cells + 6 * rows;
    return (plan){.groups = (group *)cells,
                  .keys = cells + 4 * rows,
                  .order = cells + 5 * rows,
                  .block_columns = lists,
                  .merged = {lists + entries, lists + 2 * entries},
                  .firsts = lists + 3 * entries};
}

static column_set row_columns(const tw_tile *tile, int32_t row) {
    return (column_set){tw_tile_columns(tile, row), tile->lengths[row]};
}

/* The union, in `to` unless one set begins with the whole of the other. Gives up, with a count past
 * `most`, as soon as it is that large. */
static column_set unite(column_set a, column_set b, int32_t most, int32_t *to) {
    if (memcmp(a.columns, b.columns, tw_min(a.count, b.count) * sizeof(int32_t)) == 0)
        return a.count > b.count ? a : b;
    int32_t i = 0, j = 0, count = 0;
    while (i < a.count && j < b.count && count + a.count - i <= most) {
        int32_t left = a.columns[i], right = b.columns[j];
        to[count++] = left < right ? left : right;
        i += left <= right;
        j += left >= right;
    }
    int32_t total = count + (a.count - i) + (b.count - j);
    if (i < a.count && j < b.count)
        return (column_set){to, most + 1};
    memcpy(to + count, i < a.count ? a.columns + i : b.columns + j, (total - count) * sizeof *to);
    return (column_set){to, total};
}

/* Adds rows while each brings few holes, and returns the group's columns. */
static column_set grow_group(const tw_tile *tile, const plan *p, group *g, int32_t end) {
    column_set set = row_columns(tile, g->first_row);
    g->entries = set.count;
    for (g->height = 1; g->height < TW_MAX_BLOCK_HEIGHT && g->first_row + g->height < end;
         g->height++) {
        column_set row = row_columns(tile, g->first_row + g->height);
        int64_t slots = (int64_t)g->height * set.count + row.count + row.count * 3 / 10;
        /* In one triangle each row of a node is one entry longer than the row before it. */
        int32_t most = (int32_t)((slots + (tile->mirrored ? g->height : 0)) / (g->height + 1));
        /* The rows of one node belong together, even where their zeros have been dropped. */
        if (tile->node_size > 1 &&
            (tile->first_row + g->first_row + g->height) % tile->node_size != 0)
            most = set.count + row.count;
        else if (g->height + tile->node_size > TW_MAX_BLOCK_HEIGHT)
            break;
        if (row.count == 0 || row.count > most || set.count > most)
            break;
        column_set united = unite(set, row, most, p->merged[set.columns == p->merged[0]]);
        if (united.count > most)
            break;
        set = united;
        g->entries += row.count;
    }
    return set;
}

static double step_cost(const tw_tile *tile, int height, int width) {
    return tw_cost(tile->costs, tw_block_step_cycles(tile->costs, tile->mirrored, height, width),
                   4 + height * width * tile->value_bytes);
}

/* Picks the width that covers the columns most cheaply, and returns what the group saves. */
static double choose_width(const tw_tile *tile, group *g, column_set set) {
    int32_t counts[TW_MAX_BLOCK_WIDTH + 1] = {0}, ends[TW_MAX_BLOCK_WIDTH + 1] = {0};
    for (int32_t i = 0; i < set.count; i++)
#pragma GCC unroll 5
        for (int width = TW_MIN_BLOCK_WIDTH; width <= TW_MAX_BLOCK_WIDTH; width++) {
            bool starts_block = set.columns[i] >= ends[width];
            counts[width] += starts_block;
            ends[width] = starts_block ? set.columns[i] + width : ends[width];
        }
    double best = 0;
    g->steps = 0;
    for (int width = TW_MIN_BLOCK_WIDTH; width <= TW_MAX_BLOCK_WIDTH; width++) {
        double cost = counts[width] * step_cost(tile, g->height, width);
        bool fits = counts[width] <= UINT16_MAX && width <= tile->col_end - tile->col_begin;
        if (fits && (g->steps == 0 || cost < best)) {
            best = cost;
            g->width = (uint8_t)width;
            g->steps = (uint16_t)counts[width];
        }
    }
    return g->entries * tile->entry_cost + g->height * tile->row_cost - best -
           tw_block_unit_cycles(tile->mirrored, g->height);
}

static void keep_group(const tw_tile *tile, plan *p, group g, column_set set) {
    g.columns_at = p->block_count;
    for (int32_t i = 0, end = 0; i < set.count; i++)
        if (set.columns[i] >= end) {
            /* The last block may have to start early, to stay inside x. */
            p->block_columns[p->block_count++] =
                (int32_t)tw_min(set.columns[i], tile->col_end - g.width);
            end = set.columns[i] + g.width;
        }
    p->keys[p->group_count] = tw_block_form(g.height, g.width) / 2 * SORTED_LENGTHS +
                              (int32_t)tw_min(g.steps, SORTED_LENGTHS - 1);
    p->groups[p->group_count++] = g;
}

static void move_row(tw_tile *tile, const group *g, int32_t row, const int32_t *block_columns,
                     double *to) {
    const int32_t *columns = tw_tile_columns(tile, row);
    const double *values = tw_tile_values(tile, row);
    const int32_t width = g->width, length = tile->lengths[row];
    const int64_t block_values = (int64_t)g->height * width;
    for (int32_t i = 0; i < length; i++) {
        for (; columns[i] >= *block_columns + width; to += block_values)
            block_columns++;
        to[columns[i] - *block_columns] = values[i];
    }
    tile->lengths[row] = 0;
}

static void write_group(tw_tile *tile, const plan *p, const group *g, tw_writer *writer) {
    tw_unit unit = {.encoding = TW_ENCODING_BLOCKS,
                    .form = tw_block_form(g->height, g->width) | tile->mirrored,
                    .steps = g->steps,
                    .word_count = 1 + 2 * (int64_t)g->steps,
                    .value_count = (int64_t)g->steps * g->height * g->width,
                    .entries = g->entries,
                    .rows = g->height,
                    .cycles = g->steps * tw_block_step_cycles(tile->costs, tile->mirrored,
                                                              g->height, g->width) +
                              tw_block_unit_cycles(tile->mirrored, g->height)};
    if (!tw_writer_begin(writer, &unit))
        return;
    const int32_t *block_columns = p->block_columns + g->columns_at;
    unit.words[0] = g->first_row;
    memcpy(unit.words + 1, block_columns, g->steps * sizeof *block_columns);
    tw_fill_holes(unit.values, unit.value_count);
    for (int64_t i = 0; i < g->height; i++)
        move_row(tile, g, (int32_t)(g->first_row + i), block_columns, unit.values + i * g->width);
    tile->entries -= g->entries;
    tw_writer_commit(writer, &unit);
}

static double encode(tw_tile *tile, int32_t begin, int32_t end, tw_writer *writer) {
    plan p = lay_out_plan(tile);
    double saved = 0;
    for (int32_t row = begin; row < end;) {
        group g = {.first_row = (uint16_t)row};
        column_set set = grow_group(tile, &p, &g, end);
        double saving = set.count > 0 ? choose_width(tile, &g, set) : 0;
        row += g.height;
        if (g.steps == 0 || (saving <= 0 && !tile->forced))
            continue;
        saved += saving;
        if (writer)
            keep_group(tile, &p, g, set);
    }
    if (p.group_count == 0)
        return saved;
    tw_sort_by_key(p.keys, p.group_count, KEY_COUNT, p.order, p.firsts);
    for (int32_t i = 0; i < p.group_count; i++)
        write_group(tile, &p, &p.groups[p.order[i]], writer);
    return saved;
}

static void visit_unit(const tw_run *run, int64_t unit, tw_visit *visit) {
    const int64_t height = tw_block_height(run->form), width = tw_block_width(run->form);
    const int64_t steps = run->steps;
    const int64_t first_slot = run->value_at + (run->repeats ? 0 : unit * steps * height * width);
    const uint16_t *words = visit->panel->indices + run->index_at + unit * (1 + 2 * steps);
    const tw_wide_column *columns = (const tw_wide_column *)(words + 1);
    for (int64_t i = 0; i < height; i++)
        for (int64_t step = 0; step < steps; step++)
            for (int64_t j = 0; j < width; j++)
                tw_visit_slot(visit, words[0] + i, columns[step] + j,
                              first_slot + (step * height + i) * width + j);
}

const tw_encoding_methods tw_blocks = {"blocks", encode, visit_unit};
