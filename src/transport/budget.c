/* How much of each tracer there is, and where the rest went. */
#include "transport/parts.h"

#include "base/real.h"

static void weigh_slab(tw_transport *run, int64_t y, int thread) {
    const int64_t nx = run->nx;
    const tw_precision precision = run->setup.precision;
    double *restrict air = tw_scratch(run, thread, 0), *restrict columns =
                                                           tw_scratch(run, thread, 1);
    for (int64_t x = 0; x < nx; x++)
        columns[x] = 0;
    for (int64_t level = 0; level < run->levels; level++) {
        const void *row = tw_row_of(run, &run->in_hand->ratio, 0, y, level);
        tw_get_air_row(run, y, level, air);
        for (int64_t x = 0; x < nx; x++)
            columns[x] += air[x] * tw_load_real(row, precision, x);
    }
    double sum = 0;
    for (int64_t x = 0; x < nx; x++)
        sum += columns[x];
    run->row_values[y] = sum;
}

double tw_tracer_mass(tw_transport *run, int tracer) {
    run->in_hand = &run->tracers[tracer];
    tw_for_own_rows(run, weigh_slab);
    return tw_sum_of_rows(run);
}

/* Takes one number from the tallies of all rows, and leaves 0 there. */
static double take_total(tw_transport *run, int tracer, bool earlier, int way) {
    for (int64_t y = run->ranks.first; y < run->ranks.end; y++) {
        run->row_values[y] = 0;
        for (int64_t level = 0; level < run->levels; level++) {
            tw_tally *tally = tw_tally_of(run, y, level, tracer);
            double *value = &(earlier ? tally->earlier : tally->now)[way];
            run->row_values[y] += *value, *value = 0;
        }
    }
    return tw_sum_of_rows(run);
}

void tw_collect_tallies(tw_transport *run, int64_t steps) {
    for (int tracer = 0; tracer < run->setup.tracer_count; tracer++) {
        tw_tally *total = &run->tracers[tracer].tally;
        /* What crossed before passes between leapfrog's levels too. */
        for (int64_t index = 0; index < steps && run->stretch.leaps; index++) {
            const tw_step step = tw_step_of(&run->stretch, index);
            tw_tally_step(total, &step, (double[TW_WAYS]){0});
        }
        for (int way = 0; way < TW_WAYS; way++) {
            total->now[way] += take_total(run, tracer, false, way);
            total->earlier[way] += run->stretch.leaps ? take_total(run, tracer, true, way) : 0;
        }
    }
}

tw_status tw_transport_budget(tw_transport *run, int tracer, tw_budget *budget) {
    if (!run || !budget)
        return tw_fail(TW_BAD_INPUT, "%s is null", run ? "budget" : "run");
    if (tracer < 0 || tracer >= run->setup.tracer_count)
        return tw_fail(TW_BAD_INPUT, "there is no tracer %d", tracer);
    if (tw_check_air(run) != TW_OK)
        return TW_BAD_INPUT;
    tw_begin_run(run);
    const tw_carried *t = &run->tracers[tracer];
    const double in = t->tally.now[TW_INWARDS], out = t->tally.now[TW_OUTWARDS];
    /* A negative amount, as in leapfrog's ripples, counts as going the other way. */
    *budget = (tw_budget){.start = t->start,
                          .now = run->steps_taken ? tw_tracer_mass(run, tracer) : t->start,
                          .inflow = fmax(in, 0) + fmax(-out, 0),
                          .released = t->released,
                          .outflow = fmax(out, 0) + fmax(-in, 0)};
    const double rest = budget->start + in + budget->released - out - budget->now;
    /* Only a negative tracer loses a negative mass; otherwise that is rounding. */
    if (t->decay > 0 && (rest > 0 || budget->now < 0 || budget->start + in < 0))
        budget->decayed = rest;
    return TW_OK;
}
