/* y += A' A x, through row pointers. */
// sizes: rows=900 cols=1300
// sizes: rows=500 cols=2048
// large: rows=4000 cols=5000
// reuse: none
// call: rows, cols, ROWS(double, rows, cols), ARRAY(double, cols), ARRAY(double, cols)

void normal_product(int rows, int cols, double **a, const double *x, double *y) {
    for (int i = 0; i < rows; i++) {
        double ax = 0;
        for (int j = 0; j < cols; j++)
            ax += a[i][j] * x[j];
        for (int j = 0; j < cols; j++)
            y[j] += a[i][j] * ax;
    }
}
