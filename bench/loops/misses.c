/* Predicted misses against cachegrind's, at the listed sizes and at drawn ones. */
#include "base/random.h"
#include "harness/groups.h"
#include "loops/prediction.h"
#include "report/progress.h"
#include "report/table.h"

#include <stdlib.h>
#include <string.h>

#define CACHE(kibibytes, way_count, line)                                                          \
    { .bytes = (kibibytes) << 10, .ways = (way_count), .line_bytes = (line) }
#define DRAW(state, list) (list)[tw_random_below(state, sizeof(list) / sizeof *(list))]

static const double median_target = 0.03, worst_target = 0.15;

static const tw_cache usual_caches[] = {CACHE(32, 8, 64), CACHE(512, 8, 64)};
static const tw_cache first_caches[] = {CACHE(32, 8, 64), CACHE(48, 12, 64), CACHE(64, 4, 64),
                                        CACHE(32, 2, 64), CACHE(16, 4, 32),  CACHE(128, 8, 128)};
/* These take the first level's line. */
static const tw_cache last_caches[] = {CACHE(256, 4, 0), CACHE(512, 8, 0), CACHE(1024, 16, 0),
                                       CACHE(1280, 10, 0), CACHE(2048, 16, 0)};

typedef struct trial {
    tw_kernel kernel;
    const char *half, *origin;
    tw_cache caches[TW_SIMULATED_LEVELS];
} trial;

static void record_level(const tw_cache *cache, const tw_misses *predicted, double counted,
                         json_t *level) {
    tw_json_set_text(level, "cache", tw_cache_name(cache).text);
    tw_json_set_number(level, "predicted", predicted->total);
    tw_json_set_number(level, "compulsory", predicted->compulsory);
    tw_json_set_number(level, "capacity", predicted->capacity);
    tw_json_set_number(level, "conflict", predicted->conflict);
    tw_json_set_number(level, "counted", counted);
    tw_json_set_number(level, "error", predicted->total / counted - 1);
}

/* NaN where cachegrind cannot tell. */
static tw_counts count(tw_board *board, const trial *t) {
    const bool has_compiler = tw_enter_tool(board, "cc");
    const bool has_valgrind = tw_enter_tool(board, "valgrind");
    tw_counts counts;
    if (has_compiler && has_valgrind) {
        if (tw_count_misses(&tw_loops_bench_of(board)->workshop, &t->kernel, t->caches, &counts) ==
            TW_OK)
            return counts;
        tw_record_skip(board, tw_kernel_name(&t->kernel).text, tw_last_error());
    }
    return (tw_counts){NAN, {NAN, NAN}};
}

static void run_trial(tw_board *board, trial *t) {
    if (!tw_kernel_is_selected(board->settings->only, &t->kernel, t->half, t->origin))
        return;
    const tw_loops_bench *bench = tw_loops_bench_of(board);
    if (bench->cache_count)
        memcpy(t->caches, bench->caches, sizeof t->caches);
    const tw_text name = tw_kernel_name(&t->kernel);
    tw_progress_show("%s", name.text);
    const tw_prediction prediction =
        tw_predict(bench, &t->kernel,
                   (tw_analysis_options){.cache_levels = TW_SIMULATED_LEVELS,
                                         .caches = {t->caches[0], t->caches[1]}});
    const tw_counts counts = count(board, t);

    json_t *record = tw_json_append_object(board->cases);
    tw_json_set_text(record, "name", name.text);
    json_object_set_new(record, "groups", json_pack("[ss]", t->origin, t->half));
    if (*prediction.fault.text)
        tw_json_set_text(record, "note", prediction.fault.text);
    tw_json_set_number(record, "analysis_seconds", prediction.analysis_seconds);
    tw_json_set_number(record, "predicted_accesses", prediction.accesses);
    tw_json_set_number(record, "counted_accesses", counts.accesses);
    json_t *levels = tw_json_add_array(record, "levels");
    for (int level = 0; level < TW_SIMULATED_LEVELS; level++)
        record_level(&t->caches[level], &prediction.misses[level], counts.misses[level],
                     tw_json_append_object(levels));
}

/* From 0.6 to 1.3 times the listed size. Users like round numbers, and those bring conflicts. */
static int64_t draw_size(uint64_t *state, int64_t listed) {
    const double size = (double)listed * (0.6 + 0.7 * tw_random_unit(state));
    const double unit =
        tw_random_below(state, 4) == 0 && size >= 64 ? exp2(floor(log2(size)) - 1) : 1;
    return (int64_t)fmin(unit * fmax(round(size / unit), 1), INT32_MAX);
}

/* A kernel's draws do not depend on which others run. */
static void draw(uint64_t seed, trial *t) {
    uint64_t state = tw_hash_text(tw_mix(seed), t->kernel.function);
    for (int i = 0; i < t->kernel.size_count; i++)
        t->kernel.sizes[i].value = draw_size(&state, t->kernel.sizes[i].value);
    t->caches[0] = DRAW(&state, first_caches);
    t->caches[1] = DRAW(&state, last_caches);
    t->caches[1].line_bytes = t->caches[0].line_bytes;
    t->origin = "drawn";
}

static void run_input(tw_board *board, const tw_kernel_input *input) {
    trial t = {input->kernel, input->half, tw_origin_of(input), {usual_caches[0], usual_caches[1]}};
    run_trial(board, &t);
    if (input->is_resized || board->settings->quick)
        return;
    for (int line = 1; tw_kernel_use_listed_sizes(&t.kernel, line); line++)
        run_trial(board, &t);
    t.kernel = input->kernel;
    draw(board->settings->seed, &t);
    run_trial(board, &t);
}

static const json_t *level_of(const json_t *item, int level) {
    return json_array_get(json_object_get(item, "levels"), level);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* `errors` has room for one of each case. */
static void sum_up(tw_board *board, const char *group, int level, double *errors) {
    size_t i, count = 0, beyond = 0;
    const json_t *item, *worst_case = NULL;
    double worst = -1;
    json_array_foreach(board->cases, i, item) {
        const double error = fabs(tw_number_at(level_of(item, level), "error"));
        if (isnan(error) || !tw_is_in_group(item, group))
            continue;
        errors[count++] = error;
        beyond += error > worst_target;
        if (error > worst) {
            worst = error;
            worst_case = item;
        }
    }
    if (count == 0)
        return;
    qsort(errors, count, sizeof *errors, compare);
    const double median = (errors[(count - 1) / 2] + errors[count / 2]) / 2;
    json_t *record = tw_json_append_object(board->groups);
    tw_json_set_text(record, "group", group);
    tw_json_set_count(record, "level", level + 1);
    tw_json_set_count(record, "cases", (int64_t)count);
    tw_json_set_number(record, "median", median);
    tw_json_set_number(record, "target", median_target);
    tw_json_set_flag(record, "target_met", median <= median_target);
    tw_json_set_number(record, "worst", worst);
    tw_json_set_text(record, "worst_case", tw_text_at(worst_case, "name"));
    tw_json_set_number(record, "floor", worst_target);
    tw_json_set_flag(record, "floor_met", beyond == 0);
    tw_json_set_count(record, "beyond_floor", (int64_t)beyond);
}

static tw_status run(tw_board *board) {
    const tw_kernel_inputs *inputs = &tw_loops_bench_of(board)->inputs;
    for (int i = 0; i < inputs->count; i++)
        run_input(board, &inputs->items[i]);
    double *errors = calloc(json_array_size(board->cases) + 1, sizeof *errors);
    if (!errors)
        return tw_fail_memory("the errors");
    static const char *const groups[] = {"all", "half-a", "half-b", "listed", "drawn", NULL};
    for (int level = 0; level < TW_SIMULATED_LEVELS; level++)
        for (const char *const *group = groups; *group; group++)
            sum_up(board, *group, level, errors);
    free(errors);
    return TW_OK;
}

static tw_text count_text(const json_t *level, const char *key) {
    const double value = tw_number_at(level, key);
    return isnan(value)   ? (tw_text){"-"}
           : value < 1e18 ? tw_text_count(llround(value))
                          : tw_text_of("%.3g", value);
}

static void add_level(tw_table *table, const json_t *level, bool verbose) {
    const double error = tw_number_at(level, "error");
    tw_table_add_cell(table, tw_text_at(level, "cache"));
    tw_table_add_cell(table, count_text(level, "predicted").text);
    tw_table_add_cell(table, count_text(level, "counted").text);
    tw_table_add_cell(table, isnan(error) ? "-" : tw_text_of("%+.1f%%", 100 * error).text);
    if (verbose)
        tw_table_add_cell(table, count_text(level, "conflict").text);
}

static void print_cases(const json_t *cases, bool verbose, FILE *stream) {
    tw_table table = {.align = "llrrrrrrrrrrr"};
    tw_table_row(&table, "input", "half", "analysis");
    for (int level = 0; level < TW_SIMULATED_LEVELS; level++) {
        const char *headings[] = {level ? "last cache" : "first cache", "predicted", "counted",
                                  "error", "conflict"};
        for (int i = 0; i < 4 + verbose; i++)
            tw_table_add_cell(&table, headings[i]);
    }
    size_t i;
    const json_t *item;
    json_array_foreach(cases, i, item) {
        tw_table_row(&table, tw_text_at(item, "name"),
                     json_string_value(json_array_get(json_object_get(item, "groups"), 1)),
                     tw_text_seconds(tw_number_at(item, "analysis_seconds")).text);
        for (int level = 0; level < TW_SIMULATED_LEVELS; level++)
            add_level(&table, level_of(item, level), verbose);
    }
    tw_table_print(&table, stream);
    fputc('\n', stream);
}

static tw_text goal_text(const json_t *group, const char *goal) {
    const bool met = json_is_true(json_object_get(group, tw_text_of("%s_met", goal).text));
    return tw_text_of("%g%% %s", 100 * tw_number_at(group, goal), met ? "met" : "MISSED");
}

static void print_groups(const json_t *groups, FILE *stream) {
    if (json_array_size(groups) == 0)
        return;
    tw_table table = {.align = "llrrlrlrl"};
    tw_table_row(&table, "error", "cache", "inputs", "median", "target", "worst", "floor", "beyond",
                 "worst input");
    size_t i;
    const json_t *group;
    json_array_foreach(groups, i, group) {
        tw_table_row(&table, tw_text_at(group, "group"),
                     tw_number_at(group, "level") == 1 ? "first" : "last",
                     count_text(group, "cases").text,
                     tw_text_of("%.2f%%", 100 * tw_number_at(group, "median")).text,
                     goal_text(group, "target").text,
                     tw_text_of("%.1f%%", 100 * tw_number_at(group, "worst")).text,
                     goal_text(group, "floor").text, count_text(group, "beyond_floor").text,
                     tw_text_at(group, "worst_case"));
    }
    tw_table_print(&table, stream);
    fputc('\n', stream);
}

static void print(const json_t *record, bool verbose, FILE *stream) {
    print_cases(json_object_get(record, "cases"), verbose, stream);
    print_groups(json_object_get(record, "groups"), stream);
    tw_print_analysis_times(record, stream);
    tw_print_loop_notes(record, stream);
}

const tw_suite tw_misses_suite = {
    .name = "misses",
    .title = "Predicted misses against cachegrind's",
    .run = run,
    .print = print,
};
