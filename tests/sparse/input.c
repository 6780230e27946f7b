/* The forms that a matrix may arrive in, and the mistakes that it may have. */
#include "samples.h"

#include <math.h>
#include <stdlib.h>

/*  1 0 2 0
 *  0 0 0 0    given unsorted, with the 5 as 7 - 2 and a stored zero
 *  0 5 0 3  */
static const int64_t csr_starts[] = {0, 2, 2, 6}, csr_cols[] = {2, 0, 3, 1, 0, 1};
static const double csr_values[] = {2, 1, 3, 7, 0, -2};
static const int64_t coo_rows[] = {0, 0, 2, 2, 2, 2};
static const int64_t csc_starts[] = {0, 2, 4, 5, 6}, csc_rows[] = {2, 0, 2, 2, 0, 2};
static const double csc_values[] = {0, 1, 7, -2, 2, 3};

static void *indices_make(const int64_t *from, int count, tw_index_type type, int base) {
    void *to = malloc(count * (type == TW_INT64 ? sizeof(int64_t) : sizeof(int32_t)));
    for (int i = 0; i < count; i++)
        if (type == TW_INT64)
            ((int64_t *)to)[i] = from[i] + base;
        else
            ((int32_t *)to)[i] = (int32_t)from[i] + base;
    return to;
}

static void assert_is_the_example(const tw_sparse_arrays *arrays) {
    tw_sparse *matrix;
    assert_ok(tw_sparse_create(arrays, NULL, &matrix));
    int64_t starts[4];
    int32_t cols[5];
    double values[5];
    assert_int_equal(info_of(matrix).entries, 5);
    assert_ok(tw_sparse_export(matrix, starts, cols, values));
    assert_memory_equal(starts, ((int64_t[]){0, 2, 2, 5}), sizeof starts);
    assert_memory_equal(cols, ((int32_t[]){0, 2, 0, 1, 3}), sizeof cols);
    assert_memory_equal(values, ((double[]){1, 2, 0, 5, 3}), sizeof values);
    tw_sparse_free(matrix);
}

TEST(every_format_width_and_base_gives_the_same_matrix) {
    for (int form = 0; form < 12; form++) {
        tw_sparse_format format = form % 3;
        tw_index_type type = form / 3 % 2;
        int base = form / 6;
        const int64_t *from = format == TW_CSR   ? csr_starts
                              : format == TW_CSC ? csc_rows
                                                 : coo_rows;
        void *rows = indices_make(from, format == TW_CSR ? 4 : 6, type, base);
        void *cols = indices_make(format == TW_CSC ? csc_starts : csr_cols,
                                  format == TW_CSC ? 5 : 6, type, base);
        assert_is_the_example(&(tw_sparse_arrays){format, type, TW_DOUBLE, base, 3, 4, 6, rows,
                                                  cols,
                                                  format == TW_CSC ? csc_values : csr_values});
        free(rows);
        free(cols);
    }
}

static tw_sparse_arrays example(void) {
    return (tw_sparse_arrays){TW_CSR, TW_INT64, TW_DOUBLE,  0,        3,
                              4,      0,        csr_starts, csr_cols, csr_values};
}

#define assert_refused(field, value, words)                                                        \
    do {                                                                                           \
        tw_sparse_arrays arrays = example();                                                       \
        tw_sparse *matrix;                                                                         \
        arrays.field = (value);                                                                    \
        assert_fails(tw_sparse_create(&arrays, NULL, &matrix), TW_BAD_INPUT, words);               \
        assert_null(matrix);                                                                       \
    } while (0)

TEST(mistakes_are_named) {
    assert_refused(cols, 3, "col_index[2] is 3, but the 3 columns are numbered from 0");
    assert_refused(index_base, 1, "row_index[0] is 0, but index_base is 1");
    assert_refused(index_base, 2, "index_base is 2");
    assert_refused(rows, -1, "-1 x 4");
    assert_refused(cols, INT64_C(1) << 31, "a side must be");
    assert_refused(entries, 5, "counts 6 entries, but there are only 5");
    assert_refused(values, NULL, "null");
    assert_refused(format, (tw_sparse_format)7, "format");
    assert_refused(row_index, ((int64_t[]){0, 3, 2, 6}), "row_index[2] is less");
    assert_refused(col_index, ((int64_t[]){0, 1, -1, 1, 2, 3}), "col_index[2] is -1");
}

TEST(indices_past_32_bits_do_not_wrap) {
    assert_refused(col_index, ((int64_t[]){0, 1, 0, 1, 2, (INT64_C(1) << 32) + 3}),
                   "is 4294967299");
    tw_sparse_arrays wrapped = {
        .rows = 2, .cols = 2, .row_index = (int32_t[]){0, INT32_MAX, INT32_MIN}};
    tw_sparse *matrix;
    assert_fails(tw_sparse_create(&wrapped, NULL, &matrix), TW_BAD_INPUT, "use 64-bit indices");
}

TEST(products_check_their_arguments) {
    tw_sparse_arrays arrays = example();
    tw_sparse *matrix;
    assert_ok(tw_sparse_create(&arrays, NULL, &matrix));
    double x[8] = {0}, y[8] = {0};
    assert_fails(tw_sparse_multiply(NULL, 0, 1, x, 0, y), TW_BAD_INPUT, "matrix is null");
    assert_fails(tw_sparse_multiply(matrix, 0, 1, NULL, 0, y), TW_BAD_INPUT, "x is null");
    assert_fails(tw_sparse_multiply(matrix, 0, 1, x, 0, x), TW_BAD_INPUT, "in place");
    assert_fails(tw_sparse_multiply_many(matrix, 0, TW_COLUMN_MAJOR, 2, 1, x, 3, 0, y, 3),
                 TW_BAD_INPUT, "ldx is 3, but must be at least 4");
    assert_fails(tw_sparse_multiply_many(matrix, 0, TW_ROW_MAJOR, 2, 1, x, 2, 0, y, 1),
                 TW_BAD_INPUT, "ldy is 1");
    tw_sparse_free(matrix);
}

TEST(alpha_zero_reads_neither_matrix_nor_x) {
    tw_sparse_arrays arrays = example();
    arrays.values = (double[]){NAN, NAN, NAN, NAN, NAN, NAN};
    tw_sparse *matrix;
    assert_ok(tw_sparse_create(&arrays, NULL, &matrix));
    double y[3] = {1, 2, 3};
    assert_ok(tw_sparse_multiply(matrix, TW_NO_TRANSPOSE, 0, NULL, 2, y));
    assert_memory_equal(y, ((double[]){2, 4, 6}), sizeof y);
    tw_sparse_free(matrix);
}

TEST(a_matrix_may_have_no_rows_or_no_columns) {
    for (int32_t shape = 0; shape < 4; shape++) {
        sample s = sample_make((recipe){RANDOM, shape % 2 * 5, shape / 2 * 7, 0, .distinct = 1});
        tw_sparse *matrix = matrix_make(&s, (tw_sparse_options){0});
        assert_products_match(matrix, &s.arrays, shape);
        tw_sparse_free(matrix);
        sample_free(&s);
    }
}

TEST(one_row_may_hold_millions_of_entries) {
    enum { LENGTH = 1300000 };
    sample s = sample_make((recipe){RANDOM, LENGTH / 16, 0, .per_row = 0});
    s.arrays.rows = 3;
    s.arrays.cols = s.arrays.entries = LENGTH;
    for (int32_t i = 0; i < LENGTH; i++) {
        s.rows[i] = 1;
        s.cols[i] = i % 1000 ? i : LENGTH - 1 - i;
        ((double *)s.values)[i] = i % 777;
    }
    tw_sparse *matrix = matrix_make(&s, (tw_sparse_options){0});
    assert_products_match(matrix, &s.arrays, 0);
    tw_sparse_free(matrix);
    sample_free(&s);
}

TEST(values_keep_every_bit) {
    const double values[] = {0x1p-1074, 0x1.fffffffffffffp1023, 1 + 0x1p-52, -0.1, NAN, -INFINITY};
    tw_sparse_arrays arrays = {.rows = 1,
                               .cols = 6,
                               .row_index = (int32_t[]){0, 6},
                               .col_index = (int32_t[]){0, 1, 2, 3, 4, 5},
                               .values = values};
    for (int encoding = 0; encoding < TW_ENCODING_COUNT; encoding++) {
        tw_sparse *matrix;
        assert_ok(tw_sparse_create(&arrays, &(tw_sparse_options){.encoding = encoding}, &matrix));
        double back[6];
        assert_ok(tw_sparse_export(matrix, (int64_t[2]){0}, (int32_t[6]){0}, back));
        assert_memory_equal(back, values, sizeof back);
        tw_sparse_free(matrix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_width_and_base_gives_the_same_matrix),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(indices_past_32_bits_do_not_wrap),
        cmocka_unit_test(products_check_their_arguments),
        cmocka_unit_test(alpha_zero_reads_neither_matrix_nor_x),
        cmocka_unit_test(a_matrix_may_have_no_rows_or_no_columns),
        cmocka_unit_test(one_row_may_hold_millions_of_entries),
        cmocka_unit_test(values_keep_every_bit),
    };
    return RUN_TESTS(tests);
}
