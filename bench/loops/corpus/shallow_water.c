/* Linear waves on a staggered grid: two sweeps a step, over row pointers in a struct. */
// sizes: sea->nx=420 sea->ny=310 steps=15
// sizes: sea->nx=128 sea->ny=160 steps=90
// large: sea->nx=2200 sea->ny=1800 steps=30
// reuse: depth
// call: &(struct sea){nx, ny, ROWS(double, ny, nx), ROWS(double, ny, nx), ROWS(double, ny, nx)},
// call: steps

struct sea {
    int nx, ny;
    double **height, **east, **north;
};

void shallow_water(struct sea *sea, int steps) {
    for (int t = 0; t < steps; t++) {
        for (int y = 1; y < sea->ny; y++)
            for (int x = 1; x < sea->nx; x++) {
                sea->east[y][x] -= 0.4 * (sea->height[y][x] - sea->height[y][x - 1]);
                sea->north[y][x] -= 0.4 * (sea->height[y][x] - sea->height[y - 1][x]);
            }
        for (int y = 1; y < sea->ny - 1; y++)
            for (int x = 1; x < sea->nx - 1; x++)
                sea->height[y][x] -= 0.4 * (sea->east[y][x + 1] - sea->east[y][x] +
                                            sea->north[y + 1][x] - sea->north[y][x]);
    }
}
