/* A plan in words. */
#include "stencil/plan.h"

#include "base/memory.h"
#include "simd/variants.h"

#include <stdarg.h>
#include <stdio.h>

/* With no room, it only counts. */
typedef struct text {
    char *start;
    size_t length, room;
} text;

__attribute__((format(printf, 2, 3))) static void say(text *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    t->length += (size_t)vsnprintf(t->room ? t->start + t->length : NULL,
                                   t->room ? t->room - t->length : 0, format, arguments);
    va_end(arguments);
}

static int axes_of(const tw_stencil *plan) {
    return plan->scheme->size[2] ? 3 : plan->scheme->size[1] ? 2 : 1;
}

static void say_reach(text *t, const tw_stencil *plan, const tw_reach *reach) {
    for (int axis = 0; axis < axes_of(plan); axis++) {
        say(t, "%s%c ", axis ? ", " : "", TW_AXIS_NAME(axis));
        if (reach->high[axis] == TW_ANYWHERE)
            say(t, "anywhere");
        else if (reach->low[axis] == reach->high[axis])
            say(t, "%lld", (long long)reach->low[axis]);
        else
            say(t, "%lld to %lld", (long long)reach->low[axis], (long long)reach->high[axis]);
    }
    say(t, "\n");
}

static void say_stage(text *t, const tw_stencil *plan, const tw_planned_stage *stage) {
    static const char *const uses[] = {"reads now", "reads previous", "reads next", "writes"};
    say(t, "Stage %s, ", stage->given->update->name);
    if (stage->given->update->at_points)
        say(t, "at %lld point%s", (long long)stage->given->point_count,
            stage->given->point_count == 1 ? "" : "s");
    for (int axis = 0; axis < axes_of(plan) && !stage->given->update->at_points; axis++)
        say(t, "%s%c %lld to %lld", axis ? ", " : "over ", TW_AXIS_NAME(axis),
            (long long)stage->box.first[axis], (long long)stage->box.end[axis] - 1);
    say(t, "%s\n",
        stage->contiguous || stage->given->update->at_points
            ? ""
            : ", not vectorised: an x stride is not 1, or it writes at an offset");
    TW_EACH_USE(plan, stage->reaches, field, level) {
        say(t, "  field %d %-15s at ", field, uses[level]);
        say_reach(t, plan, &stage->reaches[field][level]);
    }
}

static void say_tiling(text *t, const tw_stencil *plan) {
    const tw_tiling *tiling = &plan->tiling;
    say(t, "Tiles of %d step%s, holding about %lld KiB\n", tiling->steps,
        tiling->steps == 1 ? "" : "s", (long long)(tiling->bytes + 1023) / 1024);
    const tw_lag lag = tw_lag_after(plan, tiling->steps);
    for (int axis = 0; axis < axes_of(plan); axis++) {
        say(t, "  %c: ", TW_AXIS_NAME(axis));
        if (tiling->cut[axis] && tiling->sides[axis] != TW_ANYWHERE)
            say(t, "%lld at a time, leaning by %lld", (long long)tiling->sides[axis],
                (long long)lag.high[axis]);
        else
            say(t, "whole%s",
                plan->whole[axis] && plan->size[axis] > 1 ? ", as a stage needs all of it" : "");
        if (tiling->parts[axis] > 1)
            say(t, ", in %d parts side by side", tiling->parts[axis]);
        if (axis == plan->partition.axis)
            say(t, ", shared among %d processes", plan->partition.processes);
        say(t, "\n");
    }
    say(t, "On %d thread%s, with %s\n", tiling->threads, tiling->threads == 1 ? "" : "s",
        tw_isa_name(plan->isa));
}

static void say_plan(text *t, const tw_stencil *plan) {
    for (int stage = 0; stage < plan->stage_count; stage++)
        say_stage(t, plan, &plan->stages[stage]);
    say_tiling(t, plan);
}

tw_status tw_describe_plan(tw_stencil *plan) {
    text t = {0};
    say_plan(&t, plan);
    t = (text){plan->description = tw_allocate((int64_t)t.length + 1, 1), 0, t.length + 1};
    if (!t.start)
        return tw_fail_memory("the plan");
    say_plan(&t, plan);
    return TW_OK;
}

const char *tw_stencil_describe(const tw_stencil *plan) { return plan ? plan->description : ""; }
