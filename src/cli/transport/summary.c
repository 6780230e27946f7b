#include "cli/transport/task.h"

#include "base/clock.h"
#include "cli/matrix.h"
#include "cli/transport/ranks.h"
#include "report/progress.h"
#include "report/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct times {
    double reading, preparing, stepping, writing, drawing, total;
} times;

static bool is_silent(const cli_task *task) { return task->job->json || task->job->follower; }

static void add_facts(tw_table *table, const cli_task *task, cli_writer *write) {
    char *lines = cli_written_by(write, task), *rest = lines;
    while (rest && *rest) {
        char *text = strsep(&rest, "\n");
        const char *label = strsep(&text, "\t");
        tw_table_row(table, label, text ? text : "");
    }
    free(lines);
}

static void add_partial(tw_table *table, const cli_task *task) {
    const char *partial = cli_netcdf.transport_output_partial_path(task->output);
    if (task->resumed_frames > 0)
        tw_table_rowf(table, "Resuming", "%s, after its %s", partial,
                      tw_text_counted(task->resumed_frames, "frame", "frames").text);
    else
        tw_table_rowf(table, "Writing", "%s, until it is whole%s", partial,
                      task->settings.resume ? "; there was none to resume" : "");
}

tw_status cli_announce(cli_task *task) {
    if (is_silent(task))
        return TW_OK;
    tw_table table = {0};
    add_facts(&table, task, cli_write_wind_facts);
    add_facts(&table, task, cli_write_run_facts);
    if (task->output)
        add_partial(&table, task);
    tw_progress_clear();
    tw_table_print(&table, task->job->text);
    fflush(task->job->text);
    return TW_OK;
}

tw_status cli_take_results(cli_task *task) {
    tw_status status = TW_OK;
    for (int tracer = 0; tracer < task->tracers->count && status == TW_OK; tracer++)
        status = tw_transport_budget(task->run, tracer, &task->budgets[tracer]);
    /* A case's answer is known only at the end of its own duration. */
    task->has_errors =
        task->problem && fabs(task->schedule.duration / task->problem->setup.duration - 1) < 1e-9;
    if (status == TW_OK && task->has_errors)
        status = tw_case_compare(task->problem, task->run, &task->errors);
    return status;
}

static times take_times(const cli_task *task) {
    tw_transport_info info = tw_transport_describe(task->run);
    return (times){.reading = task->opening_seconds + info.reading_seconds,
                   .preparing = info.preparing_seconds,
                   .stepping = info.stepping_seconds,
                   .writing = task->writing_seconds,
                   .drawing = task->drawing_seconds,
                   .total = tw_seconds() - task->began};
}

/* Leapfrog's ripples can carry a negative mass out, which counts as mass that came in. */
static void record_budget(const tw_budget *budget, json_t *object) {
    double in = budget->inflow + budget->released, out = budget->outflow + budget->decayed;
    tw_json_set_number(object, "mass_start", budget->start);
    tw_json_set_number(object, "mass_end", budget->now);
    tw_json_set_number(object, "mass_in", fmax(in, 0) + fmax(-out, 0));
    tw_json_set_number(object, "mass_out", fmax(out, 0) + fmax(-in, 0));
    tw_json_set_number(object, "inflow", budget->inflow);
    tw_json_set_number(object, "released", budget->released);
    tw_json_set_number(object, "outflow", budget->outflow);
    tw_json_set_number(object, "decayed", budget->decayed);
}

static void record_budgets(const cli_task *task, json_t *result) {
    tw_budget sum = {0};
    for (int i = 0; i < task->tracers->count; i++) {
        const tw_budget *b = &task->budgets[i];
        sum = (tw_budget){sum.start + b->start,     sum.now + b->now,
                          sum.inflow + b->inflow,   sum.released + b->released,
                          sum.outflow + b->outflow, sum.decayed + b->decayed};
    }
    record_budget(&sum, result);
    json_t *tracers = tw_json_add_array(result, "tracers");
    for (int i = 0; i < task->tracers->count; i++) {
        json_t *tracer = tw_json_append_object(tracers);
        tw_json_set_text(tracer, "name", task->tracers->names[i]);
        record_budget(&task->budgets[i], tracer);
    }
}

static void record_source(const cli_task *task, json_t *result) {
    const tw_wind_grid *grid = &task->setup.winds->grid;
    json_object_set_new(
        result, "shape",
        json_pack("[III]", (json_int_t)grid->levels, (json_int_t)grid->ny, (json_int_t)grid->nx));
    if (task->files) {
        tw_json_set_text(result, "start", cli_date(task, 0).text);
        tw_json_set_text(result, "end", cli_date(task, task->schedule.duration).text);
        return;
    }
    tw_json_set_text(result, "case", tw_case_name(task->settings.case_kind));
    tw_json_set_number(result, "l2_error", task->has_errors ? task->errors.l2 : NAN);
    tw_json_set_number(result, "least", task->has_errors ? task->errors.least : NAN);
    tw_json_set_number(result, "most", task->has_errors ? task->errors.most : NAN);
}

static void record_run(const cli_task *task, json_t *result) {
    tw_transport_info info = tw_transport_describe(task->run);
    tw_json_set_count(result, "cells", info.cells);
    tw_json_set_count(result, "steps", info.steps);
    tw_json_set_number(result, "duration", info.duration);
    tw_json_set_number(result, "dt", info.duration / (double)info.steps);
    tw_json_set_number(result, "stable_dt", info.stable_dt);
    tw_json_set_number(result, "wind_correction", info.wind_correction);
    tw_json_set_text(result, "scheme", tw_transport_scheme_name(task->setup.scheme));
    tw_json_set_text(result, "precision", cli_precision_name(task->setup.precision));
    tw_json_set_count(result, "ranks", cli_ranks_count());
    tw_json_set_count(result, "threads", tw_threads());
    tw_json_set_count(result, "frames", task->schedule.frames);
    tw_json_set_number(result, "interval", task->schedule.interval);
    tw_json_set_count(result, "resumed_frames", task->resumed_frames);
    tw_json_set_text(result, "output", task->settings.output);
    tw_json_set_text(result, "report", task->settings.report);
}

static void record_times(const times *spent, json_t *result) {
    tw_json_set_number(result, "seconds", spent->stepping);
    tw_json_set_number(result, "read_seconds", spent->reading);
    tw_json_set_number(result, "prepare_seconds", spent->preparing);
    tw_json_set_number(result, "write_seconds", spent->writing);
    tw_json_set_number(result, "report_seconds", spent->drawing);
    tw_json_set_number(result, "total_seconds", spent->total);
}

static double imbalance(const tw_budget *b) {
    double held = b->start + b->released + b->inflow;
    return held != 0 ? fabs((held - b->outflow - b->decayed - b->now) / held) : 0;
}

static void print_budgets(const cli_task *task, FILE *stream) {
    tw_table table = {.align = "lrrrrrrr"};
    tw_table_row(&table, "Mass (kg)", "start", "+ released", "+ inflow", "- outflow", "- decayed",
                 "= end", "imbalance");
    for (int i = 0; i < task->tracers->count; i++) {
        const tw_budget *b = &task->budgets[i];
        const double masses[] = {b->start, b->released, b->inflow, b->outflow, b->decayed, b->now};
        tw_table_row(&table, task->tracers->names[i]);
        for (size_t m = 0; m < sizeof masses / sizeof *masses; m++)
            tw_table_add_cell(&table, tw_text_of("%.5g", masses[m]).text);
        tw_table_add_cell(&table, tw_text_of("%.1g", imbalance(b)).text);
    }
    tw_table_print(&table, stream);
}

static void add_times(tw_table *table, const cli_task *task, const times *spent) {
    tw_table_rowf(table, "Time", "%s: %s reading, %s preparing fluxes, %s stepping",
                  tw_text_seconds(spent->total).text, tw_text_seconds(spent->reading).text,
                  tw_text_seconds(spent->preparing).text, tw_text_seconds(spent->stepping).text);
    if (task->settings.output)
        tw_table_rowf(table, "Output", "%s (%s writing)", task->settings.output,
                      tw_text_seconds(spent->writing).text);
    else
        tw_table_row(table, "Output", "none; -o FILE keeps it");
    if (task->settings.report)
        tw_table_rowf(table, "Report", "%s (%s drawing)", task->settings.report,
                      tw_text_seconds(spent->drawing).text);
}

tw_status cli_summarise(cli_task *task) {
    times spent = take_times(task);
    record_source(task, task->job->result);
    record_run(task, task->job->result);
    record_budgets(task, task->job->result);
    record_times(&spent, task->job->result);
    if (is_silent(task))
        return TW_OK;
    FILE *stream = task->job->text;
    tw_progress_clear();
    fputc('\n', stream);
    print_budgets(task, stream);
    fputc('\n', stream);
    tw_table table = {0};
    add_facts(&table, task, cli_write_result_facts);
    add_times(&table, task, &spent);
    tw_table_print(&table, stream);
    return TW_OK;
}
