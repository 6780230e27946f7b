/* Every kernel against a plain loop, on seeded matrices. Runs once for each instruction set. */
#include "samples.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/real.h"

#include <math.h>
#include <stdlib.h>

TEST(products_match_a_plain_loop) {
    int64_t entries[TW_ENCODING_COUNT][2] = {{0}};
    for (uint64_t seed = 0; seed < (uint64_t)rounds(500); seed++) {
        sample s = sample_make(recipe_random(seed));
        tw_sparse *matrix = matrix_make(&s, options_random(seed));
        assert_products_match(matrix, &s.arrays, seed);
        tw_sparse_info info = info_of(matrix);
        assert_int_equal(info.encodings[TW_ENCODING_AUTO].entries, info.entries);
        for (int encoding = 0; encoding < TW_ENCODING_COUNT; encoding++)
            entries[encoding][info.one_triangle] += info.encodings[encoding].entries;
        tw_sparse_free(matrix);
        sample_free(&s);
    }
    for (int encoding = 0; encoding < TW_ENCODING_COUNT; encoding++)
        assert_true(entries[encoding][false] > 1000 && entries[encoding][true] > 1000);
}

TEST(matrices_wider_than_a_short_index_match) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        sample s = sample_make((recipe){.structure = seed % 4,
                                        .rows = 140001,
                                        .cols = 140001,
                                        .per_row = 2,
                                        .distinct = seed % 3 ? 1000 : 3,
                                        .symmetric = true,
                                        .precision = seed / 4,
                                        .seed = seed});
        tw_sparse_options options = options_random(seed);
        options.one_triangle = seed == 4 ? TW_AUTO : TW_ALWAYS;
        tw_sparse *matrix = matrix_make(&s, options);
        assert_products_match(matrix, &s.arrays, seed);
        tw_sparse_free(matrix);
        sample_free(&s);
    }
}

/* The matrix with its duplicates summed, since (1 - 1) * Inf is not 1 * Inf - 1 * Inf. */
static void sum_duplicates(const tw_sparse *matrix, sample *s) {
    int64_t *starts = malloc((s->arrays.rows + 1) * sizeof *starts);
    assert_ok(tw_sparse_export(matrix, starts, s->cols, s->values));
    for (int32_t row = 0; row < s->arrays.rows; row++)
        for (int64_t at = starts[row]; at < starts[row + 1]; at++)
            s->rows[at] = row;
    s->arrays.entries = starts[s->arrays.rows];
    free(starts);
}

/* Padding must not carry Inf or NaN into a row, a stored zero must, and beta = 0 must not. */
TEST(inf_and_nan_reach_only_the_rows_that_use_them) {
    for (uint64_t seed = 0; seed < (uint64_t)rounds(250); seed++) {
        recipe r = recipe_random(seed + 1000000);
        sample s = sample_make(r);
        tw_sparse *matrix = matrix_make(&s, options_random(seed));
        sum_duplicates(matrix, &s);
        assert_products_match(matrix, &s.arrays, seed);
        void *x = vector_make(r.precision, r.cols, seed);
        void *y = vector_make(r.precision, r.rows, 0),
             *expected = vector_make(r.precision, r.rows, 0);
        for (int64_t i = (int64_t)seed % 7; i < r.cols; i += 1 + tw_random_below(&r.seed, 90))
            tw_store_real(x, r.precision, i, i % 3 ? INFINITY : NAN);
        for (int64_t i = 0; i < r.rows; i++)
            tw_store_real(y, r.precision, i, NAN);
        plain_product(&s.arrays, TW_NO_TRANSPOSE, -2, x, 0, expected);
        assert_ok(tw_sparse_multiply(matrix, TW_NO_TRANSPOSE, -2, x, 0, y));
        assert_vectors_equal(r.precision, r.rows, y, expected, seed);
        free(x), free(y), free(expected);
        tw_sparse_free(matrix);
        sample_free(&s);
    }
}

TEST(special_values_in_the_matrix_act_as_in_a_plain_loop) {
    static const double specials[] = {INFINITY, -INFINITY, NAN, -0.0};
    for (uint64_t seed = 0; seed < (uint64_t)rounds(60); seed++) {
        recipe r = {seed % 2 ? BANDED : NODES, 90,          101, 9, seed % 3 ? 2 : 99,
                    .precision = seed / 2 % 2, .seed = seed};
        sample s = sample_make(r);
        for (int64_t at = (int64_t)seed; at < s.arrays.entries; at += 61)
            tw_store_real(s.values, r.precision, at, specials[at % 4]);
        tw_sparse *matrix = matrix_make(&s, options_random(seed));
        assert_products_match(matrix, &s.arrays, seed);
        tw_sparse_free(matrix);
        sample_free(&s);
    }
}

typedef struct panel_of_vectors {
    tw_precision precision;
    int64_t length, stride, gap, size;
    void *data;
} panel_of_vectors;

static panel_of_vectors vectors_make(tw_precision precision, tw_layout layout, int64_t length,
                                     int64_t count, uint64_t seed) {
    int64_t stride = (layout == TW_ROW_MAJOR ? count : length) + (int64_t)(seed % 3);
    int64_t size = stride * (layout == TW_ROW_MAJOR ? length : count);
    return (panel_of_vectors){precision, length,
                              stride,    layout == TW_ROW_MAJOR ? stride : 1,
                              size,      vector_make(precision, size, seed)};
}

static void copy_column(const panel_of_vectors *v, int64_t first, void *column, bool back) {
    for (int64_t i = 0; i < v->length; i++)
        tw_store_real(
            back ? v->data : column, v->precision, back ? first + i * v->gap : i,
            tw_load_real(back ? column : v->data, v->precision, back ? i : first + i * v->gap));
}

TEST(several_vectors_match_one_at_a_time) {
    for (uint64_t seed = 0; seed < (uint64_t)rounds(300); seed++) {
        recipe r = recipe_random(seed + 2000000);
        r.cols = r.cols > 3000 ? 3000 : r.cols;
        sample s = sample_make(r);
        tw_sparse *matrix = matrix_make(&s, options_random(seed));
        tw_layout layout = seed % 2;
        tw_transpose transpose = seed / 2 % 2;
        int64_t count = 1 + tw_random_below(&r.seed, 21), rows = transpose ? r.cols : r.rows;
        double beta = (double)(seed % 5) - 2;
        panel_of_vectors x = vectors_make(r.precision, layout, r.rows + r.cols - rows, count, seed);
        panel_of_vectors y = vectors_make(r.precision, layout, rows, count, seed / 3);
        panel_of_vectors expected = vectors_make(r.precision, layout, rows, count, seed / 3);
        if (seed % 3 == 0) { /* padding must keep these to their own rows and vectors */
            sum_duplicates(matrix, &s);
            for (int64_t i = 0; i < x.size; i += 1 + tw_random_below(&r.seed, 300))
                tw_store_real(x.data, r.precision, i, i % 3 ? INFINITY : NAN);
        }
        void *in = vector_make(r.precision, x.length, 0), *out = vector_make(r.precision, rows, 0);
        for (int64_t j = 0; j < count; j++) {
            copy_column(&x, layout ? j : j * x.stride, in, false);
            copy_column(&expected, layout ? j : j * y.stride, out, false);
            plain_product(&s.arrays, transpose, 3, in, beta, out);
            copy_column(&expected, layout ? j : j * y.stride, out, true);
        }
        assert_ok(tw_sparse_multiply_many(matrix, transpose, layout, count, 3, x.data, x.stride,
                                          beta, y.data, y.stride));
        assert_vectors_equal(r.precision, y.size, y.data, expected.data, seed);
        free(x.data), free(y.data), free(expected.data), free(in), free(out);
        tw_sparse_free(matrix);
        sample_free(&s);
    }
}

/* Thirds are inexact, so any change in the order of a sum shows. */
TEST(any_thread_count_gives_the_same_bits) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        recipe r = {seed % 4, 5000, 5000, 16, 2000, true, .precision = seed % 3 == 0, .seed = seed};
        sample s = sample_make(r);
        void *x = vector_make(r.precision, r.cols, seed);
        void *first = vector_make(r.precision, r.rows, 0), *y = vector_make(r.precision, r.rows, 0);
        for (int64_t i = 0; i < r.cols; i++)
            tw_store_real(x, r.precision, i, tw_random_unit(&r.seed) / 3);
        for (int threads = 1; threads <= 7; threads += threads) {
            tw_set_threads(threads + (threads > 2));
            tw_sparse *matrix = matrix_make(
                &s, (tw_sparse_options){.one_triangle = seed < 4 ? TW_ALWAYS : TW_AUTO});
            for (int call = 0; call < 6; call++) { /* the first calls rebalance */
                assert_ok(tw_sparse_multiply(matrix, TW_NO_TRANSPOSE, 0.7, x, 0,
                                             threads == 1 ? first : y));
                if (threads > 1)
                    assert_memory_equal(y, first, r.rows * tw_precision_bytes(r.precision));
            }
            tw_sparse_free(matrix);
        }
        tw_set_threads(0);
        free(x), free(y), free(first);
        sample_free(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_a_plain_loop),
        cmocka_unit_test(matrices_wider_than_a_short_index_match),
        cmocka_unit_test(inf_and_nan_reach_only_the_rows_that_use_them),
        cmocka_unit_test(special_values_in_the_matrix_act_as_in_a_plain_loop),
        cmocka_unit_test(several_vectors_match_one_at_a_time),
        cmocka_unit_test(any_thread_count_gives_the_same_bits),
    };
    return RUN_TESTS(tests);
}
