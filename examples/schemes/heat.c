/* The heat equation, u_t = k (u_xx + u_yy + u_zz), in a plate and in a block: forward steps and
 * central differences, with k dt / dx^2 = 1/8. */
#include "model.h"

#include <math.h>

enum { U };
static const double DIFFUSIVITY = 0.125;

TW_STAGE(conduct_in_plate, double) {
    double around = TW_NOW(U, -1) + TW_NOW(U, 1) + TW_NOW(U, 0, -1) + TW_NOW(U, 0, 1);
    TW_OUT(U) = (1 - 4 * DIFFUSIVITY) * TW_NOW(U) + DIFFUSIVITY * around;
}

TW_STAGE(conduct_in_block, double) {
    double around = TW_NOW(U, -1) + TW_NOW(U, 1) + TW_NOW(U, 0, -1) + TW_NOW(U, 0, 1) +
                    TW_NOW(U, 0, 0, -1) + TW_NOW(U, 0, 0, 1);
    TW_OUT(U) = (1 - 6 * DIFFUSIVITY) * TW_NOW(U) + DIFFUSIVITY * around;
}

static bool set_stages(simulation *s) {
    s->scheme.stages[0].update = s->scheme.size[2] ? conduct_in_block : conduct_in_plate;
    return true;
}

/* Between cold walls, half a sine wave along each axis keeps its shape and fades. */
static double fading_sines(const int64_t size[3], const int64_t at[3], int64_t step) {
    double value = 1;
    for (int axis = 0; axis < 3 && size[axis]; axis++) {
        const double k = M_PI / (double)(size[axis] - 1);
        value *= sin(k * (double)at[axis]) * exp(-DIFFUSIVITY * k * k * (double)step);
    }
    return value;
}

static double in_plate(int field, const int64_t at[3], int64_t step) {
    (void)field;
    return fading_sines(heat2d_model.size, at, step);
}

static double in_block(int field, const int64_t at[3], int64_t step) {
    (void)field;
    return fading_sines(heat3d_model.size, at, step);
}

const model heat2d_model = {
    .name = "heat2d",
    .title = "A plate cools between cold edges",
    .precision = TW_DOUBLE,
    .levels = {[U] = 2},
    .unknowns = 1,
    .set_stages = set_stages,
    .size = {65, 49},
    .steps = 400,
    .exact = in_plate,
    .tolerance = 1e-4,
};

const model heat3d_model = {
    .name = "heat3d",
    .title = "A block cools between cold faces",
    .precision = TW_DOUBLE,
    .levels = {[U] = 2},
    .unknowns = 1,
    .set_stages = set_stages,
    .size = {33, 25, 21},
    .steps = 100,
    .exact = in_block,
    .tolerance = 2e-3,
};
