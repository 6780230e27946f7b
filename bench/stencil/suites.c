/* Stencils beyond the cache and within it: the grids and the goals. */
#include "stencil/suites.h"

#include "base/random.h"
#include "stencil/case.h"
#include "stencil/rivals.h"

typedef struct family {
    const char *const *listed; /* ends with a null pointer */
    int drawn_count;
    double drawn_bytes; /* roughly */
    bool is_cached;
} family;

/* clang-format off */
static const char *const large_grids[] = {
    "heat2d/4500", "heat3d/272", "wave/291x289x293", "fdtd/224", "transport/256x256x32",
    "transport/512x512x32", "transport/1024x1024x32", "heat3d/291x267x253/periodic", NULL};

static const char *const cached_grids[] = {
    "heat2d/200", "heat2d/701x555", "heat3d/64", "wave/81x75x77", "fdtd/56", "transport/64x64x32",
    "heat3d/37x35x33/periodic", NULL};
/* clang-format on */

static tw_status visit(tw_board *board, const tw_grid *grid, const char *origin, int position) {
    const char *groups[] = {origin, tw_half_of(position), NULL}, *only = board->settings->only;
    const bool selected = tw_is_selected(only, tw_grid_name(grid).text) ||
                          tw_is_selected(only, grid->workload->model->name) ||
                          tw_is_selected(only, groups[0]) || tw_is_selected(only, groups[1]);
    return selected ? tw_run_grid(board, grid, groups) : TW_OK;
}

/* Any scheme, with sides that differ by up to a factor of 2. */
static tw_grid draw_grid(uint64_t *state, double bytes) {
    const tw_workload *workload = &tw_workloads[tw_random_below(state, TW_WORKLOADS)];
    tw_grid grid = {.workload = workload, .size = {1, 1, 1}};
    const int axes = tw_workload_axes(workload);
    double shares[3] = {0}, volume = (double)tw_grid_bytes(&grid);
    for (int axis = 0; axis < axes; axis++)
        volume *= shares[axis] = 1 + tw_random_unit(state);
    for (int axis = 0; axis < 3; axis++)
        grid.size[axis] = llround(shares[axis] * pow(bytes / volume, 1.0 / axes));
    grid.steps = tw_grid_usual_steps(&grid);
    return grid;
}

static tw_status visit_own(tw_board *board, const family *f) {
    tw_status status = TW_OK;
    tw_grid grid;
    int position = 0;
    for (; f->listed[position] && status == TW_OK; position++) {
        status = tw_grid_parse(f->listed[position], &grid);
        if (status == TW_OK)
            status = visit(board, &grid, "listed", position);
    }
    uint64_t state = tw_mix(board->settings->seed) + f->is_cached;
    for (int i = 0; i < f->drawn_count && status == TW_OK; i++) {
        grid = draw_grid(&state, f->drawn_bytes);
        status = visit(board, &grid, "drawn", position + i);
    }
    return status;
}

/* A misspelt grid is refused before any time is spent on those ahead of it. */
static tw_status visit_given(tw_board *board, const family *f) {
    const tw_settings *settings = board->settings;
    tw_status status = TW_OK;
    tw_grid grid;
    for (int i = 0; i < settings->operand_count && status == TW_OK; i++)
        status = tw_grid_parse(settings->operands[i], &grid);
    for (int i = 0; i < settings->operand_count && status == TW_OK; i++) {
        (void)tw_grid_parse(settings->operands[i], &grid);
        if (settings->suites || tw_fits_in_cache(tw_grid_bytes(&grid)) == f->is_cached)
            status = visit(board, &grid, "given", i);
    }
    return status;
}

static tw_status run_family(tw_board *board, const family *f) {
    return board->settings->operand_count ? visit_given(board, f) : visit_own(board, f);
}

static tw_status run_large(tw_board *board) {
    return run_family(board, &(family){large_grids, 1, 300e6, false});
}

static tw_status run_cached(tw_board *board) {
    return run_family(board, &(family){cached_grids, 2, 4e6, true});
}

/* clang-format off */
#define FIGURES(plain_target, devito_target)                                                       \
    (const tw_figure[]){                                                                           \
        {"points_per_second", "Gpoints/s", .format = tw_format_billions},                          \
        {"effective_bytes_per_second", "GB/s", .format = tw_format_billions},                      \
        {"plain_ratio", "vs plain", tw_format_ratio, .target = (plain_target)},                    \
        {"devito_ratio", "vs devito", tw_format_ratio, .target = (devito_target)},                 \
        {"packed_time", "packed", .format = tw_format_ratio},                                      \
        {0}}
/* clang-format on */

static const tw_suite large = {
    .name = "large",
    .title = "Stencils on grids beyond the cache",
    .figures = FIGURES(3, 2),
    .run = run_large,
};

static const tw_suite cached = {
    .name = "cached",
    .title = "Stencils on grids in the cache",
    .target = 1,
    .floor = 1,
    .figures = FIGURES(0, 0),
    .run = run_cached,
};

static const tw_suite *const suites[] = {&large, &cached, NULL};
static const char *const peers[] = {"plain", "devito", NULL};

const tw_benchmark tw_stencil_benchmark = {"stencil", suites, peers};
