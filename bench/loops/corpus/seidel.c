/* The Gauss-Seidel loop of Kraska, Wierciński and Kamińska, who take 500 steps. */
// sizes: N=500 STEPS=12
// sizes: N=360 STEPS=20
// large: N=3000 STEPS=8
// reuse: depth
// static: float a

#ifndef N
#define N 500
#define STEPS 500
#endif

float a[N][N];

void seidel(void) {
    int t, i, j;
    for (t = 0; t <= STEPS - 1; t++)
        for (i = 1; i <= N - 2; i++)
            for (j = 1; j <= N - 2; j++)
                a[i][j] = (a[i - 1][j - 1] + a[i - 1][j] + a[i - 1][j + 1] + a[i][j - 1] + a[i][j] +
                           a[i][j + 1] + a[i + 1][j - 1] + a[i + 1][j] + a[i + 1][j + 1]) /
                          9.0;
}
