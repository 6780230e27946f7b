/* Runs a model from its known solution, and says how far from it the scheme ends.
 *
 *     cc -O2 main.c simulation.c heat.c wave.c fdtd.c transport.c -ltilewright -lm -o schemes
 *     ./schemes wave */
#include "model.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const model *const models[] = {&heat2d_model, &heat3d_model,    &wave_model,
                                      &fdtd_model,   &transport_model, NULL};

static double exact_at(const simulation *s, int field, int64_t row, int64_t x, int64_t step) {
    const int64_t height = s->scheme.size[1];
    return s->model->exact(field, (int64_t[]){x, row % height, row / height}, step);
}

/* Level 1 is the step before the first. */
static void start_level(const simulation *s, int field, int level) {
    for (int64_t row = 0; row < simulation_rows(s); row++) {
        void *values = simulation_row(s, field, level, row);
        for (int64_t x = 0; x < s->scheme.size[0]; x++) {
            const double value = exact_at(s, field, row, x, -level);
            if (s->model->precision == TW_SINGLE)
                ((float *)values)[x] = (float)value;
            else
                ((double *)values)[x] = value;
        }
    }
}

/* The largest error as a share of the largest value. */
static double error_of(const simulation *s, int field) {
    double error = 0, largest = 0;
    for (int64_t row = 0; row < simulation_rows(s); row++) {
        const void *values = simulation_row(s, field, 0, row);
        for (int64_t x = 0; x < s->scheme.size[0]; x++) {
            const double exact = exact_at(s, field, row, x, s->scheme.step);
            const double value = s->model->precision == TW_SINGLE ? ((const float *)values)[x]
                                                                  : ((const double *)values)[x];
            error = isfinite(value) ? fmax(error, fabs(value - exact)) : INFINITY;
            largest = fmax(largest, fabs(exact));
        }
    }
    return error / largest;
}

static bool run(simulation *s) {
    const model *m = s->model;
    for (int field = 0; m->levels[field]; field++)
        for (int level = 0; level < m->levels[field]; level++)
            start_level(s, field, level);
    if (tw_stencil_run(&s->scheme, m->steps, NULL) != TW_OK) {
        fprintf(stderr, "%s\n", tw_last_error());
        return false;
    }
    double error = 0;
    for (int field = 0; field < m->unknowns; field++)
        error = fmax(error, error_of(s, field));
    printf("%s.\nAfter %lld steps the error is %.2g%%, which is %s the %g%% allowed.\n", m->title,
           (long long)m->steps, 100 * error, error <= m->tolerance ? "within" : "beyond",
           100 * m->tolerance);
    return error <= m->tolerance;
}

int main(int count, char **arguments) {
    const model *const *m = models;
    while (*m && (count != 2 || strcmp(arguments[1], (*m)->name) != 0))
        m++;
    if (!*m) {
        fprintf(stderr, "Name one of:\n");
        for (m = models; *m; m++)
            fprintf(stderr, "  %-10s %s\n", (*m)->name, (*m)->title);
        return 2;
    }
    simulation s;
    const bool created = simulation_create(&s, *m, (*m)->size, (*m)->boundary, false);
    if (!created)
        fprintf(stderr, "Not enough memory\n");
    const bool agrees = created && run(&s);
    simulation_free(&s);
    return agrees ? 0 : 1;
}
