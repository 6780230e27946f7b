/* Decay that is too slow for single precision to see in one step. Kernels apply any other. */
#include "transport/parts.h"

/* Of a tracer in a stretch. What enters during the stretch loses up to this share too much. */
static const double SLIGHT_LOSS = 1e-4;

/* Less than this in a step is lost in rounding, or much changed by it. */
static const double LEAST_STEP_LOSS = 1e-6;

double tw_decay_horizon(const tw_transport *run) {
    const double dt = run->setup.dt > 0 ? run->setup.dt : tw_stable_step(run);
    double fastest = 0;
    for (const tw_carried *t = run->tracers; t < run->tracers + run->setup.tracer_count; t++)
        if (run->setup.precision == TW_SINGLE && t->decay * dt < LEAST_STEP_LOSS)
            fastest = fmax(fastest, t->decay);
    return fastest > 0 ? run->info.time + floor(0.9 * SLIGHT_LOSS / fastest / dt) * dt : INFINITY;
}

void tw_plan_decay(tw_transport *run, double seconds) {
    for (tw_carried *t = run->tracers; t < run->tracers + run->setup.tracer_count; t++)
        t->stepwise_decay =
            run->setup.precision == TW_SINGLE && t->decay * seconds < SLIGHT_LOSS ? 0 : t->decay;
}

/* With the ghosts at the rows' ends. */
static void scale_slab(tw_transport *run, int64_t y, int thread) {
    (void)thread;
    const tw_carried *t = run->in_hand;
    for (int array = 0; array < (run->stretch.leaps ? 3 : 1); array++) {
        for (int64_t level = 0; level < run->levels; level++) {
            float *row = tw_row_of(run, array < 2 ? &t->ratio : &t->kept, array % 2, y, level);
            for (int64_t x = -1; x <= run->nx; x++)
                row[x] = (float)(run->share_left * row[x]);
        }
    }
}

void tw_finish_decay(tw_transport *run, double seconds) {
    for (const tw_carried *t = run->tracers; t < run->tracers + run->setup.tracer_count; t++) {
        run->in_hand = t, run->share_left = exp(-t->decay * seconds);
        if (t->stepwise_decay < t->decay)
            tw_for_own_rows(run, scale_slab);
    }
}
