/* y += A' x, down the columns of a static array. */
// sizes: M=490 N=1500
// sizes: M=1024 N=1024
// large: M=4000 N=6000
// reuse: layout
// static: double a x y

#ifndef M
#define M 490
#define N 1500
#endif

static double a[M][N], x[M], y[N];

void gemv_columns(void) {
    int i, j;
    for (j = 0; j < N; j++)
        for (i = 0; i < M; i++)
            y[j] = y[j] + a[i][j] * x[i];
}
