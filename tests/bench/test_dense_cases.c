#include "testing.h"

#include "base/memory.h"
#include "base/real.h"
#include "dense/check.h"

static tw_shape shape_of(const char *name, tw_routine routine) {
    tw_shape shape;
    assert_ok(tw_shape_parse(name, routine, &shape));
    return shape;
}

static tw_call begin(const char *name, tw_routine routine, tw_precision precision) {
    tw_shape shape = shape_of(name, routine);
    shape.precision = precision;
    tw_call call = tw_call_lay_out(&shape);
    call.memory = tw_allocate((int64_t)call.bytes, 1);
    assert_non_null(call.memory);
    tw_fill_inputs(&call, 5);
    tw_call_reset(&call);
    return call;
}

static double get(const tw_call *call, size_t matrix, int ld, int i, int j) {
    return tw_load_real(call->memory + matrix, call->shape.precision, i + j * ld);
}

static double target(const tw_call *call, int i, int j) {
    return get(call, call->targets, call->ld, i, j);
}

static void set_target(const tw_call *call, int i, int j, double value) {
    tw_store_real(call->memory + call->targets, call->shape.precision, i + j * call->ld, value);
}

static tw_status check(const tw_call *call) {
    return tw_check_result(call, call->memory + call->pivots);
}

/* The result is right, and no longer so once this one element is off. */
static void assert_check_sees(const tw_call *call, int i, int j) {
    assert_ok(check(call));
    double right = target(call, i, j), error = call->shape.precision == TW_SINGLE ? 1e-2 : 1e-10;
    const double wrong[] = {right + error, NAN, INFINITY};
    for (int w = 0; w < 3; w++) {
        set_target(call, i, j, wrong[w]);
        assert_int_equal(check(call), TW_NOT_CONVERGED);
    }
    set_target(call, i, j, right);
}

TEST(names_are_read_and_written) {
    tw_shape s = shape_of("3x5x7/ld8/beta1/TN", TW_GEMM);
    assert_true(s.m == 3 && s.n == 5 && s.k == 7 && s.beta == 1 && s.ld_unit == 8);
    assert_true(s.transpose_a == TW_TRANSPOSE && s.transpose_b == TW_NO_TRANSPOSE);
    assert_string_equal(tw_shape_name(&s).text, "3x5x7/TN/beta1/ld8");
    s = shape_of("9/NN/beta0", TW_GEMM);
    assert_string_equal(tw_shape_name(&s).text, "9x9x9");
    s = shape_of("9/ld16", TW_GETRF);
    assert_string_equal(tw_shape_name(&s).text, "9x9/ld16");
}

TEST(bad_names_are_refused) {
    static const char *const names[] = {
        "",      "0",    "-4",    "4x4",     "4x4x", "4x4x4x4", "4/T",
        "4/TNT", "4/ld", "4/ld0", "4/beta2", "4/",   "4 ",      "99999999999999999999"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_fails(tw_shape_parse(names[i], TW_GEMM, &(tw_shape){0}), TW_BAD_INPUT, "a shape");
    assert_fails(tw_shape_parse("4x4x4", TW_GETRF, &(tw_shape){0}), TW_BAD_INPUT, "30x20/ld");
    assert_fails(tw_shape_parse("4/TN", TW_GETRF, &(tw_shape){0}), TW_BAD_INPUT, "30x20/ld");
}

TEST(the_operations_of_lu_are_those_of_its_updates) {
    static const char *const names[] = {"900", "900x300", "300x900"};
    for (int i = 0; i < 3; i++) {
        tw_shape s = shape_of(names[i], TW_GETRF);
        double count = 0;
        for (int step = 1; step <= s.m && step <= s.n; step++)
            count += (s.m - step) * (1 + 2.0 * (s.n - step));
        assert_true(fabs(tw_shape_operations(&s) / count - 1) < 0.01);
    }
}

static void multiply_plainly(const tw_call *call) {
    const tw_shape *s = &call->shape;
    for (int i = 0; i < s->m; i++)
        for (int j = 0; j < s->n; j++) {
            set_target(call, i, j, s->beta * target(call, i, j));
            for (int l = 0; l < s->k; l++) {
                double a =
                    get(call, call->a, call->lda, s->transpose_a ? l : i, s->transpose_a ? i : l);
                double b =
                    get(call, call->b, call->ldb, s->transpose_b ? j : l, s->transpose_b ? l : j);
                set_target(call, i, j, target(call, i, j) + a * b);
            }
        }
}

TEST(the_check_of_a_product_sees_one_wrong_element) {
    static const char *const names[] = {"1", "7x30x11/beta1", "30x5x9/TN/ld16", "6x9x2000/NT",
                                        "3x2000x2/TT/beta1"};
    for (int i = 0; i < 10; i++) {
        tw_call call = begin(names[i / 2], TW_GEMM, i % 2 ? TW_SINGLE : TW_DOUBLE);
        assert_int_equal(check(&call), TW_NOT_CONVERGED);
        multiply_plainly(&call);
        assert_check_sees(&call, 0, 0);
        assert_check_sees(&call, call.shape.m - 1, call.shape.n - 1);
        tw_free(call.memory);
    }
}

static int largest_from(const tw_call *call, int step) {
    int best = step;
    for (int i = step; i < call->shape.m; i++)
        best = fabs(target(call, i, step)) > fabs(target(call, best, step)) ? i : best;
    return best;
}

static void eliminate(const tw_call *call, int columns, bool pivoting) {
    int *pivots = (void *)(call->memory + call->pivots);
    for (int step = 0; step < call->shape.m && step < call->shape.n; step++) {
        int row = pivoting ? largest_from(call, step) : step;
        pivots[step] = row + 1;
        for (int j = 0; j < columns; j++) {
            double displaced = target(call, step, j);
            set_target(call, step, j, target(call, row, j));
            set_target(call, row, j, displaced);
        }
        for (int i = step + 1; i < call->shape.m; i++) {
            set_target(call, i, step, target(call, i, step) / target(call, step, step));
            for (int j = step + 1; j < columns; j++)
                set_target(call, i, j,
                           target(call, i, j) - target(call, i, step) * target(call, step, j));
        }
    }
}

TEST(the_check_of_factors_sees_one_wrong_element_or_pivot) {
    static const char *const names[] = {"1", "40", "33x10/ld64", "10x33"};
    for (int i = 0; i < 8; i++) {
        tw_call call = begin(names[i / 2], TW_GETRF, i % 2 ? TW_SINGLE : TW_DOUBLE);
        assert_fails(check(&call), TW_NOT_CONVERGED, "pivot 1 is row 0");
        eliminate(&call, call.shape.n, true);
        assert_check_sees(&call, call.shape.m - 1, 0);
        assert_check_sees(&call, 0, call.shape.n - 1);
        *(int *)(call.memory + call.pivots) = call.shape.m + 1;
        assert_fails(check(&call), TW_NOT_CONVERGED, "pivot 1 is row");
        tw_free(call.memory);
    }
}

TEST(factors_without_pivoting_do_not_pass) {
    tw_call call = begin("20", TW_GETRF, TW_DOUBLE);
    eliminate(&call, 20, false);
    assert_fails(check(&call), TW_NOT_CONVERGED, "not the largest");
    tw_free(call.memory);
}

TEST(a_solution_must_have_double_accuracy) {
    enum { N = 50 };
    tw_call call = begin("50/ld64", TW_DSGESV, TW_DOUBLE);
    eliminate(&call, N + 1, true);
    for (int i = N - 1; i >= 0; i--) {
        double rest = target(&call, i, N);
        for (int j = i + 1; j < N; j++)
            rest -= target(&call, i, j) * target(&call, j, N);
        set_target(&call, i, N, rest / target(&call, i, i));
    }
    assert_check_sees(&call, N - 1, N);
    tw_free(call.memory);
}

enum { RUNS = 300 };
static double corners[RUNS];
static int corner_count;

static int take_corner(const tw_call *call, char *matrix, const void *failure) {
    corners[corner_count++] = *(double *)matrix;
    memset(matrix, 0, call->target_bytes);
    return *(const int *)failure;
}

TEST(each_factorisation_gets_a_fresh_and_different_matrix) {
    tw_call call = begin("9", TW_GETRF, TW_DOUBLE);
    assert_true(tw_call_time(&call, take_corner, &(int){0}, RUNS) >= 0);
    assert_int_equal(corner_count, RUNS);
    for (int i = 0; i < RUNS; i++)
        for (int j = 0; j < i; j++)
            assert_true(corners[i] != 0 && corners[i] != corners[j]);
    corner_count = 0;
    assert_true(isnan(tw_call_time(&call, take_corner, &(int){1}, 1)));
    tw_free(call.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_read_and_written),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(the_operations_of_lu_are_those_of_its_updates),
        cmocka_unit_test(the_check_of_a_product_sees_one_wrong_element),
        cmocka_unit_test(the_check_of_factors_sees_one_wrong_element_or_pivot),
        cmocka_unit_test(factors_without_pivoting_do_not_pass),
        cmocka_unit_test(a_solution_must_have_double_accuracy),
        cmocka_unit_test(each_factorisation_gets_a_fresh_and_different_matrix),
    };
    return RUN_TESTS(tests);
}
