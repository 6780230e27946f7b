#include "cli/transport/schedule.h"

#include "cli/transport/values.h"

#include <math.h>

enum { USUAL_INTERVALS = 24, MOST_FRAMES = 1000000 };

/* An interval that ends this close to the end, as a share of itself, is the last. */
static const double ROUNDING = 1e-6;

static double nearer(double wanted, double a, double b) {
    return fabs(log(a / wanted)) <= fabs(log(b / wanted)) ? a : b;
}

/* 1, 2 or 5 times a power of ten. */
static double round_number(double wanted) {
    double power = pow(10, floor(log10(wanted)));
    return nearer(wanted, nearer(wanted, power, 2 * power), nearer(wanted, 5 * power, 10 * power));
}

static double round_interval(double wanted) {
    static const double on_the_clock[] = {1,   2,   5,    10,   15,   30,   60,    120,   300,
                                          600, 900, 1200, 1800, 3600, 7200, 10800, 21600, 43200};
    if (wanted < 1)
        return round_number(wanted);
    double best = CLI_DAY * round_number(fmax(wanted / CLI_DAY, 1));
    for (size_t i = 0; i < sizeof on_the_clock / sizeof *on_the_clock; i++)
        best = nearer(wanted, best, on_the_clock[i]);
    return best;
}

static double in_whole_steps(double interval, double dt) {
    double whole = dt * fmax(round(interval / dt), 1);
    return fabs(whole - interval) <= 1e-12 * interval ? interval : whole;
}

/* A stop within a step would cut it in two, so a fixed step is cut only for a user's interval, and
 * never when the steps are counted. */
static double choose_interval(const tw_transport_setup *setup, const tw_transport_info *start,
                              double every) {
    if (setup->steps > 0)
        return every > 0 ? in_whole_steps(every, start->dt) : start->duration;
    if (every > 0)
        return every;
    double wanted = start->duration / USUAL_INTERVALS, interval = round_interval(wanted);
    bool cuts_steps = setup->dt > 0 && in_whole_steps(interval, setup->dt) != interval;
    return cuts_steps ? in_whole_steps(wanted, setup->dt) : interval;
}

tw_status cli_plan_frames(const tw_transport_setup *setup, const tw_transport_info *start,
                          double every, cli_schedule *schedule) {
    double interval = fmin(choose_interval(setup, start, every), start->duration);
    double frames = 1 + ceil(start->duration / interval - ROUNDING);
    if (!(frames <= MOST_FRAMES))
        return tw_fail(TW_BAD_INPUT, "--every %s would make %.3g frames; the most is %s",
                       cli_text_span(interval).text, frames, tw_text_count(MOST_FRAMES).text);
    *schedule = (cli_schedule){start->duration, interval, (int64_t)frames};
    return TW_OK;
}

double cli_frame_time(const cli_schedule *schedule, int64_t frame) {
    return frame == schedule->frames - 1 ? schedule->duration : (double)frame * schedule->interval;
}
