#include "stencil/grid.h"

#include "harness/names.h"
#include "stencil/plain.h"
#include "stencil/rivals.h"

/* The widest stencil needs 9 points. The upper bounds keep all counts of bytes in range. */
enum { LEAST_SIDE = 9, MOST_SIDE = 100000, MOST_STEPS = 1000000 };

/* The three winds are multiples of one random field. Unrelated ones would converge in places, where
 * the tracer would then grow without bound. */
const tw_workload tw_workloads[TW_WORKLOADS] = {
    {&heat2d_model, 2, 6, 2, {{1, 2}}},
    {&heat3d_model, 2, 8, 2, {{1, 2}}},
    {&wave_model, 8, 33, 4, {{-1, 1}, {0.04, 0.16}}},
    {&fdtd_model, 1, 30, 18, {{-1, 1}, {-1, 1}, {-1, 1}, {-1, 1}, {-1, 1}, {-1, 1}}},
    {&transport_model, 2, 15, 6, {{1, 2}, {8, 16}, {4, 8}, {0x1p-26, 0x1p-25}}},
};

int tw_workload_axes(const tw_workload *workload) { return workload->model->size[2] ? 3 : 2; }

int tw_workload_fields(const tw_workload *workload) {
    int fields = 0;
    while (workload->model->levels[fields])
        fields++;
    return fields;
}

int64_t tw_grid_usual_steps(const tw_grid *grid) { return tw_usual_steps(tw_grid_bytes(grid)); }

/* One number stands for equal sides. */
static bool read_size(const char **rest, tw_grid *grid) {
    bool valid = tw_name_count(rest, LEAST_SIDE, MOST_SIDE, &grid->size[0]);
    const bool equal = **rest != 'x';
    for (int axis = 1; axis < tw_workload_axes(grid->workload) && valid; axis++) {
        grid->size[axis] = grid->size[0];
        valid = equal || (tw_name_skip(rest, "x") &&
                          tw_name_count(rest, LEAST_SIDE, MOST_SIDE, &grid->size[axis]));
    }
    return valid;
}

static bool read_suffixes(const char *rest, tw_grid *grid) {
    while (*rest) {
        if (tw_name_skip(&rest, "/periodic"))
            grid->boundary = TW_PERIODIC;
        else if (!tw_name_skip(&rest, "/steps") ||
                 !tw_name_count(&rest, 1, MOST_STEPS, &grid->steps))
            return false;
    }
    return true;
}

tw_status tw_grid_parse(const char *name, tw_grid *grid) {
    *grid = (tw_grid){0};
    const char *rest = name;
    for (int i = 0; i < TW_WORKLOADS && !grid->workload; i++)
        if (tw_name_skip(&rest, tw_workloads[i].model->name))
            grid->workload = &tw_workloads[i];
    if (!grid->workload || !tw_name_skip(&rest, "/") || !read_size(&rest, grid) ||
        !read_suffixes(rest, grid))
        return tw_fail(TW_BAD_INPUT,
                       "'%s' is not a grid like heat2d/500x300 or wave/64/steps100, with sides "
                       "from %d to %d",
                       name, LEAST_SIDE, MOST_SIDE);
    if (!tw_plain_has(grid->workload->model->name, grid->boundary))
        return tw_fail(TW_BAD_INPUT, "'%s' has no periodic plain loop to be checked with", name);
    if (!grid->steps)
        grid->steps = tw_grid_usual_steps(grid);
    return TW_OK;
}

tw_text tw_grid_name(const tw_grid *grid) {
    const long long x = grid->size[0], y = grid->size[1], z = grid->size[2], steps = grid->steps;
    const bool equal = x == y && (!z || z == x);
    const tw_text size = equal ? tw_text_of("%lld", x)
                         : z   ? tw_text_of("%lldx%lldx%lld", x, y, z)
                               : tw_text_of("%lldx%lld", x, y);
    return tw_text_of("%s/%s%s%s", grid->workload->model->name, size.text,
                      grid->boundary == TW_PERIODIC ? "/periodic" : "",
                      steps == tw_grid_usual_steps(grid) ? ""
                                                         : tw_text_of("/steps%lld", steps).text);
}

static int64_t points_within(const tw_grid *grid, int rim) {
    int64_t points = 1;
    for (int axis = 0; axis < tw_workload_axes(grid->workload); axis++)
        points *= grid->size[axis] - rim;
    return points;
}

int64_t tw_grid_points(const tw_grid *grid) { return points_within(grid, 0); }

int64_t tw_grid_bytes(const tw_grid *grid) {
    const model *m = grid->workload->model;
    int arrays = 0;
    for (int field = 0; m->levels[field]; field++)
        arrays += m->levels[field];
    return arrays * tw_grid_points(grid) * model_real_bytes(m);
}

double tw_grid_updates(const tw_grid *grid) {
    const int rim = grid->boundary == TW_FIXED ? grid->workload->rim : 0;
    return (double)points_within(grid, rim) * (double)grid->steps;
}
