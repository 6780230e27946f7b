/* A step of upwind advection, where the sign of the wind chooses a neighbour. */
// sizes: g->nx=170 g->ny=90 g->nz=30
// sizes: g->nx=256 g->ny=64 g->nz=32
// large: g->nx=250 g->ny=190 g->nz=90
// reuse: none
// call: &(struct grid){nx, ny, nz, ARRAY(double, nx * ny * nz), ARRAY(double, nx * ny * nz),
// call: ARRAY(double, nx * ny * nz)}, ARRAY(double, nx * ny * nz), ARRAY(double, nx * ny * nz)

struct grid {
    int nx, ny, nz;
    double *u, *v, *w;
};

void upwind(const struct grid *g, const double *q, double *next) {
    const int nx = g->nx, ny = g->ny, plane = nx * ny;
#pragma omp parallel for
    for (int k = 1; k < g->nz - 1; k++)
        for (int j = 1; j < ny - 1; j++)
            for (int i = 1; i < nx - 1; i++) {
                const int c = (k * ny + j) * nx + i;
                const double u = g->u[c] - 0.5, v = g->v[c] - 0.5, w = g->w[c] - 0.5;
                double change = u * (u > 0 ? q[c] - q[c - 1] : q[c + 1] - q[c]);
                change += v * (v > 0 ? q[c] - q[c - nx] : q[c + nx] - q[c]);
                if (w > 0)
                    change += w * (q[c] - q[c - plane]);
                else
                    change += w * (q[c + plane] - q[c]);
                next[c] = q[c] - 0.5 * change;
            }
}
