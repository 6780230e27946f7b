/* The contests of the transport benchmark. Each adds one case to the groups named. */
#ifndef TW_BENCH_TRANSPORT_CASES_H
#define TW_BENCH_TRANSPORT_CASES_H

#include "harness/record.h"
#include "transport/input.h"

/* Leapfrog steps against the plain loop and Devito. */
tw_status tw_run_leapfrog(tw_board *board, const tw_transport_input *input,
                          const char *const *groups);
/* Those of the plain loop's arrays. */
int64_t tw_leapfrog_bytes(const tw_transport_input *input);

/* The default scheme against PyMPDATA, for one turn of a field. */
tw_status tw_run_turn(tw_board *board, const tw_transport_input *input, const char *const *groups);

/* A whole run of 24 hours, or as long as the winds last, timed by its phases. */
tw_status tw_run_day(tw_board *board, const char *name, const tw_winds *winds,
                     tw_transport_scheme scheme, const char *const *groups);

/* The least that one step must do: its arithmetic, as time tiles can spare it nearly all reading.
 */
static inline tw_work tw_transport_step_work(tw_transport_scheme scheme, const tw_wind_grid *grid) {
    static const double along_an_axis[] = {[TW_PPM] = 40, [TW_LEAPFROG] = 4, [TW_UPWIND] = 4};
    const double operations = 1 + along_an_axis[scheme] * (grid->levels > 1 ? 3 : 2);
    return (tw_work){1, 0, operations * (double)(grid->nx * grid->ny * grid->levels)};
}

#endif
