/* Cholesky's factor, column by column, through row pointers. */
// sizes: n=450
// sizes: n=512
// large: n=1400
// reuse: depth
// call: n, ROWS_IN(double, DOMINANT(double, n), n, n)

#include <math.h>

void cholesky(int n, double **l) {
    for (int j = 0; j < n; j++) {
        double pivot = l[j][j];
        for (int k = 0; k < j; k++)
            pivot -= l[j][k] * l[j][k];
        l[j][j] = pivot = sqrt(pivot);
        for (int i = j + 1; i < n; i++) {
            double rest = l[i][j];
            for (int k = 0; k < j; k++)
                rest -= l[i][k] * l[j][k];
            l[i][j] = rest / pivot;
        }
    }
}
