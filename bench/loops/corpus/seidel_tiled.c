/* Their tiled form of seidel.c. It gives other results, as it reorders dependent iterations. */
// sizes: N=500 STEPS=12 TILE=90
// sizes: N=1024 STEPS=3 TILE=32
// large: N=2048 STEPS=12 TILE=90
// reuse: depth
// static: float a

#ifndef N
#define N 500
#define STEPS 500
#define TILE 90
#endif
#define min(x, y) ((x) < (y) ? (x) : (y))

float a[N][N];

void seidel_tiled(void) {
    int t, it, jt, i, j;
    for (t = 0; t <= STEPS - 1; t++)
        for (it = 1; it <= N - 2; it = it + TILE)
            for (jt = 1; jt <= N - 2; jt = jt + TILE)
                for (i = it; i < min(it + TILE, N - 1); i++)
                    for (j = jt; j < min(jt + TILE, N - 1); j++)
                        a[i][j] = (a[i - 1][j - 1] + a[i - 1][j] + a[i - 1][j + 1] + a[i][j - 1] +
                                   a[i][j] + a[i][j + 1] + a[i + 1][j - 1] + a[i + 1][j] +
                                   a[i + 1][j + 1]) /
                                  9.0;
}
