/* A day's plume in a jet that weakens with time, on winds from the program's own formula. */
#include <tilewright.h>

#include <stdio.h>

enum { NX = 72, NY = 37, LEVELS = 3 };

static tw_status jet(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                     double *v) {
    const double *latitudes = context;
    for (int level = 0; level < LEVELS; level++)
        for (int64_t y = first_row; y < first_row + rows; y++)
            for (int x = 0; x < NX; x++)
                *u++ = (time ? 20 : 40) * (1 - latitudes[y] * latitudes[y] / (90 * 90)), *v++ = 0;
    return TW_OK;
}

int main(void) {
    double longitudes[NX], latitudes[NY], interfaces[LEVELS + 1] = {0, 3e4, 7e4, 1e5},
                                                              times[] = {0, 86400};
    for (int x = 0; x < NX; x++)
        longitudes[x] = 5 * x;
    for (int y = 0; y < NY; y++)
        latitudes[y] = 5 * y - 90;
    const tw_winds winds = {
        .grid = {TW_GRID_LON_LAT, NX, NY, LEVELS, longitudes, latitudes, .a = interfaces},
        .time_count = 2,
        .times = times,
        .context = latitudes,
        .read = jet};
    const tw_tracer tracer = {.half_life = 43200};
    const tw_release stack = {.x = 10, .y = 45, .pressure = 500e2, .amount = 100};
    const tw_transport_setup setup = {.winds = &winds,
                                      .duration = 86400,
                                      .tracer_count = 1,
                                      .tracers = &tracer,
                                      .release_count = 1,
                                      .releases = &stack};
    tw_transport *run;
    tw_budget budget;
    const bool failed = tw_transport_create(&setup, &run) != TW_OK ||
                        tw_transport_advance(run, setup.duration) != TW_OK ||
                        tw_transport_budget(run, 0, &budget) != TW_OK;
    if (failed)
        puts(tw_last_error());
    else
        printf("%.6f kg are left, and %.6f kg have decayed.\n", budget.now, budget.decayed);
    tw_transport_free(run);
    return failed;
}
