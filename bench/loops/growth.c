/* The analyser's time and memory, as every size of a kernel grows a thousandfold. */
#include "harness/names.h"
#include "harness/record.h"
#include "loops/prediction.h"
#include "report/progress.h"
#include "report/table.h"

#include <malloc.h>

static const int factors[] = {1, 100, 1000};
enum { FACTOR_COUNT = sizeof factors / sizeof *factors };

/* Linux forgets the process's peak of memory on request. False where it does not. */
static bool reset_peak_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    FILE *file = fopen("/proc/self/clear_refs", "we");
    if (!file)
        return false;
    fputs("5", file);
    return fclose(file) == 0;
}

static double peak_memory(void) {
    FILE *file = fopen("/proc/self/status", "re");
    if (!file)
        return NAN;
    double bytes = NAN;
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *rest = line;
        if (tw_name_skip(&rest, "VmHWM:"))
            bytes = 1024 * strtod(rest, NULL);
    }
    fclose(file);
    return bytes;
}

/* Returns the analysis's seconds. */
static double run_scaled(tw_board *board, tw_kernel kernel, int factor, json_t *item, json_t *run) {
    for (int i = 0; i < kernel.size_count; i++)
        kernel.sizes[i].value *= factor;
    tw_progress_show("%s", tw_kernel_name(&kernel).text);
    const tw_loops_bench *bench = tw_loops_bench_of(board);
    const bool has_peak = reset_peak_memory();
    const tw_prediction prediction =
        tw_predict(bench, &kernel,
                   (tw_analysis_options){.cache_levels = bench->cache_count,
                                         .caches = {bench->caches[0], bench->caches[1]}});
    tw_json_set_count(run, "factor", factor);
    tw_json_set_number(run, "accesses", prediction.accesses);
    tw_json_set_number(run, "analysis_seconds", prediction.analysis_seconds);
    tw_json_set_number(run, "peak_bytes", has_peak ? peak_memory() : NAN);
    if (*prediction.fault.text && !json_object_get(item, "note"))
        tw_json_set_text(item, "note",
                         tw_text_of("at x%d, %s", factor, prediction.fault.text).text);
    return prediction.analysis_seconds;
}

static void run_input(tw_board *board, const tw_kernel_input *input) {
    json_t *item = tw_json_append_object(board->cases);
    tw_json_set_text(item, "name", tw_kernel_name(&input->kernel).text);
    json_t *runs = tw_json_add_array(item, "runs");
    double longest = 0;
    for (int i = 0; i < FACTOR_COUNT; i++)
        longest = fmax(longest, run_scaled(board, input->kernel, factors[i], item,
                                           tw_json_append_object(runs)));
    tw_json_set_number(item, "analysis_seconds", longest);
}

static const json_t *run_of(const json_t *item, int index) {
    return json_array_get(json_object_get(item, "runs"), index);
}

/* Geometric means over the kernels. */
static void sum_up(tw_board *board, int index) {
    static const char *const keys[] = {"accesses", "analysis_seconds", "peak_bytes", NULL};
    json_t *group = tw_json_append_object(board->groups);
    tw_json_set_count(group, "factor", factors[index]);
    for (const char *const *key = keys; *key; key++) {
        double log_sum = 0, count = 0;
        size_t i;
        const json_t *item;
        json_array_foreach(board->cases, i, item) {
            if (json_object_get(item, "note"))
                continue;
            log_sum += log(tw_number_at(run_of(item, index), *key));
            count++;
        }
        tw_json_set_number(group, *key, exp(log_sum / count));
    }
}

static tw_status run(tw_board *board) {
    const tw_kernel_inputs *inputs = &tw_loops_bench_of(board)->inputs;
    for (const tw_kernel_input *input = inputs->items; input < inputs->items + inputs->count;
         input++)
        if (tw_input_is_chosen(board->settings->only, input))
            run_input(board, input);
    for (int i = 0; i < FACTOR_COUNT && json_array_size(board->cases) > 0; i++)
        sum_up(board, i);
    return TW_OK;
}

static void add_row(tw_table *table, const char *name, const json_t *runs) {
    tw_table_row(table, name);
    size_t i;
    const json_t *scaled;
    json_array_foreach(runs, i, scaled) {
        const double bytes = tw_number_at(scaled, "peak_bytes"),
                     accesses = tw_number_at(scaled, "accesses");
        tw_table_add_cell(table, accesses > 0 ? tw_text_of("%.0e", accesses).text : "-");
        tw_table_add_cell(table, tw_text_seconds(tw_number_at(scaled, "analysis_seconds")).text);
        tw_table_add_cell(table, isnan(bytes) ? "-" : tw_text_bytes((int64_t)bytes).text);
    }
}

static void print(const json_t *record, bool verbose, FILE *stream) {
    (void)verbose;
    tw_table table = {.align = "lrrrrrrrrr"};
    tw_table_row(&table, "input");
    for (int i = 0; i < FACTOR_COUNT; i++) {
        tw_table_add_cell(&table, tw_text_of("x%d: accesses", factors[i]).text);
        tw_table_add_cell(&table, "analysis");
        tw_table_add_cell(&table, "memory");
    }
    size_t i;
    const json_t *item;
    json_array_foreach(json_object_get(record, "cases"), i, item) {
        add_row(&table, tw_text_at(item, "name"), json_object_get(item, "runs"));
    }
    add_row(&table, "geometric mean", json_object_get(record, "groups"));
    tw_table_print(&table, stream);
    fputc('\n', stream);
    tw_print_analysis_times(record, stream);
    tw_print_loop_notes(record, stream);
}

const tw_suite tw_growth_suite = {
    .name = "growth",
    .title = "The analyser's time and memory, with every size multiplied",
    .run = run,
    .print = print,
};
