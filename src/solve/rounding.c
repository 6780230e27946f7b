#include "solve/rounding.h"

#include "base/random.h"

#include <math.h>

/* Random factors on x undo any cancellation in the rows, so the product has the size of its terms.
 */
double tw_rounding_scale(const tw_space *space, const void *x, double unit, void *scratch,
                         void *more_scratch) {
    enum { PERIOD = 251 };
    const tw_precision precision = space->a->precision;
    const int64_t rows = space->a->rows;
    double factors[PERIOD];
    uint64_t seed = 1;
    for (int64_t i = 0; i < PERIOD && i < rows; i++)
        factors[i] = (4 * tw_random_unit(&seed) - 2) / unit;
    for (int64_t first = 0; first < rows; first += PERIOD)
        for (int64_t i = 0; i < PERIOD && first + i < rows; i++)
            tw_store_real(scratch, precision, first + i,
                          factors[i] * tw_load_real(x, precision, first + i));
    tw_operands squares = {.a = more_scratch, .b = more_scratch};
    return sqrt(tw_space_multiply(space, scratch, more_scratch, space->passes->dots, &squares)[0]);
}

/* Each product's and each sum's rounding error is found exactly, and added at the end. */
static double row_residual(const tw_csr *a, int64_t row, double b, const void *x) {
    double sum = b, errors = 0;
    for (int64_t at = a->starts[row]; at < a->starts[row + 1]; at++) {
        double entry = -tw_csr_value(a, at),
               element = tw_load_real(x, a->precision, a->columns[at]);
        double term = fma(entry, element, 0), next = sum + term, added = next - sum;
        errors += fma(entry, element, -term) + ((sum - (next - added)) + (term - added));
        sum = next;
    }
    return sum + errors;
}

double tw_accurate_residual(const tw_csr *a, const void *b, const void *x, double unit, void *r) {
    double squares = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        double residual = row_residual(a, row, tw_load_real(b, a->precision, row), x) / unit;
        tw_store_real(r, a->precision, row, residual);
        squares += residual * residual;
    }
    return sqrt(squares);
}
