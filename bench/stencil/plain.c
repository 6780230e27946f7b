#include "stencil/plain.h"

#include <string.h>

typedef struct sweep {
    int64_t nx, ny, nz, step;
    const tw_field *fields;
    const double *table;
    int threads;
} sweep;

static void heat2d(sweep s) {
    const double *restrict u = s.fields[0].levels[0];
    double *restrict next = s.fields[0].levels[1];
    const int64_t nx = s.nx, ny = s.ny;
#pragma omp parallel for num_threads(s.threads)
    for (int64_t y = 1; y < ny - 1; y++) {
#pragma omp simd
        for (int64_t i = y * nx + 1; i < y * nx + nx - 1; i++)
            next[i] = 0.5 * u[i] + 0.125 * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx]);
    }
}

/* The six numbers are the offsets of the neighbours. */
static inline double conducted(const double *u, int64_t west, int64_t east, int64_t south,
                               int64_t north, int64_t down, int64_t up) {
    return 0.25 * u[0] + 0.125 * (u[west] + u[east] + u[south] + u[north] + u[down] + u[up]);
}

static void heat3d(sweep s) {
    const double *restrict u = s.fields[0].levels[0];
    double *restrict next = s.fields[0].levels[1];
    const int64_t nx = s.nx, ny = s.ny, nz = s.nz, plane = nx * ny;
#pragma omp parallel for collapse(2) num_threads(s.threads)
    for (int64_t z = 1; z < nz - 1; z++)
        for (int64_t y = 1; y < ny - 1; y++) {
            const int64_t row = z * plane + y * nx;
#pragma omp simd
            for (int64_t i = row + 1; i < row + nx - 1; i++)
                next[i] = conducted(u + i, -1, 1, -nx, nx, -plane, plane);
        }
}

static void heat3d_periodic(sweep s) {
    const double *restrict u = s.fields[0].levels[0];
    double *restrict next = s.fields[0].levels[1];
    const int64_t nx = s.nx, ny = s.ny, nz = s.nz, plane = nx * ny;
#pragma omp parallel for collapse(2) num_threads(s.threads)
    for (int64_t z = 0; z < nz; z++)
        for (int64_t y = 0; y < ny; y++) {
            const int64_t first = z * plane + y * nx, last = first + nx - 1;
            const int64_t south = (y ? -1 : ny - 1) * nx, north = (y < ny - 1 ? 1 : -y) * nx;
            const int64_t down = (z ? -1 : nz - 1) * plane, up = (z < nz - 1 ? 1 : -z) * plane;
            next[first] = conducted(u + first, nx - 1, 1, south, north, down, up);
#pragma omp simd
            for (int64_t i = first + 1; i < last; i++)
                next[i] = conducted(u + i, -1, 1, south, north, down, up);
            next[last] = conducted(u + last, -1, 1 - nx, south, north, down, up);
        }
}

static inline float around(const float *p, int64_t d, int64_t row, int64_t plane) {
    return (p[-d] + p[d]) + (p[-d * row] + p[d * row]) + (p[-d * plane] + p[d * plane]);
}

static void wave(sweep s) {
    const float *restrict p = s.fields[0].levels[0], *restrict c2 = s.fields[1].levels[0];
    float *restrict other = s.fields[0].levels[1];
    const int64_t nx = s.nx, ny = s.ny, nz = s.nz, plane = nx * ny;
#pragma omp parallel for collapse(2) num_threads(s.threads)
    for (int64_t z = 4; z < nz - 4; z++)
        for (int64_t y = 4; y < ny - 4; y++) {
            const int64_t row = z * plane + y * nx;
#pragma omp simd
            for (int64_t i = row + 4; i < row + nx - 4; i++) {
                float laplacian = -205.0f / 24 * p[i] + 8.0f / 5 * around(p + i, 1, nx, plane) -
                                  1.0f / 5 * around(p + i, 2, nx, plane) +
                                  8.0f / 315 * around(p + i, 3, nx, plane) -
                                  1.0f / 560 * around(p + i, 4, nx, plane);
                other[i] = 2 * p[i] - other[i] + c2[i] * laplacian;
            }
        }
    other[nz / 2 * plane + ny / 2 * nx + nx / 2] += (float)s.table[s.step % 64];
}

/* Adds half the curl of one vector field to another, by differences with the points that lie
 * `side` (1 or -1) away. That sign also gives the two curls their opposite signs. */
static inline void add_curl(sweep s, const tw_field *to, const tw_field *of, int64_t side) {
    float *restrict tx = to[0].levels[0], *restrict ty = to[1].levels[0];
    float *restrict tz = to[2].levels[0];
    const float *restrict x = of[0].levels[0], *restrict y = of[1].levels[0];
    const float *restrict z = of[2].levels[0];
    const int64_t nx = s.nx, ny = s.ny, nz = s.nz, dx = side, dy = dx * nx, dz = dy * ny;
    const int64_t first = side < 0;
#pragma omp parallel for collapse(2) num_threads(s.threads)
    for (int64_t k = first; k < first + nz - 1; k++)
        for (int64_t j = first; j < first + ny - 1; j++) {
            const int64_t start = (k * ny + j) * nx + first;
#pragma omp simd
            for (int64_t i = start; i < start + nx - 1; i++) {
                const float xi = x[i], yi = y[i], zi = z[i];
                tx[i] += 0.5f * ((zi - z[i + dy]) - (yi - y[i + dz]));
                ty[i] += 0.5f * ((xi - x[i + dz]) - (zi - z[i + dx]));
                tz[i] += 0.5f * ((yi - y[i + dx]) - (xi - x[i + dy]));
            }
        }
}

static void fdtd(sweep s) {
    const tw_field *electric = s.fields, *magnetic = s.fields + 3;
    add_curl(s, magnetic, electric, 1);
    add_curl(s, electric, magnetic, -1);
}

static void transport(sweep s) {
    const double *restrict q = s.fields[0].levels[0], *restrict u = s.fields[1].levels[0];
    const double *restrict v = s.fields[2].levels[0], *restrict w = s.fields[3].levels[0];
    double *restrict other = s.fields[0].levels[1];
    const int64_t nx = s.nx, ny = s.ny, nz = s.nz, plane = nx * ny;
#pragma omp parallel for collapse(2) num_threads(s.threads)
    for (int64_t z = 1; z < nz - 1; z++)
        for (int64_t y = 1; y < ny - 1; y++) {
            const int64_t row = z * plane + y * nx;
            const double factor = s.table[z];
#pragma omp simd
            for (int64_t i = row + 1; i < row + nx - 1; i++)
                other[i] -= 0.01 * (u[i + 1] * q[i + 1] - u[i - 1] * q[i - 1]) +
                            0.0125 * (v[i + nx] * q[i + nx] - v[i - nx] * q[i - nx]) +
                            factor * (w[i + plane] * q[i + plane] - w[i - plane] * q[i - plane]);
        }
}

/* The library's leapfrog transport. Each cell has the air's flux through the faces before it, and
 * the table has the step over a cell's air mass. The fluxes out of a cell add up to zero, so its
 * own value drops out. */
static inline void carry(sweep s, bool wraps_along_x) {
    const double *restrict q = s.fields[0].levels[0], *restrict u = s.fields[1].levels[0];
    const double *restrict v = s.fields[2].levels[0], *restrict w = s.fields[3].levels[0];
    double *restrict other = s.fields[0].levels[1];
    const int64_t nx = s.nx, ny = s.ny, nz = s.nz, plane = nx * ny;
#pragma omp parallel for collapse(2) num_threads(s.threads)
    for (int64_t z = 1; z < nz - 1; z++)
        for (int64_t y = 1; y < ny - 1; y++) {
            const int64_t row = z * plane + y * nx;
            const double factor = s.table[z];
#pragma omp simd
            for (int64_t i = row + 1; i < row + nx - 1; i++)
                other[i] -=
                    factor * (u[i + 1] * q[i + 1] - u[i] * q[i - 1] + v[i + nx] * q[i + nx] -
                              v[i] * q[i - nx] + w[i + plane] * q[i + plane] - w[i] * q[i - plane]);
            if (wraps_along_x) {
                other[row] = other[row + nx - 2];
                other[row + nx - 1] = other[row + 1];
            }
        }
}

static void leapfrog(sweep s) { carry(s, false); }
static void leapfrog_periodic(sweep s) { carry(s, true); }

typedef void loop(sweep s);

static loop *find_loop(const char *name, tw_boundary boundary) {
    static const struct {
        const char *name;
        tw_boundary boundary;
        loop *step;
    } loops[] = {{"heat2d", TW_FIXED, heat2d},
                 {"heat3d", TW_FIXED, heat3d},
                 {"heat3d", TW_PERIODIC, heat3d_periodic},
                 {"wave", TW_FIXED, wave},
                 {"fdtd", TW_FIXED, fdtd},
                 {"transport", TW_FIXED, transport},
                 {"leapfrog", TW_FIXED, leapfrog},
                 {"leapfrog", TW_PERIODIC, leapfrog_periodic}};
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++)
        if (strcmp(name, loops[i].name) == 0 && boundary == loops[i].boundary)
            return loops[i].step;
    return NULL;
}

bool tw_plain_has(const char *name, tw_boundary boundary) { return find_loop(name, boundary); }

void tw_plain_run(const char *name, tw_scheme *scheme, const double *table, int64_t steps,
                  int threads) {
    loop *take_step = find_loop(name, scheme->boundaries[0]);
    const int64_t *size = scheme->size;
    void **levels = scheme->fields[0].levels;
    for (int64_t step = 0; step < steps; step++) {
        take_step((sweep){size[0], size[1], size[2], step, scheme->fields, table, threads});
        void *now = levels[0];
        if (levels[1])
            levels[0] = levels[1], levels[1] = now;
    }
}
