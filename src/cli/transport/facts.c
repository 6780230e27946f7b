#include "cli/transport/task.h"

#include "cli/matrix.h"
#include "cli/transport/ranks.h"
#include "cli/transport/values.h"

#include <stdlib.h>

enum { MOST_RELEASES_LISTED = 8 };

char *cli_written_by(cli_writer *write, const cli_task *task) {
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    write(stream, task);
    fclose(stream);
    return text;
}

void cli_write_wind_facts(FILE *stream, const cli_task *task) {
    const tw_wind_grid *grid = &task->setup.winds->grid;
    if (task->files)
        fputs(cli_netcdf.wind_files_describe(task->files), stream);
    else
        fprintf(stream, "Case\t%s\nGrid\t%s x %s x %s\n", task->problem->title,
                tw_text_count(grid->nx).text, tw_text_count(grid->ny).text,
                tw_text_count(grid->levels).text);
}

static void write_tracer(FILE *stream, const cli_tracers *tracers, int index) {
    const tw_tracer *tracer = &tracers->tracers[index];
    const cli_field *field = &tracers->fields[index];
    if (!field->path && tracer->initial == 0 && tracer->inflow == 0 && tracer->half_life == 0)
        return;
    fprintf(stream, "Tracer\t%s: starts as ", tracers->names[index]);
    if (field->path)
        tw_write_printable(stream, tw_text_of("%s in %s", field->variable, field->path).text,
                           INT_MAX),
            fputs(" at the run's start", stream);
    else
        fprintf(stream, "%g", tracer->initial);
    fprintf(stream, ", flows in as %g", tracer->inflow);
    if (tracer->half_life > 0)
        fprintf(stream, ", half-life %s", cli_text_span(tracer->half_life).text);
    fputc('\n', stream);
}

static void write_release(FILE *stream, const cli_task *task, const tw_release *release) {
    fprintf(stream, "Release\t%g kg of %s at %g, %g, ", release->amount,
            task->tracers->names[release->tracer], release->x, release->y);
    if (release->pressure > 0)
        fprintf(stream, "%g hPa", release->pressure / CLI_PASCALS_PER_HPA);
    else
        fputs("in the lowest layer", stream);
    if (release->duration > 0)
        fprintf(stream, ", over %s", cli_text_span(release->duration).text);
    if (release->start > 0)
        fprintf(stream, ", after %s", cli_text_span(release->start).text);
    if (release->start + release->duration > task->schedule.duration)
        fputs(" (the run ends before all is out)", stream);
    fputc('\n', stream);
}

static void write_tracers(FILE *stream, const cli_task *task) {
    const cli_tracers *tracers = task->tracers;
    for (int i = 0; i < tracers->count; i++)
        write_tracer(stream, tracers, i);
    for (int64_t i = 0; i < tracers->release_count && i < MOST_RELEASES_LISTED; i++)
        write_release(stream, task, &tracers->releases[i]);
    if (tracers->release_count > MOST_RELEASES_LISTED)
        fprintf(stream, "Release\tand %s more\n",
                tw_text_count(tracers->release_count - MOST_RELEASES_LISTED).text);
}

static void write_method(FILE *stream, const tw_transport_setup *setup) {
    fprintf(stream, "Scheme\t%s", tw_transport_scheme_name(setup->scheme));
    if (setup->filter > 0)
        fprintf(stream, " with a filter of %g", setup->filter);
    fprintf(stream, ", in %s precision, on ", cli_precision_name(setup->precision));
    if (cli_ranks_count() > 1)
        fprintf(stream, "%d ranks of ", cli_ranks_count());
    fprintf(stream, "%s\n", tw_text_counted(tw_threads(), "thread", "threads").text);
}

void cli_write_run_facts(FILE *stream, const cli_task *task) {
    const cli_schedule *schedule = &task->schedule;
    write_tracers(stream, task);
    fprintf(stream, "Run\t%s", cli_text_span(schedule->duration).text);
    if (task->files)
        fprintf(stream, " from %s", cli_date(task, 0).text);
    fprintf(stream, "; %s frames, %s apart\n", tw_text_count(schedule->frames).text,
            cli_text_span(schedule->interval).text);
    write_method(stream, &task->setup);
}

void cli_write_result_facts(FILE *stream, const cli_task *task) {
    tw_transport_info info = tw_transport_describe(task->run);
    fprintf(stream, "Steps\t%s of %.4g s on average, over %s cells\n",
            tw_text_count(info.steps).text, info.duration / (double)info.steps,
            tw_text_count(info.cells).text);
    if (task->files)
        fprintf(stream, "Continuity\tchanged the winds by %.2g m/s (root mean square)\n",
                info.wind_correction);
    if (task->buried_mass != 0)
        fprintf(stream,
                "Left out\t%.3g kg of the initial field, where all levels are under the ground\n",
                task->buried_mass);
    if (task->has_errors)
        fprintf(stream, "Error\tL2 %.4g; values from %.4g to %.4g\n", task->errors.l2,
                task->errors.least, task->errors.most);
}
