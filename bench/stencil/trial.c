#include "stencil/trial.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/real.h"
#include "stencil/pattern.h"
#include "stencil/plain.h"

#include <float.h>
#include <math.h>

/* The schemes are stable, so that errors at worst add up. */
enum { ROUNDINGS_A_STEP = 16 };

/* The coefficients all draw the same numbers, as the winds must. */
static void draw_patterns(const tw_trial *trial, uint64_t seed) {
    const tw_workload *w = trial->grid.workload;
    for (int field = 0; field < tw_workload_fields(w); field++) {
        uint64_t state = tw_mix(tw_mix(seed) + (field < w->model->unknowns ? field + 1 : 0));
        const double low = w->ranges[field][0], high = w->ranges[field][1];
        for (int i = 0; i < TW_PATTERN_LENGTH; i++)
            tw_store_real(trial->patterns, w->model->precision, field * TW_PATTERN_LENGTH + i,
                          low + (high - low) * tw_random_unit(&state));
    }
}

void tw_trial_reset(const tw_trial *trial, const simulation *s) {
    const int64_t length = s->scheme.size[0];
    for (int field = 0; s->model->levels[field]; field++)
        for (int level = 0; level < s->model->levels[field]; level++)
            for (int64_t row = 0; row < simulation_rows(s); row++)
                tw_repeat_pattern(simulation_row(s, field, level, row), trial->patterns, field,
                                  row * length, length, model_real_bytes(s->model));
}

tw_status tw_trial_run(const tw_trial *trial, simulation *s) {
    s->scheme.step = 0;
    return tw_stencil_run(&s->scheme, trial->grid.steps, NULL);
}

void tw_trial_store(const tw_trial *trial, const simulation *s, char *result) {
    const int64_t bytes = trial->grid.size[0] * model_real_bytes(s->model);
    for (int field = 0; field < s->model->unknowns; field++)
        for (int64_t row = 0; row < simulation_rows(s); row++, result += bytes)
            memcpy(result, simulation_row(s, field, 0, row), bytes);
}

tw_status tw_trial_create(tw_trial *trial, const tw_grid *grid, uint64_t seed) {
    const model *m = grid->workload->model;
    const int64_t real = model_real_bytes(m);
    *trial =
        (tw_trial){.grid = *grid,
                   .pattern_bytes = tw_workload_fields(grid->workload) * real * TW_PATTERN_LENGTH,
                   .result_bytes = m->unknowns * tw_grid_points(grid) * real};
    trial->patterns = tw_allocate(trial->pattern_bytes, 1);
    trial->expected = tw_allocate(trial->result_bytes, 1);
    if (!trial->patterns || !trial->expected ||
        !simulation_create(&trial->padded, m, grid->size, grid->boundary, false) ||
        !simulation_create(&trial->packed, m, grid->size, grid->boundary, true))
        return tw_fail_memory(tw_grid_name(grid).text);
    draw_patterns(trial, seed);
    tw_trial_reset(trial, &trial->packed);
    tw_plain_run(m->name, &trial->packed.scheme, trial->packed.table, grid->steps, tw_threads());
    tw_trial_store(trial, &trial->packed, trial->expected);
    return TW_OK;
}

void tw_trial_free(tw_trial *trial) {
    simulation_free(&trial->padded);
    simulation_free(&trial->packed);
    tw_free(trial->patterns);
    tw_free(trial->expected);
}

static tw_status fail_at(const tw_grid *grid, int64_t index, double value, double expected) {
    const long long point = index % tw_grid_points(grid), row = point / grid->size[0];
    return tw_fail(TW_NOT_CONVERGED, "field %d at (%lld, %lld, %lld) is %.17g, not %.17g",
                   (int)(index / tw_grid_points(grid)), point % grid->size[0], row % grid->size[1],
                   row / grid->size[1], value, expected);
}

tw_status tw_trial_check(const tw_trial *trial, const char *result, bool exactly) {
    const model *m = trial->grid.workload->model;
    const double epsilon = m->precision == TW_SINGLE ? FLT_EPSILON : DBL_EPSILON;
    const double tolerance = exactly ? 0 : ROUNDINGS_A_STEP * epsilon * (double)trial->grid.steps;
    const int64_t count = trial->result_bytes / model_real_bytes(m);
    for (int64_t i = 0; i < count; i++) {
        const double value = tw_load_real(result, m->precision, i);
        const double expected = tw_load_real(trial->expected, m->precision, i);
        if (!(fabs(value - expected) <= tolerance * (1 + fabs(expected))))
            return fail_at(&trial->grid, i, value, expected);
    }
    return TW_OK;
}
