#include "loops/prediction.h"

#include "base/clock.h"

#include <string.h>

static void add_nest(const tw_nest_report *nest, tw_prediction *sum) {
    sum->accesses += nest->accesses;
    sum->flops += nest->roofline.flops;
    sum->run_seconds += nest->roofline.seconds;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++) {
        sum->misses[level].total += nest->misses[level].total;
        sum->misses[level].compulsory += nest->misses[level].compulsory;
        sum->misses[level].capacity += nest->misses[level].capacity;
        sum->misses[level].conflict += nest->misses[level].conflict;
    }
    for (const tw_loop_report *loop = nest->loops; loop < nest->loops + nest->loop_count; loop++) {
        sum->footprint_bytes[loop->depth] = loop->footprint_bytes;
        sum->cache_share[loop->depth] = loop->cache_share[0];
    }
    for (int i = 0; i < nest->size_count; i++)
        if (nest->sizes[i].origin == TW_SIZE_ASSUMED)
            sum->fault = tw_text_of("line %d: %s is assumed", nest->line, nest->sizes[i].name);
}

static void add_analysis(const tw_analysis *analysis, tw_prediction *sum) {
    for (int i = 0; i < analysis->nest_count; i++)
        add_nest(&analysis->nests[i], sum);
    if (analysis->skipped_count > 0)
        sum->fault =
            tw_text_of("line %d: %s", analysis->skipped->cause_line, analysis->skipped->reason);
    else if (analysis->nest_count == 0)
        sum->fault = tw_text_of("the function has no loop");
}

void tw_ask_about(const tw_kernel *kernel, bool tells_sizes, tw_kernel_question *question,
                  tw_analysis_options *options) {
    question->function = kernel->function;
    options->functions = &question->function;
    options->function_count = 1;
    options->flags = question->flags;
    options->flag_count = tw_kernel_macros(kernel, question->macros);
    options->parameters = question->parameters;
    for (int i = 0; i < kernel->size_count; i++) {
        const tw_kernel_size *size = &kernel->sizes[i];
        question->flags[i] = question->macros[i].text;
        if (!tw_size_is_macro(size) && (tells_sizes || strcmp(size->name, "tile") == 0))
            question->parameters[options->parameter_count++] =
                (tw_parameter){size->name, size->value};
    }
}

tw_prediction tw_predict(const tw_loops_bench *bench, const tw_kernel *kernel,
                         tw_analysis_options options) {
    tw_kernel_question question;
    tw_ask_about(kernel, true, &question, &options);
    tw_prediction prediction = {0};
    tw_analysis *analysis = NULL;
    tw_path source;
    tw_status status = tw_workshop_source(&bench->workshop, kernel, &source);
    const double start = tw_seconds();
    if (status == TW_OK)
        status = bench->library.analyze(source.text, &options, &analysis);
    prediction.analysis_seconds = tw_seconds() - start;
    if (status != TW_OK) {
        prediction.fault = tw_text_of("%s", tw_last_error());
        return prediction;
    }
    add_analysis(analysis, &prediction);
    bench->library.free(analysis);
    return prediction;
}
