/* C = alpha A B + beta C, row by row, on flat arrays and with an OpenMP pragma. */
// sizes: n=60 m=450 p=410
// sizes: n=90 m=512 p=256
// large: n=150 m=3500 p=3000
// reuse: depth
// call: n, m, p, 1.5f, ARRAY(float, n * p), ARRAY(float, p * m), 0.5f, ARRAY(float, n * m)

void gemm_rows(int n, int m, int p, float alpha, const float *a, const float *b, float beta,
               float *c) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            c[i * m + j] *= beta;
        for (int k = 0; k < p; k++) {
            const float factor = alpha * a[i * p + k];
            for (int j = 0; j < m; j++)
                c[i * m + j] += factor * b[k * m + j];
        }
    }
}
