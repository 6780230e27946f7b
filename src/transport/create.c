/* Making a run, part by part. */
#include "transport/parts.h"

#include "base/arithmetic.h"
#include "simd/variants.h"

TW_DEFINE_VARIANTS(tw_transport_kernels);

/* One step of PPM reaches three rows. More lets a time tile take several steps. */
enum { LEAST_HALO = 3, MOST_HALO = 12, ROWS_A_HALO_ROW = 8 };

static tw_status choose_kernels(tw_transport *run) {
    tw_isa isa;
    const tw_status status = tw_isa_select(&isa);
    if (status == TW_OK)
        run->kernels = tw_transport_kernels_variants[isa][run->setup.precision];
    return status;
}

static tw_status take_rows(tw_transport *run) {
    tw_ranks *r = &run->ranks;
    if (r->count > run->ny)
        return tw_fail(TW_BAD_INPUT, "%d processes cannot share the %lld rows of the grid",
                       r->count, (long long)run->ny);
    r->first = tw_first_row_of(r->rank, r->count, run->ny);
    r->end = tw_first_row_of(r->rank + 1, r->count, run->ny);
    r->halo = r->plan ? tw_clamp(run->ny / r->count / ROWS_A_HALO_ROW, LEAST_HALO, MOST_HALO) : 0;
    return TW_OK;
}

static tw_status measure_grid(tw_transport *run) {
    const tw_status status = tw_geometry_create(&run->winds->grid, &run->geometry);
    run->info.cells = run->nx * run->ny * run->levels, run->info.periodic = run->geometry.periodic;
    return status == TW_OK ? TW_OK : tw_fail(status, "%s: %s", tw_winds_name(run), tw_last_error());
}

static tw_status enter_first_interval(tw_transport *run) {
    return tw_enter_interval(run, tw_interval_at(run, 0));
}

static tw_status lay_ground(tw_transport *run, double duration) {
    tw_air_balance_free(run->balance);
    run->balance = NULL, run->has_fluxes = false;
    tw_status status = tw_agree(&run->ranks, tw_find_ground(run, duration));
    if (status == TW_OK)
        status = tw_agree(&run->ranks, tw_link_columns(run));
    return status == TW_OK ? enter_first_interval(run) : status;
}

/* The ground depends on how long the run is, and the length of a number of steps on the ground. */
static tw_status find_first_fluxes(tw_transport *run) {
    run->longest_step = INFINITY;
    const tw_status status = lay_ground(run, tw_asked_duration(run));
    if (status != TW_OK || tw_asked_duration(run) > 0 || !run->ground_may_rise)
        return status;
    run->longest_step = tw_stable_step(run);
    return lay_ground(run, (double)run->setup.steps * run->longest_step);
}

tw_status tw_transport_create_in(const tw_transport_setup *setup, const tw_ranks *ranks,
                                 tw_transport **created) {
    static tw_status (*const parts[])(tw_transport *) = {
        tw_check_setup,       choose_kernels,    take_rows,         tw_allocate_storage,
        measure_grid,         find_first_fluxes, tw_place_releases, tw_settle_step,
        enter_first_interval, tw_separate_air,   tw_plan_steps};
    tw_transport *run = tw_allocate_zeroed(1, sizeof *run);
    tw_status status = !setup || !created
                           ? tw_fail(TW_BAD_INPUT, "%s is null", setup ? "run" : "setup")
                       : run ? TW_OK
                             : tw_fail_memory("the run");
    if (run)
        run->ranks = *ranks, run->read_time = -1;
    if (status == TW_OK)
        run->setup = *setup;
    status = tw_agree(ranks, status);
    if (!run && ranks->release)
        ranks->release(ranks);
    for (size_t part = 0; part < sizeof parts / sizeof *parts && status == TW_OK; part++)
        status = tw_agree(ranks, parts[part](run));
    if (status == TW_OK)
        tw_fill_tracers(run);
    else
        tw_transport_free(run);
    if (created)
        *created = status == TW_OK ? run : NULL;
    return status;
}

tw_status tw_transport_create(const tw_transport_setup *setup, tw_transport **run) {
    return tw_transport_create_in(setup, &(tw_ranks){.count = 1}, run);
}

void tw_transport_free(tw_transport *run) {
    if (!run)
        return;
    tw_stencil_free(run->stencil), tw_air_balance_free(run->balance);
    tw_geometry_free(&run->geometry), tw_free_storage(run);
    if (run->ranks.release)
        run->ranks.release(&run->ranks);
    tw_free(run);
}

tw_transport_info tw_transport_describe(const tw_transport *run) {
    if (!run)
        return (tw_transport_info){0};
    tw_transport_info info = run->info;
    info.duration = run->setup.duration, info.steps = tw_steps_so_far(run);
    info.stable_dt = tw_stable_step(run);
    info.dt = run->setup.dt > 0  ? run->setup.dt
              : run->steps_taken ? run->stretch.dt
                                 : fmin(info.stable_dt, info.duration);
    return info;
}
