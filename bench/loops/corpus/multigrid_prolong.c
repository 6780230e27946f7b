/* Adds a coarse grid's correction to a fine one. Its subscripts are halved. */
// sizes: n=650
// sizes: n=512
// large: n=2000
// reuse: none
// call: n, ARRAY(double, (n + 1) * (n + 1)), ARRAY(double, 4 * n * n)

void multigrid_prolong(int n, double coarse[n + 1][n + 1], double fine[2 * n][2 * n]) {
    for (int i = 0; i < 2 * n; i++)
        for (int j = 0; j < 2 * n; j++)
            fine[i][j] += 0.25 * (coarse[i / 2][j / 2] + coarse[i / 2][(j + 1) / 2] +
                                  coarse[(i + 1) / 2][j / 2] + coarse[(i + 1) / 2][(j + 1) / 2]);
}
