/* What the model relies on, from where the reader meets it until it is assumed or given up. */
#include "loops/front/script/exact.h"

static claim *add_claim(reader *r, const tw_expr *condition) {
    claim *added = TW_APPEND(r->arena, r->exact->claims, r->exact->claim_count);
    *added = (claim){.condition = condition, .guard = tw_expr_number(r->arena, 1)};
    return added;
}

void claim_at_entry(reader *r, const tw_expr *condition) {
    for (int k = 0; k < r->exact->claim_count; k++)
        if (!r->exact->claims[k].source && tw_expr_equal(r->exact->claims[k].condition, condition))
            return;
    add_claim(r, condition)->failure = "its likely sizes contradict each other";
}

void claim_that(reader *r, const syntax *source, const tw_expr *condition, const char *failure) {
    if (!reader_is_recording(r) || expr_is(condition, 1) || path_is_dead(r->path))
        return;
    claim *added = add_claim(r, condition);
    added->loop = r->loop;
    added->guard = r->path.guard;
    if (r->statement && r->statement->guard)
        added->guard = tw_expr_apply(r->arena, TW_AND, r->statement->guard, added->guard);
    added->step = r->exact->step;
    added->source = source;
    added->failure = failure;
}

void claim_at_least(reader *r, const syntax *source, const tw_expr *e, int64_t least,
                    const char *failure) {
    if (reader_is_recording(r))
        claim_that(
            r, source,
            expr_not(r->arena, expr_make(r->arena, TW_LESS, e, tw_expr_number(r->arena, least))),
            failure);
}

void claim_demand(reader *r, const syntax *source, demand wanted) {
    if (!reader_is_recording(r))
        return;
    const char *failure = tw_arena_print(r->arena, "%s is not %s", wanted.what,
                                         wanted.is_power_of_two ? "a power of two" : "positive");
    claim_at_least(r, source, wanted.number, 1, failure);
    if (!wanted.is_power_of_two)
        return;
    const tw_expr *rest = expr_make(r->arena, TW_REMAINDER,
                                    tw_expr_number(r->arena, INT64_C(1) << 30), wanted.number);
    claim_that(r, source, expr_make(r->arena, TW_EQUAL, rest, tw_expr_number(r->arena, 0)),
               failure);
}

void claim_unreached(reader *r, const syntax *exit, value condition, bool outcome) {
    if (condition.kind != VALUE_INTEGER || r->path.doubts) {
        draft_refuse(r, exit, "a check for errors may end the program, as the data decide");
        return;
    }
    const tw_expr *fires =
        expr_make(r->arena, TW_AND, r->path.guard, value_needs(r, condition, outcome));
    const step *own = r->exact->step;
    r->exact->step = NULL; /* so that it is needed, whatever expression it is in */
    claim_that(r, exit, expr_not(r->arena, fires), "a check for errors may end the program");
    r->exact->step = (step *)own;
}

static bool only_computes(const syntax *e) {
    return e->kind == SYNTAX_CAST || e->kind == SYNTAX_UNARY ||
           (e->kind == SYNTAX_BINARY && e->op < OP_LESS && !e->type->element) ||
           (e->kind == SYNTAX_CALL && call_is_mathematical(e));
}

/* New code has the source's own arithmetic wherever that ends up in data. */
static bool is_needed(const claim *c) {
    for (const step *s = c->step; s && s->parent && s->source->kind != SYNTAX_ASSIGN;
         s = s->parent) {
        const step *user = s->parent;
        const syntax *e = user->source;
        bool is_stored = e->kind == SYNTAX_ASSIGN && e->parts[1] == s->source && !e->type->element;
        if (!user->parent || !(is_stored || only_computes(e)))
            return true;
        if ((user->value.kind == VALUE_DATA && !user->value.fraction[0]) ||
            (user->is_statement && e->type->kind == TYPE_REAL))
            return false;
    }
    return true;
}

bool claims_settle(reader *r) {
    exact *x = r->exact;
    approach *next = x->approach;
    int wrapping_count = next->wrapping_count;
    const claim *failed = NULL;
    for (const claim *c = x->claims; c < x->claims + x->claim_count; c++) {
        if (!is_needed(c) || assume_claim(r, c))
            continue;
        if (c->failure)
            failed = failed ? failed : c;
        else
            *TW_APPEND(r->arena, next->wrapping, next->wrapping_count) = c->source;
    }
    if (failed)
        draft_refuse(r, failed->source, "%s", failed->failure);
    return !failed && next->wrapping_count == wrapping_count;
}
