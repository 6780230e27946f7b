/* Gaussian elimination in place, without pivoting. */
// sizes: n=350
// sizes: n=256
// large: n=1500
// reuse: depth
// call: n, DOMINANT(double, n)

void lu(int n, double a[n][n]) {
    for (int k = 0; k < n - 1; k++)
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= a[k][k];
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
}
