/* The lower triangle of C += A A'. */
// sizes: n=330 m=270
// sizes: n=256 m=512
// large: n=750 m=1200
// reuse: depth
// call: n, m, ARRAY(double, n * m), ARRAY(double, n * n)

void rank_update(int n, int m, const double a[n][m], double c[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < m; k++)
                c[i][j] += a[i][k] * a[j][k];
}
