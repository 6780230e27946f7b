/* The tracers at the start of a run. */
#include "cli/transport/task.h"

#include "base/clock.h"
#include "base/earth.h"
#include "base/memory.h"
#include "cli/transport/ranks.h"

#include <string.h>

typedef struct start {
    const cli_task *task;
    int64_t columns, levels;
    double *ratios, *earlier_air; /* all levels; the second only if it is needed */
    double *air, *areas, *buried; /* one level each */
} start;

typedef struct destination {
    double *values;
    int64_t columns;
} destination;

static tw_status keep_level(void *context, int64_t level, const double *plane) {
    const destination *to = context;
    memcpy(to->values + level * to->columns, plane, to->columns * sizeof *plane);
    return TW_OK;
}

static tw_status read_whole(const start *s, const char *path, const char *variable,
                            double **values) {
    if (!(*values = tw_allocate(s->columns * s->levels, sizeof **values)))
        return tw_fail_memory("the initial field");
    return cli_netcdf.wind_files_read_field(s->task->files, path, variable, s->task->setup.start,
                                            keep_level, &(destination){*values, s->columns});
}

/* Only a run with a ground needs it, and only an earlier output has it. */
static tw_status read_earlier_air(start *s, const char *path) {
    tw_status status = tw_transport_get(s->task->run, TW_AIR_MASS, 0, s->levels - 1, s->air);
    bool has_ground = false;
    for (int64_t column = 0; status == TW_OK && column < s->columns; column++)
        has_ground |= s->air[column] == 0;
    if (has_ground && (status = read_whole(s, path, "air_mass", &s->earlier_air)) == TW_BAD_INPUT) {
        tw_free(s->earlier_air);
        s->earlier_air = NULL, status = TW_OK;
    }
    return status;
}

/* The ground may be higher than in the run that wrote the field. What it buries goes to the first
 * cell above it. Call this from the lowest level up. */
static tw_status lift_buried(const start *s, int64_t level) {
    const tw_status status = tw_transport_get(s->task->run, TW_AIR_MASS, 0, level, s->air);
    double *ratios = s->ratios + level * s->columns;
    const double *earlier = s->earlier_air + level * s->columns;
    /* An output halves the air of a repeated meridian, so on pressure levels it only says where air
     * was. */
    const tw_wind_grid *grid = &s->task->setup.winds->grid;
    const double load = (grid->a[level + 1] - grid->a[level]) / TW_GRAVITY;
    for (int64_t column = 0; status == TW_OK && column < s->columns; column++) {
        if (s->air[column] > 0)
            ratios[column] += s->buried[column] / s->air[column], s->buried[column] = 0;
        else if (earlier[column] > 0)
            s->buried[column] +=
                (grid->b ? earlier[column] : load * s->areas[column]) * ratios[column];
    }
    return status;
}

static tw_status set_levels(const start *s, int tracer) {
    const cli_field *field = &s->task->tracers->fields[tracer];
    tw_status status = tw_transport_get(s->task->run, TW_CELL_AREA, 0, 0, s->areas);
    for (int64_t level = s->levels - 1; level >= 0 && status == TW_OK; level--) {
        if (s->earlier_air)
            status = lift_buried(s, level);
        if (status == TW_OK)
            status = tw_transport_set(s->task->run, tracer, level, s->ratios + level * s->columns);
    }
    return status == TW_OK
               ? TW_OK
               : tw_fail(status, "%s: %s: %s", field->path, field->variable, tw_last_error());
}

static tw_status start_from_file(cli_task *task, int tracer) {
    const cli_field *field = &task->tracers->fields[tracer];
    const tw_wind_grid *grid = &task->setup.winds->grid;
    start s = {.task = task, .columns = grid->nx * grid->ny, .levels = grid->levels};
    s.air = tw_allocate_zeroed(3 * s.columns, sizeof *s.air);
    tw_status status = cli_agree(s.air ? read_whole(&s, field->path, field->variable, &s.ratios)
                                       : tw_fail_memory("the initial field"));
    if (status == TW_OK && s.air && s.ratios) {
        s.areas = s.air + s.columns, s.buried = s.areas + s.columns;
        if ((status = cli_agree(read_earlier_air(&s, field->path))) == TW_OK)
            status = set_levels(&s, tracer);
        for (int64_t column = 0; column < s.columns; column++)
            task->buried_mass += s.buried[column];
    }
    tw_free(s.air), tw_free(s.ratios), tw_free(s.earlier_air);
    return status;
}

tw_status cli_start_tracers(cli_task *task) {
    if (task->resumed_frames > 0)
        return cli_resume_output(task);
    if (task->problem)
        return tw_case_start(task->problem, task->run);
    const double began = tw_seconds();
    tw_status status = TW_OK;
    for (int tracer = 0; tracer < task->tracers->count && status == TW_OK; tracer++)
        if (task->tracers->fields[tracer].path)
            status = start_from_file(task, tracer);
    task->opening_seconds += tw_seconds() - began;
    return status;
}
