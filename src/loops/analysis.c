/* The public face of the analyser: read a file, and study each of its nests. */
#include "base/threads.h"
#include "loops/advice/adviser.h"
#include "loops/caches.h"
#include "loops/front/front.h"
#include "loops/pitches.h"
#include "loops/roofline.h"

#include <stdlib.h>

/* Work for the misses of one function's nests: at most about a quarter of a second. It is counted
 * in steps, not timed, so that the figures are the same on any machine. */
#define ALLOWANCE INT64_C(22000000)

typedef struct job {
    tw_arena arena;
    tw_study study;
    bool advises;
    int64_t work;
    tw_nest_report report;
    tw_status status;
} job;

typedef struct owner {
    tw_analysis analysis; /* first, so that the caller's pointer is the owner's */
    tw_arena arena;
    tw_program program;
    job *jobs;
    tw_study pattern;
    const char *path;
    const tw_analysis_options *options;
    _Atomic int nests_done;
    _Atomic bool cancelled;
} owner;

static tw_status study_and_advise(void *context) {
    job *j = context;
    tw_study_nest(&j->study);
    return j->advises && !j->study.splitter.refusal ? tw_advise(&j->study) : TW_OK;
}

static void report_progress(owner *o) {
    const tw_analysis_options *options = o->options;
    if (options->progress &&
        !options->progress(options->context, o->nests_done, o->program.nest_count))
        o->cancelled = true;
}

static void run_job(void *context, int64_t task, int thread) {
    owner *o = context;
    job *j = &o->jobs[task];
    if (o->cancelled)
        return;
    j->status = tw_arena_run(&j->arena, study_and_advise, j);
    o->nests_done++;
    if (thread == 0)
        report_progress(o);
}

static int64_t weight_of(const tw_nest *nest) {
    return (int64_t)(nest->reference_count + 1) * nest->loop_count;
}

/* A function's nests follow each other, and share its allowance by their intricacy. */
static int prepare_function(owner *o, int first) {
    const tw_nest *nests = o->program.nests;
    int64_t weights = 0;
    int end = first;
    while (end < o->program.nest_count && !strcmp(nests[end].function, nests[first].function))
        weights += weight_of(&nests[end++]);
    for (int n = first; n < end; n++) {
        job *j = &o->jobs[n];
        j->advises = !o->options->without_advice;
        j->study = o->pattern;
        j->study.splitter = (tw_splitter){&j->arena, &nests[n], &j->work, NULL};
        j->study.report = &j->report;
        j->study.allowance =
            ALLOWANCE / 2 / (end - first) + ALLOWANCE / 2 * weight_of(&nests[n]) / weights;
    }
    return end;
}

static int by_place(const void *first, const void *second) {
    const tw_skipped_nest *a = first, *b = second;
    return a->line != b->line ? a->line - b->line : a->column - b->column;
}

static void collect_reports(owner *o) {
    const tw_program *program = &o->program;
    tw_analysis *analysis = &o->analysis;
    tw_nest_report *nests = TW_NEW(&o->arena, tw_nest_report, program->nest_count);
    tw_skipped_nest *skipped =
        TW_NEW(&o->arena, tw_skipped_nest, program->nest_count + program->skipped_count);
    for (int k = 0; k < program->skipped_count; k++)
        skipped[analysis->skipped_count++] = program->skipped[k];
    for (int n = 0; n < program->nest_count; n++) {
        const char *refusal = o->jobs[n].study.splitter.refusal;
        tw_place place = program->nests[n].root->place;
        if (refusal)
            skipped[analysis->skipped_count++] = (tw_skipped_nest){
                program->nests[n].function, place.line, place.column, place.line, refusal};
        else
            nests[analysis->nest_count++] = o->jobs[n].report;
    }
    qsort(skipped, analysis->skipped_count, sizeof *skipped, by_place);
    analysis->nests = nests;
    analysis->skipped = skipped;
    analysis->source = program->source;
    analysis->path = tw_arena_print(&o->arena, "%s", o->path);
}

static tw_status study_program(void *context) {
    owner *o = context;
    tw_analysis_options reading = tw_without_pitches(&o->arena, o->options);
    tw_status status = tw_read_program(&o->arena, o->path, &reading, &o->program);
    if (status != TW_OK || (status = tw_apply_pitches(o->path, o->options, &o->program)) != TW_OK)
        return status;
    int count = o->program.nest_count;
    o->jobs = TW_NEW(&o->arena, job, count);
    for (int n = 0; n < count;)
        n = prepare_function(o, n);
    report_progress(o);
    tw_run_tasks(tw_threads_for(count, 1), count, run_job, o);
    if (o->cancelled)
        return tw_fail(TW_CANCELLED, "the analysis was cancelled");
    for (int n = 0; n < count; n++)
        if (o->jobs[n].status != TW_OK)
            return tw_fail_memory("the analysis of the loops");
    collect_reports(o);
    return TW_OK;
}

static tw_status check_options(const tw_analysis_options *options) {
    const tw_ceilings *ceilings = options->ceilings;
    if (options->threads < 0)
        return tw_fail(TW_BAD_INPUT, "loops cannot run on %d threads", options->threads);
    if (ceilings && !(ceilings->flops[TW_DOUBLE] > 0 && ceilings->flops[TW_SINGLE] > 0 &&
                      ceilings->memory_bytes_per_second > 0))
        return tw_fail(TW_BAD_INPUT, "the ceilings lack a peak or the memory's bandwidth");
    return TW_OK;
}

static tw_status analyze(owner *o, const tw_analysis_options *options) {
    tw_machine machine;
    int threads = options->threads ? options->threads : tw_threads();
    tw_status status = check_options(options);
    if (status != TW_OK || (status = tw_machine_describe(&machine)) != TW_OK ||
        (status = tw_choose_caches(options, &machine, threads, &o->analysis)) != TW_OK)
        return status;
    o->analysis.ceilings = tw_ceilings_for_loops(options->ceilings, machine.vector_bytes);
    o->analysis.ceilings_measured = options->ceilings != NULL;
    o->options = options;
    o->pattern = (tw_study){
        .analysis = &o->analysis, .threads = threads, .vector_bytes = machine.vector_bytes};
    return tw_arena_run(&o->arena, study_program, o);
}

tw_status tw_analyze(const char *path, const tw_analysis_options *options, tw_analysis **analysis) {
    if (!path || !analysis)
        return tw_fail(TW_BAD_INPUT, "tw_analyze needs a path, and a place for its result");
    *analysis = NULL;
    owner *o = calloc(1, sizeof *o);
    if (!o)
        return tw_fail_memory("the analysis of the loops");
    o->path = path;
    tw_status status = analyze(o, options ? options : &(tw_analysis_options){0});
    if (status == TW_OK)
        *analysis = &o->analysis;
    else
        tw_analysis_free(&o->analysis);
    return status;
}

void tw_analysis_free(tw_analysis *analysis) {
    owner *o = (owner *)analysis;
    if (!o)
        return;
    for (int n = 0; o->jobs && n < o->program.nest_count; n++)
        tw_arena_free(&o->jobs[n].arena);
    tw_arena_free(&o->arena);
    free(o);
}
