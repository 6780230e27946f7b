/* Solves an upper triangular system for several vectors, counting down. */
// sizes: n=600 count=50
// sizes: n=512 count=64
// large: n=2200 count=100
// reuse: depth
// call: n, count, DOMINANT(double, n), ARRAY(double, n * count)

void back_substitution(int n, int count, const double *u, double *x) {
    for (int r = 0; r < count; r++)
        for (int i = n - 1; i >= 0; i--) {
            double rest = x[i * count + r];
            for (int j = n - 1; j > i; j--)
                rest -= u[i * n + j] * x[j * count + r];
            x[i * count + r] = rest / u[i * n + i];
        }
}
