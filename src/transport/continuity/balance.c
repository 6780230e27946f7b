#include "transport/continuity/balance.h"

#include "base/memory.h"
#include "transport/continuity/potential.h"

#include <string.h>

enum { WEST, EAST, SOUTH, NORTH, WAYS, ROOT = WAYS };

/* A closed column, and the way on from it towards a way out or a root. */
typedef struct branch {
    int32_t x, y, way;
} branch;

struct tw_air_balance {
    const tw_geometry *geometry;
    const double *conductances;
    tw_multigrid *multigrid;
    double *room;
    bool *closed, *reached;
    /* Each column comes after the one that it drains into. Those with a way out are first; then
     * each sealed region follows its root. */
    branch *tree;
    int64_t count, first_sealed;
};

static int64_t side_of(const tw_geometry *g, branch b) {
    return b.way < SOUTH ? tw_x_side(g, b.x + (b.way == EAST), b.y)
                         : tw_y_side(g, b.x, b.y + (b.way == NORTH));
}

static int64_t neighbour_of(const tw_geometry *g, branch b) {
    return tw_cell_at(g, b.x + (b.way == EAST) - (b.way == WEST),
                      b.y + (b.way == NORTH) - (b.way == SOUTH));
}

static int64_t cell_of(const tw_geometry *g, branch b) { return b.y * g->nx + b.x; }

static bool is_closed(const tw_air_balance *b, int64_t cell) {
    return cell >= 0 && b->closed[cell];
}

static void add_branch(tw_air_balance *b, branch added) {
    b->reached[cell_of(b->geometry, added)] = true;
    b->tree[b->count++] = added;
}

static void grow_from(tw_air_balance *b, int64_t first) {
    const tw_geometry *g = b->geometry;
    for (int64_t at = first; at < b->count; at++) {
        for (branch step = {b->tree[at].x, b->tree[at].y, 0}; step.way < WAYS; step.way++) {
            const int64_t next = neighbour_of(g, step);
            if (is_closed(b, next) && !b->reached[next] && b->conductances[side_of(g, step)] > 0)
                add_branch(b, (branch){next % g->nx, next / g->nx, step.way ^ 1});
        }
    }
}

/* Also starts the tree there, if the column has a way out. */
static void link_column(tw_air_balance *b, int32_t x, int32_t y) {
    const tw_geometry *g = b->geometry;
    const int64_t cell = y * g->nx + x;
    for (branch step = {x, y, 0}; step.way < WAYS; step.way++) {
        const double conductance = b->conductances[side_of(g, step)];
        if (!is_closed(b, neighbour_of(g, step))) {
            b->multigrid->leak[cell] += conductance;
            if (conductance > 0 && !b->reached[cell])
                add_branch(b, step);
        } else if (step.way == WEST || step.way == SOUTH) {
            (step.way == WEST ? b->multigrid->west : b->multigrid->south)[cell] = conductance;
        }
    }
}

static void link_columns(tw_air_balance *b) {
    const tw_geometry *g = b->geometry;
    for (int32_t y = 0; y < g->ny; y++)
        for (int32_t x = 0; x < g->nx; x++)
            if (b->closed[y * g->nx + x])
                link_column(b, x, y);
    grow_from(b, 0);
    b->first_sealed = b->count;
    /* Most passes near a root, so roots go in the middle rows, whose sides are the longest. */
    for (int64_t number = 0; number < g->nx * g->ny; number++) {
        const int64_t cell = (number + g->ny / 2 * g->nx) % (g->nx * g->ny);
        if (b->closed[cell] && !b->reached[cell]) {
            add_branch(b, (branch){cell % g->nx, cell / g->nx, ROOT});
            grow_from(b, b->count - 1);
        }
    }
}

tw_air_balance *tw_air_balance_create(const tw_geometry *g, const double *conductances,
                                      const bool *closed) {
    const int64_t cells = g->nx * g->ny;
    tw_air_balance *b = tw_allocate(1, sizeof *b);
    if (!b)
        return NULL;
    *b = (tw_air_balance){.geometry = g,
                          .conductances = conductances,
                          .multigrid = tw_multigrid_create(g->nx, g->ny),
                          .room =
                              tw_allocate_zeroed(tw_potential_room(g->nx, g->ny), sizeof(double)),
                          .closed = tw_allocate_zeroed(2 * cells, sizeof(bool)),
                          .tree = tw_allocate(cells, sizeof(branch))};
    if (!b->multigrid || !b->room || !b->closed || !b->tree) {
        tw_air_balance_free(b);
        return NULL;
    }
    memcpy(b->closed, closed, cells * sizeof(bool));
    b->reached = b->closed + cells;
    link_columns(b);
    tw_multigrid_factor(b->multigrid);
    return b;
}

void tw_air_balance_free(tw_air_balance *b) {
    if (b)
        tw_multigrid_free(b->multigrid), tw_free(b->room), tw_free(b->closed), tw_free(b->tree);
    tw_free(b);
}

void tw_air_balance_remove_means(const tw_air_balance *b, const double *weights, double *values) {
    for (int64_t first = b->first_sealed, end; first < b->count; first = end) {
        double sum = 0, total = 0;
        for (end = first; end < b->count && (end == first || b->tree[end].way != ROOT); end++) {
            const int64_t cell = cell_of(b->geometry, b->tree[end]);
            const double weight = weights ? weights[cell] : 1;
            sum += weight * values[cell], total += weight;
        }
        for (int64_t at = first; at < end && total != 0; at++)
            values[cell_of(b->geometry, b->tree[at])] -= sum / total;
    }
}

typedef struct flowing {
    const tw_air_balance *balance;
    const double *potential;
    double *flows;
} flowing;

static inline double potential_at(const flowing *f, int64_t cell) {
    return is_closed(f->balance, cell) ? f->potential[cell] : 0;
}

static inline void set_flow(void *context, int64_t side, int64_t before, int64_t after) {
    const flowing *f = context;
    f->flows[side] =
        f->balance->conductances[side] * (potential_at(f, before) - potential_at(f, after));
}

static void take_flows(const tw_geometry *g, const double *flows, double *surplus) {
    for (int64_t y = 0; y < g->ny; y++) {
        const double *west = flows + tw_x_side(g, 0, y), *south = flows + tw_y_side(g, 0, y);
        for (int64_t x = 0; x < g->nx; x++)
            surplus[y * g->nx + x] += west[x] - west[x + 1] + south[x] - south[x + g->nx];
    }
}

static void drain(const tw_air_balance *b, double *surplus, double *flows) {
    const tw_geometry *g = b->geometry;
    for (int64_t at = b->count - 1; at >= 0; at--) {
        const branch from = b->tree[at];
        const double rest = surplus[cell_of(g, from)];
        surplus[cell_of(g, from)] = 0;
        if (from.way == ROOT)
            continue;
        const int64_t next = neighbour_of(g, from);
        const double flow = from.way == EAST || from.way == NORTH ? rest : -rest;
        flows[side_of(g, from)] += flow;
        if (next >= 0)
            surplus[next] += rest;
        /* The side where a periodic row meets itself is listed at both ends. */
        if (next >= 0 && from.way < SOUTH && from.x == (from.way == WEST ? 0 : g->nx - 1))
            flows[tw_x_side(g, from.way == WEST ? g->nx : 0, from.y)] += flow;
    }
}

void tw_air_balance_flows(tw_air_balance *b, double *surplus, double tolerance, double *flows) {
    const tw_geometry *g = b->geometry;
    if (!b->count) {
        memset(flows, 0, tw_side_count(g) * sizeof *flows);
        return;
    }
    /* Only rounding is left of a sealed region's total, but it must not all end at the root. */
    tw_air_balance_remove_means(b, NULL, surplus);
    for (int64_t cell = 0; cell < g->nx * g->ny; cell++)
        b->multigrid->source[cell] = b->closed[cell] ? surplus[cell] : 0;
    flowing f = {b, tw_find_potential(b->multigrid, tolerance, b->room), flows};
    tw_visit_sides(g, set_flow, &f);
    take_flows(g, flows, surplus);
    drain(b, surplus, flows);
}
