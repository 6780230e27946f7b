/* The residual of a 27-point operator, with sums of neighbours shared along each row. */
// sizes: n=90
// sizes: n=64
// large: n=190
// reuse: none
// call: n, ARRAY(double, n * n * n), ARRAY(double, n * n * n), ARRAY(double, n * n * n),
// call: ARRAY(double, n), ARRAY(double, n)

void multigrid_residual(int n, double u[n][n][n], double f[n][n][n], double r[n][n][n],
                        double sides[n], double corners[n]) {
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++) {
            for (int x = 0; x < n; x++) {
                sides[x] = u[z - 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] + u[z + 1][y][x];
                corners[x] = u[z - 1][y - 1][x] + u[z - 1][y + 1][x] + u[z + 1][y - 1][x] +
                             u[z + 1][y + 1][x];
            }
            for (int x = 1; x < n - 1; x++) {
                const double faces = sides[x] + u[z][y][x - 1] + u[z][y][x + 1];
                const double edges = corners[x] + sides[x - 1] + sides[x + 1];
                const double tips = corners[x - 1] + corners[x + 1];
                r[z][y][x] = f[z][y][x] - (128 * u[z][y][x] - 14 * faces - 3 * edges - tips) / 30;
            }
        }
}
