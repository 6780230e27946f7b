#include "blas/systems.h"

#include "base/random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

double *random_values(int count, uint64_t seed) {
    double *values = malloc(count * sizeof *values);
    if (!values)
        abort();
    for (int i = 0; i < count; i++)
        values[i] = 2 * tw_random_unit(&seed) - 1;
    return values;
}

static double column_error(int n, const double *a, int lda, const double *b, const double *x) {
    double residual_norm = 0, a_norm = 0, x_norm = 0;
    for (int i = 0; i < n; i++) {
        long double residual = b[i];
        double row_sum = 0;
        for (int j = 0; j < n; j++) {
            residual -= (long double)a[i + j * lda] * x[j];
            row_sum += fabs(a[i + j * lda]);
        }
        if (isnan(residual))
            return INFINITY;
        residual_norm = fmax(residual_norm, fabs((double)residual));
        a_norm = fmax(a_norm, row_sum);
        x_norm = fmax(x_norm, fabs(x[i]));
    }
    return residual_norm / (a_norm * x_norm * DBL_EPSILON);
}

double backward_error(int n, int count, const double *a, int lda, const double *b, int ldb,
                      const double *x, int ldx) {
    double worst = 0;
    for (int j = 0; j < count; j++)
        worst = fmax(worst, column_error(n, a, lda, b + j * ldb, x + j * ldx));
    return worst;
}
