#include "harness/benchmark.h"

#include "harness/groups.h"
#include "harness/print.h"
#include "report/progress.h"
#include "tilewright/machine.h"

#include <string.h>

static bool names_a_suite(const tw_benchmark *benchmark, const char *pattern) {
    for (const tw_suite *const *suite = benchmark->suites; *suite; suite++)
        if (tw_is_selected(pattern, (*suite)->name))
            return true;
    return false;
}

static bool names_a_peer(const tw_benchmark *benchmark, const char *pattern) {
    for (const char *const *peer = benchmark->peers; *peer; peer++)
        if (tw_is_selected(pattern, *peer))
            return true;
    return strcmp(pattern, "none") == 0;
}

/* A misspelt peer would otherwise drop out unnoticed, and flatter the ratios. */
static tw_status check_list(const tw_benchmark *benchmark, const char *list, const char *what,
                            bool (*is_known)(const tw_benchmark *, const char *)) {
    tw_text copy = tw_text_of("%s", list ? list : "*");
    for (char *rest = copy.text, *pattern; (pattern = strsep(&rest, ","));)
        if (!is_known(benchmark, pattern))
            return tw_fail(TW_BAD_INPUT, "bench %s has no %s '%s'; --help lists them",
                           benchmark->name, what, pattern);
    return TW_OK;
}

static void record_settings(const tw_benchmark *benchmark, const tw_settings *settings,
                            json_t *result) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    tw_json_set_text(result, "benchmark", benchmark->name);
    tw_json_set_text(result, "processor", machine.processor);
    tw_json_set_text(result, "isa", machine.isa);
    tw_json_set_count(result, "threads", settings->threads);
    tw_json_set_text(result, "precision",
                     settings->inputs_set_precision     ? "single and double"
                     : settings->precision == TW_SINGLE ? "single"
                                                        : "double");
    tw_json_set_count(result, "seed", (int64_t)settings->seed);
    tw_json_set_flag(result, "quick", settings->quick);
    tw_json_set_text(result, "peers_folder", settings->peers_folder);
    json_t *peers = tw_json_add_object(result, "peers");
    for (const char *const *peer = benchmark->peers; *peer; peer++)
        tw_json_set_text(peers, *peer,
                         tw_is_selected(settings->peers, *peer) ? "did not run" : "left out");
}

static tw_status run_suite(const tw_suite *suite, const tw_settings *settings, json_t *result,
                           json_t *record) {
    tw_json_set_text(record, "name", suite->name);
    tw_board board = {.settings = settings, .peers = json_object_get(result, "peers")};
    board.cases = tw_json_add_array(record, "cases");
    board.skipped = tw_json_add_array(record, "skipped");
    board.groups = tw_json_add_array(record, "groups");
    tw_status status = suite->run(&board);
    tw_sum_up_groups(suite, board.cases, settings->threads, board.groups);
    tw_progress_clear();
    return status;
}

static tw_status judge(const json_t *suites) {
    size_t s, c, inputs = 0;
    const json_t *suite, *item;
    json_array_foreach(suites, s, suite) {
        const json_t *cases = json_object_get(suite, "cases");
        inputs += json_array_size(cases) + json_array_size(json_object_get(suite, "skipped"));
        json_array_foreach(cases, c, item) {
            if (json_object_get(item, "fault"))
                return tw_fail(TW_NOT_CONVERGED, "our result for %s is not right: %s",
                               tw_text_at(item, "name"), tw_text_at(item, "fault"));
        }
    }
    return inputs ? TW_OK : tw_fail(TW_BAD_INPUT, "the chosen suites have no such input");
}

tw_status tw_benchmark_run(const tw_benchmark *benchmark, const tw_settings *settings,
                           json_t *result, FILE *text) {
    tw_status status = check_list(benchmark, settings->suites, "suite", names_a_suite);
    if (status == TW_OK)
        status = check_list(benchmark, settings->peers, "peer", names_a_peer);
    if (status != TW_OK)
        return status;
    record_settings(benchmark, settings, result);
    json_t *suites = tw_json_add_array(result, "suites");
    for (const tw_suite *const *suite = benchmark->suites; *suite && status == TW_OK; suite++) {
        if (!tw_is_selected(settings->suites, (*suite)->name))
            continue;
        json_t *record = tw_json_append_object(suites);
        status = run_suite(*suite, settings, result, record);
        if (text)
            tw_print_suite(*suite, record, settings->verbose, text);
    }
    if (status == TW_OK)
        status = judge(suites);
    if (text && (status == TW_OK || status == TW_NOT_CONVERGED))
        tw_print_setting(result, text);
    return status;
}
