/* The public face of the analyser: read a file, and study each of its nests. */
#include "loops/advice/adviser.h"
#include "loops/front/front.h"
#include "loops/jobs.h"
#include "loops/pitches.h"

#include <stdlib.h>
#include <string.h>

/* Work for the misses of one function's nests: at most about a quarter of a second. It is counted
 * in steps, not timed, so that the figures are the same on any machine. */
#define ALLOWANCE INT64_C(22000000)

typedef struct job {
    tw_arena arena;
    tw_study study;
    bool advises;
    int64_t work;
    tw_nest_report report;
} job;

typedef struct owner {
    tw_analysis analysis; /* first, so that the caller's pointer is the owner's */
    tw_arena arena;
    tw_program program;
    job *jobs;
    tw_study pattern;
    const char *path;
    const tw_analysis_options *options;
} owner;

static tw_status study_and_advise(void *context) {
    job *j = context;
    tw_study_nest(&j->study);
    return j->advises && !j->study.splitter.refusal ? tw_advise(&j->study) : TW_OK;
}

static tw_status run_job(void *context, int nest) {
    job *j = &((owner *)context)->jobs[nest];
    return tw_arena_run(&j->arena, study_and_advise, j);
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
    status = tw_run_nests(o->options, "the analysis", count, run_job, o);
    if (status == TW_OK)
        collect_reports(o);
    return status;
}

static tw_status analyze(owner *o, const tw_analysis_options *options) {
    tw_setting setting;
    tw_status status = tw_choose_setting(options, 0, &setting, &o->analysis);
    if (status != TW_OK)
        return status;
    o->options = options;
    o->pattern = (tw_study){
        .analysis = &o->analysis, .threads = setting.threads, .vector_bytes = setting.vector_bytes};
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
