#include "harness/groups.h"

#include <string.h>

tw_figure tw_suite_figure(const tw_suite *suite, int index) {
    if (index == 0)
        return (tw_figure){"ratio", "ratio", tw_format_ratio, .target = suite->target,
                           .floor = suite->floor};
    return suite->figures ? suite->figures[index - 1] : (tw_figure){0};
}

static bool is_as_good(const tw_figure *figure, double value, double goal) {
    return figure->lower_is_better ? value <= goal : value >= goal;
}

bool tw_is_in_group(const json_t *item, const char *group) {
    size_t i;
    const json_t *name;
    json_array_foreach(json_object_get(item, "groups"), i, name) {
        if (strcmp(json_string_value(name), group) == 0)
            return true;
    }
    return strcmp(group, "all") == 0;
}

static const json_t *run_on(const json_t *item, double threads) {
    size_t i;
    const json_t *run;
    json_array_foreach(json_object_get(item, "runs"), i, run) {
        if (tw_number_at(run, "threads") == threads)
            return run;
    }
    return NULL;
}

/* What a waiver adds to the logarithm of a run's figure. */
static double credit(const tw_figure *figure, const json_t *run) {
    double value = tw_number_at(run, figure->key);
    bool waived = json_is_true(json_object_get(run, tw_text_of("%s_waived", figure->key).text));
    return waived && !is_as_good(figure, value, figure->target) ? log(figure->target / value) : 0;
}

typedef struct tally {
    int cases, faults;
    double log_sum, log_credit, worst;
    const char *worst_case;
} tally;

static tally count_group(const json_t *cases, const tw_figure *figure, const char *group,
                         int threads) {
    tally t = {0};
    size_t i;
    const json_t *item;
    json_array_foreach(cases, i, item) {
        if (!tw_is_in_group(item, group))
            continue;
        t.faults += json_object_get(item, "fault") != NULL;
        const json_t *run = run_on(item, threads);
        double value = tw_number_at(run, figure->key);
        if (isnan(value))
            continue;
        t.log_sum += log(value);
        t.log_credit += credit(figure, run);
        if (t.cases++ == 0 || !is_as_good(figure, value, t.worst)) {
            t.worst = value;
            t.worst_case = tw_text_at(item, "name");
        }
    }
    return t;
}

/* Runs that are all credited with just the target must meet it, whatever the rounding. */
static bool meets_by_waivers(const tw_figure *figure, tally t) {
    double excess = (t.log_sum + t.log_credit) / t.cases - log(figure->target);
    return t.log_credit != 0 && (fabs(excess) < 1e-12 || is_as_good(figure, excess, 0));
}

/* A case that we got wrong has no figure, but the group then meets no goal. */
static void judge_mean(const tw_figure *figure, tally t, double mean, json_t *record) {
    tw_json_set_number(record, "target", figure->target);
    bool outright = is_as_good(figure, mean, figure->target);
    bool met = !t.faults && (outright || meets_by_waivers(figure, t));
    tw_json_set_flag(record, "target_met", met);
    if (met && !outright)
        tw_json_set_flag(record, "target_waived", true);
}

static void sum_up(const json_t *cases, const tw_figure *figure, const char *group, int threads,
                   bool has_target, json_t *groups) {
    tally t = count_group(cases, figure, group, threads);
    if (t.cases == 0)
        return;
    double mean = exp(t.log_sum / t.cases);
    json_t *record = tw_json_append_object(groups);
    tw_json_set_text(record, "figure", figure->key);
    tw_json_set_text(record, "group", group);
    tw_json_set_count(record, "threads", threads);
    tw_json_set_count(record, "cases", t.cases);
    tw_json_set_number(record, "geometric_mean", mean);
    if (has_target)
        judge_mean(figure, t, mean, record);
    tw_json_set_number(record, "worst", t.worst);
    tw_json_set_text(record, "worst_case", t.worst_case);
    if (figure->floor > 0) {
        tw_json_set_number(record, "floor", figure->floor);
        tw_json_set_flag(record, "floor_met",
                         !t.faults && is_as_good(figure, t.worst, figure->floor));
    }
}

/* As the keys of an object: "all", then each case's first group, then each case's second, ... */
static json_t *list_groups(const json_t *cases) {
    json_t *names = json_pack("{sn}", "all");
    size_t places = json_array_size(json_object_get(json_array_get(cases, 0), "groups")), i;
    const json_t *item;
    for (size_t place = 0; place < places; place++)
        json_array_foreach(cases, i, item) {
            const json_t *name = json_array_get(json_object_get(item, "groups"), place);
            json_object_set_new(names, json_string_value(name), json_null());
        }
    return names;
}

void tw_sum_up_groups(const tw_suite *suite, const json_t *cases, int threads, json_t *groups) {
    json_t *names = list_groups(cases), *unused;
    const char *group;
    tw_figure figure;
    for (int index = 0; (figure = tw_suite_figure(suite, index)).key; index++)
        for (int all = 0; figure.target > 0 && all <= (threads > 1 && !figure.ignores_threads);
             all++)
            json_object_foreach(names, group, unused) {
                sum_up(cases, &figure, group, all ? threads : 1,
                       tw_is_selected(suite->target_group, group), groups);
            }
    json_decref(names);
}
