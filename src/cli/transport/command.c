/* tilewright transport */
#include "cli/transport/task.h"

#include "base/clock.h"
#include "cli/matrix.h"
#include "cli/transport/ranks.h"
#include "cli/transport/values.h"

static cli_transport_settings settings = {.case_kind = CLI_NO_CASE};

static tw_status take_hours(const char *what, const char *text) {
    return cli_parse_span(what, text, CLI_ABOVE_ZERO, &settings.duration);
}

static tw_status take_every(const char *what, const char *text) {
    return cli_parse_span(what, text, CLI_ABOVE_ZERO, &settings.every);
}

static tw_status take_filter(const char *what, const char *text) {
    return cli_parse_number(what, text, CLI_FROM_ZERO, &settings.filter);
}

static const char *direction_name(int value) {
    static const char *const names[] = {[TW_DIRECTION_OF_FILE] = "auto",
                                        [TW_EARTH_RELATIVE] = "earth",
                                        [TW_GRID_RELATIVE] = "grid",
                                        NULL};
    return names[value];
}

static tw_status take_direction(const char *what, const char *text) {
    int value = TW_DIRECTION_OF_FILE;
    tw_status status = cli_parse_choice(what, text, direction_name, &value);
    settings.winds.direction = value;
    return status;
}

static tw_status check_usage(const cli_job *job) {
    const tw_wind_options *winds = &settings.winds;
    bool has_case = settings.case_kind != CLI_NO_CASE, has_files = job->operand_count > 0;
    bool reads_files = settings.start || winds->u || winds->v || winds->surface_pressure ||
                       winds->log_surface_pressure || winds->coefficients || winds->member ||
                       winds->freeze_grid || winds->direction;
    const struct {
        bool is_broken;
        const char *rule;
    } rules[] = {
        {!has_case && !has_files, "name the wind files, or try --case sphere or --case pole"},
        {has_case && has_files, "give either wind files or --case, not both"},
        {has_case && reads_files, "--case has its own winds; leave out the options for wind files"},
        {!has_case && settings.size, "--size is for --case; a file's winds keep their grid"},
        {settings.duration > 0 && settings.steps, "give either --hours or --steps, not both"},
        {!has_case && settings.duration == 0 && !settings.steps,
         "say how long to run, with --hours H or --steps N"},
        {settings.filter > 0 && settings.scheme != TW_LEAPFROG,
         "--filter is for --scheme leapfrog"},
        {settings.resume && !settings.output, "--resume needs the -o of the run that it continues"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].is_broken)
            return tw_fail(TW_BAD_INPUT, "%s", rules[i].rule);
    return TW_OK;
}

/* The report comes before the output's last step, so that --resume can try it again. */
static tw_status (*const stages[])(cli_task *task) = {
    cli_check_outputs, cli_open_source,   cli_open_output,   cli_create_run,
    cli_start_tracers, cli_begin_picture, cli_announce,      cli_run_frames,
    cli_take_results,  cli_save_picture,  cli_finish_output, cli_summarise,
};

static tw_status run_stages(cli_task *task) {
    tw_status status = TW_OK;
    for (size_t i = 0; i < sizeof stages / sizeof *stages && status == TW_OK; i++)
        status = cli_agree(stages[i](task));
    cli_free_picture(task);
    cli_close_output(task, status);
    if (task->run)
        tw_transport_free(task->run);
    cli_close_source(task);
    return status;
}

static tw_status run(cli_job *job) {
    cli_task task = {.job = job, .settings = settings};
    tw_status status = check_usage(job);
    if (status == TW_OK)
        status = cli_finish_tracers(settings.case_kind != CLI_NO_CASE, &task.tracers);
    if (status == TW_OK)
        status = cli_ranks_join();
    task.began = tw_seconds();
    if (status == TW_OK)
        status = run_stages(&task);
    cli_ranks_leave();
    cli_free_tracers();
    return status;
}

static const cli_option options[] = {
    {"release", 0, "LON,LAT[,HPA]", "release here (no HPA: lowest layer); repeatable",
     .take = cli_take_release},
    {"amount", 0, "KG", "of each release (default: 1)", .take = cli_take_property},
    {"duration", 0, "H", "of each release (default: an instant)", .take = cli_take_property},
    {"delay", 0, "H", "from the start to each release", .take = cli_take_property},
    {"init", 0, "FILE:VAR|NUMBER", "the mixing ratio at the start (default: 0)",
     .take = cli_take_property},
    {"inflow", 0, "NUMBER", "that of entering air (default: --init's NUMBER)",
     .take = cli_take_property},
    {"half-life", 0, "H", "of the tracer (default: no decay)", .take = cli_take_property},
    {"tracer", 0, "NAME", "begin a tracer; the options above then follow", .take = cli_take_tracer},

    {"hours", 0, "H", "how long to run", .take = take_hours},
    {"steps", 0, "N", "or how many steps", .count = &settings.steps},
    {"dt", 0, "S", "seconds a step (default: the longest stable)", .positive = &settings.dt},
    {"start", 0, "DATE", "as 2010-10-26T12:00 (default: the winds' first)",
     .text = &settings.start},
    {"scheme", 0, "NAME", "how to carry tracers (default: ppm)", .choice = &settings.scheme,
     .choice_name = tw_transport_scheme_name},
    {"filter", 0, "NUMBER", "leapfrog's time filter, up to 0.5 (default: 0)", .take = take_filter},
    {CLI_PRECISION_OPTION(settings)},

    {"output", 'o', "OUT.nc", "write the frames as CF netCDF", .text = &settings.output},
    {"report", 0, "OUT.html", "write a page with maps of the plume", .text = &settings.report},
    {"every", 0, "H", "time between frames (default: about 24 frames)", .take = take_every},
    {"resume", 0, NULL, "continue an interrupted run", .flag = &settings.resume},

    {"u", 0, "VAR", "the wind along x (default: found in the files)", .text = &settings.winds.u},
    {"v", 0, "VAR", "the wind along y", .text = &settings.winds.v},
    {"relative-to", 0, "earth|grid", "how they point on a projected grid", .take = take_direction},
    {"surface-pressure", 0, "VAR", "the pressure at the ground",
     .text = &settings.winds.surface_pressure},
    {"log-pressure", 0, NULL, "it holds ln(Pa)", .flag = &settings.winds.log_surface_pressure},
    {"coefficients", 0, "FILE", "holds a and b of the hybrid levels",
     .text = &settings.winds.coefficients},
    {"member", 0, "N", "which member of an ensemble", .text = &settings.winds.member},
    {"freeze-grid", 0, NULL, "hold a moving nest still", .flag = &settings.winds.freeze_grid},

    {"case", 0, "NAME", "run a built-in case, and print its errors", .choice = &settings.case_kind,
     .choice_name = tw_case_name},
    {"size", 0, "N", "the case's cells along x", .count = &settings.size},
    {0},
};

const cli_command cli_transport_command = {
    .name = "transport",
    .summary = "carry tracers in the winds of netCDF files",
    .operands = "WINDS.nc...",
    .most_operands = INT_MAX,
    .joins_ranks = true,
    .details = "Carries tracers in winds as they are downloaded: ERA5, GFS, NCEP, CMIP or WRF.\n"
               "It needs --release or --init, and --hours or --steps. H is in hours, or has a\n"
               "unit: 90s, 20min, 8d. A release may have its own amount, duration or delay, as\n"
               "in --release 10,50,amount=5. Under mpirun the ranks share the grid.\n",
    .examples = "  tilewright transport gfs.nc --release -100,45,500 --hours 24 -o plume.nc\n"
                "  tilewright transport gfs.nc --release -100,45 --duration 6 --hours 12 \\\n"
                "      --report plume.html\n"
                "  tilewright transport gfs.nc --hours 6 --tracer cs137 --release -100,45 \\\n"
                "      --tracer i131 --release -100,45 --amount 0.2 --half-life 8.02d\n"
                "  tilewright transport --case pole --size 48\n",
    .options = options,
    .run = run,
};
