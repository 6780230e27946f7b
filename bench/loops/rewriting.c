/* The output of `tilewright tile` against what compilers make of the original. */
#include "base/clock.h"
#include "harness/record.h"
#include "loops/prediction.h"
#include "loops/race.h"
#include "report/loops/tiling.h"
#include "report/progress.h"

static const char *group_of(const tw_kernel *kernel) {
    return tw_kernel_has_reuse(kernel) ? "reuse" : "no-reuse";
}

static const char *state_of(const tw_runner *runner) {
    if (*runner->fault.text)
        return runner->is_wrong ? "wrong" : "failed";
    return runner->is_outpaced ? "outpaced" : "timed";
}

static void record_runner(json_t *record, const tw_runner *runner) {
    const tw_recipe *recipe = runner->recipe;
    tw_json_set_text(record, "name",
                     recipe->is_ours ? "tilewright" : tw_toolchain_names[recipe->toolchain]);
    tw_json_set_text(record, "variant", recipe->variant);
    tw_json_set_count(record, "threads", runner->threads);
    tw_json_set_text(record, "state", state_of(runner));
    tw_json_set_flag(record, "checked", runner->is_checked);
    if (*runner->fault.text) {
        tw_json_set_text(record, "fault", runner->fault.text);
    } else {
        tw_json_set_number(record, "seconds", runner->seconds);
        tw_json_set_count(record, "samples", runner->turns);
    }
}

static double seconds_of(const tw_runner *runner) { return runner ? runner->seconds : NAN; }

static void record_toolchains(const tw_race *race, int threads, json_t *run) {
    json_t *toolchains = tw_json_add_object(run, "compilers");
    for (tw_toolchain i = 0; i < TW_TOOLCHAINS; i++) {
        const double original = seconds_of(tw_race_fastest(race, false, i, threads));
        const double ours = seconds_of(tw_race_fastest(race, true, i, threads));
        json_t *record = tw_json_add_object(toolchains, tw_toolchain_names[i]);
        tw_json_set_number(record, "original_seconds", original);
        tw_json_set_number(record, "rewritten_seconds", ours);
        tw_json_set_number(record, "ratio", original / ours);
    }
}

static void record_run(const tw_race *race, int threads, double flops, json_t *runs) {
    const tw_runner *ours = tw_race_fastest(race, true, TW_TOOLCHAINS, threads);
    const tw_runner *peer = tw_race_fastest(race, false, TW_TOOLCHAINS, threads);
    if (!ours)
        return;
    json_t *run = tw_json_append_object(runs);
    record_runner(run, ours);
    if (peer) {
        record_runner(tw_json_add_object(run, "fastest_peer"), peer);
        tw_json_set_number(run, "ratio", peer->seconds / ours->seconds);
    }
    tw_json_set_number(run, "flops_per_second", flops > 0 ? flops / ours->seconds : NAN);
    record_toolchains(race, threads, run);
}

/* A threaded program may fail to build only because the compiler's OpenMP is not installed. */
static bool is_our_fault(const tw_runner *runner) {
    const tw_recipe *recipe = runner->recipe;
    return recipe->is_ours && *runner->fault.text && (runner->is_built || !recipe->is_threaded);
}

static void record_race(const tw_race *race, double flops, json_t *item) {
    json_t *runs = tw_json_add_array(item, "runs"), *rivals = tw_json_add_array(item, "rivals");
    for (const tw_runner *r = race->runners; r < race->runners + race->runner_count; r++) {
        record_runner(tw_json_append_object(rivals), r);
        if (is_our_fault(r))
            tw_json_set_text(item, "fault",
                             tw_text_of("with %s, %s", r->recipe->variant, r->fault.text).text);
    }
    if (json_object_get(item, "fault"))
        return;
    record_run(race, 1, flops, runs);
    if (race->settings->threads > 1)
        record_run(race, race->settings->threads, flops, runs);
}

static double count_flops(const tw_loops_bench *bench, const tw_kernel *kernel) {
    const tw_prediction prediction =
        tw_predict(bench, kernel, (tw_analysis_options){.without_advice = true});
    return *prediction.fault.text ? NAN : prediction.flops;
}

typedef struct rewriting {
    tw_tiling *tiling;
    double seconds;
} rewriting;

static tw_status rewrite(const tw_loops_bench *bench, const tw_kernel *kernel, bool with_openmp,
                         rewriting *result) {
    tw_kernel_question question;
    tw_tiling_options options = {0};
    tw_ask_about(kernel, false, &question, &options.analysis);
    if (with_openmp)
        question.flags[options.analysis.flag_count++] = "-fopenmp";
    tw_path source;
    tw_status status = tw_workshop_source(&bench->workshop, kernel, &source);
    const double start = tw_seconds();
    if (status == TW_OK)
        status = bench->library.tile(source.text, &options, &result->tiling);
    result->seconds = tw_seconds() - start;
    return status;
}

static void record_rewriting(const rewriting *r, json_t *record) {
    tw_json_set_number(record, "rewriting_seconds", r->seconds);
    tw_tiling_record_nests(r->tiling, record);
}

static void record_case(tw_board *board, const char *half, const tw_race *race,
                        const rewriting rewritings[2]) {
    const tw_kernel *kernel = &race->kernel;
    json_t *item = tw_json_append_object(board->cases);
    tw_json_set_text(item, "name", tw_kernel_name(kernel).text);
    json_object_set_new(item, "groups", json_pack("[ss]", group_of(kernel), half));
    record_rewriting(&rewritings[0], item);
    if (rewritings[1].tiling)
        record_rewriting(&rewritings[1], tw_json_add_object(item, "with_openmp"));
    record_race(race, count_flops(tw_loops_bench_of(board), kernel), item);
}

static tw_status run_kernel(tw_board *board, const char *half, tw_race *race) {
    const tw_loops_bench *bench = tw_loops_bench_of(board);
    tw_progress_show("%s, rewriting", tw_kernel_name(&race->kernel).text);
    rewriting rewritings[2] = {0};
    tw_status status = TW_OK;
    for (int i = 0; i <= (board->settings->threads > 1) && status == TW_OK; i++) {
        status = rewrite(bench, &race->kernel, i, &rewritings[i]);
        race->rewritten[i] = status == TW_OK ? rewritings[i].tiling->output : NULL;
    }
    if (status == TW_OK)
        status = tw_race_run(race);
    if (status == TW_OK)
        record_case(board, half, race, rewritings);
    for (int i = 0; i < 2 && rewritings[i].tiling; i++)
        bench->library.free_tiling(rewritings[i].tiling);
    return status;
}

static void run_input(tw_board *board, const tw_kernel_input *input, const tw_tool *tools) {
    tw_loops_bench *bench = tw_loops_bench_of(board);
    tw_race race = {board->settings, &bench->workshop, tools, .kernel = input->kernel};
    if (!bench->small_sizes)
        tw_kernel_use_large_sizes(&race.kernel);
    tw_status status = input->changes ? tw_kernel_resize(&race.kernel, input->changes) : TW_OK;
    if (status == TW_OK && !tools[TW_GCC].found && !tools[TW_CLANG].found)
        status = tw_fail(TW_UNAVAILABLE, "there is no compiler");
    if (status == TW_OK)
        status = run_kernel(board, input->half, &race);
    if (status != TW_OK)
        tw_record_skip(board, tw_kernel_name(&race.kernel).text, tw_last_error());
}

static bool is_chosen(const char *list, const tw_kernel_input *input) {
    return tw_input_is_chosen(list, input) || tw_is_selected(list, group_of(&input->kernel));
}

static tw_status run(tw_board *board) {
    const tw_kernel_inputs *inputs = &tw_loops_bench_of(board)->inputs;
    tw_tool tools[TW_TOOLCHAINS] = {0};
    tw_find_toolchains(board, tools);
    for (int i = 0; i < inputs->count; i++)
        if (is_chosen(board->settings->only, &inputs->items[i]))
            run_input(board, &inputs->items[i], tools);
    return TW_OK;
}

const tw_suite tw_rewriting_suite = {
    .name = "rewriting",
    .title = "Rewritten kernels against the originals, all at -O3 -march=native",
    .target = 4,
    .target_group = "reuse",
    .floor = 0.97,
    .run = run,
    .print = tw_print_rewriting,
};
