/* Maxwell's equations in a vacuum, H_t = -c curl E and E_t = c curl H, on Yee's staggered grid.
 * Each stage reads only what the other writes, so all six fields are updated in place.
 *
 * A component of E lies half a cell further along its own axis. One of H lies half a cell further
 * along the other two, and half a step earlier. */
#include "model.h"

#include <math.h>

enum { EX, EY, EZ, HX, HY, HZ };
static const float LIGHT_SPEED = 0.5f; /* in cells a step */

#define AHEAD(field, ...) (TW_NOW(field, __VA_ARGS__) - TW_NOW(field))
#define BEHIND(field, ...) (TW_NOW(field) - TW_NOW(field, __VA_ARGS__))

TW_STAGE(magnetic, float) {
    TW_OUT(HX) -= LIGHT_SPEED * (AHEAD(EZ, 0, 1, 0) - AHEAD(EY, 0, 0, 1));
    TW_OUT(HY) -= LIGHT_SPEED * (AHEAD(EX, 0, 0, 1) - AHEAD(EZ, 1, 0, 0));
    TW_OUT(HZ) -= LIGHT_SPEED * (AHEAD(EY, 1, 0, 0) - AHEAD(EX, 0, 1, 0));
}

TW_STAGE(electric, float) {
    TW_OUT(EX) += LIGHT_SPEED * (BEHIND(HZ, 0, -1, 0) - BEHIND(HY, 0, 0, -1));
    TW_OUT(EY) += LIGHT_SPEED * (BEHIND(HX, 0, 0, -1) - BEHIND(HZ, -1, 0, 0));
    TW_OUT(EZ) += LIGHT_SPEED * (BEHIND(HY, -1, 0, 0) - BEHIND(HX, 0, -1, 0));
}

static bool set_stages(simulation *s) {
    s->scheme.stages[0].update = magnetic;
    s->scheme.stages[1].update = electric;
    return true;
}

static double cross(const double a[3], const double b[3], int axis) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    return a[next] * b[last] - a[last] * b[next];
}

/* A plane wave that fits once along each side. Its direction k, E and H are at right angles. */
static double plane_wave(int field, const int64_t at[3], int64_t step) {
    const bool is_magnetic = field >= HX;
    const int component = field % 3;
    double k[3], e[3], phase = 0;
    for (int axis = 0; axis < 3; axis++) {
        k[axis] = 2 * M_PI / (double)fdtd_model.size[axis];
        phase += k[axis] * ((double)at[axis] + ((axis == component) != is_magnetic ? 0.5 : 0));
    }
    for (int axis = 0; axis < 3; axis++)
        e[axis] = cross(k, (double[]){3, -2, 1}, axis);
    const double wavenumber = hypot(hypot(k[0], k[1]), k[2]);
    phase -= LIGHT_SPEED * wavenumber * ((double)step - (is_magnetic ? 0.5 : 0));
    return cos(phase) * (is_magnetic ? cross(k, e, component) / wavenumber : e[component]);
}

const model fdtd_model = {
    .name = "fdtd",
    .title = "Light crosses a periodic box at a slant",
    .precision = TW_SINGLE,
    .levels = {1, 1, 1, 1, 1, 1},
    .unknowns = 6,
    .set_stages = set_stages,
    .size = {32, 28, 24},
    .steps = 40,
    .boundary = TW_PERIODIC,
    .exact = plane_wave,
    .tolerance = 0.01,
};
