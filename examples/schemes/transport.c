/* A tracer in the wind, Q_t + (u Q)_x + (v Q)_y + (w Q)_sigma = 0: leapfrog steps and central
 * differences on uneven sigma levels, as in equation 1 of Mikushin (2010).
 *
 * The state Q is the mixing ratio times the surface pressure, and the levels' spacing enters as a
 * factor for each. So the update has no division. */
#include "model.h"

#include <math.h>

enum { Q, U, V, W };
static const double DT = 100, DX = 10e3, DY = 8e3; /* seconds and metres */

#define FLUX(wind, ...) (TW_NOW(wind, __VA_ARGS__) * TW_NOW(Q, __VA_ARGS__))

TW_STAGE(carry, double) {
    const double *level_factors = TW_DATA;
    double along_x = DT / DX * (FLUX(U, 1) - FLUX(U, -1));
    double along_y = DT / DY * (FLUX(V, 0, 1) - FLUX(V, 0, -1));
    double along_sigma = level_factors[TW_Z] * (FLUX(W, 0, 0, 1) - FLUX(W, 0, 0, -1));
    TW_OUT(Q) = TW_PREVIOUS(Q) - (along_x + along_y + along_sigma);
}

/* From 0 at the top to 1 at the ground, where the levels are three times as close. */
static double sigma_of(int64_t level, int64_t levels) {
    const double share = ((double)level + 0.5) / (double)levels;
    return share * (1.5 - 0.5 * share);
}

static bool set_stages(simulation *s) {
    const int64_t levels = s->scheme.size[2];
    if (!simulation_add_table(s, levels))
        return false;
    for (int64_t level = 1; level < levels - 1; level++)
        s->table[level] = 2 * DT / (sigma_of(level + 1, levels) - sigma_of(level - 1, levels));
    s->scheme.stages[0] = (tw_stage){.update = carry, .data = s->table};
    return true;
}

/* Along each axis, the wind is `speed` where a bell-shaped cloud starts, and changes at a constant
 * rate with distance. The cloud drifts and is stretched, but remains a bell of the same mass. */
static const struct {
    double start, width, speed, stretching;
} cloud[3] = {{240e3, 50e3, 10, 2e-5}, {210e3, 40e3, -5, -1e-5}, {0.5, 0.12, 1e-5, -2e-5}};

static double drifting_cloud(int field, const int64_t at[3], int64_t step) {
    const double place[3] = {DX * (double)at[0], DY * (double)at[1],
                             sigma_of(at[2], transport_model.size[2])};
    double value = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double rate = cloud[axis].stretching, distance = place[axis] - cloud[axis].start;
        if (field == U + axis)
            return cloud[axis].speed + rate * distance;
        const double growth = exp(rate * DT * (double)step);
        const double drift = cloud[axis].speed * (growth - 1) / rate;
        const double widths = (distance - drift) / (cloud[axis].width * growth);
        value *= exp(-0.5 * widths * widths) / growth;
    }
    return value;
}

const model transport_model = {
    .name = "transport",
    .title = "A cloud drifts and sinks through uneven levels",
    .precision = TW_DOUBLE,
    .levels = {[Q] = 2, [U] = 1, [V] = 1, [W] = 1},
    .unknowns = 1,
    .set_stages = set_stages,
    .size = {56, 48, 32},
    .steps = 50,
    .exact = drifting_cloud,
    .tolerance = 0.02,
};
