/* A kernel's outer loops, and each row as its runs and its fringe. */
#include "loops/rewrite/emit/kernel.h"

#include "loops/dependences/polyhedra.h"
#include "loops/rewrite/emit/nesting.h"
#include "loops/rewrite/emit/scan.h"

#include <isl/id.h>

typedef struct row_writer {
    tw_scope *scope;
    tw_scope *outside; /* without the counter, whose name the fringe may then take */
    tw_writer *out;
    tw_kernel_row row;
    tw_runs runs;
    tw_range whole;
    int way; /* of the counter: 1 or -1 */
} row_writer;

static void write_rows(tw_scope *outside, tw_kernel_row row, bool is_fringe);

static const char *start_of(const row_writer *w, const tw_range *range) {
    return w->way > 0 ? range->low : range->high;
}

static const char *end_of(const row_writer *w, const tw_range *range) {
    return w->way > 0 ? range->high : range->low;
}

/* The counter's value just before a run, for a side of -1, or just after it, for 1. */
static const char *next_to(const row_writer *w, const tw_run *run, int side) {
    const tw_range *range = &run->range;
    bool is_above = side * w->way > 0;
    if ((is_above ? range->high_terms : range->low_terms) > 1)
        return tw_arena_print(w->out->arena, is_above ? "%s + 1" : "%s - 1",
                              is_above ? range->high : range->low);
    isl_pw_aff *end = is_above ? range->some_high : range->some_low;
    return tw_c_of_function(w->out->arena, tw_scaled(w->scope, end, 1, side * w->way),
                            w->scope->context);
}

/* Left to guess, gcc takes the deeper loops of the fringe for the hot ones, and gives them the
 * registers. */
static const char *condition_of(const row_writer *w, const tw_run *run) {
    const char *text = tw_c_of_set(w->out->arena, run->condition, w->scope->context);
    return text ? tw_arena_print(w->out->arena, "TILED_EXPECT(%s, 1)", text) : NULL;
}

static void open_if(const row_writer *w, const char *condition) {
    tw_write_open(w->out, condition ? "if (%s)" : "%s", condition ? condition : "");
}

/* Rows that merely lack some of their copies are still good for vectors, one copy at a time. */
static void write_fringe(const row_writer *w, const tw_scope *scope) {
    const tw_plan *kernel = w->row.kernel;
    tw_axes axes = {0};
    for (int place = 0; place < kernel->axes.count; place++) {
        int axis = w->row.settings.order[place];
        if (w->row.settings.steps[axis] > 1 || place == kernel->axes.count - 1)
            axes.items[axes.count++] = kernel->axes.items[axis];
    }
    tw_scope own = *scope;
    if (axes.count > 1 && tw_is_single(kernel->blocks) && !w->runs.avoids_others)
        write_rows(&own, w->row, true);
    else
        tw_write_scan(scope, kernel->blocks, axes);
}

/* A variable that marks an end of a fringe. */
static tw_unknown new_cut(const row_writer *w, const char *suffix) {
    return tw_new_unknown(w->outside, tw_scope_name(w->scope, tw_inner_axis(&w->row)->name, suffix),
                          "");
}

/* The ends of a fringe that is not empty lie within the row. */
static void assume_within(const row_writer *w, tw_scope *scope, const tw_unknown *cut) {
    isl_set *within =
        isl_pw_aff_eq_set(isl_pw_aff_copy(cut->value), isl_pw_aff_copy(w->row.counter.value));
    within = isl_set_intersect(within, isl_set_copy(w->whole.within));
    isl_id *counter = isl_id_alloc(scope->emitter->planner->region->isl, w->row.counter.name, NULL);
    tw_assume(scope,
              tw_keep_set(scope->emitter->planner, isl_set_project_out_param_id(within, counter)));
}

/* Either end may be null. */
static void write_fringe_between(const row_writer *w, const tw_unknown *first,
                                 const tw_unknown *last) {
    tw_scope scope = *w->outside;
    isl_pw_aff *low = first ? tw_scaled(&scope, first->value, w->way, 0) : NULL;
    isl_pw_aff *high = last ? tw_scaled(&scope, last->value, w->way, 0) : NULL;
    tw_restrict(&scope, w->row.kernel->blocks, tw_inner_axis(&w->row), low, high);
    if (first)
        assume_within(w, &scope, first);
    if (last)
        assume_within(w, &scope, last);
    if (first && last)
        tw_assume(&scope,
                  tw_keep_set(scope.emitter->planner,
                              isl_pw_aff_le_set(isl_pw_aff_copy(low), isl_pw_aff_copy(high))));
    tw_write_open(w->out, "if (TILED_EXPECT(%s %s %s, 0))",
                  first ? first->name : start_of(w, &w->whole),
                  w->way > 0 ? "<=" : ">=", last ? last->name : end_of(w, &w->whole));
    write_fringe(w, &scope);
    tw_write_close(w->out);
}

/* What a run declares must not reach the code after it. */
static void write_guarded_run(const row_writer *w, const tw_run *run, const char *condition,
                              bool ends_row) {
    bool needs_braces = condition || !ends_row || w->scope->enclosed != w->row.kernel->blocks;
    if (needs_braces)
        open_if(w, condition);
    tw_write_run(w->scope, &w->row, run);
    if (needs_braces)
        tw_write_close(w->out);
}

static tw_unknown declare_cut(row_writer *w, const char *suffix, const char *condition,
                              const char *value, const char *otherwise) {
    tw_unknown cut = new_cut(w, suffix);
    if (condition)
        tw_write(w->out, "const long long %s = %s ? %s : %s;", cut.name, condition, value,
                 otherwise);
    else
        tw_write(w->out, "const long long %s = %s;", cut.name, value);
    return cut;
}

static void write_fringe_then_run(row_writer *w, const tw_run *run) {
    const char *condition = condition_of(w, run);
    tw_unknown last = declare_cut(w, "_last", condition, next_to(w, run, -1), end_of(w, &w->whole));
    write_fringe_between(w, NULL, &last);
    write_guarded_run(w, run, condition, true);
}

static void write_run_then_fringe(row_writer *w, const tw_run *run) {
    const char *condition = condition_of(w, run);
    write_guarded_run(w, run, condition, false);
    tw_unknown first =
        declare_cut(w, "_first", condition, next_to(w, run, 1), start_of(w, &w->whole));
    write_fringe_between(w, &first, NULL);
}

/* One copy of the fringe's code serves before each run, and after the last. */
static void write_in_parts(row_writer *w) {
    const char *part = tw_scope_name(w->outside, tw_scope_name(w->scope, "part", ""), "");
    tw_unknown first = new_cut(w, "_first"), last = new_cut(w, "_last");
    tw_write_open(w->out, "for (long long %s = 0, %s = %s; %s <= %d; %s++)", part, first.name,
                  start_of(w, &w->whole), part, w->runs.count, part);
    tw_write(w->out, "long long %s = %s;", last.name, end_of(w, &w->whole));
    for (int k = 0; k < w->runs.count; k++) {
        const char *condition = condition_of(w, &w->runs.items[k]);
        tw_write_open(w->out, "if (%s == %d)", part, k);
        if (condition)
            tw_write(w->out, "if (!%s)\n\tcontinue;", condition);
        tw_write(w->out, "%s = %s;", last.name, next_to(w, &w->runs.items[k], -1));
        tw_write_close(w->out);
    }
    write_fringe_between(w, &first, &last);
    for (int k = 0; k < w->runs.count; k++) {
        tw_write_open(w->out, "if (TILED_EXPECT(%s == %d, 1))", part, k);
        tw_write_run(w->scope, &w->row, &w->runs.items[k]);
        tw_write(w->out, "%s = %s;", first.name, next_to(w, &w->runs.items[k], 1));
        tw_write_close(w->out);
    }
    tw_write_close(w->out);
}

static void write_run_or_fringe(row_writer *w, const tw_run *run) {
    open_if(w, condition_of(w, run));
    tw_write_run(w->scope, &w->row, run);
    tw_write_else(w->out);
    write_fringe(w, w->outside);
    tw_write_close(w->out);
}

static void write_runs_and_fringe(row_writer *w, isl_set *occupied) {
    isl_set *fringe = isl_set_intersect(isl_set_copy(occupied), isl_set_copy(w->scope->context));
    for (int k = 0; k < w->runs.count; k++)
        fringe = isl_set_subtract(fringe, isl_set_copy(w->runs.items[k].points));
    tw_keep_set(w->scope->emitter->planner, fringe);
    const tw_run *run = w->runs.count == 1 ? w->runs.items : NULL;
    if (tw_proves_empty(isl_set_copy(fringe))) {
        for (int k = 0; k < w->runs.count; k++)
            write_guarded_run(w, &w->runs.items[k], condition_of(w, &w->runs.items[k]),
                              k == w->runs.count - 1);
        return;
    }
    if (run &&
        tw_proves_empty(isl_set_intersect(isl_set_copy(fringe), isl_set_copy(run->condition)))) {
        write_run_or_fringe(w, run);
        return;
    }
    w->whole = tw_range_of(w->scope, occupied, w->row.counter.name);
    if (run && tw_lies_before(&w->row, fringe, run->points))
        write_fringe_then_run(w, run);
    else if (run && tw_lies_before(&w->row, run->points, fringe))
        write_run_then_fringe(w, run);
    else
        write_in_parts(w);
}

static void write_row(tw_scope *outside, const tw_kernel_row *row) {
    const tw_axis *inner = tw_inner_axis(row);
    tw_scope *scope = TW_COPY(outside->emitter->arena, outside, 1);
    row_writer w = {scope, outside, &scope->emitter->out, *row, .way = inner->descends ? -1 : 1};
    w.row.counter = tw_new_unknown(scope, inner->name, inner->is_skewed ? "_skewed" : "");
    isl_pw_aff *value = tw_scaled(scope, w.row.counter.value, w.way, 0);
    w.row.origins[row->settings.order[row->kernel->axes.count - 1]] = value;
    w.runs = tw_find_runs(scope, &w.row);
    w.runs.avoids_others |= !w.runs.count;
    if (w.runs.count)
        write_runs_and_fringe(&w, tw_occupied(scope, row->kernel->blocks, inner, value, value));
    else
        write_fringe(&w, outside);
}

/* In a fringe the loops are those over the copies of a row. */
static void write_rows(tw_scope *outside, tw_kernel_row row, bool is_fringe) {
    tw_nesting loops = {outside, 0};
    for (int place = 0; place < row.kernel->axes.count - 1; place++) {
        int axis = row.settings.order[place], *step = &row.settings.steps[axis];
        if (is_fringe && *step == 1)
            continue;
        *step = is_fringe ? 1 : *step;
        row.origins[axis] = tw_open_loop(&loops, row.kernel, row.kernel->axes.items[axis], *step);
    }
    tw_house_scratch(loops.scope, row.kernel->blocks, 0);
    tw_scope inside = *loops.scope;
    write_row(&inside, &row);
    loops.scope->names = inside.names; /* its cuts stay declared */
    tw_close_loops(&loops);
}

void tw_write_kernel(tw_scope *scope, tw_plan *kernel) {
    if (!kernel->axes.count) {
        tw_house_scratch(scope, kernel->blocks, 0);
        tw_write_scan(scope, kernel->blocks, kernel->axes);
        return;
    }
    tw_kernel_row row = {.kernel = kernel, .settings = kernel->settings};
    tw_write_packs(scope, &row);
    write_rows(scope, row, false);
}
