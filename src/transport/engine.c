/* The schemes, as the stencil engine sees them. A point of its grid is a cell, but it never cuts a
 * row, so that kernels can treat periodic ends, edges and poles by themselves. */
#include "transport/parts.h"

#include "base/arithmetic.h"
#include "base/float_mode.h"
#include "machine/topology.h"

/* Of PPM, along each axis. */
enum { PPM_REACH = 3 };

/* Its pass across the rows of a box repeats some work at both ends, so boxes are thick. */
enum { PPM_BOX_ROWS = 16, PPM_MOST_TILE_STEPS = 4 };

/* In a tile of leapfrog or upwind. More gain nothing, and risk losing the cache. */
enum { LEAST_LEAPS = 4, MOST_LEAPS = 12 };

static int first_wind_field(const tw_transport *run) {
    return run->batch * tw_fields_a_tracer(run);
}

/* Returns how many fields there are. Separable air is read at few cells, so it is listed only to
 * have its halos filled. */
static int list_winds(tw_transport *run) {
    int count = first_wind_field(run);
    for (int at = 0; at < 2 * TW_WIND_FIELDS; at++) {
        const tw_field *field = &run->moments[at / TW_WIND_FIELDS].fields[at % TW_WIND_FIELDS];
        if (field->levels[0] && !(at == TW_AIR && run->per_column_air && !run->ranks.plan))
            run->scheme.fields[count++] = *field;
    }
    return count;
}

/* The last batch may be short. Its spare places get other tracers' arrays, which it leaves alone.
 */
static void list_batch(tw_transport *run, int first) {
    const int count = run->setup.tracer_count, each = tw_fields_a_tracer(run);
    run->batch_first = first, run->batch_count = (int)tw_min(run->batch, count - first);
    for (int place = 0; place < run->batch; place++) {
        const tw_carried *tracer = &run->tracers[(first + place) % count];
        run->scheme.fields[each * place] = tracer->ratio;
        if (each > 1)
            run->scheme.fields[each * place + 1] = tracer->kept;
    }
}

static tw_reach reach_of(int64_t levels, int64_t rows) {
    return (tw_reach){1, {-TW_ANYWHERE, -levels, -rows}, {TW_ANYWHERE, levels, rows}};
}

/* With what it reads of the winds. */
static tw_box_update *add_stage(tw_transport *run, int number, const char *name,
                                tw_box_function *kernel, int64_t rows) {
    tw_box_update *update = &run->updates[number];
    *update = (tw_box_update){.update = {.name = name, .real_bytes = (int)run->real_bytes},
                              .run = kernel};
    for (int field = first_wind_field(run), end = list_winds(run); field < end; field++)
        update->reaches[field][TW_LEVEL_NOW_] =
            (tw_reach){.used = 1, .low[2] = -rows, .high[2] = rows};
    run->scheme.stages[number] =
        (tw_stage){.update = &update->update,
                   .data = run,
                   .ranges = {{0, run->scheme.size[0]}, {0, run->levels}, {0, run->ny}}};
    return update;
}

static const tw_reach IN_PLACE = {.used = 1};

static void declare_unsplit(tw_transport *run) {
    tw_box_update *step = add_stage(run, 0, tw_transport_scheme_name(run->setup.scheme),
                                    run->kernels->unsplit_stage, 1);
    for (int field = 0; field < first_wind_field(run); field++) {
        const bool kept = field % tw_fields_a_tracer(run);
        step->reaches[field][TW_LEVEL_NOW_] = kept ? IN_PLACE : reach_of(1, 1);
        step->reaches[field][TW_LEVEL_OUT_] = IN_PLACE;
    }
}

static void declare_split(tw_transport *run) {
    tw_box_update *before = add_stage(run, 0, "before_y", run->kernels->split_stages[0], 0),
                  *along = add_stage(run, 1, "along_y", run->kernels->split_stages[1], PPM_REACH),
                  *after = add_stage(run, 2, "after_y", run->kernels->split_stages[2], 0);
    before->changes_now = true;
    for (int field = 0; field < run->batch; field++) {
        before->reaches[field][TW_LEVEL_NOW_] = reach_of(TW_ANYWHERE, 0);
        along->reaches[field][TW_LEVEL_NOW_] = reach_of(0, PPM_REACH);
        along->reaches[field][TW_LEVEL_OUT_] = after->reaches[field][TW_LEVEL_OUT_] = IN_PLACE;
    }
}

static int64_t slab_bytes(tw_transport *run) {
    /* The floors are small, and so is the use of leapfrog's third array without a filter. */
    const int tracer_arrays = run->batch * (2 + (run->setup.filter > 0));
    const int wind_arrays = list_winds(run) - first_wind_field(run) - 1 - !run->steady;
    return (tracer_arrays + wind_arrays) * run->levels * run->width * run->real_bytes;
}

/* Tiles of whole slabs stream best, and take as many steps as keep them in the last cache. Where
 * that is too few for leapfrog, the engine's model cuts the levels too. */
static tw_stencil_options choose_tiling(tw_transport *run) {
    const tw_machine *machine = tw_topology();
    const tw_cache *cache = &machine->caches[machine->cache_levels - 1];
    const int64_t slabs =
        cache->bytes / 2 / tw_clamp(run->threads, 1, cache->cores) / slab_bytes(run);
    const int64_t band = run->ny / run->ranks.count / run->threads;
    run->is_beyond_cache = band > slabs;
    const bool split = run->setup.scheme == TW_PPM;
    const int64_t reach = split ? PPM_REACH : 1, rows = split ? PPM_BOX_ROWS : 1;
    if (!split && (slabs < LEAST_LEAPS + 2 || !run->is_beyond_cache))
        return (tw_stencil_options){0};
    /* The wedges between threads must fit too. */
    const int64_t steps = tw_min((slabs - rows - 1) / reach, band / (4 * reach));
    return (tw_stencil_options){
        .tile_steps = (int)tw_clamp(steps, 1, split ? PPM_MOST_TILE_STEPS : MOST_LEAPS),
        .tile[2] = run->is_beyond_cache ? rows : 0};
}

tw_status tw_plan_steps(tw_transport *run) {
    const int count = run->setup.tracer_count,
              most = (TW_MAX_FIELDS - 2 * TW_WIND_FIELDS) / tw_fields_a_tracer(run);
    run->batch = (int)tw_divide_up(count, tw_divide_up(count, most));
    run->scheme = (tw_scheme){.size = {run->lead + run->width, run->levels, run->ny + 1}};
    list_batch(run, 0);
    const bool split = run->setup.scheme == TW_PPM;
    (split ? declare_split : declare_unsplit)(run);
    const tw_stencil_options options = choose_tiling(run);
    return run->ranks.plan ? run->ranks.plan(&run->ranks, &run->scheme, &options, &run->stencil)
                           : tw_stencil_create(&run->scheme, &options, &run->stencil);
}

/* A plume's tails would otherwise be subnormal numbers, which are many times slower. */
tw_status tw_take_steps(tw_transport *run, int64_t first, int64_t end) {
    const uint64_t mode = tw_float_mode();
    tw_set_float_mode(mode | TW_FLUSH_SUBNORMALS);
    list_winds(run);
    tw_status status = TW_OK;
    for (int tracer = 0; tracer < run->setup.tracer_count && status == TW_OK;
         tracer += run->batch) {
        list_batch(run, tracer);
        run->scheme.step = first;
        status = tw_stencil_advance(run->stencil, end - first);
        for (int place = 0; place < run->batch_count; place++)
            run->tracers[tracer + place].ratio =
                run->scheme.fields[place * tw_fields_a_tracer(run)];
    }
    tw_set_float_mode(mode);
    return status;
}
