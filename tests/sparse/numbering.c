/* Renumbering is chosen where it pays, and cannot be seen from outside. Runs with tiny caches.
 * The other tests force it on a third of their matrices. */
#include "samples.h"

#include "base/memory.h"
#include "matrices/generate.h"

#include <math.h>
#include <stdlib.h>

enum { ENTRIES = 900000 };

static tw_sparse *generated(const char *name, int64_t entries, tw_choice renumber,
                            tw_sparse_arrays *arrays) {
    tw_sparse *matrix = NULL;
    assert_ok(tw_generate(name, entries, 1, arrays));
    assert_ok(tw_sparse_create(arrays, &(tw_sparse_options){.renumber = renumber}, &matrix));
    return matrix;
}

static tw_sparse_info info_for(const char *name, tw_choice renumber) {
    tw_sparse_arrays arrays;
    tw_sparse *matrix = generated(name, ENTRIES, renumber, &arrays);
    tw_sparse_info info = info_of(matrix);
    tw_sparse_free(matrix);
    tw_generated_free(&arrays);
    return info;
}

TEST(only_a_shuffled_mesh_is_renumbered) {
    tw_sparse_info shuffled = info_for("mesh-shuffled", TW_AUTO);
    assert_true(shuffled.renumbered && shuffled.one_triangle);
    assert_true(shuffled.bytes < 8 * shuffled.entries);
    assert_false(info_for("mesh-shuffled", TW_NEVER).renumbered);
    assert_false(info_for("mesh", TW_AUTO).renumbered);
    assert_false(info_for("graph-weighted", TW_AUTO).renumbered);
}

TEST(export_and_solve_keep_the_callers_order) {
    tw_sparse_arrays a;
    tw_sparse *matrix = generated("mesh-shuffled", 30000, TW_ALWAYS, &a);
    int64_t *starts = malloc((a.rows + 1) * sizeof *starts);
    int32_t *columns = malloc(a.entries * sizeof *columns);
    double *values = malloc(a.entries * sizeof *values);
    assert_ok(tw_sparse_export(matrix, starts, columns, values));
    assert_memory_equal(columns, a.col_index, a.entries * sizeof *columns);
    assert_memory_equal(values, a.values, a.entries * sizeof *values);

    double *wanted = vector_make(TW_DOUBLE, a.rows, 1), *b = calloc(a.rows, sizeof *b);
    double *x = calloc(a.rows, sizeof *x);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t at = starts[row]; at < starts[row + 1]; at++)
            b[row] += values[at] * wanted[columns[at]];
    tw_solve_options options = {.method = TW_METHOD_CG, .tolerance = 1e-12};
    assert_ok(tw_sparse_solve(matrix, b, x, &options, NULL));
    for (int64_t row = 0; row < a.rows; row++)
        assert_true(fabs(x[row] - wanted[row]) < 1e-6);
    free(starts), free(columns), free(values), free(wanted), free(b), free(x);
    tw_sparse_free(matrix);
    tw_generated_free(&a);
}

TEST(overlapping_products_do_not_share_their_vectors) {
    enum { SIDE = 3000, CALLERS = 4 };
    sample s = sample_make((recipe){RANDOM, SIDE, SIDE, 12, 500, .seed = 4});
    tw_sparse *matrix = matrix_make(&s, (tw_sparse_options){.renumber = TW_ALWAYS});
    assert_true(info_of(matrix).renumbered);
    int wrong = 0;
    tw_fail_allocation_after(1); /* a product that finds no memory waits for its turn */
#pragma omp parallel for num_threads(CALLERS) reduction(+ : wrong)
    for (int caller = 0; caller < CALLERS; caller++) {
        double *x = vector_make(TW_DOUBLE, SIDE, caller), *y = vector_make(TW_DOUBLE, SIDE, 0);
        double *expected = vector_make(TW_DOUBLE, SIDE, 0);
        plain_product(&s.arrays, TW_NO_TRANSPOSE, 1, x, 0, expected);
        for (int call = 0; call < 200; call++) {
            wrong += tw_sparse_multiply(matrix, TW_NO_TRANSPOSE, 1, x, 0, y) != TW_OK;
            for (int row = 0; row < SIDE; row++)
                wrong += y[row] != expected[row];
        }
        free(x), free(y), free(expected);
    }
    tw_fail_allocation_after(-1);
    assert_int_equal(wrong, 0);
    tw_sparse_free(matrix);
    sample_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_shuffled_mesh_is_renumbered),
        cmocka_unit_test(export_and_solve_keep_the_callers_order),
        cmocka_unit_test(overlapping_products_do_not_share_their_vectors),
    };
    return RUN_TESTS(tests);
}
