/* The Jacobi loop of Kraska, Wierciński and Kamińska, who take 8,000 passes. */
// sizes: N=1000 PASSES=5
// sizes: N=370 PASSES=40
// large: N=5000 PASSES=30
// reuse: depth
// static: float a

#ifndef N
#define N 1000
#define PASSES 8000
#endif

float a[N][N];

void jacobi(void) {
    int p, t, i;
    for (p = 0; p < PASSES; p++)
        for (t = 1; t < N; t++)
            for (i = 1; i < N - 1; i++)
                a[t][i] = 0.33 * (a[t - 1][i] + a[t - 1][i - 1] + a[t - 1][i + 1]);
}
