/* The incomplete factorisations and their sweeps, against a textbook ILU(0). */
#include "problems.h"

#include <math.h>
#include <stdlib.h>

typedef struct textbook {
    const problem *p;
    double *lu, *work;
    int32_t *diagonals;
    int steps; /* after which the solve is stopped */
} textbook;

static void eliminate(const textbook *t, int32_t row, const int32_t *places) {
    const problem *p = t->p;
    for (int32_t at = p->starts[row]; p->columns[at] < row; at++) {
        int32_t k = p->columns[at];
        t->lu[at] /= t->lu[t->diagonals[k]];
        for (int32_t from = t->diagonals[k] + 1; from < p->starts[k + 1]; from++)
            if (places[p->columns[from]] >= p->starts[row])
                t->lu[places[p->columns[from]]] -= t->lu[at] * t->lu[from];
    }
}

static textbook factor(const problem *p) {
    textbook t = {.p = p,
                  .lu = test_calloc(p->starts[p->size], sizeof(double)),
                  .work = test_calloc(p->size, sizeof(double)),
                  .diagonals = test_calloc(p->size, sizeof(int32_t))};
    int32_t *places = memset(test_malloc(p->size * sizeof *places), -1, p->size * sizeof *places);
    for (int32_t row = 0; row < p->size; row++) {
        for (int32_t at = p->starts[row]; at < p->starts[row + 1]; at++) {
            t.lu[at] = tw_load_real(p->values, p->precision, at);
            places[p->columns[at]] = at;
        }
        t.diagonals[row] = places[row];
        eliminate(&t, row, places);
    }
    test_free(places);
    return t;
}

static bool substitute(void *context, const void *r, void *z) {
    const textbook *t = context;
    const problem *p = t->p;
    for (int32_t row = 0; row < p->size; row++) {
        t->work[row] = tw_load_real(r, p->precision, row);
        for (int32_t at = p->starts[row]; at < t->diagonals[row]; at++)
            t->work[row] -= t->lu[at] * t->work[p->columns[at]];
    }
    for (int32_t row = p->size - 1; row >= 0; row--) {
        for (int32_t at = t->diagonals[row] + 1; at < p->starts[row + 1]; at++)
            t->work[row] -= t->lu[at] * t->work[p->columns[at]];
        t->work[row] /= t->lu[t->diagonals[row]];
        tw_store_real(z, p->precision, row, t->work[row]);
    }
    return true;
}

/* Stops the solve from outside: an iteration limit would tell it that packing cannot pay. */
static bool note_residual(void *context, const tw_attempt *attempt) {
    return attempt->iterations < ((const textbook *)context)->steps;
}

/* A preconditioner that is wrong in one entry still converges, so this compares the iterates. The
 * first three steps use the factors as they lie, and the rest the packed sweeps. */
static void assert_like_textbook(problem *p, tw_preconditioner kind, int steps) {
    textbook t = factor(p);
    t.steps = steps;
    tw_solve_options options = {.method = kind == TW_PRECONDITIONER_IC ? TW_METHOD_CG
                                                                       : TW_METHOD_BICGSTAB,
                                .tolerance = 1e-300,
                                .progress = note_residual,
                                .precondition = substitute,
                                .context = &t};
    assert_int_equal(problem_solve(p, options), TW_CANCELLED);
    double expected = problem_residual(p), noise = p->precision == TW_SINGLE ? 3e-6 : 1e-11;
    options.preconditioner = kind;
    assert_int_equal(problem_solve(p, options), TW_CANCELLED);
    if (!(expected < 0.5 && fabs(problem_residual(p) - expected) <= 2e-3 * expected + noise))
        fail_msg("%s on %d rows: residual %g, not %g", tw_preconditioner_name(kind), p->size,
                 problem_residual(p), expected);
    test_free(t.lu);
    test_free(t.work);
    test_free(t.diagonals);
}

static void check_box(box shape) {
    for (int variant = 0; variant < 4; variant++) {
        shape.precision = variant % 2;
        shape.wind = variant < 2 ? 0 : 0.1;
        problem p = problem_from_box(shape);
        p.is_tiled = shape.unknowns % 2;
        assert_like_textbook(&p, shape.wind ? TW_PRECONDITIONER_ILU : TW_PRECONDITIONER_IC, 5);
        problem_free(&p);
    }
}

TEST(scalar_rows_match) {
    check_box((box){.x = 19, .y = 18, .z = 15});
    check_box((box){.x = 11, .y = 10, .z = 9, .corners = true});
    check_box((box){.x = 12, .y = 11, .z = 10, .corners = true, .dropped = 0.7});
}

TEST(nodes_of_every_height_match) {
    for (int unknowns = 2; unknowns <= 9; unknowns++)
        check_box((box){.x = 6, .y = 5, .z = 4, .unknowns = unknowns});
}

TEST(nodes_with_gaps_match) {
    for (int unknowns = 2; unknowns <= 7; unknowns++)
        check_box(
            (box){.x = 5, .y = 4, .z = 3, .unknowns = unknowns, .corners = true, .dropped = 0.06});
}

TEST(columns_too_far_for_16_bits_match) {
    for (int unknowns = 1; unknowns <= 3; unknowns += 2) {
        problem p =
            problem_from_box((box){.x = 183 / unknowns, .y = 181, .z = 2, .unknowns = unknowns});
        assert_like_textbook(&p, TW_PRECONDITIONER_IC, 5);
        problem_free(&p);
    }
}

/* A chain, with a few rows and columns that are full. */
TEST(hubs_match) {
    enum { SIZE = 400, HUB_GAP = 150 };
    double *entries = test_calloc((size_t)SIZE * SIZE, sizeof *entries);
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++) {
            bool in_hub = row % HUB_GAP == 0 || column % HUB_GAP == 0;
            if (row == column)
                entries[row * SIZE + column] = in_hub ? 100 : 1.8;
            else if (in_hub || abs(row - column) == 1)
                entries[row * SIZE + column] = in_hub ? -0.1 - 0.03 * ((row + column) % 7) : -0.5;
        }
    problem p = problem_from_dense(SIZE, entries, TW_DOUBLE);
    assert_like_textbook(&p, TW_PRECONDITIONER_IC, 2);
    assert_like_textbook(&p, TW_PRECONDITIONER_ILU, 1);
    problem_free(&p);
    test_free(entries);
}

TEST(a_pattern_without_fill_is_solved_in_one_step) {
    problem p = problem_from_box((box){.x = 500, .y = 1, .z = 1, .unknowns = 3});
    for (tw_preconditioner kind = TW_PRECONDITIONER_IC; kind <= TW_PRECONDITIONER_ILU; kind++) {
        assert_solves(&p, (tw_solve_options){.preconditioner = kind});
        assert_int_equal(p.report.iterations, 1);
    }
    problem_free(&p);
}

TEST(cholesky_shifts_past_a_breakdown) {
    /* Kershaw's matrix is positive definite, but its last incomplete pivot is negative. */
    const double kershaw[] = {3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3};
    problem p = problem_from_dense(4, kershaw, TW_DOUBLE);
    assert_solves(
        &p, (tw_solve_options){.method = TW_METHOD_CG, .preconditioner = TW_PRECONDITIONER_IC});
    assert_in_range(p.report.iterations, 2, 4);
    problem_free(&p);
}

TEST(lu_stands_in_for_a_zero_pivot) {
    problem p = problem_from_dense(3, (const double[]){0, 2, 0, 1, 0, 1, 0, 3, 1}, TW_DOUBLE);
    assert_solves(
        &p, (tw_solve_options){.method = TW_METHOD_GMRES, .preconditioner = TW_PRECONDITIONER_ILU});
    problem_free(&p);
}

static void assert_cholesky_refuses(const double *entries, const char *words) {
    problem p = problem_from_dense(2, entries, TW_DOUBLE);
    assert_fails(problem_solve(&p, (tw_solve_options){.preconditioner = TW_PRECONDITIONER_IC}),
                 TW_BAD_INPUT, words);
    problem_free(&p);
}

TEST(cholesky_refuses_what_it_cannot_factor) {
    assert_cholesky_refuses((const double[]){2, 1, 0, 2}, "symmetric");
    assert_cholesky_refuses((const double[]){2, 0, 1, 2}, "symmetric");
    assert_cholesky_refuses((const double[]){2, 1, 1, 0}, "row 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalar_rows_match),
        cmocka_unit_test(nodes_of_every_height_match),
        cmocka_unit_test(nodes_with_gaps_match),
        cmocka_unit_test(columns_too_far_for_16_bits_match),
        cmocka_unit_test(hubs_match),
        cmocka_unit_test(a_pattern_without_fill_is_solved_in_one_step),
        cmocka_unit_test(cholesky_shifts_past_a_breakdown),
        cmocka_unit_test(lu_stands_in_for_a_zero_pivot),
        cmocka_unit_test(cholesky_refuses_what_it_cannot_factor),
    };
    return RUN_TESTS(tests);
}
