/* Keeping a bounded record of a run. */
#include "report/plume_record.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "report/html/page.h"

#include <stdlib.h>
#include <string.h>

/* In all frames and tracers: 256 MiB, which is 16 frames at the least. */
enum { MOST_BURDENS = 16 * TW_PLUME_DRAWN * TW_MAP_CELLS };

static double *copy_or_zeros(const double *values, int64_t count) {
    double *copy = tw_allocate_zeroed(count, sizeof *copy);
    return copy && values ? memcpy(copy, values, count * sizeof *copy) : copy;
}

static tw_status fill(tw_plume *plume, const tw_wind_grid *grid, const double *cell_areas,
                      const char *const *names) {
    tw_status status = tw_map_grid_create(grid, cell_areas, &plume->map);
    if (status != TW_OK)
        return status;
    int64_t burdens_a_frame = plume->drawn * plume->map.nx * plume->map.ny;
    plume->capacity = tw_min(MOST_BURDENS / burdens_a_frame, TW_PLUME_FRAMES);
    plume->a = copy_or_zeros(grid->a, grid->levels + 1);
    plume->b = copy_or_zeros(grid->b, grid->levels + 1);
    plume->names = json_array();
    plume->facts = json_object();
    for (int tracer = 0; tracer < plume->tracer_count; tracer++)
        json_array_append_new(plume->names, tw_json_text(names[tracer]));
    for (int tracer = 0; tracer < plume->drawn; tracer++)
        plume->tracers[tracer].ratios = tw_spread_empty();
    return plume->a && plume->b && plume->names && plume->facts ? TW_OK
                                                                : tw_fail_memory("the report");
}

tw_status tw_plume_create(const tw_wind_grid *grid, const double *cell_areas, int tracer_count,
                          const char *const *tracer_names, tw_plume **plume) {
    *plume = NULL;
    if (tw_picture_available() != TW_OK)
        return TW_UNAVAILABLE;
    if (tracer_count < 1 || grid->nx < 1 || grid->ny < 1 || grid->levels < 1)
        return tw_fail(TW_BAD_INPUT, "a report needs at least one tracer and one cell");
    tw_plume *made = tw_allocate_zeroed(1, sizeof *made);
    if (!made)
        return tw_fail_memory("the report");
    made->nx = grid->nx;
    made->ny = grid->ny;
    made->levels = grid->levels;
    made->tracer_count = tracer_count;
    made->drawn = tw_min(tracer_count, TW_PLUME_DRAWN);
    made->stride = 1;
    tw_status status = fill(made, grid, cell_areas, tracer_names);
    if (status == TW_OK)
        *plume = made;
    else
        tw_plume_free(made);
    return status;
}

static void free_frame(tw_plume_frame *frame) {
    for (int tracer = 0; tracer < TW_PLUME_DRAWN; tracer++) {
        tw_free(frame->fields[tracer].burden);
        tw_free(frame->fields[tracer].layer_masses);
    }
    tw_free(frame->budgets);
}

void tw_plume_free(tw_plume *plume) {
    if (!plume)
        return;
    for (int frame = 0; frame < plume->frame_count; frame++)
        free_frame(&plume->frames[frame]);
    tw_map_grid_free(&plume->map);
    tw_free(plume->a);
    tw_free(plume->b);
    json_decref(plume->names);
    json_decref(plume->facts);
    tw_free(plume);
}

static void drop_frames_off_stride(tw_plume *plume) {
    int kept = 0;
    for (int frame = 0; frame < plume->frame_count; frame++) {
        if (plume->frames[frame].number % plume->stride == 0)
            plume->frames[kept++] = plume->frames[frame];
        else
            free_frame(&plume->frames[frame]);
    }
    plume->frame_count = kept;
}

static bool allocate_frame(const tw_plume *plume, tw_plume_frame *frame) {
    frame->budgets = tw_allocate_zeroed(plume->tracer_count, sizeof *frame->budgets);
    if (!frame->budgets)
        return false;
    for (int tracer = 0; tracer < plume->tracer_count; tracer++)
        frame->budgets[tracer] = (tw_budget){NAN, NAN, NAN, NAN, NAN, NAN};
    for (tw_plume_field *field = frame->fields; field < frame->fields + plume->drawn; field++) {
        field->burden = tw_allocate_zeroed(plume->map.nx * plume->map.ny, sizeof *field->burden);
        field->layer_masses = tw_allocate_zeroed(plume->levels, sizeof *field->layer_masses);
        field->ratios = tw_spread_empty();
        if (!field->burden || !field->layer_masses)
            return false;
    }
    return true;
}

tw_status tw_plume_begin_frame(tw_plume *plume, double seconds, const char *date) {
    tw_plume_frame frame = {.number = plume->frames_given,
                            .seconds = seconds,
                            .date = tw_text_of("%s", date ? date : "")};
    if (!allocate_frame(plume, &frame)) {
        free_frame(&frame);
        return tw_fail_memory("the report");
    }
    drop_frames_off_stride(plume);
    if (plume->frame_count == plume->capacity) {
        plume->stride *= 2;
        drop_frames_off_stride(plume);
    }
    plume->frames[plume->frame_count++] = frame;
    plume->frames_given++;
    return TW_OK;
}

typedef struct layer_sums {
    double air, tracer, negative;
    tw_spread ratios;
} layer_sums;

static void add_row(const tw_plume *plume, const double *ratios, const double *air,
                    const double *areas, float *burdens, layer_sums *sums) {
    for (int64_t column = 0, cell = 0; column < plume->nx; cell++) {
        double in_block = 0;
        for (int64_t end = tw_min(column + plume->map.block_x, plume->nx); column < end; column++) {
            if (!(air[column] > 0))
                continue;
            double mass = ratios[column] * air[column];
            in_block += mass;
            sums->air += air[column];
            sums->negative += mass < 0 ? mass : 0;
            tw_spread_add(&sums->ratios, ratios[column]);
        }
        sums->tracer += in_block;
        burdens[cell] += (float)(in_block / areas[cell]);
    }
}

static void widen(tw_spread *spread, const tw_spread *other) {
    tw_spread_add(spread, other->least);
    tw_spread_add(spread, other->most);
}

void tw_plume_add_level(tw_plume *plume, int tracer, int64_t level, const double *mixing_ratio,
                        const double *air_mass) {
    if (tracer >= plume->drawn)
        return;
    tw_plume_frame *frame = &plume->frames[plume->frame_count - 1];
    tw_plume_field *field = &frame->fields[tracer];
    layer_sums sums = {.ratios = tw_spread_empty()};
    for (int64_t row = 0; row < plume->ny; row++) {
        int64_t given = row * plume->nx, kept = row / plume->map.block_y * plume->map.nx;
        add_row(plume, mixing_ratio + given, air_mass + given, plume->map.areas + kept,
                field->burden + kept, &sums);
    }
    field->layer_masses[level] = sums.tracer;
    field->negative_mass += sums.negative;
    frame->air_mass += tracer == 0 ? sums.air : 0;
    widen(&field->ratios, &sums.ratios);
    widen(&plume->tracers[tracer].ratios, &sums.ratios);
}

void tw_plume_add_budget(tw_plume *plume, int tracer, const tw_budget *budget) {
    tw_plume_latest(plume)->budgets[tracer] = *budget;
}

void tw_plume_add_release(tw_plume *plume, const tw_release *release) {
    if (release->tracer >= plume->drawn)
        return;
    tw_plume_tracer *tracer = &plume->tracers[release->tracer];
    if (tracer->release_count < TW_PLUME_RELEASES)
        tracer->releases[tracer->release_count] = *release;
    tracer->release_count++;
}

void tw_plume_add_fact(tw_plume *plume, const char *heading, const char *label, const char *text) {
    json_t *rows = json_object_get(plume->facts, heading);
    if (!rows)
        rows = tw_json_add_array(plume->facts, heading);
    json_array_append_new(rows, tw_json_text(label));
    json_array_append_new(rows, tw_json_text(text));
}

void tw_plume_add_facts(tw_plume *plume, const char *heading, const char *lines) {
    char *copy = strdup(lines), *rest = copy;
    for (char *text; (text = strsep(&rest, "\n"));) {
        const char *label = strchr(text, '\t') ? strsep(&text, "\t") : "";
        if (*label || *text)
            tw_plume_add_fact(plume, heading, label, text);
    }
    free(copy);
}

double tw_plume_mass(const tw_plume *plume, const tw_plume_field *field) {
    double mass = 0;
    for (int64_t level = 0; level < plume->levels; level++)
        mass += field->layer_masses[level];
    return mass;
}

typedef struct time_unit {
    const char *name;
    double seconds, longest_run;
    double steps[6]; /* between labels, where 1, 2 and 5 do not suit */
} time_unit;

static const time_unit *unit_for(double duration) {
    static const time_unit units[] = {{"s", 1, 600, {0}},
                                      {"min", 60, 5 * 3600, {10, 15, 30}},
                                      {"h", 3600, 5 * 86400, {2, 3, 6, 12}},
                                      {"d", 86400, INFINITY, {0}}};
    const time_unit *unit = units;
    while (duration > unit->longest_run)
        unit++;
    return unit;
}

tw_plume_clock tw_plume_clock_of(const tw_plume *plume) {
    double start = plume->frames[0].seconds, end = tw_plume_latest(plume)->seconds;
    const time_unit *unit = unit_for(end);
    tw_plume_clock clock = {.unit = unit->name, .seconds = unit->seconds};
    for (int frame = 0; frame < plume->frame_count; frame++)
        clock.times[frame] = plume->frames[frame].seconds / clock.seconds;
    double length = end > start ? (end - start) / clock.seconds : 1;
    clock.axis = (tw_axis){.from = clock.times[0],
                           .to = clock.times[0] + length,
                           .step = tw_round_step_among(length / 10, unit->steps),
                           .title = tw_text_of("time from the start (%s)", clock.unit)};
    return clock;
}

tw_text tw_plume_time(const tw_plume_clock *clock, double seconds) {
    return tw_text_of("%s %s", tw_html_number(seconds / clock->seconds, 4).text, clock->unit);
}
