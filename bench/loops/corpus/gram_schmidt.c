/* Makes columns orthonormal. They are stored as in Fortran, behind a macro. */
// sizes: rows=700 cols=130
// sizes: rows=2048 cols=64
// large: rows=20000 cols=200
// reuse: depth
// call: rows, cols, ARRAY(double, rows * cols)

#include <math.h>

#define Q(i, j) q[(i) + (j)*rows]

void gram_schmidt(int rows, int cols, double *q) {
    for (int k = 0; k < cols; k++) {
        double norm = 0;
        for (int i = 0; i < rows; i++)
            norm += Q(i, k) * Q(i, k);
        norm = sqrt(norm);
        for (int i = 0; i < rows; i++)
            Q(i, k) /= norm;
        for (int j = k + 1; j < cols; j++) {
            double overlap = 0;
            for (int i = 0; i < rows; i++)
                overlap += Q(i, k) * Q(i, j);
            for (int i = 0; i < rows; i++)
                Q(i, j) -= overlap * Q(i, k);
        }
    }
}
