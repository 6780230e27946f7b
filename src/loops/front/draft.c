/* Recording what a nest does. */
#include "loops/front/script/exact.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Most accesses are of counters and sizes, and will be dropped. */
enum { MOST_ACCESSES = 20 * TW_MAX_REFERENCES };

static tw_place place_of(const reader *r, const syntax *source) {
    return (r->call ? r->call : source)->place;
}

void draft_refuse(reader *r, const syntax *cause, const char *format, ...) {
    if (!reader_is_recording(r))
        return;
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    r->nest->refusal = tw_arena_print(r->arena, "%s", reason);
    r->nest->cause_line = place_of(r, cause ? cause : r->nest->loop).line;
}

void draft_note(reader *r, const char *note) {
    if (!reader_is_recording(r))
        return;
    for (int k = 0; k < r->nest->note_count; k++)
        if (!strcmp(r->nest->notes[k], note))
            return;
    *TW_APPEND(r->arena, r->nest->notes, r->nest->note_count) = note;
}

void draft_demand(reader *r, const syntax *cause, demand wanted) {
    wanted.line = place_of(r, cause).line;
    if (r->exact)
        claim_demand(r, cause, wanted);
    if (reader_is_recording(r))
        *TW_APPEND(r->arena, r->nest->demands, r->nest->demand_count) = wanted;
}

static const tw_expr *current_guard(const reader *r) {
    return expr_is(r->path.guard, 1) ? NULL : r->path.guard;
}

tw_node *draft_node(reader *r, const syntax *source) {
    tw_node *node = TW_NEW(r->arena, tw_node, 1);
    *node = (tw_node){.place = place_of(r, source),
                      .parent = r->loop,
                      .depth = r->depth,
                      .guard = current_guard(r)};
    return *TW_APPEND(r->arena, r->nest->nodes, r->nest->node_count) = node;
}

static access *add_access(reader *r, const syntax *source, const address *at, int64_t bytes) {
    access *added = TW_APPEND(r->arena, r->nest->accesses, r->nest->access_count);
    *added = (access){.statement = r->statement,
                      .source = source,
                      .address = *at,
                      .scope_depth = at->block->scope_depth,
                      .step = r->exact ? r->exact->step : NULL};
    added->reference = (tw_reference){.place = place_of(r, source),
                                      .guard = current_guard(r),
                                      .uncertain = r->path.doubts,
                                      .bytes = bytes};
    if (r->nest->access_count > MOST_ACCESSES)
        draft_refuse(r, source, "it has more than %d references", TW_MAX_REFERENCES);
    return added;
}

static access *add_control(reader *r, const syntax *source, block *decider) {
    static const c_type truth = {.kind = TYPE_INTEGER, .bytes = sizeof(int), .name = "int"};
    access *added = add_access(r, source, decider->start, r->exact ? truth.bytes : 1);
    added->type = &truth;
    added->reference.text = decider->name;
    return added;
}

opened_statement draft_open_statement(reader *r, const syntax *source) {
    opened_statement opened = {r->path.guard, r->landings};
    if (r->expression_depth++)
        return opened;
    r->statement = reader_is_recording(r) ? draft_node(r, source) : NULL;
    r->path.guard = tw_expr_number(r->arena, 1);
    r->landings = (landings){0};
    if (r->exact && r->statement)
        steps_open_statement(r, source);
    for (const doubt *d = r->path.doubts; d && r->statement; d = d->outer) {
        access *read = d->decider ? add_control(r, source, d->decider) : NULL;
        if (read) {
            read->reference.reads = read->is_control = true;
            read->outcome = d->outcome;
        } else if (r->exact) {
            r->exact->step->is_tangled = true;
        }
    }
    return opened;
}

void draft_close_statement(reader *r, opened_statement opened) {
    if (--r->expression_depth)
        return;
    if (r->exact && r->statement)
        steps_close_statement(r);
    r->statement = NULL;
    r->path.guard = opened.guard;
    r->landings = opened.landings;
}

access *draft_access(reader *r, const syntax *source, const address *at, const c_type *type) {
    if (!r->statement || !reader_is_recording(r))
        return NULL;
    if (at->why) {
        draft_refuse(r, source, "the %s of %s %s", at->block ? "subscript" : "address",
                     text_of(r, source), at->why);
        return NULL;
    }
    if (at->block->is_transient)
        return NULL;
    if (at->block->note)
        draft_note(r, at->block->note);
    access *added = add_access(r, source, at, type->bytes ? type->bytes : 1);
    added->type = type;
    if (added->scope_depth < r->openmp.shared_depth && openmp_is_private(r, at))
        added->scope_depth = r->openmp.shared_depth;
    if (r->path.doubts && at->count)
        draft_note(r, "References under a condition on data are counted as if they always ran.");
    return added;
}

block *draft_decider(reader *r, const syntax *condition) {
    if (!r->statement || !reader_is_recording(r) || r->expression_depth > 1)
        return NULL;
    const char *name = tw_arena_print(r->arena, "the condition at line %d", condition->place.line);
    block *decider = block_new(r, r->exact ? "holds" : name, condition->place.end);
    decider->is_inside = true;
    decider->start = address_start(r, decider);
    decider->scope_depth = r->depth;
    add_control(r, condition, decider)->reference.writes = true;
    return decider;
}

void draft_flops(reader *r, const c_type *type, double flops) {
    if (!r->statement || !reader_is_recording(r) || type->kind != TYPE_REAL || flops == 0)
        return;
    tw_statement *statement = &r->statement->statement;
    bool is_single = type->bytes / type->lanes <= 4;
    if (statement->flops == 0 || !is_single)
        statement->precision = is_single ? TW_SINGLE : TW_DOUBLE;
    statement->flops += flops;
}

void draft_slow_flops(reader *r, int divisions, int calls) {
    if (!r->statement || !reader_is_recording(r))
        return;
    r->statement->statement.divisions += divisions;
    r->statement->statement.calls += calls;
}
