/* Sound from a point source, p_tt = c^2 (p_xx + p_yy + p_zz) + s(t) delta(x): second order in time
 * and eighth in space. The speed c varies by point. It is in cells a step, and must stay below
 * 0.45. */
#include "model.h"

#include <math.h>

enum { P, SPEED_SQUARED };
enum { STEPS_BETWEEN_SHOTS = 64 };

/* The six points at a distance along the axes. A macro keeps the offsets constant. */
#define AROUND(d)                                                                                  \
    ((TW_NOW(P, -(d)) + TW_NOW(P, d)) + (TW_NOW(P, 0, -(d)) + TW_NOW(P, 0, d)) +                   \
     (TW_NOW(P, 0, 0, -(d)) + TW_NOW(P, 0, 0, d)))

TW_STAGE(propagate, float) {
    float laplacian = -205.0f / 24 * TW_NOW(P) + 8.0f / 5 * AROUND(1) - 1.0f / 5 * AROUND(2) +
                      8.0f / 315 * AROUND(3) - 1.0f / 560 * AROUND(4);
    TW_OUT(P) = 2 * TW_NOW(P) - TW_PREVIOUS(P) + TW_NOW(SPEED_SQUARED) * laplacian;
}

TW_POINT_STAGE(shoot, float) {
    const double *signal = TW_DATA;
    TW_OUT(P) += (float)signal[TW_STEP % STEPS_BETWEEN_SHOTS];
}

/* Ricker's wavelet. */
static double pulse(double time) {
    const double peak_time = 30, period = 28, phase = M_PI * (time - peak_time) / period;
    return (1 - 2 * phase * phase) * exp(-phase * phase);
}

static bool set_stages(simulation *s) {
    if (!simulation_add_table(s, STEPS_BETWEEN_SHOTS))
        return false;
    for (int step = 0; step < STEPS_BETWEEN_SHOTS; step++)
        s->table[step] = pulse(step);
    for (int axis = 0; axis < 3; axis++)
        s->source[0][axis] = s->scheme.size[axis] / 2;
    s->scheme.stages[0] = (tw_stage){.update = propagate};
    s->scheme.stages[1] =
        (tw_stage){.update = shoot, .data = s->table, .points = s->source, .point_count = 1};
    return true;
}

/* In a uniform medium the pulse spreads as a shell, and falls off as 1 / r. That is infinite at
 * the source, so the nearest cells are not compared. */
static double spreading_shell(int field, const int64_t at[3], int64_t step) {
    const double speed = 0.3, nearest = 4;
    if (field == SPEED_SQUARED)
        return speed * speed;
    if (step <= 0)
        return 0;
    double r = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t from_source = at[axis] - wave_model.size[axis] / 2;
        r = hypot(r, (double)from_source);
    }
    return r < nearest ? NAN : pulse((double)step - r / speed) / (4 * M_PI * speed * speed * r);
}

const model wave_model = {
    .name = "wave",
    .title = "A pulse of sound spreads from a point",
    .precision = TW_SINGLE,
    .levels = {[P] = 2, [SPEED_SQUARED] = 1},
    .unknowns = 1,
    .set_stages = set_stages,
    .size = {43, 41, 42},
    .steps = 56,
    .exact = spreading_shell,
    .tolerance = 0.03,
};
