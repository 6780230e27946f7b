/* Trivial, extreme and wrong input, and the callbacks. */
#include "problems.h"

#include "base/random.h"

#include <math.h>

#define EACH_KRYLOV_METHOD(method)                                                                 \
    for (tw_method method = TW_METHOD_AUTO; (method) <= TW_METHOD_GMRES; (method)++)

static const box small = {.x = 6, .y = 5, .z = 4};

TEST(a_zero_right_hand_side_gives_zero) {
    problem p = problem_from_box(small);
    memset(p.b, 0, problem_vector_bytes(&p));
    for (int from_x = 0; from_x < 2; from_x++) {
        assert_solves(&p, (tw_solve_options){.start_from_x = from_x});
        assert_int_equal(p.report.iterations, 0);
        assert_memory_equal(p.x, p.b, problem_vector_bytes(&p));
        ((double *)p.x)[3] = 5;
    }
    problem_free(&p);
}

TEST(an_exact_start_is_left_alone) {
    problem p = problem_from_box(small);
    problem_set_b_to_row_sums(&p);
    double *x = p.x;
    for (int32_t i = 0; i < p.size; i++)
        x[i] = 1;
    EACH_KRYLOV_METHOD(method) {
        assert_solves(&p, (tw_solve_options){.method = method, .start_from_x = true});
        assert_int_equal(p.report.iterations, 0);
        assert_true(x[0] == 1);
    }
    problem_free(&p);
}

TEST(a_good_guess_helps_and_an_absurd_one_does_no_harm) {
    problem p = problem_from_box(small);
    assert_solves(&p, (tw_solve_options){0});
    int64_t from_zero = p.report.iterations;
    assert_solves(&p, (tw_solve_options){.tolerance = 1e-5});
    assert_solves(&p, (tw_solve_options){.start_from_x = true});
    assert_in_range(p.report.iterations, 1, from_zero - 5);
    for (int exponent = 10; exponent < 308; exponent *= 3) {
        ((double *)p.x)[7] = pow(10, exponent);
        assert_solves(&p, (tw_solve_options){.start_from_x = true});
    }
    problem_free(&p);
}

TEST(the_identity_takes_one_iteration) {
    problem p = problem_from_dense(3, (const double[]){1, 0, 0, 0, 1, 0, 0, 0, 1}, TW_DOUBLE);
    EACH_KRYLOV_METHOD(method) {
        for (tw_preconditioner kind = 0; kind < TW_PRECONDITIONER_USER; kind++) {
            assert_solves(&p, (tw_solve_options){.method = method, .preconditioner = kind});
            assert_int_equal(p.report.iterations, 1);
        }
    }
    problem_free(&p);
}

TEST(an_empty_system_is_solved) {
    problem p = problem_from_dense(0, NULL, TW_DOUBLE);
    tw_sparse_arrays arrays = problem_arrays(&p);
    assert_ok(tw_sparse_solve_arrays(&arrays, NULL, NULL, NULL, NULL));
    p.is_tiled = true;
    assert_solves(&p, (tw_solve_options){0});
    problem_free(&p);
}

static void scale(void *numbers, tw_precision precision, int64_t count, double factor) {
    for (int64_t i = 0; i < count; i++)
        tw_store_real(numbers, precision, i, factor * tw_load_real(numbers, precision, i));
}

static void solve_scaled(tw_precision precision, double a_scale, double b_scale) {
    box shape = small;
    shape.precision = precision;
    problem p = problem_from_box(shape);
    scale(p.values, precision, p.starts[p.size], a_scale);
    scale(p.b, precision, p.size, b_scale);
    EACH_KRYLOV_METHOD(method) {
        assert_solves(&p, (tw_solve_options){.method = method});
        assert_int_equal(p.report.attempt_count, 1);
    }
    assert_solves(&p, (tw_solve_options){.preconditioner = TW_PRECONDITIONER_IC});
    problem_free(&p);
}

TEST(huge_and_tiny_numbers_do_not_overflow) {
    for (int sign = -1; sign <= 1; sign += 2) {
        solve_scaled(TW_DOUBLE, 1, pow(1e200, sign));
        solve_scaled(TW_DOUBLE, 1, pow(1e305, sign));
        solve_scaled(TW_DOUBLE, pow(1e200, sign), 1);
        solve_scaled(TW_DOUBLE, pow(1e200, sign), pow(1e200, sign));
        solve_scaled(TW_SINGLE, 1, pow(1e30, sign));
        solve_scaled(TW_SINGLE, pow(1e20, sign), pow(1e20, sign));
    }
}

TEST(success_is_never_claimed_from_the_recurrence) {
    for (tw_precision precision = TW_DOUBLE; precision <= TW_SINGLE; precision++) {
        problem p = problem_from_box((box){.x = 6, .y = 5, .z = 4, .precision = precision});
        EACH_KRYLOV_METHOD(method) {
            tw_solve_options options = {.method = method,
                                        .tolerance = precision == TW_SINGLE ? 1e-10 : 1e-19};
            assert_fails(problem_solve(&p, options), TW_NOT_CONVERGED, "rounding errors");
            assert_true(problem_residual(&p) < (precision == TW_SINGLE ? 1e-6 : 1e-14));
            assert_int_equal(p.report.attempt_count, 1);
        }
        problem_free(&p);
    }
}

TEST(numbers_that_are_not_finite_are_refused) {
    for (int variant = 0; variant < 12; variant++) {
        problem p = problem_from_box(small);
        p.is_tiled = variant % 2;
        memset(p.x, 0, problem_vector_bytes(&p));
        double *places[] = {p.values, p.b, p.x};
        const char *names[] = {"matrix holds NaN", "right-hand side holds NaN", "guess holds NaN"};
        places[variant / 4][p.size - 1] = variant / 2 % 2 ? NAN : -INFINITY;
        assert_fails(problem_solve(&p, (tw_solve_options){.start_from_x = true}), TW_BAD_INPUT,
                     names[variant / 4]);
        problem_free(&p);
    }
}

TEST(wrong_arguments_are_refused) {
    problem p = problem_from_box(small);
    const struct {
        tw_solve_options options;
        const char *words;
    } cases[] = {{{.method = TW_METHOD_COUNT}, "no method"},
                 {{.preconditioner = TW_PRECONDITIONER_COUNT}, "no preconditioner"},
                 {{.preconditioner = TW_PRECONDITIONER_USER}, "callback"},
                 {{.tolerance = -1}, "tolerance"},
                 {{.tolerance = NAN}, "tolerance"},
                 {{.max_iterations = -1}, "iteration limit"},
                 {{.restart = TW_MAX_RESTART + 1}, "restart"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(problem_solve(&p, cases[i].options), TW_BAD_INPUT, cases[i].words);
    tw_sparse_arrays a = problem_arrays(&p);
    assert_fails(tw_sparse_solve(NULL, p.b, p.x, NULL, NULL), TW_BAD_INPUT, "null");
    assert_fails(tw_sparse_solve_arrays(&a, NULL, p.x, NULL, NULL), TW_BAD_INPUT, "b is null");
    assert_fails(tw_sparse_solve_arrays(&a, p.b, p.b, NULL, NULL), TW_BAD_INPUT, "overlap");
    a.cols++;
    assert_fails(tw_sparse_solve_arrays(&a, p.b, p.x, NULL, NULL), TW_BAD_INPUT, "120 x 121");
    problem_free(&p);
}

TEST(a_method_that_does_not_fit_says_so) {
    problem p = problem_from_dense(2, (const double[]){1, 5, -5, 1}, TW_DOUBLE);
    assert_fails(problem_solve(&p, (tw_solve_options){.method = TW_METHOD_CG}), TW_NOT_CONVERGED,
                 "needs a symmetric matrix");
    assert_true(problem_residual(&p) <= 1);
    problem_free(&p);
}

TEST(gmres_takes_over_where_bicgstab_breaks_down) {
    problem p = problem_from_dense(2, (const double[]){0, 1, -1, 0}, TW_DOUBLE);
    problem_set_b(&p, (const double[]){1, 2});
    assert_solves(&p, (tw_solve_options){.preconditioner = TW_PRECONDITIONER_NONE});
    assert_string_equal(p.report.attempts[0].outcome, "broke down");
    assert_int_equal(p.report.method, TW_METHOD_GMRES);
    problem_free(&p);
}

typedef struct watcher {
    int32_t size;
    int64_t calls, last_call;
} watcher;

static bool count_progress(void *context, const tw_attempt *attempt) {
    watcher *w = context;
    assert_int_equal(attempt->iterations, ++w->calls);
    assert_null(attempt->outcome);
    return w->calls != w->last_call;
}

static bool halve(void *context, const void *r, void *z) {
    watcher *w = context;
    for (int32_t i = 0; i < w->size; i++)
        ((double *)z)[i] = ((const double *)r)[i] / 2;
    return ++w->calls != w->last_call;
}

TEST(callbacks_see_every_iteration_and_can_cancel) {
    problem p = problem_from_box(small);
    EACH_KRYLOV_METHOD(method) {
        watcher w = {.size = p.size};
        tw_solve_options watched = {.method = method, .progress = count_progress, .context = &w};
        assert_solves(&p, watched);
        assert_int_equal(w.calls, p.report.iterations);
        w = (watcher){.last_call = 6};
        assert_fails(problem_solve(&p, watched), TW_CANCELLED, "cancelled");
        assert_int_equal(w.calls, 6);
        assert_true(problem_residual(&p) < 0.5);

        tw_solve_options own = {.method = method, .precondition = halve, .context = &w};
        w = (watcher){.size = p.size};
        assert_solves(&p, own);
        assert_int_equal(p.report.preconditioner, TW_PRECONDITIONER_USER);
        for (int last = 1; last <= 4; last++) {
            w = (watcher){.size = p.size, .last_call = last};
            assert_fails(problem_solve(&p, own), TW_CANCELLED, "cancelled");
            assert_int_equal(w.calls, last);
        }
    }
    problem_free(&p);
}

/* A chain of springs that nothing holds cannot bear a load. Its columns add up to zero exactly, so
 * no x has a residual below 1 / sqrt(size), though a huge one can round to none. */
TEST(rounding_cannot_fake_a_solution) {
    enum { MOST = 5 };
    uint64_t seed = 1;
    for (int turn = 0; turn < 1200; turn++) {
        const int size = 3 + turn % 3;
        double a[MOST * MOST] = {0};
        for (int left = 0, right = 1; right < size; left++, right++) {
            double stiffness = (double)(1 + tw_random_below(&seed, 99));
            a[left * size + left] += stiffness;
            a[right * size + right] += stiffness;
            a[left * size + right] = a[right * size + left] = -stiffness;
        }
        problem p = problem_from_dense(size, a, turn % 2 ? TW_SINGLE : TW_DOUBLE);
        p.is_tiled = turn / 2 % 2;
        problem_set_b(&p, (const double[MOST]){1});
        assert_int_not_equal(problem_solve(&p, (tw_solve_options){0}), TW_OK);
        problem_free(&p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zero_right_hand_side_gives_zero),
        cmocka_unit_test(an_exact_start_is_left_alone),
        cmocka_unit_test(a_good_guess_helps_and_an_absurd_one_does_no_harm),
        cmocka_unit_test(the_identity_takes_one_iteration),
        cmocka_unit_test(an_empty_system_is_solved),
        cmocka_unit_test(huge_and_tiny_numbers_do_not_overflow),
        cmocka_unit_test(success_is_never_claimed_from_the_recurrence),
        cmocka_unit_test(rounding_cannot_fake_a_solution),
        cmocka_unit_test(numbers_that_are_not_finite_are_refused),
        cmocka_unit_test(wrong_arguments_are_refused),
        cmocka_unit_test(a_method_that_does_not_fit_says_so),
        cmocka_unit_test(gmres_takes_over_where_bicgstab_breaks_down),
        cmocka_unit_test(callbacks_see_every_iteration_and_can_cancel),
    };
    return RUN_TESTS(tests);
}
