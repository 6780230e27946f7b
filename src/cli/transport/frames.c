#include "cli/transport/task.h"

#include "base/clock.h"
#include "cli/transport/interrupt.h"
#include "cli/transport/ranks.h"
#include "cli/transport/values.h"
#include "report/progress.h"

#include <math.h>

enum { BAR_COLUMNS = 24 };

/* An estimate from less work than this would mislead. */
static const double SECONDS_BEFORE_ESTIMATE = 0.3;

static tw_text time_left(const cli_task *task, double time) {
    double spent = tw_seconds() - task->stepping_began, done = time - task->first_time;
    if (spent < SECONDS_BEFORE_ESTIMATE || done <= 0)
        return (tw_text){""};
    double left = ceil(spent * (task->schedule.duration - time) / done);
    return tw_text_of(", %.0f:%02.0f:%02.0f left", floor(left / CLI_HOUR),
                      floor(fmod(left, CLI_HOUR) / 60), fmod(left, 60));
}

static bool show_progress(void *context, double time) {
    const cli_task *task = context;
    double duration = task->schedule.duration;
    if (duration > 0 && !task->job->follower && tw_progress_due()) {
        char bar[BAR_COLUMNS + 1] = "";
        for (int i = 0; i < BAR_COLUMNS; i++)
            bar[i] = (i + 1) * duration <= BAR_COLUMNS * time ? '#' : '-';
        tw_progress_show("[%s] %3.0f%% of %s%s", bar, floor(100 * time / duration),
                         cli_text_span(duration).text, time_left(task, time).text);
    }
    return !cli_is_interrupted();
}

double cli_own_clock(const cli_task *task) {
    tw_transport_info info = tw_transport_describe(task->run);
    return tw_seconds() - info.reading_seconds - info.preparing_seconds - info.stepping_seconds;
}

tw_status cli_create_run(cli_task *task) {
    task->setup.progress = show_progress;
    task->setup.context = task;
    tw_progress_show("Preparing the winds");
    tw_status status = cli_ranks_create_run(&task->setup, &task->run);
    if (status != TW_OK)
        return status;
    tw_transport_info start = tw_transport_describe(task->run);
    return cli_plan_frames(&task->setup, &start, task->settings.every, &task->schedule);
}

static tw_status run_to_frame(cli_task *task, int64_t frame) {
    double time = cli_frame_time(&task->schedule, frame);
    tw_status status = frame > 0 ? tw_transport_advance(task->run, time) : TW_OK;
    if (status == TW_OK)
        status = cli_agree(cli_write_frame(task));
    if (status == TW_OK)
        status = cli_draw_frame(task, frame);
    bool is_last = frame == task->schedule.frames - 1;
    if (status == TW_OK && !is_last)
        status = cli_agree(show_progress(task, time) ? TW_OK : TW_CANCELLED);
    return status;
}

tw_status cli_run_frames(cli_task *task) {
    cli_catch_interrupts();
    task->stepping_began = tw_seconds();
    task->first_time = tw_transport_describe(task->run).time;
    tw_status status = TW_OK;
    for (int64_t frame = task->resumed_frames; frame < task->schedule.frames && status == TW_OK;
         frame++)
        status = run_to_frame(task, frame);
    if (status == TW_CANCELLED)
        tw_set_error("interrupted after %s of %s",
                     cli_text_span(tw_transport_describe(task->run).time).text,
                     cli_text_span(task->schedule.duration).text);
    return status;
}
