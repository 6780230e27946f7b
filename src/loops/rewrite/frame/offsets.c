#include "loops/rewrite/frame/offsets.h"

#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>

/* Null unless it is affine in the sizes. */
static isl_pw_aff *function_of(const tw_checks *c, const tw_expr *e) {
    isl_ctx *isl = c->region->isl;
    bool scales = e->op == TW_MULTIPLY && (e->a->op == TW_NUMBER || e->b->op == TW_NUMBER);
    if (e->op == TW_NUMBER || e->op == TW_SIZE) {
        isl_set *all = isl_set_universe(isl_set_get_space(c->known));
        return e->op == TW_SIZE ? isl_pw_aff_param_on_domain_id(
                                      all, isl_id_alloc(isl, c->copies[e->value], NULL))
                                : isl_pw_aff_val_on_domain(all, isl_val_int_from_si(isl, e->value));
    }
    if (e->op != TW_ADD && e->op != TW_SUBTRACT && !scales)
        return NULL;
    isl_pw_aff *a = function_of(c, e->a), *b = function_of(c, e->b);
    if (!a || !b) {
        isl_pw_aff_free(a);
        return isl_pw_aff_free(b);
    }
    return scales            ? isl_pw_aff_mul(a, b)
           : e->op == TW_ADD ? isl_pw_aff_add(a, b)
                             : isl_pw_aff_sub(a, b);
}

/* Null, or what the inner stride is multiplied by in the outer one. */
static const tw_expr *quotient_of(const tw_expr *outer, const tw_expr *inner) {
    if (outer->op != TW_MULTIPLY)
        return NULL;
    if (tw_expr_equal(outer->a, inner) || tw_expr_equal(outer->b, inner))
        return tw_expr_equal(outer->a, inner) ? outer->b : outer->a;
    bool scale_alike = inner->op == TW_MULTIPLY && tw_expr_equal(outer->a, inner->a);
    return scale_alike ? quotient_of(outer->b, inner->b) : NULL;
}

/* Takes a whole length out of `inner` and adds 1 to `outer`, if that leaves a number. */
static void carry_one(const tw_checks *c, const tw_expr *length, isl_pw_aff **inner,
                      isl_pw_aff **outer) {
    isl_pw_aff *whole = length ? function_of(c, length) : NULL;
    if (!whole)
        return;
    isl_pw_aff *rest = isl_pw_aff_sub(isl_pw_aff_copy(*inner), whole);
    if (isl_pw_aff_is_cst(rest) == isl_bool_true) {
        isl_pw_aff_free(*inner);
        *inner = isl_pw_aff_copy(rest);
        *outer = isl_pw_aff_add_constant_val(*outer, isl_val_one(c->region->isl));
    }
    isl_pw_aff_free(rest);
}

void tw_carry(const tw_checks *c, tw_offset *o) {
    if (o->rank)
        carry_one(c, o->strides[o->rank - 1], &o->bytes, &o->counts[o->rank - 1]);
    for (int d = o->rank - 1; d > 0; d--)
        carry_one(c, quotient_of(o->strides[d - 1], o->strides[d]), &o->counts[d],
                  &o->counts[d - 1]);
}
