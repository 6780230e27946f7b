#include "samples.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/real.h"

#include <math.h>
#include <stdlib.h>

static void append(sample *s, int64_t row, int64_t col, double value) {
    int64_t at = s->arrays.entries++;
    assert_true(at < s->capacity);
    s->rows[at] = (int32_t)row;
    s->cols[at] = (int32_t)col;
    tw_store_real(s->values, s->arrays.precision, at, value);
}

static void add(sample *s, recipe *r, int64_t row, int64_t col) {
    if (row >= r->rows || col < 0 || col >= r->cols || (r->symmetric && col > row))
        return;
    if (r->structure != RANDOM && !r->flawless && tw_random_below(&r->seed, 16) == 0)
        return;
    int64_t value =
        tw_random_below(&r->seed, r->distinct) - r->distinct / 2 + (r->distinct < 3) * 2;
    append(s, row, col, (double)value);
    if (r->symmetric && col != row)
        append(s, col, row, (double)value);
}

static void add_random(sample *s, recipe *r) {
    for (int64_t i = 0; i < (int64_t)r->rows * r->per_row; i++) {
        int64_t row = tw_random_below(&r->seed, r->rows);
        add(s, r, row, tw_random_below(&r->seed, r->cols));
    }
}

static void add_bands(sample *s, recipe *r) {
    for (int64_t band = 0, offset = 0; band < (r->per_row + 1) / 2; band++) {
        for (int64_t row = 0; row < r->rows; row++) {
            add(s, r, row, row - offset);
            if (offset > 0)
                add(s, r, row, row + offset);
        }
        offset += 1 + tw_random_below(&r->seed, 1 + 6 * band);
    }
}

/* Nodes of 2 to 7 unknowns, each coupled to itself and to some nodes nearby. */
static void add_nodes(sample *s, recipe *r) {
    int64_t size = r->flawless ? 3 : 2 + tw_random_below(&r->seed, 6);
    for (int64_t node = 0; node * size < r->rows; node++)
        for (int64_t link = 0, other = node; link <= r->per_row / size; link++) {
            for (int64_t i = 0; i < size * size; i++)
                add(s, r, node * size + i / size, other * size + i % size);
            other = node + (link % 2 ? 1 : -1) * (4 * link + 1 + tw_random_below(&r->seed, 4));
        }
}

/* Mostly empty or short rows, and one that holds up to half of all entries. */
static void add_skewed_rows(sample *s, recipe *r) {
    int64_t huge = tw_random_below(&r->seed, r->rows), entries = (int64_t)r->rows * r->per_row;
    for (int64_t i = 0; i < entries; i++) {
        double rank = pow(tw_random_unit(&r->seed), 4);
        int64_t row = i % 2 && i < 8000 ? huge : (int64_t)((1 - rank) * (r->rows - 1));
        add(s, r, row, tw_random_below(&r->seed, r->cols));
    }
}

sample sample_make(recipe r) {
    static void (*const fillers[])(sample *, recipe *) = {add_random, add_bands, add_nodes,
                                                          add_skewed_rows};
    sample s = {.capacity = 2 * (int64_t)(r.rows + 8) * (r.per_row + 8)};
    s.rows = malloc(s.capacity * sizeof *s.rows);
    s.cols = malloc(s.capacity * sizeof *s.cols);
    s.values = malloc(s.capacity * sizeof(double));
    s.arrays = (tw_sparse_arrays){.format = TW_COO,
                                  .precision = r.precision,
                                  .rows = r.rows,
                                  .cols = r.cols,
                                  .row_index = s.rows,
                                  .col_index = s.cols,
                                  .values = s.values};
    if (r.rows > 0 && r.cols > 0)
        fillers[r.structure](&s, &r);
    return s;
}

void sample_free(sample *s) {
    free(s->rows);
    free(s->cols);
    free(s->values);
}

recipe recipe_random(uint64_t seed) {
    static const int sizes[] = {4, 12, 40, 150, 700, 2500}, distinct[] = {1, 2, 9, 200, 2000};
    recipe r = {.seed = seed};
    int size = sizes[tw_random_below(&r.seed, 6)];
    r.structure = (structure)tw_random_below(&r.seed, STRUCTURE_COUNT);
    r.symmetric = tw_random_below(&r.seed, 2);
    r.flawless = tw_random_below(&r.seed, 2);
    r.precision = (tw_precision)tw_random_below(&r.seed, 2);
    r.rows = (int32_t)tw_random_below(&r.seed, size);
    r.cols = r.symmetric ? r.rows : (int32_t)tw_random_below(&r.seed, size);
    if (!r.symmetric && tw_random_below(&r.seed, 12) == 0)
        r.cols = 60000 + (int32_t)tw_random_below(&r.seed, 200000);
    r.per_row = 1 + (int)tw_random_below(&r.seed, 24);
    r.distinct = distinct[tw_random_below(&r.seed, 5)];
    return r;
}

tw_sparse_options options_random(uint64_t seed) {
    seed = ~seed;
    tw_sparse_options options;
    options.encoding =
        (tw_encoding)(tw_random_below(&seed, TW_ENCODING_COUNT + 2) % TW_ENCODING_COUNT);
    options.one_triangle = tw_random_below(&seed, 2) ? TW_ALWAYS : TW_AUTO;
    options.share_values = (tw_choice)tw_random_below(&seed, 3);
    options.renumber = tw_random_below(&seed, 3) ? TW_AUTO : TW_ALWAYS;
    return options;
}

void *vector_make(tw_precision precision, int64_t length, uint64_t seed) {
    void *vector = malloc(length ? length * tw_precision_bytes(precision) : 1);
    for (int64_t i = 0; i < length; i++)
        tw_store_real(vector, precision, i, (double)(tw_random_below(&seed, 7) - 3));
    return vector;
}

void plain_product(const tw_sparse_arrays *coo, tw_transpose transpose, double alpha, const void *x,
                   double beta, void *y) {
    const int32_t *rows = transpose ? coo->col_index : coo->row_index;
    const int32_t *cols = transpose ? coo->row_index : coo->col_index;
    const int64_t length = transpose ? coo->cols : coo->rows;
    const tw_precision precision = coo->precision;
    double *sums = calloc(length + 1, sizeof *sums);
    for (int64_t at = 0; at < coo->entries; at++)
        sums[rows[at]] +=
            tw_load_real(coo->values, precision, at) * tw_load_real(x, precision, cols[at]);
    for (int64_t i = 0; i < length; i++)
        tw_store_real(y, precision, i,
                      alpha * sums[i] + (beta == 0 ? 0 : beta * tw_load_real(y, precision, i)));
    free(sums);
}

void assert_vectors_equal(tw_precision precision, int64_t length, const void *got,
                          const void *expected, uint64_t seed) {
    for (int64_t i = 0; i < length; i++) {
        double a = tw_load_real(got, precision, i), b = tw_load_real(expected, precision, i);
        if (a != b && !(isnan(a) && isnan(b)))
            fail_msg("seed %d: element %d is %g, not %g", (int)seed, (int)i, a, b);
    }
}

void assert_products_match(const tw_sparse *matrix, const tw_sparse_arrays *coo, uint64_t seed) {
    static const double alphas[] = {1, -2, 0.5}, betas[] = {0, 1, -3, 0};
    for (int transpose = 0; transpose < 2; transpose++) {
        int64_t rows = transpose ? coo->cols : coo->rows, cols = coo->rows + coo->cols - rows;
        double alpha = alphas[seed % 3], beta = betas[seed % 4];
        void *x = vector_make(coo->precision, cols, seed);
        void *y = vector_make(coo->precision, rows, ~seed);
        void *expected = vector_make(coo->precision, rows, ~seed);
        plain_product(coo, transpose, alpha, x, beta, expected);
        assert_ok(tw_sparse_multiply(matrix, transpose, alpha, x, beta, y));
        assert_vectors_equal(coo->precision, rows, y, expected, seed);
        free(x);
        free(y);
        free(expected);
    }
}

tw_sparse *matrix_make(const sample *s, tw_sparse_options options) {
    tw_sparse *matrix;
    assert_ok(tw_sparse_create(&s->arrays, &options, &matrix));
    return matrix;
}

tw_sparse_info info_of(const tw_sparse *matrix) {
    tw_sparse_info info;
    tw_sparse_describe(matrix, &info);
    return info;
}
