/* An implicit step: a tridiagonal system along each column, solved down and then up. */
// sizes: rows=300 cols=1700
// sizes: rows=512 cols=1024
// large: rows=3000 cols=4096
// reuse: layout
// call: rows, cols, ARRAY(double, rows * cols), ARRAY(double, rows * cols), ARRAY(double, rows)

void line_solves(int rows, int cols, const double mixing[rows][cols], double u[rows][cols],
                 double *upper) {
    for (int j = 0; j < cols; j++) {
        upper[0] = 0;
        for (int i = 1; i < rows; i++) {
            const double side = -mixing[i][j];
            const double scale = 1 / (1 - 2 * side - side * upper[i - 1]);
            upper[i] = side * scale;
            u[i][j] = (u[i][j] - side * u[i - 1][j]) * scale;
        }
        for (int i = rows - 1; i-- > 0;)
            u[i][j] -= upper[i] * u[i + 1][j];
    }
}
