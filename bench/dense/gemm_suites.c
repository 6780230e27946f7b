/* C = op(A) op(B) + beta C: the shapes and the goals. */
#include "base/random.h"
#include "dense/case.h"
#include "dense/suites.h"

enum { SMALL_SIDE = 64, THIN_SIDE = 32, LARGE_SIDE = 256 };

/* clang-format off */
static const char *const small_shapes[] = {
    "4", "8", "16", "12", "24", "32", "64", "48",
    "5", "7", "13", "23", "37", "63",
    "4x64x16", "64x4x16", "32x32x4", "6x10x64", "45x19x27",
    "8/NT", "8/TN", "8/TT", "31/NT", "31/TN", "31/TT", "64/TN",
    "4/beta1", "16/beta1", "9x15x6/NT/beta1", "56/beta1",
    "16/ld512", "64/ld1024", "32/TN/beta1/ld256", NULL};

static const char *const skinny_shapes[] = {
    "4000x8x4000", "16x16x100000", "100000x16x16", "2000x2000x16",
    "8x4000x4000", "16x100000x16", "1000x32x1000", "3001x3x2001", "1001x999x7", "5x7x50001",
    "4000x8x4000/TN", "16x16x100000/TN", "16x16x100000/NT", "100000x16x16/NT",
    "8x2000x2000/TT", "2000x2000x16/NT/beta1", "1000x1000x32/beta1", "20001x13x29/TN/beta1",
    "2048x16x2048", "1000x1000x8/ld1024", NULL};

static const char *const medium_shapes[] = {
    "80", "97", "128", "200", "150x100x250/TN", "127/NT/beta1", "1000x64x1000", NULL};

static const char *const large_shapes[] = {
    "256", "257", "512", "500/ld1024", "1000", "1024",
    "767/NT", "767/TN", "767/TT", "1023/beta1",
    "3000x300x1000", "300x2000x700/TN", "2000x2000x256/NT/beta1",
    "2000", "2048/beta1", "3000", NULL};
/* clang-format on */

static bool is_small(const tw_shape *shape) { return tw_shape_greatest_side(shape) <= SMALL_SIDE; }
static bool is_large(const tw_shape *shape) { return tw_shape_least_side(shape) >= LARGE_SIDE; }

static bool is_skinny(const tw_shape *shape) {
    return tw_shape_least_side(shape) <= THIN_SIDE && tw_shape_greatest_side(shape) >= LARGE_SIDE;
}

static bool is_medium(const tw_shape *shape) {
    return !is_small(shape) && !is_skinny(shape) && !is_large(shape);
}

static void draw_between(uint64_t *state, tw_shape *shape, int least, int most) {
    shape->m = tw_draw_side(state, least, most);
    shape->n = tw_draw_side(state, least, most);
    shape->k = tw_draw_side(state, least, most);
    shape->transpose_a = (tw_transpose)tw_random_below(state, 2);
    shape->transpose_b = (tw_transpose)tw_random_below(state, 2);
    shape->beta = (int)tw_random_below(state, 2);
}

static void draw_small(uint64_t *state, tw_shape *shape) {
    draw_between(state, shape, 4, SMALL_SIDE);
}

static void draw_medium(uint64_t *state, tw_shape *shape) {
    draw_between(state, shape, SMALL_SIDE + 1, LARGE_SIDE - 1);
}

static void draw_large(uint64_t *state, tw_shape *shape) {
    draw_between(state, shape, LARGE_SIDE, 1500);
}

/* One side is unlike the other two: thin among long ones, or long among thin ones. */
static void draw_skinny(uint64_t *state, tw_shape *shape) {
    int *sides[] = {&shape->m, &shape->n, &shape->k}, *odd = sides[tw_random_below(state, 3)];
    if (tw_random_below(state, 2)) {
        draw_between(state, shape, 500, 4000);
        *odd = tw_draw_side(state, 2, THIN_SIDE);
    } else {
        draw_between(state, shape, 2, THIN_SIDE);
        *odd = tw_draw_side(state, 5000, 100000);
    }
}

static tw_status run_small(tw_board *board) {
    return tw_run_family(board, &(tw_family){TW_GEMM, small_shapes, 6, draw_small, is_small,
                                             .enters_libxsmm = true});
}

static tw_status run_skinny(tw_board *board) {
    return tw_run_family(board,
                         &(tw_family){TW_GEMM, skinny_shapes, 4, draw_skinny, .holds = is_skinny});
}

static tw_status run_medium(tw_board *board) {
    return tw_run_family(board,
                         &(tw_family){TW_GEMM, medium_shapes, 2, draw_medium, .holds = is_medium});
}

static tw_status run_large(tw_board *board) {
    return tw_run_family(board, &(tw_family){TW_GEMM, large_shapes, 3, draw_large, is_large,
                                             .enough_from = 2000, .enough_share = 0.93});
}

static const tw_suite small = {
    .name = "small",
    .title = "GEMM with every side from 4 to 64",
    .target = 2,
    .floor = 1,
    .figures =
        (const tw_figure[]){
            TW_DENSE_FIGURES(2, 1),
            {.key = "libxsmm_ratio", .heading = "vs libxsmm", .format = tw_format_ratio},
            {0}},
    .run = run_small,
};

static const tw_suite skinny = {
    .name = "skinny",
    .title = "GEMM with one or two sides of 32 or less, and the rest large",
    .target = 1.5,
    .floor = 1,
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(1.5, 1), {0}},
    .run = run_skinny,
};

static const tw_suite medium = {
    .name = "medium",
    .title = "GEMM between the other suites' sizes (no target)",
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(0, 0), {0}},
    .run = run_medium,
};

static const tw_suite large = {
    .name = "large",
    .title = "GEMM with every side 256 or more (from 2000, 93% of peak is enough)",
    .target = 1.05,
    .floor = 0.97,
    .figures = (const tw_figure[]){TW_DENSE_FIGURES(1.05, 0.97), {0}},
    .run = run_large,
};

static const tw_suite *const suites[] = {&small, &skinny, &medium, &large, NULL};
static const char *const peers[] = {"openblas", "mkl", "blis", "libxsmm", NULL};

const tw_benchmark tw_gemm_benchmark = {"gemm", suites, peers};
