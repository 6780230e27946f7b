/* When a run stops for a frame: at its start, after each interval, and at its end. */
#ifndef TW_CLI_TRANSPORT_SCHEDULE_H
#define TW_CLI_TRANSPORT_SCHEDULE_H

#include "tilewright/transport.h"

typedef struct cli_schedule {
    double duration, interval;
    int64_t frames;
} cli_schedule;

/* `every` is the interval that was asked for, or 0. `start` describes the new run. */
tw_status cli_plan_frames(const tw_transport_setup *setup, const tw_transport_info *start,
                          double every, cli_schedule *schedule);

double cli_frame_time(const cli_schedule *schedule, int64_t frame);

#endif
