#include "cli/transport/task.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cli/files.h"
#include "cli/transport/ranks.h"
#include "report/progress.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static tw_status list_inputs(cli_task *task) {
    const cli_job *job = task->job;
    task->inputs = tw_allocate(job->operand_count + task->tracers->count + 1, sizeof *task->inputs);
    if (!task->inputs)
        return tw_fail_memory("the files' names");
    for (int i = 0; i < job->operand_count; i++)
        task->inputs[task->input_count++] = job->operands[i];
    for (int i = 0; i < task->tracers->count; i++)
        if (task->tracers->fields[i].path)
            task->inputs[task->input_count++] = task->tracers->fields[i].path;
    if (task->settings.winds.coefficients)
        task->inputs[task->input_count++] = task->settings.winds.coefficients;
    return TW_OK;
}

static tw_status check_output(cli_task *task, const char **path) {
    tw_status status = cli_prepare_output(path, task->job);
    for (int64_t i = 0; i < task->input_count && status == TW_OK; i++)
        status = cli_check_not_input(*path, task->inputs[i]);
    return status;
}

static tw_status check_apart(const char *output, const char *report) {
    if (cli_are_one_file(output, report))
        return tw_fail(TW_BAD_INPUT, "-o and --report would both write %s; give one another name",
                       report);
    return TW_OK;
}

tw_status cli_check_outputs(cli_task *task) {
    cli_transport_settings *settings = &task->settings;
    tw_status status = list_inputs(task);
    if (status != TW_OK || task->job->follower)
        return status;
    if (settings->output && strcmp(settings->output, "-") == 0)
        return tw_fail(TW_BAD_INPUT, "netCDF cannot go to standard output; give -o a file's name");
    status = check_output(task, &settings->output);
    if (status == TW_OK)
        status = check_output(task, &settings->report);
    return status == TW_OK ? check_apart(settings->output, settings->report) : status;
}

static const char *or_empty(const char *text) { return text ? text : ""; }

/* What picks values from the input files. */
static void write_input_options(FILE *stream, const cli_task *task) {
    const tw_wind_options *winds = &task->settings.winds;
    fprintf(stream, "%s\n%s\n%s\n%s\n%d %d %d %d\n", or_empty(winds->u), or_empty(winds->v),
            or_empty(winds->surface_pressure), or_empty(winds->member), winds->log_surface_pressure,
            winds->freeze_grid, winds->direction, task->settings.case_kind);
    for (int i = 0; i < task->tracers->count; i++)
        fprintf(stream, "%s\n", or_empty(task->tracers->fields[i].variable));
}

static void write_history(FILE *stream, const cli_task *task) {
    tw_write_printable(stream, or_empty(task->job->line), INT_MAX);
}

tw_status cli_open_output(cli_task *task) {
    if (!task->settings.output)
        return TW_OK;
    /* A limit on the size of files then gives an error like a full disk's. */
    signal(SIGXFSZ, SIG_IGN);
    task->input_options = cli_written_by(write_input_options, task);
    task->history = cli_written_by(write_history, task);
    tw_transport_output_setup setup = {.path = task->settings.output,
                                       .run = &task->setup,
                                       .files = task->files,
                                       .names = task->tracers->names,
                                       .history = task->history,
                                       .resume = task->settings.resume,
                                       .interval = task->settings.every,
                                       .inputs = task->inputs,
                                       .input_count = task->input_count,
                                       .other_settings = task->input_options,
                                       .follower = task->job->follower};
    double start = tw_seconds();
    tw_status status = task->input_options ? cli_load_netcdf() : tw_fail_memory("the settings");
    if (status == TW_OK)
        status = cli_netcdf.transport_output_open(&setup, &task->output);
    task->writing_seconds += tw_seconds() - start;
    if ((status = cli_agree(status)) != TW_OK)
        return status;
    const char *partial = cli_netcdf.transport_output_partial_path(task->output);
    task->resumed_frames = cli_netcdf.transport_output_frames(task->output);
    if (!cli_ranks_have_same(task->resumed_frames))
        return tw_fail(TW_IO_ERROR, "%s: to resume, all ranks must be able to read it", partial);
    return check_apart(partial, task->settings.report);
}

tw_status cli_resume_output(cli_task *task) {
    return cli_netcdf.transport_output_resume(task->output, task->run);
}

tw_status cli_write_frame(cli_task *task) {
    if (!task->output)
        return TW_OK;
    double start = cli_own_clock(task);
    tw_status status = cli_netcdf.transport_output_append(task->output, task->run);
    task->writing_seconds += cli_own_clock(task) - start;
    return status;
}

tw_status cli_finish_output(cli_task *task) {
    if (!task->output)
        return TW_OK;
    tw_progress_show("Writing %s", task->settings.output);
    double start = tw_seconds();
    tw_status status = cli_netcdf.transport_output_finish(task->output);
    task->writing_seconds += tw_seconds() - start;
    return status;
}

static void tell_of_partial(const cli_task *task, tw_status status) {
    int64_t frames = cli_netcdf.transport_output_frames(task->output);
    const char *partial = cli_netcdf.transport_output_partial_path(task->output);
    if (frames == 0)
        return;
    tw_json_set_text(task->job->result, "partial", partial);
    tw_json_set_count(task->job->result, "frames", frames);
    tw_set_error("%s. %s holds %s; %s", tw_last_error(), partial,
                 tw_text_counted(frames, "frame", "frames").text,
                 status == TW_BAD_INPUT ? "move or delete it before the next run"
                                        : "the same command with --resume continues it");
}

void cli_close_output(cli_task *task, tw_status status) {
    if (task->output && status != TW_OK)
        tell_of_partial(task, status);
    if (task->output)
        cli_netcdf.transport_output_close(task->output);
    tw_free(task->inputs);
    free(task->input_options);
    free(task->history);
}
