/* LU factors, and the solve to double accuracy: the shapes and the goals. */
#include "dense/case.h"
#include "dense/suites.h"

enum { SMALL_SIDE = 256, SOLVE_SIDE = 2000 };

/* clang-format off */
static const char *const small_shapes[] = {
    "8", "16", "64", "32", "128", "256", "12", "24", "48", "96", "200",
    "9", "15", "31", "57", "101", "255",
    "64x16", "24x100", "250x120", "32/ld512", "100/ld1024", NULL};

static const char *const large_shapes[] = {
    "512", "1024", "513", "777", "1000/ld2048", "1501", "3000x600", "600x2000",
    "2048", "3001", "4096", NULL};

static const char *const solve_shapes[] = {"2000", "4096", NULL};
/* clang-format on */

static bool is_small(const tw_shape *shape) { return tw_shape_greatest_side(shape) <= SMALL_SIDE; }
static bool is_large(const tw_shape *shape) { return !is_small(shape); }

static bool is_system(const tw_shape *shape) {
    return shape->m == shape->n && shape->n >= SOLVE_SIDE;
}

static void draw_small(uint64_t *state, tw_shape *shape) {
    shape->m = shape->n = tw_draw_side(state, 8, SMALL_SIDE);
}

static void draw_large(uint64_t *state, tw_shape *shape) {
    shape->m = shape->n = tw_draw_side(state, 512, 2000);
}

static void draw_system(uint64_t *state, tw_shape *shape) {
    shape->m = shape->n = tw_draw_side(state, SOLVE_SIDE, 2600);
}

static tw_status run_small(tw_board *board) {
    return tw_run_family(board,
                         &(tw_family){TW_GETRF, small_shapes, 4, draw_small, .holds = is_small});
}

static tw_status run_large(tw_board *board) {
    return tw_run_family(board, &(tw_family){TW_GETRF, large_shapes, 2, draw_large, is_large,
                                             .enough_from = 4096, .enough_share = 0.85});
}

static tw_status run_solves(tw_board *board, tw_routine against) {
    return tw_run_family(board,
                         &(tw_family){against, solve_shapes, 1, draw_system, .holds = is_system});
}

static tw_status run_solve(tw_board *board) { return run_solves(board, TW_GESV); }
static tw_status run_mixed(tw_board *board) { return run_solves(board, TW_DSGESV); }

static const tw_suite small = {
    .name = "small",
    .title = "LU from 8 to 256",
    .target = 2,
    .floor = 1.2,
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(2, 1.2), {0}},
    .run = run_small,
};

static const tw_suite large = {
    .name = "large",
    .title = "LU from 512 to 4096 (at 4096, 85% of peak is enough)",
    .target = 1.25,
    .floor = 1,
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(1.25, 1), {0}},
    .run = run_large,
};

/* Our own dgesv must return double-precision factors, so this target is not for it. */
static const tw_suite solve = {
    .name = "solve",
    .title = "The dense solve against dgesv",
    .target = 2,
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(0, 0), {0}},
    .run = run_solve,
};

static const tw_suite mixed = {
    .name = "mixed",
    .title = "The dense solve against dsgesv",
    .target = 1.2,
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(1.2, 0), {0}},
    .run = run_mixed,
};

static const tw_suite *const suites[] = {&small, &large, &solve, &mixed, NULL};
static const char *const peers[] = {"openblas", "mkl", NULL};

const tw_benchmark tw_lu_benchmark = {"lu", suites, peers};
