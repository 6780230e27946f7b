/* Sound to fourth order, in three arrays whose pointers go round. */
// sizes: nx=1100 ny=250 steps=10
// sizes: nx=1024 ny=256 steps=10
// large: nx=3000 ny=2000 steps=50
// reuse: depth
// call: nx, ny, steps, ARRAY(float, nx * ny), ARRAY(float, nx * ny), ARRAY(float, nx * ny),
// call: ARRAY(float, nx * ny)

#define AT(y, x) ((y)*nx + (x))

void wave2d(int nx, int ny, int steps, const float *speed, float *past, float *now, float *next) {
    for (int t = 0; t < steps; t++) {
        for (int y = 2; y < ny - 2; y++)
            for (int x = 2; x < nx - 2; x++) {
                const float near =
                    now[AT(y, x - 1)] + now[AT(y, x + 1)] + now[AT(y - 1, x)] + now[AT(y + 1, x)];
                const float far =
                    now[AT(y, x - 2)] + now[AT(y, x + 2)] + now[AT(y - 2, x)] + now[AT(y + 2, x)];
                const float curvature = (16 * near - far - 60 * now[AT(y, x)]) / 48;
                next[AT(y, x)] = 2 * now[AT(y, x)] - past[AT(y, x)] + speed[AT(y, x)] * curvature;
            }
        float *oldest = past;
        past = now;
        now = next;
        next = oldest;
    }
}
