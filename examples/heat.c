/* The heat equation in a cube, one of whose faces is kept hot. */
#include <tilewright.h>

#include <stdio.h>

enum { N = 13, U = 0 };
static double grids[2][N][N][N];

TW_STAGE(conduct, double) {
    double around = TW_NOW(U, -1) + TW_NOW(U, 1) + TW_NOW(U, 0, -1) + TW_NOW(U, 0, 1) +
                    TW_NOW(U, 0, 0, -1) + TW_NOW(U, 0, 0, 1);
    TW_OUT(U) = 0.25 * TW_NOW(U) + 0.125 * around;
}

int main(void) {
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            grids[0][0][y][x] = 600;
    tw_scheme scheme = {.size = {N, N, N},
                        .fields[U].levels = {grids[0], grids[1]},
                        .stages = {{.update = conduct}}};
    if (tw_stencil_run(&scheme, 600, NULL) != TW_OK) {
        fprintf(stderr, "%s\n", tw_last_error());
        return 1;
    }
    /* By symmetry, the centre tends to the mean of the six faces. */
    double(*u)[N][N] = scheme.fields[U].levels[0];
    printf("Centre: %.2f\n", u[N / 2][N / 2][N / 2]);
    return 0;
}
