#include "harness/print.h"

#include "harness/groups.h"
#include "report/table.h"

#include <string.h>

static tw_text plain_number(const json_t *object, const char *key) {
    return json_object_get(object, key) ? tw_text_of("%.0f", tw_number_at(object, key))
                                        : (tw_text){""};
}

static tw_text figure_text(const tw_figure *figure, const json_t *object, const char *key) {
    double value = tw_number_at(object, key);
    return isnan(value) ? (tw_text){"-"} : figure->format(value);
}

/* "mkl symmetric, on 2" */
static tw_text rival_name(const json_t *rival) {
    if (!rival)
        return (tw_text){"-"};
    const char *variant = tw_text_at(rival, "variant");
    return tw_text_of("%s%s%s, on %s", tw_text_at(rival, "name"), *variant ? " " : "", variant,
                      plain_number(rival, "threads").text);
}

/* With the steps, if it has any. */
static tw_text time_text(const json_t *rival) {
    tw_text seconds = tw_text_seconds(tw_number_at(rival, "seconds"));
    tw_text steps = plain_number(rival, "steps");
    return *steps.text ? tw_text_of("%s (%s)", seconds.text, steps.text) : seconds;
}

static tw_text interval_text(const json_t *run) {
    double low = tw_number_at(run, "ratio_low"), high = tw_number_at(run, "ratio_high");
    return low < high ? tw_text_of("%.2f-%.2f", low, high) : (tw_text){"-"};
}

static void add_run(tw_table *table, const tw_suite *suite, const json_t *item, const json_t *run) {
    const json_t *peer = json_object_get(run, "fastest_peer");
    tw_figure figure = tw_suite_figure(suite, 0);
    const char *limit = tw_text_at(run, "limit");
    tw_table_row(table, tw_text_at(item, "name"),
                 json_string_value(json_array_get(json_object_get(item, "groups"), 0)),
                 plain_number(run, "threads").text, time_text(run).text, time_text(peer).text,
                 rival_name(peer).text, figure_text(&figure, run, figure.key).text,
                 interval_text(run).text,
                 tw_text_of("%.0f%% %.*s", 100 * tw_number_at(run, "limit_share"),
                            (int)strcspn(limit, " "), limit)
                     .text);
    for (int index = 1; (figure = tw_suite_figure(suite, index)).key; index++)
        tw_table_add_cell(table, figure_text(&figure, run, figure.key).text);
}

static void print_cases(const tw_suite *suite, const json_t *cases, FILE *stream) {
    tw_table table = {.align = "llrrrlrrrrrrrrrr"};
    tw_table_row(&table, "input", "group", "threads", "ours", "peer", "fastest peer", "ratio",
                 "interval", "of limit");
    for (int index = 1; tw_suite_figure(suite, index).key; index++)
        tw_table_add_cell(&table, tw_suite_figure(suite, index).heading);
    size_t c, r;
    const json_t *item, *run;
    json_array_foreach(cases, c, item) {
        json_array_foreach(json_object_get(item, "runs"), r, run) {
            add_run(&table, suite, item, run);
        }
    }
    tw_table_print(&table, stream);
    fputc('\n', stream);
}

static tw_text goal_text(const tw_figure *figure, const json_t *group, const char *goal) {
    const json_t *met = json_object_get(group, tw_text_of("%s_met", goal).text);
    if (!met)
        return (tw_text){"-"};
    bool waived = json_object_get(group, tw_text_of("%s_waived", goal).text);
    return tw_text_of("%s %s%s", figure_text(figure, group, goal).text,
                      json_is_true(met) ? "met" : "MISSED", waived ? " by peak" : "");
}

static void print_groups(const tw_suite *suite, const tw_figure *figure, const json_t *groups,
                         FILE *stream) {
    tw_table table = {.align = "lrrrlrll"};
    size_t i, rows = 0;
    double all_cases = 0;
    const json_t *group;
    json_array_foreach(groups, i, group) {
        bool is_all = strcmp(tw_text_at(group, "group"), "all") == 0;
        if (is_all)
            all_cases = tw_number_at(group, "cases");
        bool repeats_all = !is_all && tw_number_at(group, "cases") == all_cases &&
                           !(suite->target_group && json_object_get(group, "target"));
        if (repeats_all || strcmp(tw_text_at(group, "figure"), figure->key) != 0)
            continue;
        if (rows++ == 0)
            tw_table_row(&table, figure->heading, "threads", "inputs", "geometric mean", "target",
                         "worst", "floor", "worst input");
        tw_table_row(
            &table, tw_text_at(group, "group"), plain_number(group, "threads").text,
            plain_number(group, "cases").text, figure_text(figure, group, "geometric_mean").text,
            goal_text(figure, group, "target").text, figure_text(figure, group, "worst").text,
            goal_text(figure, group, "floor").text, tw_text_at(group, "worst_case"));
    }
    if (rows > 0) {
        tw_table_print(&table, stream);
        fputc('\n', stream);
    }
}

/* Skipped inputs, and rivals that failed. Peers that are missing are named once, at the end. */
static void print_notes(const json_t *record, bool every_rival, FILE *stream) {
    tw_table table = {0};
    size_t c, r, rows = 0;
    const json_t *item, *rival;
    json_array_foreach(json_object_get(record, "cases"), c, item) {
        json_array_foreach(json_object_get(item, "rivals"), r, rival) {
            const char *state = tw_text_at(rival, "state"), *fault = tw_text_at(rival, "fault");
            if (!every_rival && (!*fault || strcmp(state, "missing") == 0))
                continue;
            tw_table_row(
                &table, tw_text_at(item, "name"), state,
                tw_text_of("%s: %s", rival_name(rival).text, *fault ? fault : time_text(rival).text)
                    .text);
            rows++;
        }
    }
    json_array_foreach(json_object_get(record, "skipped"), c, item) {
        tw_table_row(&table, tw_text_at(item, "name"), "skipped", tw_text_at(item, "reason"));
        rows++;
    }
    if (rows > 0) {
        tw_table_print(&table, stream);
        fputc('\n', stream);
    }
}

/* What our library chose, for the runs that tell. */
static void print_plans(const json_t *item, FILE *stream) {
    size_t r, i;
    const json_t *run, *line;
    json_array_foreach(json_object_get(item, "runs"), r, run) {
        const json_t *plan = json_object_get(run, "plan");
        if (!plan)
            continue;
        fprintf(stream, "%s, on %s:\n", tw_text_at(item, "name"),
                plain_number(run, "threads").text);
        json_array_foreach(plan, i, line) { fprintf(stream, "  %s\n", json_string_value(line)); }
        fputc('\n', stream);
    }
}

void tw_print_summary(const tw_suite *suite, const json_t *record, bool every_rival, FILE *stream) {
    tw_figure figure;
    for (int i = 0; (figure = tw_suite_figure(suite, i)).key; i++)
        print_groups(suite, &figure, json_object_get(record, "groups"), stream);
    print_notes(record, every_rival, stream);
}

static void print_contests(const tw_suite *suite, const json_t *record, bool every_rival,
                           FILE *stream) {
    const json_t *cases = json_object_get(record, "cases");
    if (json_array_size(cases) > 0)
        print_cases(suite, cases, stream);
    tw_print_summary(suite, record, every_rival, stream);
    for (size_t i = 0; every_rival && i < json_array_size(cases); i++)
        print_plans(json_array_get(cases, i), stream);
}

void tw_print_suite(const tw_suite *suite, const json_t *record, bool every_rival, FILE *stream) {
    const json_t *cases = json_object_get(record, "cases");
    if (json_array_size(cases) + json_array_size(json_object_get(record, "skipped")) == 0)
        return;
    fprintf(stream, "%s\n\n", suite->title);
    if (suite->print)
        suite->print(record, every_rival, stream);
    else
        print_contests(suite, record, every_rival, stream);
    fflush(stream);
}

void tw_print_setting(const json_t *result, FILE *stream) {
    tw_table table = {0};
    tw_table_rowf(&table, "Machine", "%s, %s kernels, %s precision",
                  tw_text_at(result, "processor"), tw_text_at(result, "isa"),
                  tw_text_at(result, "precision"));
    if (*tw_text_at(result, "peers_folder"))
        tw_table_rowf(&table, "Peers", "in %s, where scripts/install-peers puts them",
                      tw_text_at(result, "peers_folder"));
    else
        tw_table_row(&table, "Peers", "on the PATH");
    const char *peer;
    json_t *version;
    json_object_foreach(json_object_get(result, "peers"), peer, version) {
        tw_table_row(&table, tw_text_of("  %s", peer).text, json_string_value(version));
    }
    tw_table_print(&table, stream);
}
