/* Dynamic time warping of two signals, within a band round the diagonal. */
// sizes: n=1400 window=300
// sizes: n=1024 window=800
// large: n=7000 window=3000
// reuse: none
// call: n, window, ARRAY(float, n), ARRAY(float, n), ARRAY(float, n * n)

#include <math.h>

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

void time_warp(int n, int window, const float *a, const float *b, float *cost) {
    for (int i = 1; i < n; i++) {
        float *row = cost + i * n;
        const float *above = row - n;
        for (int j = MAX(1, i - window); j < MIN(n, i + window + 1); j++)
            row[j] = fabsf(a[i] - b[j]) + fminf(above[j - 1], fminf(above[j], row[j - 1]));
    }
}
