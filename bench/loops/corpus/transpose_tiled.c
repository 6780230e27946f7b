/* A transposition that is tiled by hand, with the tiles' ends in variables. */
// sizes: n=1000 tile=50
// sizes: n=1024 tile=16
// large: n=4096 tile=16
// reuse: layout
// call: n, tile, ARRAY(double, n * n), ARRAY(double, n * n)

void transpose_tiled(long n, long tile, const double from[n][n], double to[n][n]) {
    for (long top = 0; top < n; top += tile)
        for (long left = 0; left < n; left += tile) {
            const long bottom = top + tile < n ? top + tile : n;
            const long right = left + tile < n ? left + tile : n;
            for (long i = top; i < bottom; i++)
                for (long j = left; j < right; j++)
                    to[j][i] = from[i][j];
        }
}
