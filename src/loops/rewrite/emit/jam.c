/* The innermost loop of a run. What its copies share is held in variables, so that a compiler needs
 * to know nothing of pointers to keep it in registers.
 *
 * Each value is stored as soon as it is done: with no store in between, gcc would load a shared one
 * again for each copy. clang passes a stencil's loads on from one iteration to the next, and then
 * vectorises only if each comes before the uses of what it passes on. So those are loaded early. */
#include "loops/rewrite/emit/kernel.h"

#include "loops/rewrite/plan/cycles.h"

#include <string.h>

typedef struct jam {
    tw_scope scope;
    tw_writer *out;
    const tw_block *block;
    const tw_body *body;
    tw_instance copies[TW_MAX_COPIES];
    const char **variables; /* by value; null where the cell stands for itself */
    int lanes;              /* above 1, each sum is split into so many */
} jam;

static const tw_use *use_of(const jam *j, const tw_value *value) {
    return &j->block->uses[value->use];
}

static const char *cell_text(const jam *j, const tw_value *value) {
    return tw_place_text(&j->copies[value->copy], value->use);
}

/* A store under a condition hinders vectors, and in our own storage it need not have one. */
static bool is_worth_holding(const jam *j, const tw_value *value) {
    const tw_array *array = &j->scope.emitter->planner->region->arrays[use_of(j, value)->array];
    if (value->pace == TW_STILL)
        return array->rank > 0 || value->is_written;
    return value->last_copy > value->needed_from ||
           (value->is_written && value->is_loaded && array->is_expanded);
}

static void name_variables(jam *j) {
    const tw_region *region = j->scope.emitter->planner->region;
    int *counts = TW_NEW(region->arena, int, region->array_count);
    j->variables = TW_NEW(region->arena, const char *, j->body->value_count);
    for (int v = 0; v < j->body->value_count; v++) {
        const tw_value *value = &j->body->values[v];
        int array = use_of(j, value)->array;
        if (value->may_be_held && is_worth_holding(j, value))
            j->variables[v] = tw_scope_name(&j->scope, region->arrays[array].name,
                                            tw_arena_print(region->arena, "_%d", counts[array]++));
    }
}

static bool is_split(const jam *j, const tw_value *value) {
    return j->lanes > 1 && value->pace == TW_STILL && value->is_written;
}

static void write_load(const jam *j, const tw_value *value, const char *name) {
    const tw_use *use = use_of(j, value);
    bool is_pointer = strchr(use->type, '*');
    if (is_split(j, value)) {
        const char *items = "";
        for (int lane = 1; lane < j->lanes; lane++)
            items = tw_arena_print(j->out->arena, "%s, %s", items, use->reduces == '+' ? "0" : "1");
        tw_write(j->out, "%s %s[%d] = {%s%s};", use->type, name, j->lanes, cell_text(j, value),
                 items);
    } else if (value->is_loaded || !value->is_written) {
        tw_write(j->out, "%s%s %s = %s;", value->is_written || is_pointer ? "" : "const ",
                 use->type, name, cell_text(j, value));
    } else {
        tw_write(j->out, "%s %s%s;", use->type, name, value->pace == TW_STILL ? " = {0}" : "");
    }
}

static void write_store(const jam *j, const tw_value *value, const char *name) {
    const char *result = name;
    for (int lane = 0; is_split(j, value) && lane < j->lanes; lane++)
        result = lane ? tw_arena_print(j->out->arena, "%s %c %s[%d]", result,
                                       use_of(j, value)->reduces, name, lane)
                      : tw_arena_print(j->out->arena, "%s[0]", name);
    if (value->is_written)
        tw_write(j->out, "%s = %s;", cell_text(j, value), result);
}

/* Before a copy or, with a copy of -1, before the loop. */
static void write_loads(const jam *j, int copy) {
    for (int v = 0; v < j->body->value_count; v++) {
        const tw_value *value = &j->body->values[v];
        if (j->variables[v] && copy == (value->pace == TW_STILL ? -1 : value->needed_from))
            write_load(j, value, j->variables[v]);
    }
}

static void write_stores(const jam *j, int copy) {
    for (int v = 0; v < j->body->value_count; v++) {
        const tw_value *value = &j->body->values[v];
        if (j->variables[v] && copy == (value->pace == TW_STILL ? -1 : value->last_copy))
            write_store(j, value, j->variables[v]);
    }
}

static void write_copy(const jam *j, int copy, const char *lane) {
    tw_arena *arena = j->out->arena;
    const char **places = TW_NEW(arena, const char *, j->block->use_count);
    for (int u = 0; u < j->block->use_count; u++) {
        int v = j->body->value_of[copy * j->block->use_count + u];
        places[u] = is_split(j, &j->body->values[v])
                        ? tw_arena_print(arena, "%s[%s]", j->variables[v], lane)
                        : j->variables[v];
    }
    bool needs_braces = j->block->declares && j->body->copy_count > 1;
    if (needs_braces)
        tw_write_open(j->out, "%s", "");
    tw_write(j->out, "%s", tw_statement_text(&j->copies[copy], places));
    if (needs_braces)
        tw_write_close(j->out);
}

static void write_loop(const jam *j, const char *head, const char *lane) {
    tw_write_open(j->out, "%s", head);
    for (int copy = 0; copy < j->body->copy_count; copy++) {
        write_loads(j, copy);
        write_copy(j, copy, lane);
        write_stores(j, copy);
    }
    tw_write_close(j->out);
}

static void write_in_lanes(jam *j, const char *counter, tw_range range) {
    tw_arena *arena = j->out->arena;
    const char *group = tw_scope_name(&j->scope, counter, "_group");
    tw_write(j->out, "long long %s = %s;", group, range.low);
    tw_write_open(j->out, "for (; %s + %d <= %s; %s += %d)", group, j->lanes - 1, range.high, group,
                  j->lanes);
    const char *lane = tw_scope_name(&j->scope, "lane", "");
    tw_write(j->out, "TILED_INDEPENDENT");
    write_loop(j,
               tw_arena_print(arena, "for (long long %s = 0, %s = %s; %s < %d; %s++, %s++)", lane,
                              counter, group, lane, j->lanes, lane, counter),
               lane);
    tw_write_close(j->out);
    range.low = group;
    write_loop(j, tw_loop_head(&j->scope, counter, &range, 1), "0");
}

/* A call in the condition would part a pragma from its loop. */
static const char *as_plain_bound(jam *j, const char *counter, const char *bound) {
    if (!strpbrk(bound, "(?"))
        return bound;
    const char *name = tw_scope_name(&j->scope, counter, "_end");
    tw_write(j->out, "const long long %s = %s;", name, bound);
    return name;
}

static void write_innermost(jam *j, const tw_kernel_row *row, tw_range range,
                            const tw_loop_cycles *cycles) {
    bool is_independent = tw_body_is_independent(j->body);
    bool rises =
        j->lanes > 1 || tw_inner_axis(row)->descends == (is_independent && cycles->is_reversed);
    const char **end = rises ? &range.high : &range.low;
    *end = as_plain_bound(j, row->counter.name, *end);
    if (j->lanes > 1) {
        write_in_lanes(j, row->counter.name, range);
        return;
    }
    if (is_independent && cycles->lanes > 1)
        tw_write(j->out, "TILED_INDEPENDENT");
    write_loop(j, tw_loop_head(&j->scope, row->counter.name, &range, rises ? 1 : -1), NULL);
}

void tw_write_run(const tw_scope *scope, const tw_kernel_row *row, const tw_run *run) {
    tw_planner *planner = scope->emitter->planner;
    const tw_body *body = run->body;
    const tw_loop_cycles *cycles = tw_cycles_of(planner, row->kernel, &row->settings, body->block);
    jam j = {.scope = *scope,
             .out = &scope->emitter->out,
             .block = &planner->region->blocks[body->block],
             .body = body,
             .lanes = tw_body_has_lanes(body) && cycles->lanes > 1 ? 4 * cycles->lanes : 1};
    tw_assume(&j.scope, run->points);
    for (int copy = 0; copy < body->copy_count; copy++)
        j.copies[copy] = (tw_instance){
            &j.scope, body->block, isl_set_lexmin_pw_multi_aff(tw_copy_of(scope, row, body, copy)),
            NULL, row->packs[body->block]};
    name_variables(&j);
    write_loads(&j, -1);
    write_innermost(&j, row, run->range, cycles);
    write_stores(&j, -1);
    for (int copy = 0; copy < body->copy_count; copy++)
        isl_pw_multi_aff_free(j.copies[copy].at);
}
