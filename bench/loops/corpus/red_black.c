/* Over-relaxation on the two colours of a chessboard, with a stride of 2. */
// sizes: n=1050 sweeps=4
// sizes: n=182 sweeps=130
// large: n=2500 sweeps=20
// reuse: depth
// call: n, sweeps, ARRAY(double, n * n), ARRAY(double, n * n)

void red_black(int n, int sweeps, double u[n][n], const double f[n][n]) {
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int colour = 0; colour < 2; colour++)
            for (int i = 1; i < n - 1; i++)
                for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) {
                    const double around = u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1];
                    u[i][j] += 1.5 * (0.25 * (around - f[i][j]) - u[i][j]);
                }
}
