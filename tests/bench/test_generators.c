#include "testing.h"

#include "base/memory.h"
#include "matrices/generate.h"

#include <math.h>
#include <stdlib.h>

enum { ENTRIES = 60000 };

typedef struct matrix {
    tw_sparse_arrays arrays;
    int64_t rows, entries;
    const int32_t *starts, *columns;
    const double *values;
} matrix;

static matrix generate(const char *name, int64_t entries, uint64_t seed) {
    tw_sparse_arrays a;
    assert_ok(tw_generate(name, entries, seed, &a));
    return (matrix){a, a.rows, a.entries, a.row_index, a.col_index, a.values};
}

static double entry(const matrix *m, int64_t row, int64_t column) {
    for (int32_t at = m->starts[row]; at < m->starts[row + 1]; at++)
        if (m->columns[at] == column)
            return m->values[at];
    return 0;
}

static bool is_symmetric(const matrix *m) {
    for (int64_t row = 0; row < m->rows; row++)
        for (int32_t at = m->starts[row]; at < m->starts[row + 1]; at++)
            if (m->values[at] != entry(m, m->columns[at], row))
                return false;
    return true;
}

static void assert_sorted_csr(const matrix *m) {
    assert_int_equal(m->starts[0], 0);
    assert_int_equal(m->starts[m->rows], m->entries);
    for (int64_t row = 0; row < m->rows; row++)
        for (int32_t at = m->starts[row], least = 0; at < m->starts[row + 1]; at++) {
            assert_in_range(m->columns[at], least, m->rows - 1);
            assert_true(isfinite(m->values[at]) && m->values[at] != 0);
            least = m->columns[at] + 1;
        }
}

TEST(each_is_sorted_csr_of_about_the_size_asked_for) {
    for (const tw_generator *g = tw_generators; g->name; g++) {
        matrix m = generate(g->name, ENTRIES, 1);
        assert_sorted_csr(&m);
        assert_in_range(m.entries, 0.8 * ENTRIES, 1.1 * ENTRIES);
        assert_int_equal(is_symmetric(&m), g->positive_definite);
        tw_generated_free(&m.arrays);
        m = generate(g->name, TW_MIN_GENERATED_ENTRIES, 2);
        assert_sorted_csr(&m);
        tw_generated_free(&m.arrays);
    }
}

static bool are_equal(const matrix *a, const matrix *b) {
    return a->entries == b->entries && !memcmp(a->columns, b->columns, 4 * a->entries) &&
           !memcmp((const char *)a->values, (const char *)b->values, 8 * a->entries);
}

TEST(the_seed_decides_the_matrix) {
    for (const tw_generator *g = tw_generators; g->name; g++) {
        matrix m[] = {generate(g->name, 5000, 7), generate(g->name, 5000, 7),
                      generate(g->name, 5000, 8)};
        bool constant = !strcmp(g->name, "grid7") || !strcmp(g->name, "grid27");
        assert_true(are_equal(&m[0], &m[1]));
        assert_int_equal(are_equal(&m[0], &m[2]), constant);
        for (int i = 0; i < 3; i++)
            tw_generated_free(&m[i].arrays);
    }
}

/* A symmetric matrix is positive definite just when elimination meets only positive pivots. */
static bool has_positive_pivots(const matrix *m) {
    int64_t n = m->rows;
    double *a = calloc(n * n, sizeof *a);
    for (int64_t i = 0; i < n * n; i++)
        a[i] = entry(m, i / n, i % n);
    int64_t k = 0;
    for (; k < n && a[k * n + k] > 0; k++)
        for (int64_t i = k + 1; i < n; i++)
            for (int64_t j = k + 1; j < n; j++)
                a[i * n + j] -= a[i * n + k] * a[k * n + j] / a[k * n + k];
    free(a);
    return k == n;
}

TEST(the_symmetric_ones_are_positive_definite) {
    for (const tw_generator *g = tw_generators; g->name; g++) {
        matrix m = generate(g->name, 2500, 3);
        assert_true(!g->positive_definite || has_positive_pivots(&m));
        tw_generated_free(&m.arrays);
    }
}

typedef struct shape {
    int longest_row;
    double row_deviation, mean_distance; /* from the diagonal, as a share of the side */
    double mean_row_sum;                 /* as a share of the diagonal */
} shape;

static shape shape_of(const char *name) {
    matrix m = generate(name, 10 * (int64_t)ENTRIES, 1);
    double rows = (double)m.rows, entries = (double)m.entries, sum = 0, trace = 0;
    shape s = {0};
    for (int32_t row = 0; row < m.rows; row++) {
        int length = m.starts[row + 1] - m.starts[row];
        s.longest_row = length > s.longest_row ? length : s.longest_row;
        s.row_deviation += pow(length - entries / rows, 2) / rows;
        trace += entry(&m, row, row);
        for (int32_t at = m.starts[row]; at < m.starts[row + 1]; at++) {
            s.mean_distance += abs(m.columns[at] - row) / rows / entries;
            sum += m.values[at];
        }
    }
    s.row_deviation = sqrt(s.row_deviation);
    s.mean_row_sum = sum / trace;
    tw_generated_free(&m.arrays);
    return s;
}

TEST(the_mesh_is_irregular_banded_and_barely_dominant) {
    shape s = shape_of("mesh");
    assert_true(s.row_deviation > 3 && s.row_deviation < 5);
    assert_true(s.mean_distance < 0.03);
    assert_true(s.mean_row_sum > 0 && s.mean_row_sum < 0.1);
    assert_true(shape_of("mesh-shuffled").mean_distance > 0.25);
}

TEST(the_graph_has_hubs) { assert_true(shape_of("graph").longest_row > 5000); }

TEST(bad_requests_are_refused) {
    tw_sparse_arrays a;
    assert_fails(tw_generate("torus", ENTRIES, 1, &a), TW_BAD_INPUT, "torus");
    assert_fails(tw_generate("mesh", 0, 1, &a), TW_BAD_INPUT, "entries");
    assert_fails(tw_generate("mesh", INT64_C(1) << 40, 1, &a), TW_BAD_INPUT, "entries");
}

TEST(each_allocation_may_fail) {
    for (const tw_generator *g = tw_generators; g->name; g++) {
        tw_sparse_arrays a;
        tw_status status = TW_NO_MEMORY;
        for (int successes = 0; status == TW_NO_MEMORY; successes++) {
            tw_fail_allocation_after(successes);
            status = tw_generate(g->name, 2000, 1, &a);
            assert_int_equal(status, tw_fail_allocation_after(-1) < 0 ? TW_NO_MEMORY : TW_OK);
        }
        tw_generated_free(&a);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_sorted_csr_of_about_the_size_asked_for),
        cmocka_unit_test(the_seed_decides_the_matrix),
        cmocka_unit_test(the_symmetric_ones_are_positive_definite),
        cmocka_unit_test(the_mesh_is_irregular_banded_and_barely_dominant),
        cmocka_unit_test(the_graph_has_hubs),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(each_allocation_may_fail)};
    return RUN_TESTS(tests);
}
