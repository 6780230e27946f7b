#include "loops/dependences/polyhedra.h"

#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/options.h>
#include <isl/space.h>
#include <stdlib.h>

static void list_accesses(tw_polyhedra *p) {
    for (int s = p->nest->statement_count - 1; s >= 0; s--) {
        const tw_node *node = p->nest->statements[s];
        for (int k = node->statement.reference_count - 1; k >= 0; k--) {
            const tw_reference *reference = &node->statement.references[k];
            tw_access *access = &p->accesses[reference->number];
            *access = (tw_access){reference, node, p->first[reference->variable], NULL};
            p->first[reference->variable] = access;
        }
    }
}

bool tw_polyhedra_open(tw_polyhedra *p, const tw_nest *nest) {
    *p = (tw_polyhedra){.nest = nest,
                        .isl = isl_ctx_alloc(),
                        .iterations = calloc(nest->loop_count + 1, sizeof(isl_set *)),
                        .accesses = calloc(nest->reference_count + 1, sizeof(tw_access)),
                        .first = calloc(nest->variable_count + 1, sizeof(tw_access *))};
    if (!p->isl || !p->iterations || !p->accesses || !p->first)
        return false;
    isl_options_set_on_error(p->isl, ISL_ON_ERROR_CONTINUE);
    list_accesses(p);
    return true;
}

void tw_set_context(tw_polyhedra *p, isl_set *context) {
    for (int k = 0; p->iterations && k < p->nest->loop_count; k++)
        p->iterations[k] = isl_set_free(p->iterations[k]);
    isl_set_free(p->context);
    p->context = context;
}

void tw_polyhedra_close(tw_polyhedra *p) {
    tw_set_context(p, NULL);
    for (int k = 0; p->accesses && k < p->nest->reference_count; k++)
        isl_map_free(p->accesses[k].touched);
    free(p->iterations);
    free(p->accesses);
    free(p->first);
    isl_ctx_free(p->isl);
}

void tw_allow_work(tw_polyhedra *p, unsigned long operations) {
    isl_ctx_reset_error(p->isl);
    isl_ctx_reset_operations(p->isl);
    isl_ctx_set_max_operations(p->isl, operations);
}

bool tw_work_failed(const tw_polyhedra *p) { return isl_ctx_last_error(p->isl) != isl_error_none; }

static isl_space *space_of(tw_polyhedra *p, const tw_node *node) {
    if (!p->context)
        return isl_space_set_alloc(p->isl, 0, node->depth);
    isl_space *space = isl_space_set_from_params(isl_set_get_space(p->context));
    return isl_space_add_dims(space, isl_dim_set, node->depth);
}

static bool is_number(const tw_polyhedra *p, const tw_expr *e) {
    return p->context ? e->op == TW_NUMBER : !e->counters;
}

static isl_pw_aff *parameter(tw_polyhedra *p, const tw_node *node, const char *name) {
    return isl_pw_aff_param_on_domain_id(isl_set_universe(space_of(p, node)),
                                         isl_id_alloc(p->isl, name, NULL));
}

static isl_pw_aff *number(tw_polyhedra *p, const tw_node *node, int64_t value) {
    isl_local_space *space = isl_local_space_from_space(space_of(p, node));
    return isl_pw_aff_from_aff(isl_aff_val_on_domain(space, isl_val_int_from_si(p->isl, value)));
}

static isl_pw_aff *counter(tw_polyhedra *p, const tw_node *node, int depth) {
    isl_local_space *space = isl_local_space_from_space(space_of(p, node));
    isl_pw_aff *coordinate = isl_pw_aff_var_on_domain(space, isl_dim_set, depth);
    return tw_node_ancestor(node, depth)->loop.descends ? isl_pw_aff_neg(coordinate) : coordinate;
}

static isl_pw_aff *divide(tw_polyhedra *p, const tw_node *node, const tw_expr *e) {
    int64_t divisor;
    if (!tw_expr_evaluate(e->b, p->nest->sizes, NULL, &divisor) || divisor == 0 ||
        divisor == INT64_MIN)
        return NULL;
    /* isl divides by positive numbers only. */
    isl_pw_aff *a = tw_function_of(p, node, e->a);
    isl_pw_aff *top = divisor < 0 ? isl_pw_aff_neg(isl_pw_aff_copy(a)) : isl_pw_aff_copy(a);
    isl_pw_aff *bottom = number(p, node, divisor < 0 ? -divisor : divisor);
    isl_pw_aff *quotient = e->op == TW_DIVIDE || e->op == TW_REMAINDER
                               ? isl_pw_aff_tdiv_q(top, bottom)
                               : isl_pw_aff_floor(isl_pw_aff_div(top, bottom));
    if (e->op == TW_REMAINDER || e->op == TW_MODULO)
        return isl_pw_aff_sub(a, isl_pw_aff_mul(quotient, number(p, node, divisor)));
    isl_pw_aff_free(a);
    return quotient;
}

isl_pw_aff *tw_function_of(tw_polyhedra *p, const tw_node *node, const tw_expr *e) {
    static isl_pw_aff *(*const binary[])(isl_pw_aff *,
                                         isl_pw_aff *) = {[TW_ADD] = isl_pw_aff_add,
                                                          [TW_SUBTRACT] = isl_pw_aff_sub,
                                                          [TW_MULTIPLY] = isl_pw_aff_mul,
                                                          [TW_MIN] = isl_pw_aff_min,
                                                          [TW_MAX] = isl_pw_aff_max};
    int64_t value;
    if (is_number(p, e))
        return tw_expr_evaluate(e, p->nest->sizes, NULL, &value) ? number(p, node, value) : NULL;
    if (e->op == TW_COUNTER)
        return counter(p, node, e->value);
    if (e->op == TW_THREAD || e->op == TW_SIZE)
        return parameter(p, node, e->op == TW_SIZE ? p->nest->sizes[e->value].name : "thread");
    if (tw_expr_divides(e))
        return divide(p, node, e);
    if (e->op >= TW_LESS && e->op <= TW_OR)
        return isl_set_indicator_function(tw_where(p, node, e));
    isl_pw_aff *a = tw_function_of(p, node, e->a);
    isl_pw_aff *b = tw_function_of(p, node, e->b);
    return e->op == TW_SELECT ? isl_pw_aff_cond(a, b, tw_function_of(p, node, e->c))
                              : binary[e->op](a, b);
}

isl_set *tw_where(tw_polyhedra *p, const tw_node *node, const tw_expr *e) {
    if (is_number(p, e) || e->op < TW_LESS || e->op > TW_OR)
        return isl_pw_aff_non_zero_set(tw_function_of(p, node, e));
    if (e->op == TW_NOT)
        return isl_set_complement(tw_where(p, node, e->a));
    if (e->op == TW_AND || e->op == TW_OR) {
        isl_set *a = tw_where(p, node, e->a);
        isl_set *b = tw_where(p, node, e->b);
        return e->op == TW_AND ? isl_set_intersect(a, b) : isl_set_union(a, b);
    }
    isl_pw_aff *a = tw_function_of(p, node, e->a);
    isl_pw_aff *b = tw_function_of(p, node, e->b);
    return e->op == TW_LESS ? isl_pw_aff_lt_set(a, b) : isl_pw_aff_eq_set(a, b);
}

/* Gives `other` if it has no more points than `set`, and else `set`. Takes both. */
static isl_set *if_no_larger(isl_set *other, isl_set *set, bool *is_taken) {
    *is_taken = isl_set_is_subset(other, set) == isl_bool_true;
    isl_set_free(*is_taken ? set : other);
    return *is_taken ? other : set;
}

isl_set *tw_simplest(isl_set *set) {
    bool has_divisions = isl_set_involves_locals(set) == isl_bool_true, is_taken;
    if (!has_divisions && isl_set_n_basic_set(set) <= 1)
        return set;
    /* A minimum in a bound leaves pieces that coalescing often fails to join. */
    isl_basic_set *hull = isl_set_unshifted_simple_hull(isl_set_remove_divs(isl_set_copy(set)));
    if (has_divisions)
        hull = isl_basic_set_intersect(hull, isl_set_affine_hull(isl_set_copy(set)));
    set = if_no_larger(isl_set_from_basic_set(hull), set, &is_taken);
    if (is_taken)
        return isl_set_remove_redundancies(set);
    return if_no_larger(isl_set_coalesce(isl_set_copy(set)), set, &is_taken);
}

/* How far the counter of the loop around `inner` has gone past a bound. */
static isl_pw_aff *progress(tw_polyhedra *p, const tw_node *inner, const tw_expr *bound) {
    isl_pw_aff *own = counter(p, inner, inner->depth - 1);
    isl_pw_aff *past = isl_pw_aff_sub(own, tw_function_of(p, inner, bound));
    return inner->parent->loop.descends ? isl_pw_aff_neg(past) : past;
}

static isl_set *iterations_around(tw_polyhedra *p, const tw_node *inner) {
    const tw_loop *loop = &inner->parent->loop;
    int64_t step;
    if (!tw_expr_evaluate(loop->step, p->nest->sizes, NULL, &step) || step < 1)
        return NULL;
    isl_set *set = isl_set_add_dims(tw_domain(p, inner->parent), isl_dim_set, 1);
    isl_pw_aff *done = progress(p, inner, loop->first);
    if (step > 1) {
        isl_pw_aff *copy = isl_pw_aff_copy(done);
        isl_pw_aff *rest = isl_pw_aff_mod_val(copy, isl_val_int_from_si(p->isl, step));
        set = isl_set_intersect(set, isl_pw_aff_zero_set(rest));
    }
    set = isl_set_intersect(set, isl_pw_aff_nonneg_set(done));
    isl_pw_aff *left = isl_pw_aff_neg(progress(p, inner, loop->last));
    set = isl_set_intersect(set, isl_pw_aff_nonneg_set(left));
    return p->context ? tw_simplest(set) : isl_set_coalesce(set);
}

isl_set *tw_domain(tw_polyhedra *p, const tw_node *node) {
    isl_set *set;
    if (node->parent) {
        isl_set **kept = &p->iterations[node->parent->loop.number];
        if (!*kept)
            *kept = iterations_around(p, node);
        set = isl_set_copy(*kept);
    } else {
        set = isl_set_universe(space_of(p, node));
        if (p->context)
            set = isl_set_intersect_params(set, isl_set_copy(p->context));
    }
    return node->guard ? isl_set_intersect(set, tw_where(p, node, node->guard)) : set;
}

isl_map *tw_keep_ordered(isl_map *pairs, const tw_node *a, const tw_node *b) {
    int shared = tw_shared_loops(a, b);
    isl_space *space = isl_map_get_space(pairs);
    return isl_map_intersect(pairs, tw_node_precedes(a, b) ? isl_map_lex_le_first(space, shared)
                                                           : isl_map_lex_lt_first(space, shared));
}

isl_map *tw_keep_same_iteration(isl_map *pairs, int loops) {
    for (int k = 0; k < loops; k++)
        pairs = isl_map_equate(pairs, isl_dim_in, k, isl_dim_out, k);
    return pairs;
}
