#include "loops/suites.h"

#include "harness/record.h"
#include "report/table.h"

#include <string.h>

enum { TARGET_SECONDS = 1 };

static tw_status check_caches(const tw_loops_bench *bench) {
    if (bench->cache_count != 0 && bench->cache_count != TW_SIMULATED_LEVELS)
        return tw_fail(TW_BAD_INPUT, "cachegrind simulates two levels, so give --cache twice");
    tw_status status = TW_OK;
    for (int level = 0; level < bench->cache_count && status == TW_OK; level++)
        status = tw_check_simulated_cache(&bench->caches[level]);
    return status;
}

tw_status tw_loops_bench_open(tw_loops_bench *bench, tw_settings *settings) {
    settings->tuning = bench;
    if (bench->compiler_flags && strlen(bench->compiler_flags) >= sizeof(tw_text))
        return tw_fail(TW_BAD_INPUT, "--cflags takes at most %zu bytes", sizeof(tw_text) - 1);
    tw_status status = check_caches(bench);
    if (status == TW_OK)
        status = tw_kernel_inputs_read(settings->operands, settings->operand_count, &bench->inputs);
    if (status == TW_OK)
        status = tw_load_loops(&bench->library);
    if (status == TW_OK)
        status = tw_workshop_open(bench->kept_folder, settings->seed, settings->patience,
                                  &bench->workshop);
    if (bench->compiler_flags)
        bench->workshop.flags = bench->compiler_flags;
    return status;
}

void tw_loops_bench_close(tw_loops_bench *bench) {
    tw_workshop_close(&bench->workshop);
    tw_kernel_inputs_free(&bench->inputs);
}

bool tw_enter_tool(tw_board *board, const char *program) {
    if (!tw_is_selected(board->settings->peers, program))
        return false;
    tw_workshop *workshop = &tw_loops_bench_of(board)->workshop;
    const bool is_compiler = strcmp(program, "cc") == 0;
    tw_tool *tool = is_compiler ? &workshop->compiler : &workshop->valgrind;
    if (!*tool->version.text)
        *tool = tw_find_tool(program, is_compiler ? "gcc" : "valgrind", workshop->patience);
    const bool has_flags = is_compiler && tool->found;
    tw_json_set_text(board->peers, program,
                     has_flags ? tw_text_of("%s, -O2%s%s", tool->version.text,
                                            *workshop->flags ? " " : "", workshop->flags)
                                     .text
                               : tool->version.text);
    return tool->found;
}

void tw_print_loop_notes(const json_t *record, FILE *stream) {
    tw_table table = {0};
    size_t i;
    const json_t *item;
    json_array_foreach(json_object_get(record, "cases"), i, item) {
        if (json_object_get(item, "note"))
            tw_table_row(&table, tw_text_at(item, "name"), "not modelled",
                         tw_text_at(item, "note"));
    }
    json_array_foreach(json_object_get(record, "skipped"), i, item) {
        tw_table_row(&table, tw_text_at(item, "name"), "not measured", tw_text_at(item, "reason"));
    }
    if (table.rows) {
        tw_table_print(&table, stream);
        fputc('\n', stream);
    }
}

void tw_print_longest(const json_t *record, const char *work, int target_seconds, FILE *stream) {
    const json_t *cases = json_object_get(record, "cases"), *item, *slowest = NULL;
    double longest = 0;
    size_t i;
    json_array_foreach(cases, i, item) {
        const double seconds = tw_number_at(item, tw_text_of("%s_seconds", work).text);
        slowest = seconds > longest ? item : slowest;
        longest = fmax(longest, seconds);
    }
    if (slowest)
        fprintf(stream, "The longest %s took %s, for %s: the target of %d s is %s.\n\n", work,
                tw_text_seconds(longest).text, tw_text_at(slowest, "name"), target_seconds,
                longest < target_seconds ? "met" : "MISSED");
}

void tw_print_analysis_times(const json_t *record, FILE *stream) {
    tw_print_longest(record, "analysis", TARGET_SECONDS, stream);
}

static const tw_suite *const suites[] = {&tw_misses_suite, &tw_growth_suite, &tw_tiles_suite,
                                         &tw_rewriting_suite, NULL};
static const char *const peers[] = {"cc", "valgrind", "gcc", "clang", "polly", NULL};

const tw_benchmark tw_loops_benchmark = {"loops", suites, peers};
