/* One run of the transport command, and the stages that command.c takes it through. */
#ifndef TW_CLI_TRANSPORT_TASK_H
#define TW_CLI_TRANSPORT_TASK_H

#include "cli/command.h"
#include "cli/transport/netcdf.h"
#include "cli/transport/schedule.h"
#include "cli/transport/tracers.h"
#include "report/plume.h"
#include "report/text.h"
#include "tilewright/transport_cases.h"

enum { CLI_NO_CASE = -1 };

typedef struct cli_transport_settings {
    int case_kind, scheme, precision;
    int64_t size, steps;
    double duration, dt, every, filter; /* times are in seconds */
    const char *start, *output, *report;
    bool resume;
    tw_wind_options winds;
} cli_transport_settings;

typedef struct cli_task {
    cli_job *job;
    cli_transport_settings settings;
    const cli_tracers *tracers;

    tw_wind_files *files; /* or else */
    tw_transport_case *problem;
    tw_transport_setup setup;
    tw_transport *run;
    cli_schedule schedule;

    tw_transport_output *output;
    const char **inputs; /* all files that are read */
    int64_t input_count;
    char *input_options, *history;
    int64_t resumed_frames; /* that the output held already */

    tw_plume *plume;
    double *ratio, *air; /* planes on their way to it */

    tw_budget budgets[TW_MAX_TRACERS]; /* at the end */
    bool has_errors;
    tw_case_errors errors;

    double began, stepping_began; /* by tw_seconds */
    double buried_mass;           /* of initial fields, in columns that have no air */
    double first_time;            /* in the run, where this process took it up */
    double opening_seconds, writing_seconds, drawing_seconds;
} cli_task;

/* Every rank goes through each stage, and they agree on its status before the next. */

/* source.c: the winds or the built-in case, and the tracers in them. */
tw_status cli_open_source(cli_task *task);
tw_status cli_start_tracers(cli_task *task);
/* Of a time in the run. Empty for a built-in case. */
tw_text cli_date(const cli_task *task, double time);
void cli_close_source(cli_task *task);

/* outputs.c: the netCDF file. */
tw_status cli_check_outputs(cli_task *task);
tw_status cli_open_output(cli_task *task);
tw_status cli_resume_output(cli_task *task);
tw_status cli_write_frame(cli_task *task);
tw_status cli_finish_output(cli_task *task);
/* After a failure, adds to the message where the frames so far are. */
void cli_close_output(cli_task *task, tw_status status);

/* picture.c: the HTML report. */
tw_status cli_begin_picture(cli_task *task);
tw_status cli_draw_frame(cli_task *task, int64_t frame);
tw_status cli_save_picture(cli_task *task);
void cli_free_picture(cli_task *task);

/* frames.c: stepping from frame to frame. */
tw_status cli_create_run(cli_task *task);
tw_status cli_run_frames(cli_task *task);
/* A clock that stands still while the run works, as the run counts that time itself. */
double cli_own_clock(const cli_task *task);

/* facts.c: lines of the form "Label\tText\n", for the terminal and the report. */
typedef void cli_writer(FILE *stream, const cli_task *task);
cli_writer cli_write_wind_facts, cli_write_run_facts, cli_write_result_facts;
/* What a writer writes. Null if memory is short; free it. */
char *cli_written_by(cli_writer *write, const cli_task *task);

/* summary.c: what is printed before and after the run, and the JSON. */
tw_status cli_announce(cli_task *task);
tw_status cli_take_results(cli_task *task);
tw_status cli_summarise(cli_task *task);

#endif
