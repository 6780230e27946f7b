#include "matrices.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int64_t bytes_of(matrix m) { return m.elements * (int64_t)tw_precision_bytes(m.precision); }
static int64_t open_bytes(matrix m) { return tw_round_up(bytes_of(m), getpagesize()); }

static matrix with_memory(matrix m) {
    char *pages = mmap(NULL, open_bytes(m) + getpagesize(), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    assert_int_equal(mprotect(pages + open_bytes(m), getpagesize(), PROT_NONE), 0);
    memset(pages, 0xff, open_bytes(m));
    m.data = pages + open_bytes(m) - bytes_of(m);
    return m;
}

matrix matrix_random(tw_precision precision, tw_layout layout, int64_t rows, int64_t cols,
                     int64_t gap, uint64_t *seed) {
    matrix m = {precision, layout, rows, cols, (layout == TW_ROW_MAJOR ? cols : rows) + gap,
                NULL,      0};
    m.elements = rows && cols ? index_of(m, rows - 1, cols - 1) + 1 : 0;
    m = with_memory(m);
    EACH_ELEMENT(m, i, j) set(m, i, j, 2 * tw_random_unit(seed) - 1);
    return m;
}

matrix matrix_copy(matrix m) {
    const matrix copy = with_memory(m);
    memcpy(copy.data, m.data, bytes_of(m));
    return copy;
}

void matrix_free(matrix m) {
    munmap((char *)m.data + bytes_of(m) - open_bytes(m), open_bytes(m) + getpagesize());
}

matrix matrix_turned(matrix m, bool transpose) {
    return transpose ? (matrix){m.precision, !m.layout, m.cols, m.rows, m.ld, m.data, m.elements}
                     : m;
}

double matrix_norm(matrix m) {
    double norm = 0;
    for (int64_t j = 0; j < m.cols; j++) {
        double sum = 0;
        for (int64_t i = 0; i < m.rows; i++)
            sum += fabs(get(m, i, j));
        norm = fmax(norm, sum);
    }
    return norm;
}

void assert_gaps_untouched(matrix m) {
    const int64_t line = m.layout == TW_ROW_MAJOR ? m.cols : m.rows;
    for (int64_t start = 0; start + m.ld < m.elements; start += m.ld)
        for (int64_t at = start + line; at < start + m.ld; at++)
            assert_true(isnan(tw_load_real(m.data, m.precision, at)));
}

void assert_same_bits(matrix one, matrix other) {
    assert_int_equal(memcmp(one.data, other.data, bytes_of(one)), 0);
}

/* b - (row i of A) x, with the rounding of each product and sum carried along. */
static double exact_residual(matrix a, matrix x, double b, int64_t i, int64_t j, double *size) {
    double sum = b, lost = 0;
    *size += fabs(b);
    for (int64_t k = 0; k < a.cols; k++) {
        const double factor = -get(a, i, k), term = factor * get(x, k, j), next = sum + term,
                     taken = next - sum;
        lost += fma(factor, get(x, k, j), -term) + (sum - (next - taken)) + (term - taken);
        sum = next, *size += fabs(term);
    }
    return sum + lost;
}

double backward_error(matrix a, matrix x, matrix b) {
    double worst = 0;
    for (int64_t j = 0; j < b.cols; j++) {
        double residual = 0, size = 0;
        for (int64_t i = 0; i < b.rows; i++)
            residual += fabs(exact_residual(a, x, get(b, i, j), i, j, &size));
        assert_false(isnan(residual));
        worst = fmax(worst, residual / size / epsilon_of(a));
    }
    return worst;
}

tw_status solve_into(matrix x, matrix a, matrix b, tw_dense_solve_report *report) {
    return tw_dense_solve(a.precision, a.layout, a.rows, b.cols, a.data, a.ld, b.data, b.ld, x.data,
                          x.ld, report);
}

int64_t random_side(uint64_t *seed, int64_t most) {
    return (int64_t)exp(tw_random_unit(seed) * log((double)most + 1));
}
