/* The sizes of a grid's cells. */
#ifndef TW_TRANSPORT_GRID_GEOMETRY_H
#define TW_TRANSPORT_GRID_GEOMETRY_H

#include "base/earth.h"
#include "base/status.h"
#include "tilewright/winds.h"

#include <math.h>

#define TW_DEGREE (M_PI / 180)

typedef struct tw_geometry {
    tw_wind_grid grid; /* as it was measured, with its coordinates times `signs` */
    double signs[2], *own_axes;
    int64_t nx, ny;
    bool periodic;
    double *areas; /* [ny][nx] */
    /* The lengths of the sides: [ny][nx + 1] across x, then [ny + 1][nx] across y. A side has the
     * number of the cell after it. */
    double *sides;
    /* On a curved grid, for each cell: the east and north parts of the normal of its sides across
     * x, then of those across y. */
    double (*normals)[4];
    double *narrowing;         /* [ny]: a usual width over that of the cells in this row */
    bool caps[2];              /* whether the first and the last row are a pole, and so one cell */
    double *x_edges, *y_edges; /* unless the grid is curved */
} tw_geometry;

/* Free it even after a failure. */
tw_status tw_geometry_create(const tw_wind_grid *given, tw_geometry *geometry);
void tw_geometry_free(tw_geometry *geometry);

/* The cell that holds a point, as y * nx + x, or -1. */
int64_t tw_geometry_locate(const tw_geometry *geometry, double x, double y);

/* The coordinates of such a cell. */
void tw_geometry_centre(const tw_wind_grid *grid, int64_t cell, double place[2]);

static inline int64_t tw_x_side(const tw_geometry *g, int64_t x, int64_t y) {
    return y * (g->nx + 1) + x;
}

static inline int64_t tw_y_side(const tw_geometry *g, int64_t x, int64_t y) {
    return g->ny * (g->nx + 1) + y * g->nx + x;
}

static inline int64_t tw_side_count(const tw_geometry *g) { return tw_y_side(g, 0, g->ny + 1); }

/* The cell at x and y, which may be one step beyond the grid; -1 if there is none. */
static inline int64_t tw_cell_at(const tw_geometry *g, int64_t x, int64_t y) {
    if (g->periodic)
        x += x < 0 ? g->nx : x == g->nx ? -g->nx : 0;
    return x < 0 || x == g->nx || y < 0 || y == g->ny ? -1 : y * g->nx + x;
}

static inline bool tw_is_cap(const tw_geometry *g, int64_t y) {
    return (y == 0 && g->caps[0]) || (y == g->ny - 1 && g->caps[1]);
}

/* Calls `visit` with each side, and the cells before and after it. Beyond an edge that is -1. */
typedef void tw_side_visitor(void *context, int64_t side, int64_t before, int64_t after);
static inline void tw_visit_sides(const tw_geometry *g, tw_side_visitor *visit, void *context) {
    for (int64_t y = 0; y < g->ny; y++)
        for (int64_t x = 0; x <= g->nx; x++)
            visit(context, tw_x_side(g, x, y), tw_cell_at(g, x - 1, y), tw_cell_at(g, x, y));
    for (int64_t y = 0; y <= g->ny; y++)
        for (int64_t x = 0; x < g->nx; x++)
            visit(context, tw_y_side(g, x, y), tw_cell_at(g, x, y - 1), tw_cell_at(g, x, y));
}

#endif
