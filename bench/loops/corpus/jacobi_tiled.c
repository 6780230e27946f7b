/* Their tiled form of jacobi.c. It gives other results, as it reorders dependent iterations. */
// sizes: N=1000 PASSES=5 TILE=48
// sizes: N=1024 PASSES=5 TILE=64
// large: N=5000 PASSES=15 TILE=48
// reuse: depth
// static: float a

#ifndef N
#define N 1000
#define PASSES 8000
#define TILE 48
#endif
#define min(x, y) ((x) < (y) ? (x) : (y))

float a[N][N];

void jacobi_tiled(void) {
    int p, tt, it, t, i;
    for (p = 0; p < PASSES; p++)
        for (tt = 1; tt < N; tt += TILE)
            for (it = 1; it < N - 1; it = it + TILE)
                for (t = tt; t < min(tt + TILE, N); t++)
                    for (i = it; i < min(it + TILE, N - 1); i++)
                        a[t][i] = 0.33 * (a[t - 1][i] + a[t - 1][i - 1] + a[t - 1][i + 1]);
}
