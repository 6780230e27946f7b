/* A matrix product as dot products, on variable-length arrays. */
// sizes: n=150 m=210 p=330
// sizes: n=100 m=256 p=256
// large: n=100 m=1500 p=1500
// reuse: depth
// call: n, m, p, ARRAY(double, n * p), ARRAY(double, p * m), ARRAY(double, n * m)

void gemm_dot(int n, int m, int p, double a[n][p], double b[p][m], double c[n][m]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            double sum = 0;
            for (int k = 0; k < p; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}
