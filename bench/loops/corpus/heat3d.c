/* Diffusion in a box, in the two halves of one static array. */
// sizes: NX=150 NY=120 NZ=40 STEPS=5
// sizes: NX=128 NY=128 NZ=32 STEPS=6
// large: NX=250 NY=200 NZ=180 STEPS=30
// reuse: depth
// static: double u

#ifndef NX
#define NX 150
#define NY 120
#define NZ 40
#define STEPS 5
#endif

static double u[2][NZ][NY][NX];

void heat3d(void) {
    for (int t = 0; t < STEPS; t++)
        for (int k = 1; k < NZ - 1; k++)
            for (int j = 1; j < NY - 1; j++)
                for (int i = 1; i < NX - 1; i++)
                    u[(t + 1) % 2][k][j][i] =
                        0.25 * u[t % 2][k][j][i] +
                        0.125 *
                            (u[t % 2][k][j][i - 1] + u[t % 2][k][j][i + 1] + u[t % 2][k][j - 1][i] +
                             u[t % 2][k][j + 1][i] + u[t % 2][k - 1][j][i] + u[t % 2][k + 1][j][i]);
}
