/* A band matrix times a vector, with minimum and maximum bounds. */
// sizes: n=20000 reach=25
// sizes: n=4096 reach=128
// large: n=100000 reach=100
// reuse: none
// call: n, reach, ARRAY(double, n * (2 * reach + 1)), ARRAY(double, n), ARRAY(double, n)

static inline int least(int a, int b) { return a < b ? a : b; }
static inline int most(int a, int b) { return a > b ? a : b; }

void band_product(int n, int reach, const double *band, const double *x, double *y) {
    const int width = 2 * reach + 1;
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int j = most(0, i - reach); j <= least(n - 1, i + reach); j++)
            y[i] += band[i * width + (j - i + reach)] * x[j];
    }
}
