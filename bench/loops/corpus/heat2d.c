/* Diffusion on a plane, in two flat arrays whose pointers are swapped after each step. */
// sizes: nx=1200 ny=300 steps=12
// sizes: nx=256 ny=128 steps=120
// large: nx=3000 ny=2500 steps=40
// reuse: depth
// call: nx, ny, steps, ARRAY(double, nx * ny), ARRAY(double, nx * ny)

void heat2d(int nx, int ny, int steps, double *now, double *next) {
    for (int t = 0; t < steps; t++) {
#pragma omp parallel for schedule(static)
        for (int y = 1; y < ny - 1; y++)
            for (int x = 1; x < nx - 1; x++) {
                const int at = y * nx + x;
                next[at] =
                    0.2 * (now[at] + now[at - 1] + now[at + 1] + now[at - nx] + now[at + nx]);
            }
        double *spare = now;
        now = next;
        next = spare;
    }
}
