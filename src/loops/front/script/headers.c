/* What the model of a loop relies on, beyond its body. */
#include "loops/front/header.h"
#include "loops/front/script/exact.h"

/* A test by != ends a loop only if the counter starts before its bound, and steps onto it. */
void header_claim_meeting(reader *r, const header *h, const tw_expr *slack, const tw_expr *rate) {
    static const char failure[] = "its counter may miss the bound that != compares it with";
    const tw_expr *gap = expr_substitute(r->arena, slack, h->leaf, h->loop.first);
    const tw_expr *missed =
        expr_make(r->arena, TW_MODULO, gap, expr_product(r->arena, rate, h->loop.step));
    const tw_expr *zero = tw_expr_number(r->arena, 0);
    claim_at_least(r, h->source, gap, h->source->tests_last, failure);
    claim_that(r, h->source, expr_make(r->arena, TW_EQUAL, missed, zero), failure);
}

static void claim_circle(reader *r, const header *h, const carried *c) {
    static const char failure[] = "a circular index may start outside its range";
    if (c->rule != RULE_CIRCULAR || c->before.kind != VALUE_INTEGER)
        return;
    const tw_expr *turned = expr_difference(r->arena, c->before.number, c->lowest);
    claim_at_least(r, h->source, turned, 0, failure);
    claim_at_least(r, h->source, expr_difference(r->arena, c->modulus, turned), 1, failure);
    if (c->after.number->op == TW_REMAINDER)
        claim_at_least(r, h->source, c->gain, 0, failure);
}

static void test_at(reader *r, const header *h, const tw_expr *counter) {
    path inside = r->path;
    header_bind(r, h, header_moment_at(r, h, counter));
    run_loop_condition(r, h->source);
    path_restore(r, inside);
}

/* What the bounds rely on. If no number wraps in the first test or the last, none does between. */
void header_claim(reader *r, const header *h) {
    const tw_expr *stride = expr_times(r->arena, h->loop.step, header_direction(h));
    for (int k = 0; k < h->all.count; k++)
        claim_circle(r, h, &h->all.items[k]);
    test_at(r, h, h->loop.first);
    if (h->ends_by_wrapping) {
        if (!expr_is(h->loop.step, 1) || h->counter->slot->type->bytes < 4)
            draft_refuse(r, h->source, "its counter may wrap around and stay within its bound");
        return;
    }
    path outside = r->path;
    const tw_expr *length = expr_difference(r->arena, h->loop.last, h->loop.first);
    path_narrow(r, expr_make(r->arena, TW_LESS, tw_expr_number(r->arena, -1),
                             expr_times(r->arena, length, header_direction(h))));
    test_at(r, h, expr_sum(r->arena, h->loop.last, stride));
    path_restore(r, outside);
}

/* An inner counter keeps its old value if this loop is empty. Where code after the nest needs it,
 * the loop is taken to run, or the value would be lost on the loops further out. */
void header_bind_as_if_run(reader *r, const header *h, const tw_expr *trips) {
    for (int k = 0; k < h->all.count && !trips->counters; k++) {
        const carried *c = &h->all.items[k];
        if (c->rule != RULE_TRAILING || !exact_outlives(r, c->slot->address->block))
            continue;
        path_bind(r, c->slot,
                  induction_earlier(r, &h->all, c->after, header_moment_after(r, h, trips)));
        claim_at_least(r, h->source, trips, 1,
                       "a loop that sets a variable for later use is empty");
    }
}
