/* What a run needs, beside its fields, to go on with the same bits. */
#include "transport/parts.h"

#include <string.h>

/* Users store bookmarks, so a new layout needs a new version, and the old one must stay readable.
 */
enum { FIRST_VERSION = 1 };
enum { VERSION, TRACERS, TIME, STEPS, DT, HEAD };
enum { START, RELEASED, NOW, EARLIER = NOW + TW_WAYS, EACH_TRACER = EARLIER + TW_WAYS };

int64_t tw_transport_bookmark_length(const tw_transport *run) {
    return run ? HEAD + EACH_TRACER * run->setup.tracer_count : 0;
}

tw_status tw_transport_bookmark(tw_transport *run, double *bookmark) {
    if (!run || !bookmark)
        return tw_fail(TW_BAD_INPUT, "%s is null", run ? "bookmark" : "run");
    tw_begin_run(run);
    bookmark[VERSION] = FIRST_VERSION, bookmark[TRACERS] = run->setup.tracer_count;
    bookmark[TIME] = run->info.time, bookmark[STEPS] = (double)run->steps_taken,
    bookmark[DT] = run->stretch.dt;
    double *entry = bookmark + HEAD;
    for (const tw_carried *t = run->tracers; t < run->tracers + run->setup.tracer_count;
         t++, entry += EACH_TRACER) {
        entry[START] = t->start, entry[RELEASED] = t->released;
        memcpy(entry + NOW, t->tally.now, sizeof t->tally.now);
        memcpy(entry + EARLIER, t->tally.earlier, sizeof t->tally.earlier);
    }
    return TW_OK;
}

static tw_status check_bookmark(const tw_transport *run, const double *bookmark) {
    if (run->begun)
        return tw_fail(TW_BAD_INPUT, "only a new run can resume another");
    bool fits = bookmark[VERSION] == FIRST_VERSION &&
                bookmark[TRACERS] == run->setup.tracer_count && bookmark[TIME] >= 0 &&
                bookmark[TIME] <= run->setup.duration && bookmark[STEPS] >= 0 &&
                bookmark[STEPS] < 0x1p53 && (bookmark[DT] > 0 || bookmark[STEPS] == 0);
    for (int64_t at = 0; fits && at < tw_transport_bookmark_length(run); at++)
        fits = isfinite(bookmark[at]);
    return fits ? TW_OK
                : tw_fail(TW_BAD_INPUT, "the bookmark is damaged, or is that of another run");
}

static void take_bookmark(tw_transport *run, const double *bookmark) {
    run->begun = true, run->info.time = bookmark[TIME], run->steps_taken = (int64_t)bookmark[STEPS];
    run->stretch = (tw_stretch){.dt = bookmark[DT], .earlier_is_kept = true};
    const double *entry = bookmark + HEAD;
    for (tw_carried *t = run->tracers; t < run->tracers + run->setup.tracer_count;
         t++, entry += EACH_TRACER) {
        t->start = entry[START], t->released = entry[RELEASED];
        memcpy(t->tally.now, entry + NOW, sizeof t->tally.now);
        memcpy(t->tally.earlier, entry + EARLIER, sizeof t->tally.earlier);
    }
}

/* The surplus is free between wind times, and has room for a plane. */
static tw_status read_fields(tw_transport *run, tw_transport_quantity quantity,
                             tw_plane_reader *read, void *context) {
    tw_status status = TW_OK;
    for (int tracer = 0; tracer < run->setup.tracer_count; tracer++) {
        for (int64_t level = 0; level < run->levels && status == TW_OK; level++) {
            if ((status = read(context, quantity, tracer, level, run->surplus)) == TW_OK)
                status = tw_store_plane(run, quantity, tracer, level, run->surplus);
            status = tw_agree(&run->ranks, status);
        }
    }
    return status;
}

tw_status tw_transport_resume(tw_transport *run, const double *bookmark, tw_plane_reader *read,
                              void *context) {
    if (!run || !bookmark || !read)
        return tw_fail(TW_BAD_INPUT, "resuming needs a run, a bookmark and a reader");
    tw_status status = check_bookmark(run, bookmark);
    if (status != TW_OK)
        return status;
    take_bookmark(run, bookmark);
    status = tw_enter_interval(run, tw_interval_at(run, run->info.time));
    if (status == TW_OK)
        status = read_fields(run, TW_MIXING_RATIO, read, context);
    if (status == TW_OK && run->setup.scheme == TW_LEAPFROG)
        status = read_fields(run, TW_EARLIER_RATIO, read, context);
    if (status == TW_OK)
        tw_tidy_tracers(run);
    return status;
}
