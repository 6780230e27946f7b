/* Diffusion on a 3-D grid that is held at zero outside, numbered with x running fastest. */
#include "matrices/families.h"

#include <math.h>
#include <stdlib.h>

typedef struct grid {
    int64_t nx, ny, nz;
    int points; /* of the stencil: 7 or 27 */
    bool varying;
    uint64_t seed;
} grid;

static bool is_inside(const grid *g, int64_t x, int64_t y, int64_t z) {
    return x >= 0 && x < g->nx && y >= 0 && y < g->ny && z >= 0 && z < g->nz;
}

static void add_row(const grid *g, int64_t row, tw_draft *draft) {
    int64_t x = row % g->nx, y = row / g->nx % g->ny, z = row / (g->nx * g->ny);
    int32_t diagonal = 0;
    double sum = 0;
    for (int point = 0; point < 27; point++) {
        int dx = point % 3 - 1, dy = point / 3 % 3 - 1, dz = point / 9 - 1;
        int steps = abs(dx) + abs(dy) + abs(dz);
        int64_t column = row + dx + g->nx * (dy + g->ny * dz);
        if (steps == 0) {
            diagonal = draft->entries;
            tw_draft_add(draft, row, 0);
        } else if (steps == 1 || g->points == 27) {
            double weight = g->varying ? tw_pair_weight(g->seed, row, column) : 1;
            sum += weight;
            if (is_inside(g, x + dx, y + dy, z + dz))
                tw_draft_add(draft, column, -weight);
        }
    }
    draft->values[diagonal] = sum;
    tw_draft_end_row(draft);
}

static tw_status make_grid(grid g, int64_t entries, tw_sparse_arrays *matrix) {
    /* Unequal sides, so that nothing can profit from a cube. */
    double nodes = (double)entries / g.points;
    g.nx = llround(1.1 * cbrt(nodes));
    g.ny = llround(cbrt(nodes));
    g.nz = llround(nodes / (double)(g.nx * g.ny));
    int64_t rows = g.nx * g.ny * g.nz;
    tw_draft draft;
    tw_status status = tw_draft_start(&draft, rows, rows * g.points);
    if (status != TW_OK)
        return status;
    for (int64_t row = 0; row < rows; row++)
        add_row(&g, row, &draft);
    *matrix = tw_draft_finish(&draft);
    return TW_OK;
}

tw_status tw_make_grid7(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return make_grid((grid){.points = 7, .seed = seed}, entries, matrix);
}

tw_status tw_make_grid7_varying(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return make_grid((grid){.points = 7, .varying = true, .seed = seed}, entries, matrix);
}

tw_status tw_make_grid27(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return make_grid((grid){.points = 27, .seed = seed}, entries, matrix);
}

tw_status tw_make_grid27_varying(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    return make_grid((grid){.points = 27, .varying = true, .seed = seed}, entries, matrix);
}
