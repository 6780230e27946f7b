/* The suite of rewritten kernels as text. */
#include "harness/print.h"
#include "harness/record.h"
#include "loops/race.h"
#include "loops/suites.h"
#include "report/table.h"

#include <string.h>

enum { TARGET_SECONDS = 2 };

static tw_text figure(tw_text (*format)(double), const json_t *object, const char *key) {
    const double value = tw_number_at(object, key);
    return isnan(value) ? (tw_text){"-"} : format(value);
}

static void add_times(tw_table *table, const json_t *run, const char *key, tw_toolchain end) {
    const json_t *compilers = json_object_get(run, "compilers");
    for (tw_toolchain i = 0; i < end; i++)
        tw_table_add_cell(
            table,
            figure(tw_text_seconds, json_object_get(compilers, tw_toolchain_names[i]), key).text);
}

static tw_text changed_nests(const json_t *item) {
    const json_t *nests = json_object_get(item, "nests"), *nest;
    size_t i, changed = 0;
    json_array_foreach(nests, i, nest) {
        changed += json_is_true(json_object_get(nest, "changed"));
    }
    return tw_text_of("%zu of %zu", changed, json_array_size(nests));
}

/* The sizes would make the rows too wide. */
static tw_text kernel_of(const json_t *item, bool verbose) {
    const char *name = tw_text_at(item, "name");
    return tw_text_of("%.*s", (int)strcspn(name, verbose ? "" : "/"), name);
}

static void add_run(tw_table *table, const json_t *item, const json_t *run, bool verbose) {
    const json_t *rewriting =
        tw_number_at(run, "threads") > 1 ? json_object_get(item, "with_openmp") : item;
    tw_table_row(table, kernel_of(item, verbose).text,
                 json_string_value(json_array_get(json_object_get(item, "groups"), 0)),
                 changed_nests(rewriting).text,
                 figure(tw_text_seconds, rewriting, "rewriting_seconds").text);
    add_times(table, run, "original_seconds", TW_TOOLCHAINS);
    add_times(table, run, "rewritten_seconds", TW_POLLY);
    tw_table_add_cell(table, figure(tw_format_ratio, run, "ratio").text);
    tw_table_add_cell(table, figure(tw_format_billions, run, "flops_per_second").text);
}

static void print_runs(const json_t *cases, bool on_threads, bool verbose, FILE *stream) {
    tw_table table = {.align = "llrrrrrrrrr"};
    size_t c, r;
    const json_t *item, *run;
    json_array_foreach(cases, c, item) {
        json_array_foreach(json_object_get(item, "runs"), r, run) {
            const int threads = (int)tw_number_at(run, "threads");
            if ((threads > 1) != on_threads)
                continue;
            if (!table.rows)
                tw_table_row(&table, tw_text_counted(threads, "thread", "threads").text, "group",
                             "changed", "in", "gcc", "clang", "polly", "ours, gcc", "ours, clang",
                             "ratio", "GFLOP/s");
            add_run(&table, item, run, verbose);
        }
    }
    if (table.rows) {
        tw_table_print(&table, stream);
        fputc('\n', stream);
    }
}

static void print_reasons(const json_t *cases, FILE *stream) {
    tw_table table = {0};
    size_t c, n;
    const json_t *item, *nest;
    json_array_foreach(cases, c, item) {
        json_array_foreach(json_object_get(item, "nests"), n, nest) {
            tw_table_row(&table, kernel_of(item, false).text,
                         tw_text_of("line %.0f", tw_number_at(nest, "line")).text,
                         figure(tw_format_ratio, nest, "gain").text, tw_text_at(nest, "reason"));
        }
    }
    tw_table_print(&table, stream);
    fputc('\n', stream);
}

void tw_print_rewriting(const json_t *record, bool verbose, FILE *stream) {
    const json_t *cases = json_object_get(record, "cases");
    print_runs(cases, false, verbose, stream);
    print_runs(cases, true, verbose, stream);
    if (verbose)
        print_reasons(cases, stream);
    tw_print_summary(&tw_rewriting_suite, record, verbose, stream);
    tw_print_longest(record, "rewriting", TARGET_SECONDS, stream);
}
