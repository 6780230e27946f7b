/* Dense matrices for tests, and plain loops over them. */
#ifndef TW_TESTS_DENSE_MATRICES_H
#define TW_TESTS_DENSE_MATRICES_H

#include "testing.h"

#include "base/random.h"
#include "base/real.h"

#include <float.h>
#include <math.h>

/* Its last element is the last before a page that cannot be touched, and its gaps hold NaN. */
typedef struct matrix {
    tw_precision precision;
    tw_layout layout;
    int64_t rows, cols, ld;
    void *data;
    int64_t elements;
} matrix;

#define EACH_ELEMENT(m, i, j)                                                                      \
    for (int64_t j = 0; (j) < (m).cols; (j)++)                                                     \
        for (int64_t i = 0; (i) < (m).rows; (i)++)

/* Uniform in (-1, 1), with `gap` elements between columns or rows. */
matrix matrix_random(tw_precision precision, tw_layout layout, int64_t rows, int64_t cols,
                     int64_t gap, uint64_t *seed);
matrix matrix_copy(matrix m);
void matrix_free(matrix m);

static inline int64_t index_of(matrix m, int64_t i, int64_t j) {
    return m.layout == TW_ROW_MAJOR ? i * m.ld + j : i + j * m.ld;
}

static inline double get(matrix m, int64_t i, int64_t j) {
    return tw_load_real(m.data, m.precision, index_of(m, i, j));
}

static inline void set(matrix m, int64_t i, int64_t j, double value) {
    tw_store_real(m.data, m.precision, index_of(m, i, j), value);
}

/* The same memory, seen as the transpose if `transpose` is set. */
matrix matrix_turned(matrix m, bool transpose);

static inline double epsilon_of(matrix m) {
    return m.precision == TW_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

double matrix_norm(matrix m);
void assert_gaps_untouched(matrix m);
void assert_same_bits(matrix one, matrix other);

/* The largest ||b - A x|| / (|| |A| |x| || + ||b||) of any column, in the 1-norm and in epsilons.
 */
double backward_error(matrix a, matrix x, matrix b);

/* tw_dense_solve. */
tw_status solve_into(matrix x, matrix a, matrix b, tw_dense_solve_report *report);

/* Mostly small, sometimes up to `most`. */
int64_t random_side(uint64_t *seed, int64_t most);
static inline bool coin(uint64_t *seed) { return tw_random(seed) & 1; }

#endif
