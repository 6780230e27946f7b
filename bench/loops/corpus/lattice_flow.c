/* A step of a lattice Boltzmann model that keeps each of its nine directions in a plane. */
// sizes: nx=330 ny=250
// sizes: nx=256 ny=256
// large: nx=1700 ny=1300
// reuse: layout
// call: nx, ny, ARRAY(float, 9 * nx * ny), ARRAY(float, 9 * nx * ny)

#define F(array, d, y, x) array[((d)*ny + (y)) * nx + (x)]

void lattice_flow(int nx, int ny, const float *from, float *to) {
    for (int y = 1; y < ny - 1; y++)
        for (int x = 1; x < nx - 1; x++) {
            float density = 0;
            for (int d = 0; d < 9; d++)
                density += F(from, d, y, x);
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++) {
                    const int d = 3 * (dy + 1) + dx + 1;
                    F(to, d, y + dy, x + dx) = 0.4f * F(from, d, y, x) + 0.6f * density / 9;
                }
        }
}
