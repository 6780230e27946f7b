/* Diagonals: a unit is a line's worth of consecutive rows, and a step is one diagonal through them.
 * The diagonals of the unit's longest row are the candidates. */
#include "sparse/encodings/encoding.h"

typedef struct chunk {
    int32_t first_row; /* in the tile */
    int32_t height, steps, entries;
    int32_t *columns; /* of each diagonal, in the first row */
    int32_t *counts;
} chunk;

static bool has_all_diagonals(const tw_tile *tile, const chunk *c, int32_t lane) {
    if (tile->lengths[c->first_row + lane] != c->steps)
        return false;
    const int32_t *columns = tw_tile_columns(tile, c->first_row + lane);
    int32_t differences = 0;
    for (int32_t step = 0; step < c->steps; step++)
        differences |= (columns[step] - lane) ^ c->columns[step];
    return differences == 0;
}

static void count_matches(const tw_tile *tile, const chunk *c, int32_t lane) {
    const int32_t *columns = tw_tile_columns(tile, c->first_row + lane);
    int32_t length = tile->lengths[c->first_row + lane];
    for (int32_t i = 0, step = 0; i < length && step < c->steps;) {
        int32_t col = columns[i] - lane, candidate = c->columns[step];
        c->counts[step] += col == candidate;
        i += col <= candidate;
        step += col >= candidate;
    }
}

/* Returns how many rows have exactly the candidates; `counts` covers the other rows. */
static int32_t count_candidates(const tw_tile *tile, chunk *c) {
    const int32_t *lengths = tile->lengths + c->first_row;
    int32_t longest = 0, whole_rows = 0;
    for (int32_t lane = 1; lane < c->height; lane++)
        longest = lengths[lane] > lengths[longest] ? lane : longest;
    c->steps = lengths[longest] <= UINT16_MAX ? lengths[longest] : 0;
    const int32_t *columns = tw_tile_columns(tile, c->first_row + longest);
    for (int32_t step = 0; step < c->steps; step++) {
        c->columns[step] = columns[step] - longest;
        c->counts[step] = 0;
    }
    for (int32_t lane = 0; lane < c->height; lane++) {
        if (has_all_diagonals(tile, c, lane))
            whole_rows++;
        else
            count_matches(tile, c, lane);
    }
    return whole_rows;
}

/* Keeps the diagonals that pay, and returns what they save. */
static double plan_chunk(const tw_tile *tile, chunk *c, double step_cost) {
    const int lanes = c->height;
    int32_t whole_rows = count_candidates(tile, c), kept = 0, present = 0;
    c->entries = 0;
    for (int32_t step = 0; step < c->steps; step++) {
        int32_t count = c->counts[step] + whole_rows, col = c->columns[step];
        bool pays = tile->forced ? count > 1 : count * tile->entry_cost > step_cost;
        if (pays && col >= tile->col_begin && col + lanes <= tile->col_end) {
            c->columns[kept++] = col;
            c->entries += count;
        }
    }
    c->steps = kept;
    for (int32_t lane = 0; lane < lanes; lane++)
        present += tile->lengths[c->first_row + lane];
    /* With nothing left over, the rows need no slice at all. */
    return c->entries * tile->entry_cost + (c->entries == present ? lanes * tile->row_cost : 0) -
           kept * step_cost - (c->entries == kept * lanes ? 0 : 12) -
           tw_diagonal_unit_cycles(tile->costs, tile->mirrored);
}

static void move_row(tw_tile *tile, const chunk *c, int32_t lane, double *to) {
    const int64_t lanes = c->height;
    const int32_t row = c->first_row + lane;
    int32_t *columns = tile->columns + tile->starts[row];
    double *values = tile->values + tile->starts[row];
    int32_t left = 0;
    for (int32_t i = 0, step = 0; i < tile->lengths[row]; i++) {
        while (step < c->steps && c->columns[step] < columns[i] - lane)
            step++;
        if (step < c->steps && c->columns[step] == columns[i] - lane) {
            to[step++ * lanes + lane] = values[i];
        } else {
            columns[left] = columns[i];
            values[left++] = values[i];
        }
    }
    tile->lengths[row] = left;
}

/* The usual case on a grid: the diagonals are full and take everything. */
static bool move_full_chunk(tw_tile *tile, const chunk *c, double *to) {
    const int64_t lanes = c->height;
    bool full = c->entries == c->steps * lanes;
    for (int32_t lane = 0; lane < lanes; lane++)
        full &= tile->lengths[c->first_row + lane] == c->steps;
    for (int32_t lane = 0; full && lane < lanes; lane++) {
        const double *values = tw_tile_values(tile, c->first_row + lane);
        for (int32_t step = 0; step < c->steps; step++)
            to[step * lanes + lane] = values[step];
        tile->lengths[c->first_row + lane] = 0;
    }
    return full;
}

static void write_chunk(tw_tile *tile, const chunk *c, tw_writer *writer) {
    const tw_costs *costs = tile->costs;
    tw_unit unit = {.encoding = TW_ENCODING_DIAGONALS,
                    .form = tile->mirrored ? TW_FORM_MIRRORED : 0,
                    .steps = c->steps,
                    .first_row = c->first_row,
                    .first_col = tile->first_row + c->first_row,
                    .word_count = 2 * (int64_t)c->steps,
                    .value_count = (int64_t)c->steps * c->height,
                    .entries = c->entries,
                    .rows = c->height,
                    .cycles = c->steps * tw_diagonal_step_cycles(costs, tile->mirrored) +
                              tw_diagonal_unit_cycles(costs, tile->mirrored)};
    if (!tw_writer_begin(writer, &unit))
        return;
    for (int32_t step = 0; step < c->steps; step++)
        ((tw_wide_column *)unit.words)[step] = (int32_t)(c->columns[step] - unit.first_col);
    if (!move_full_chunk(tile, c, unit.values)) {
        tw_fill_holes(unit.values, unit.value_count);
        for (int32_t lane = 0; lane < c->height; lane++)
            move_row(tile, c, lane, unit.values);
    }
    tile->entries -= c->entries;
    tw_writer_commit(writer, &unit);
}

static double encode(tw_tile *tile, int32_t begin, int32_t end, tw_writer *writer) {
    const tw_costs *costs = tile->costs;
    const int32_t height = tw_diagonal_height(costs->lanes, tile->mirrored);
    double step_cost = tw_cost(costs, tw_diagonal_step_cycles(costs, tile->mirrored),
                               2 + height * tile->value_bytes);
    chunk c = {.height = height, .columns = tile->scratch, .counts = tile->scratch + tile->entries};
    double saved = 0;
    for (c.first_row = begin; c.first_row + height <= end; c.first_row += height) {
        double saving = plan_chunk(tile, &c, step_cost);
        if (c.steps == 0 || (saving <= 0 && !tile->forced))
            continue;
        saved += saving;
        if (writer)
            write_chunk(tile, &c, writer);
    }
    return saved;
}

static void visit_unit(const tw_run *run, int64_t unit, tw_visit *visit) {
    const tw_wide_column *columns = (const tw_wide_column *)(visit->panel->indices + run->index_at);
    const int64_t lanes = tw_diagonal_height(visit->lanes, run->form), steps = run->steps;
    const int64_t first_slot = run->value_at + (run->repeats ? 0 : unit * steps * lanes);
    for (int64_t lane = 0, row = unit * lanes; lane < lanes; lane++, row++)
        for (int64_t step = 0; step < steps; step++)
            tw_visit_slot(visit, run->first_row + row, run->first_col + row + columns[step],
                          first_slot + step * lanes + lane);
}

const tw_encoding_methods tw_diagonals = {"diagonals", encode, visit_unit};
