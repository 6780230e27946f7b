/* A run's arrays, and work on their rows. */
#include "transport/parts.h"

#include "base/arithmetic.h"
#include "base/float_mode.h"

#include <unistd.h>

enum { CELLS_A_THREAD = 16384 };

/* About what the planes and their balance take, in doubles for each column. */
enum { COLUMN_DOUBLES = 36 };

/* With one more, for the side after the last row. */
static int64_t stored_rows(const tw_transport *run) {
    return run->ranks.end - run->ranks.first + 2 * run->ranks.halo + 1;
}

static bool needs_field(const tw_transport *run, int moment, int field) {
    return !moment || (field == TW_AIR ? run->air_varies : !run->steady);
}

/* Allocation would succeed, and the process be killed when it uses the memory. */
static tw_status check_memory(const tw_transport *run) {
    const int arrays = 4 + 3 * !run->steady + run->air_varies +
                       run->setup.tracer_count * (1 + tw_fields_a_tracer(run));
    const double cell = (double)(arrays * run->real_bytes + 2 * sizeof(double));
    const double bytes = (double)run->nx * (cell * (double)(stored_rows(run) * run->levels) +
                                            (double)(COLUMN_DOUBLES * sizeof(double) * run->ny));
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes < memory)
        return TW_OK;
    return tw_fail(TW_NO_MEMORY, "the run needs %.3g GB of memory, and this machine has %.3g GB",
                   bytes / 1e9, memory / 1e9);
}

static bool allocate_field(const tw_transport *run, tw_field *field, int64_t levels, int arrays) {
    const int64_t size[] = {run->lead + run->width, levels, stored_rows(run)};
    return tw_field_allocate(field, run->setup.precision, size, arrays) == TW_OK;
}

static bool allocate_doubles(double **array, int64_t count) {
    return (*array = tw_allocate_zeroed(count, sizeof(double))) != NULL;
}

static bool allocate_moment(tw_transport *run, int number) {
    tw_moment *moment = &run->moments[number];
    moment->time = -1;
    for (int field = 0; field < TW_WIND_FIELDS; field++)
        if (needs_field(run, number, field) &&
            !allocate_field(run, &moment->fields[field], field == TW_FLOOR ? 1 : run->levels, 1))
            return false;
    moment->fields[TW_FLOOR].strides[1] = 0;
    return allocate_doubles(&moment->pressures, run->nx * run->ny);
}

static bool allocate_tracers(tw_transport *run) {
    const int count = run->setup.tracer_count;
    if (!(run->tracers = tw_allocate_zeroed(count, sizeof *run->tracers)))
        return false;
    for (int number = 0; number < count; number++) {
        tw_carried *t = &run->tracers[number];
        t->given = run->setup.tracers[number];
        t->decay = t->given.half_life > 0 ? M_LN2 / t->given.half_life : 0;
        if (!allocate_field(run, &t->ratio, run->levels, 2) ||
            (tw_fields_a_tracer(run) > 1 && !allocate_field(run, &t->kept, run->levels, 1)))
            return false;
    }
    run->tallies = tw_allocate_zeroed((run->ranks.end - run->ranks.first) * run->levels * count,
                                      sizeof *run->tallies);
    return run->tallies != NULL;
}

/* A side's wind needs the rows on both sides of it. */
static bool allocate_winds(tw_transport *run) {
    run->read_first = tw_max(run->ranks.first - 1, 0);
    run->read_rows = tw_min(run->ranks.end + 1, run->ny) - run->read_first;
    const int64_t levels = run->levels + tw_summed_levels(run);
    run->u = tw_allocate(levels * run->read_rows * (run->nx + 1), sizeof(double));
    run->v = tw_allocate(levels * (run->read_rows + 1) * run->nx, sizeof(double));
    return run->u && run->v && allocate_moment(run, 0) && allocate_moment(run, 1);
}

static bool allocate_planes(tw_transport *run) {
    const int64_t cells = run->nx * run->ny, sides = 2 * cells + run->nx + run->ny;
    run->group_widths = tw_allocate(run->ny, sizeof *run->group_widths);
    run->first_source = tw_allocate_zeroed(run->ny + 2, sizeof *run->first_source);
    run->sources = tw_allocate(run->setup.release_count, sizeof *run->sources);
    run->level_weights = tw_allocate(run->levels, sizeof *run->level_weights);
    return run->level_weights && run->group_widths && run->first_source && run->sources &&
           allocate_doubles(&run->depths, cells) && allocate_doubles(&run->surplus, cells) &&
           allocate_doubles(&run->first_pressures, cells) &&
           allocate_doubles(&run->pressure_weights, cells) &&
           allocate_doubles(&run->conductances, sides) && allocate_doubles(&run->flows, sides) &&
           allocate_doubles(&run->row_values, run->ny) &&
           allocate_doubles(&run->scratch, run->threads * TW_SCRATCH_ROWS * run->scratch_row);
}

tw_status tw_allocate_storage(tw_transport *run) {
    run->real_bytes = (int64_t)tw_precision_bytes(run->setup.precision);
    run->lead = TW_ALIGNMENT / run->real_bytes, run->width = tw_round_up(run->nx + 1, run->lead);
    run->threads = tw_threads();
    /* Room for a cache line before and after, in an odd number of lines. */
    const int64_t line = TW_ALIGNMENT / sizeof(double);
    run->scratch_row = ((tw_max(run->width, TW_LEAST_SCRATCH_ROW) / line + 2) | 1) * line;
    if (check_memory(run) != TW_OK)
        return TW_NO_MEMORY;
    return allocate_planes(run) && allocate_winds(run) && allocate_tracers(run)
               ? TW_OK
               : tw_fail_memory("the run");
}

void tw_free_storage(tw_transport *run) {
    for (int number = 0; run->tracers && number < run->setup.tracer_count; number++)
        tw_field_free(&run->tracers[number].ratio), tw_field_free(&run->tracers[number].kept);
    for (tw_moment *moment = run->moments; moment < run->moments + 2; moment++) {
        for (int field = 0; field < TW_WIND_FIELDS; field++)
            tw_field_free(&moment->fields[field]);
        tw_free(moment->pressures);
    }
    void *blocks[] = {run->tracers,
                      run->tallies,
                      run->u,
                      run->v,
                      run->group_widths,
                      run->first_source,
                      run->sources,
                      run->depths,
                      run->surplus,
                      run->first_pressures,
                      run->pressure_weights,
                      run->conductances,
                      run->flows,
                      run->row_values,
                      run->scratch,
                      run->level_weights,
                      run->per_column_air,
                      run->per_level_share};
    for (size_t block = 0; block < sizeof blocks / sizeof *blocks; block++)
        tw_free(blocks[block]);
}

typedef struct row_work {
    tw_transport *run;
    int64_t first, end;
    tw_row_job *job;
} row_work;

/* Neighbouring rows share winds, so each thread takes a band of them. */
static void work_on_band(void *context, int thread, int team) {
    const row_work *w = context;
    const int64_t rows = w->end - w->first;
    for (int64_t row = rows * thread / team; row < rows * (thread + 1) / team; row++)
        w->job(w->run, w->first + row, thread);
}

void tw_for_rows(tw_transport *run, int64_t first, int64_t end, tw_row_job *job) {
    const int threads = tw_threads_for((end - first) * run->levels * run->nx, CELLS_A_THREAD);
    const uint64_t mode = tw_float_mode();
    tw_set_float_mode(mode | TW_FLUSH_SUBNORMALS);
    tw_run_team((int)tw_min(threads, run->threads), work_on_band,
                &(row_work){run, first, end, job});
    tw_set_float_mode(mode);
}

void tw_for_own_rows(tw_transport *run, tw_row_job *job) {
    tw_for_rows(run, run->ranks.first, run->ranks.end, job);
}

void tw_share_rows(const tw_transport *run, double *values, int64_t length) {
    if (run->ranks.share_rows)
        run->ranks.share_rows(&run->ranks, values, run->ny, length);
}

double tw_sum_of_rows(const tw_transport *run) {
    tw_share_rows(run, run->row_values, 1);
    double sum = 0;
    for (int64_t y = 0; y < run->ny; y++)
        sum += run->row_values[y];
    return sum;
}

double tw_largest_of_rows(const tw_transport *run) {
    tw_share_rows(run, run->row_values, 1);
    double largest = 0;
    for (int64_t y = 0; y < run->ny; y++)
        largest = fmax(largest, run->row_values[y]);
    return largest;
}
