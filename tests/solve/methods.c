/* Each method with each preconditioner, in both precisions and from both kinds of matrix. */
#include "problems.h"

#include <math.h>
#include <stdlib.h>

static void solve_every_way(box shape, tw_method first, tw_method last, bool symmetric) {
    for (int variant = 0; variant < 4; variant++) {
        shape.precision = variant % 2;
        problem p = problem_from_box(shape);
        p.is_tiled = variant / 2;
        for (tw_method method = first; method <= last; method++)
            for (tw_preconditioner kind = 0; kind < TW_PRECONDITIONER_USER; kind++) {
                if (kind == TW_PRECONDITIONER_IC && !symmetric)
                    continue;
                assert_solves(&p, (tw_solve_options){.method = method, .preconditioner = kind});
                assert_true(!method || p.report.method == method);
                assert_true(!kind || p.report.preconditioner == kind);
            }
        problem_free(&p);
    }
}

TEST(definite_systems_are_solved_by_all) {
    solve_every_way((box){.x = 11, .y = 9, .z = 7}, TW_METHOD_AUTO, TW_METHOD_GMRES, true);
}

TEST(unsymmetric_systems_are_solved) {
    solve_every_way((box){.x = 13, .y = 7, .z = 6, .wind = 0.5}, TW_METHOD_BICGSTAB,
                    TW_METHOD_GMRES, false);
}

TEST(every_length_of_a_vectors_tail_works) {
    for (int size = 1; size <= 35; size += 1 + size / 18)
        solve_every_way((box){.x = size, .y = 1, .z = 1}, TW_METHOD_CG, TW_METHOD_GMRES, true);
}

static double dot(int32_t size, const double *a, const double *b) {
    double sum = 0;
    for (int32_t i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

enum { SIDE = 7, SIZE = SIDE * SIDE * SIDE, STEPS = 12 };

static void multiply(const problem *p, const double *x, double *y) {
    for (int32_t row = 0; row < SIZE; row++) {
        y[row] = 0;
        for (int32_t at = p->starts[row]; at < p->starts[row + 1]; at++)
            y[row] += ((double *)p->values)[at] * x[p->columns[at]];
    }
}

/* Orthogonal directions, in the product of A (which is CG) or of A^T A (which is both MINRES and
 * GMRES), give the best x in the Krylov space by definition. */
static void project_onto_krylov_space(const problem *p, bool least_residual, double *x) {
    static double d[STEPS][SIZE], ad[STEPS][SIZE];
    memset(x, 0, SIZE * sizeof *x);
    for (int step = 0; step < STEPS; step++) {
        memcpy(d[step], step ? ad[step - 1] : p->b, sizeof d[0]);
        for (int pass = 0; pass < 2 * step; pass++) {
            const double *old = d[pass % step], *old_image = ad[pass % step];
            multiply(p, d[step], ad[step]);
            const double *test = least_residual ? old_image : old;
            double share = dot(SIZE, ad[step], test) / dot(SIZE, old_image, test);
            for (int i = 0; i < SIZE; i++)
                d[step][i] -= share * old[i];
        }
        multiply(p, d[step], ad[step]);
        const double *test = least_residual ? ad[step] : d[step];
        double length = dot(SIZE, p->b, test) / dot(SIZE, ad[step], test);
        for (int i = 0; i < SIZE; i++)
            x[i] += length * d[step][i];
    }
}

static void assert_iterate_is_optimal(tw_method method, box shape) {
    problem p = problem_from_box(shape);
    static double expected[SIZE];
    project_onto_krylov_space(&p, method != TW_METHOD_CG, expected);
    tw_solve_options options = {
        .method = method, .preconditioner = TW_PRECONDITIONER_NONE, .max_iterations = STEPS};
    assert_fails(problem_solve(&p, options), TW_NOT_CONVERGED, "iteration limit");
    assert_int_equal(p.report.iterations, STEPS);
    assert_true(fabs(p.report.residual / problem_residual(&p) - 1) < 1e-9);
    for (int i = 0; i < SIZE; i++)
        assert_true(fabs(((double *)p.x)[i] - expected[i]) < 1e-9);
    problem_free(&p);
}

TEST(iterates_are_the_best_in_their_krylov_space) {
    assert_iterate_is_optimal(TW_METHOD_CG, (box){.x = SIDE, .y = SIDE, .z = SIDE});
    assert_iterate_is_optimal(TW_METHOD_MINRES,
                              (box){.x = SIDE, .y = SIDE, .z = SIDE, .shift = 0.3});
    assert_iterate_is_optimal(TW_METHOD_GMRES, (box){.x = SIDE, .y = SIDE, .z = SIDE, .wind = 0.7});
}

TEST(an_indefinite_matrix_moves_from_cg_to_minres) {
    problem p = problem_from_box((box){.x = 6, .y = 5, .z = 4, .shift = 0.2});
    assert_fails(problem_solve(&p, (tw_solve_options){.method = TW_METHOD_CG}), TW_NOT_CONVERGED,
                 "not definite");
    assert_solves(&p, (tw_solve_options){0});
    assert_string_equal(p.report.attempts[0].outcome, "indefinite");
    assert_int_equal(p.report.method, TW_METHOD_MINRES);
    problem_free(&p);
}

TEST(a_negative_definite_matrix_suits_cg) {
    problem p = problem_from_box((box){.x = 8, .y = 8, .z = 3});
    for (int32_t at = 0; at < p.starts[p.size]; at++)
        ((double *)p.values)[at] *= -1;
    for (tw_preconditioner kind = 0; kind <= TW_PRECONDITIONER_IC; kind++) {
        assert_solves(&p, (tw_solve_options){.preconditioner = kind});
        assert_int_equal(p.report.attempt_count, 1);
        assert_int_equal(p.report.method, TW_METHOD_CG);
    }
    problem_free(&p);
}

TEST(gmres_takes_any_restart_length) {
    problem p = problem_from_box((box){.x = 5, .y = 5, .z = 4, .wind = 0.3});
    for (int restart = 1; restart <= 1000; restart += 1 + restart * restart / 4)
        assert_solves(&p, (tw_solve_options){.method = TW_METHOD_GMRES,
                                             .preconditioner = TW_PRECONDITIONER_JACOBI,
                                             .restart = restart});
    problem_free(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(definite_systems_are_solved_by_all),
        cmocka_unit_test(unsymmetric_systems_are_solved),
        cmocka_unit_test(every_length_of_a_vectors_tail_works),
        cmocka_unit_test(iterates_are_the_best_in_their_krylov_space),
        cmocka_unit_test(an_indefinite_matrix_moves_from_cg_to_minres),
        cmocka_unit_test(a_negative_definite_matrix_suits_cg),
        cmocka_unit_test(gmres_takes_any_restart_length),
    };
    return RUN_TESTS(tests);
}
