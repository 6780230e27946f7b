/* The textbook's matrix product, tiled by hand. */
// sizes: n=230 tile=40
// sizes: n=256 tile=32
// large: n=800 tile=40
// reuse: depth
// call: n, tile, ARRAY(double, n * n), ARRAY(double, n * n), ARRAY(double, n * n)

#define MIN(x, y) ((x) < (y) ? (x) : (y))

void gemm_tiled(int n, int tile, const double *restrict a, const double *restrict b,
                double *restrict c) {
    for (int ii = 0; ii < n; ii += tile)
        for (int kk = 0; kk < n; kk += tile)
            for (int jj = 0; jj < n; jj += tile)
                for (int i = ii; i < MIN(ii + tile, n); i++)
                    for (int j = jj; j < MIN(jj + tile, n); j++)
                        for (int k = kk; k < MIN(kk + tile, n); k++)
                            c[i * n + j] += a[i * n + k] * b[k * n + j];
}
