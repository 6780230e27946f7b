#include "cli/transport/task.h"

#include "base/clock.h"
#include "report/progress.h"

static tw_status open_case(cli_task *task) {
    const cli_transport_settings *settings = &task->settings;
    tw_status status = tw_case_create(settings->case_kind, settings->size, &task->problem);
    if (status == TW_OK)
        task->setup = task->problem->setup;
    return status;
}

static tw_status open_files(cli_task *task) {
    const cli_tracers *tracers = task->tracers;
    tw_progress_show("Reading %s", task->job->operands[0]);
    tw_status status = cli_load_netcdf();
    if (status == TW_OK)
        status = cli_netcdf.wind_files_open((const char *const *)task->job->operands,
                                            task->job->operand_count, &task->settings.winds,
                                            &task->files);
    if (status != TW_OK)
        return status;
    task->setup = (tw_transport_setup){.winds = cli_netcdf.wind_files_winds(task->files),
                                       .tracer_count = tracers->count,
                                       .tracers = tracers->tracers,
                                       .release_count = tracers->release_count,
                                       .releases = tracers->releases};
    if (task->settings.start)
        status =
            cli_netcdf.wind_files_seconds(task->files, task->settings.start, &task->setup.start);
    return status == TW_OK ? TW_OK : tw_fail(status, "--start: %s", tw_last_error());
}

tw_status cli_open_source(cli_task *task) {
    const cli_transport_settings *settings = &task->settings;
    tw_transport_setup *setup = &task->setup;
    double start = tw_seconds();
    tw_status status = settings->case_kind == CLI_NO_CASE ? open_files(task) : open_case(task);
    task->opening_seconds += tw_seconds() - start;
    if (settings->duration > 0 || settings->steps > 0) {
        setup->duration = settings->duration;
        setup->steps = settings->steps;
    }
    if (settings->dt > 0)
        setup->dt = settings->dt;
    setup->scheme = settings->scheme;
    setup->filter = settings->filter;
    setup->precision = settings->precision;
    return status;
}

tw_text cli_date(const cli_task *task, double time) {
    tw_text date = {""};
    if (task->files)
        cli_netcdf.wind_files_date(task->files, task->setup.start + time, date.text);
    return date;
}

void cli_close_source(cli_task *task) {
    if (task->files)
        cli_netcdf.wind_files_close(task->files);
    if (task->problem)
        tw_case_free(task->problem);
}
