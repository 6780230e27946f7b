/* Three ways to add the product of two matrices to a third, as input for the loop analyser.
 *
 *     tilewright analyze loops.c --function by_dots --param n=1000
 *     tilewright analyze loops.c --compare --param n=1000 --param B=16,32,64
 */
#define MIN(a, b) ((a) < (b) ? (a) : (b))

void by_dots(int n, double c[n][n], double a[n][n], double b[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}

void by_rows(int n, double c[n][n], double a[n][n], double b[n][n]) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}

void by_tiles(int n, int B, double c[n][n], double a[n][n], double b[n][n]) {
    for (int kk = 0; kk < n; kk += B)
        for (int jj = 0; jj < n; jj += B)
            for (int i = 0; i < n; i++)
                for (int k = kk; k < MIN(kk + B, n); k++)
                    for (int j = jj; j < MIN(jj + B, n); j++)
                        c[i][j] += a[i][k] * b[k][j];
}
