#include "loops/jobs.h"

#include "base/threads.h"
#include "loops/caches.h"
#include "loops/roofline.h"

static tw_status check_options(const tw_analysis_options *options) {
    const tw_ceilings *ceilings = options->ceilings;
    if (options->threads < 0)
        return tw_fail(TW_BAD_INPUT, "loops cannot run on %d threads", options->threads);
    if (ceilings && !(ceilings->flops[TW_DOUBLE] > 0 && ceilings->flops[TW_SINGLE] > 0 &&
                      ceilings->memory_bytes_per_second > 0))
        return tw_fail(TW_BAD_INPUT, "the ceilings lack a peak or the memory's bandwidth");
    return TW_OK;
}

tw_status tw_choose_setting(const tw_analysis_options *options, int vector_bytes,
                            tw_setting *setting, tw_analysis *analysis) {
    tw_machine machine;
    setting->threads = options->threads ? options->threads : tw_threads();
    tw_status status = check_options(options);
    if (status != TW_OK || (status = tw_machine_describe(&machine)) != TW_OK ||
        (status = tw_choose_caches(options, &machine, setting->threads, analysis)) != TW_OK)
        return status;
    setting->vector_bytes = vector_bytes ? vector_bytes : machine.vector_bytes;
    analysis->ceilings = tw_ceilings_for_loops(options->ceilings, setting->vector_bytes);
    analysis->ceilings_measured = options->ceilings != NULL;
    return TW_OK;
}

typedef struct run {
    const tw_analysis_options *options;
    tw_status (*work)(void *context, int nest);
    void *context;
    int count;
    _Atomic int nests_done;
    _Atomic bool cancelled, has_failed;
} run;

static void report_progress(run *r) {
    const tw_analysis_options *options = r->options;
    if (options->progress && !options->progress(options->context, r->nests_done, r->count))
        r->cancelled = true;
}

static void run_nest(void *context, int64_t nest, int thread) {
    run *r = context;
    if (r->cancelled)
        return;
    if (r->work(r->context, (int)nest) != TW_OK)
        r->has_failed = true;
    r->nests_done++;
    if (thread == 0)
        report_progress(r);
}

tw_status tw_run_nests(const tw_analysis_options *options, const char *what, int count,
                       tw_status (*work)(void *context, int nest), void *context) {
    run r = {.options = options, .work = work, .context = context, .count = count};
    report_progress(&r);
    tw_run_tasks(tw_threads_for(count, 1), count, run_nest, &r);
    if (r.cancelled)
        return tw_fail(TW_CANCELLED, "%s was cancelled", what);
    return r.has_failed ? tw_fail(TW_NO_MEMORY, "not enough memory for %s of the loops", what)
                        : TW_OK;
}
