#include "cli/transport/task.h"

#include "base/memory.h"
#include "cli/transport/ranks.h"
#include "report/progress.h"

#include <stdlib.h>

static tw_status create_plume(cli_task *task, const double *areas) {
    tw_status status = tw_plume_create(&task->setup.winds->grid, areas, task->tracers->count,
                                       task->tracers->names, &task->plume);
    for (int64_t i = 0; i < task->setup.release_count && status == TW_OK; i++)
        tw_plume_add_release(task->plume, &task->setup.releases[i]);
    return status;
}

/* Frames from before an interruption come from the output, and the others from the run. */
static tw_status get_plane(cli_task *task, int64_t frame, tw_transport_quantity quantity,
                           int tracer, int64_t level, double *plane) {
    if (frame < task->resumed_frames - 1)
        return cli_netcdf.transport_output_read(task->output, frame, quantity, tracer, level,
                                                plane);
    return tw_transport_get(task->run, quantity, tracer, level, plane);
}

static tw_status draw_level(cli_task *task, int64_t frame, int64_t level) {
    tw_status status = get_plane(task, frame, TW_AIR_MASS, 0, level, task->air);
    for (int i = 0; i < task->tracers->count && i < TW_PLUME_DRAWN && status == TW_OK; i++) {
        status = get_plane(task, frame, TW_MIXING_RATIO, i, level, task->ratio);
        if (status == TW_OK && task->plume)
            tw_plume_add_level(task->plume, i, level, task->ratio, task->air);
    }
    return status;
}

static tw_status draw_budgets(cli_task *task) {
    tw_status status = TW_OK;
    for (int tracer = 0; tracer < task->tracers->count && status == TW_OK; tracer++) {
        tw_budget budget;
        status = tw_transport_budget(task->run, tracer, &budget);
        if (status == TW_OK && task->plume)
            tw_plume_add_budget(task->plume, tracer, &budget);
    }
    return status;
}

tw_status cli_draw_frame(cli_task *task, int64_t frame) {
    if (!task->settings.report)
        return TW_OK;
    double start = cli_own_clock(task), time = cli_frame_time(&task->schedule, frame);
    tw_text date = cli_date(task, time);
    tw_status status = cli_agree(
        task->plume ? tw_plume_begin_frame(task->plume, time, *date.text ? date.text : NULL)
                    : TW_OK);
    for (int64_t level = 0; level < task->setup.winds->grid.levels && status == TW_OK; level++)
        status = draw_level(task, frame, level);
    if (status == TW_OK && frame >= task->resumed_frames - 1)
        status = draw_budgets(task);
    task->drawing_seconds += cli_own_clock(task) - start;
    return cli_agree(status);
}

tw_status cli_begin_picture(cli_task *task) {
    if (!task->settings.report)
        return TW_OK;
    const tw_wind_grid *grid = &task->setup.winds->grid;
    task->ratio = tw_allocate(grid->nx * grid->ny, sizeof(double));
    task->air = tw_allocate(grid->nx * grid->ny, sizeof(double));
    tw_status status = cli_agree(task->ratio && task->air ? TW_OK : tw_fail_memory("the report"));
    if (status == TW_OK)
        status = tw_transport_get(task->run, TW_CELL_AREA, 0, 0, task->air);
    if (status == TW_OK && !task->job->follower)
        status = create_plume(task, task->air);
    status = cli_agree(status);
    for (int64_t frame = 0; frame < task->resumed_frames && status == TW_OK; frame++)
        status = cli_draw_frame(task, frame);
    return status;
}

static void add_facts(const cli_task *task, const char *heading, cli_writer *write) {
    char *lines = cli_written_by(write, task);
    if (lines)
        tw_plume_add_facts(task->plume, heading, lines);
    free(lines);
}

tw_status cli_save_picture(cli_task *task) {
    if (!task->plume)
        return TW_OK;
    double start = cli_own_clock(task);
    tw_progress_show("Writing %s", task->settings.report);
    add_facts(task, "Run", cli_write_run_facts);
    add_facts(task, "Run", cli_write_result_facts);
    if (task->job->line)
        tw_plume_add_fact(task->plume, "Run", "Command", task->job->line);
    add_facts(task, "Winds", cli_write_wind_facts);
    if (task->job->text != stdout)
        tw_progress_clear();
    tw_text title = task->problem ? tw_text_of("%s", task->problem->title)
                                  : tw_text_of("Transport from %s to %s", cli_date(task, 0).text,
                                               cli_date(task, task->schedule.duration).text);
    tw_status status = tw_plume_save(task->plume, title.text, task->settings.report);
    task->drawing_seconds += cli_own_clock(task) - start;
    return status;
}

void cli_free_picture(cli_task *task) {
    if (task->plume)
        tw_plume_free(task->plume);
    tw_free(task->ratio);
    tw_free(task->air);
}
