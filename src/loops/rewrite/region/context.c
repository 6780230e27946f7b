/* The sizes for which a region is exact: one convex set around the likely ones. */
#include "loops/front/polynomial.h"
#include "loops/rewrite/region/maker.h"

#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/point.h>
#include <isl/space.h>

enum { SHORT_SPAN = 5, LONG_SPAN = 50 };

typedef struct separator {
    isl_point *likely;
    isl_basic_set *side; /* of the constraint that the likely sizes break by most */
    double margin;
} separator;

static isl_stat consider(isl_constraint *constraint, void *user) {
    separator *s = user;
    isl_aff *slack = isl_constraint_get_aff(constraint);
    isl_val *value = isl_aff_eval(isl_aff_copy(slack), isl_point_copy(s->likely));
    double margin = value ? -isl_val_get_d(value) : 0;
    if (margin < 0 && isl_constraint_is_equality(constraint) == isl_bool_true) {
        slack = isl_aff_neg(slack);
        margin = -margin;
    }
    if (margin > s->margin) {
        isl_basic_set_free(s->side);
        s->side = isl_aff_neg_basic_set(isl_aff_copy(slack));
        s->margin = margin;
    }
    isl_val_free(value);
    isl_aff_free(slack);
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

typedef struct narrowing {
    isl_point *likely;
    isl_set *context;
} narrowing;

static isl_stat cut_off(isl_basic_set *unwanted, void *user) {
    narrowing *n = user;
    isl_set *left = isl_set_intersect(isl_set_from_basic_set(isl_basic_set_copy(unwanted)),
                                      isl_set_copy(n->context));
    if (isl_set_is_empty(left) != isl_bool_true) {
        separator s = {.likely = n->likely};
        isl_basic_set_foreach_constraint(unwanted, consider, &s);
        n->context = isl_set_intersect(n->context, isl_set_from_basic_set(s.side));
    }
    isl_set_free(left);
    isl_basic_set_free(unwanted);
    return n->context ? isl_stat_ok : isl_stat_error;
}

static isl_set *sizes_with_any(isl_set *points) {
    return isl_set_coalesce(isl_set_remove_divs(isl_set_params(points)));
}

bool context_exclude(maker *m, isl_set *points) {
    tw_region *region = m->region;
    isl_set *unwanted = isl_set_remove_redundancies(sizes_with_any(points));
    narrowing n = {isl_set_sample_point(isl_set_copy(region->likely)),
                   isl_set_copy(region->context)};
    bool succeeds = isl_set_foreach_basic_set(unwanted, cut_off, &n) == isl_stat_ok;
    isl_set_free(succeeds ? region->context : n.context);
    if (succeeds)
        region->context = n.context;
    isl_point_free(n.likely);
    isl_set_free(unwanted);
    return succeeds;
}

static void start(maker *m) {
    tw_region *region = m->region;
    isl_space *space = isl_space_params_alloc(region->isl, 0);
    for (int k = 0; k < m->nest.size_count; k++)
        space =
            isl_space_add_param_id(space, isl_id_alloc(region->isl, m->nest.sizes[k].name, NULL));
    region->context = isl_set_universe(space);
    region->likely = isl_set_copy(region->context);
    for (int k = 0; k < m->nest.size_count; k++) {
        isl_val *value = isl_val_int_from_si(region->isl, m->nest.sizes[k].value);
        if (k < m->script->nest.size_count && m->is_fixed[k])
            region->context =
                isl_set_fix_val(region->context, isl_dim_param, k, isl_val_copy(value));
        region->likely = isl_set_fix_val(region->likely, isl_dim_param, k, value);
    }
    tw_set_context(&m->polyhedra, isl_set_copy(region->context));
}

static void add_assumption(maker *m, const tw_expr *assumption) {
    const tw_expr *e = sizes_substitute(m, NULL, assumption);
    if (!sizes_leave_affine(e) ||
        !context_exclude(m, isl_set_complement(tw_where(&m->polyhedra, m->nest.root, e))))
        sizes_assume(m, assumption);
}

/* A flag must stay free, even if every loop is under it. */
static isl_set *forget_flags(isl_set *sizes, const tw_expr *guard, bool is_flag) {
    if (!guard)
        return sizes;
    is_flag |= !guard->counters;
    if (guard->op == TW_SIZE && is_flag)
        return isl_set_eliminate(sizes, isl_dim_param, guard->value, 1);
    if (!is_flag && (guard->op < TW_NOT || guard->op > TW_OR))
        return sizes;
    sizes = forget_flags(forget_flags(sizes, guard->a, is_flag), guard->b, is_flag);
    return forget_flags(sizes, guard->c, is_flag);
}

/* Sizes at which a loop never runs are not worth the cases that they add to every later result. */
static void expect_to_run(maker *m, tw_node *loop) {
    tw_region *region = m->region;
    const tw_node body = {.parent = loop, .depth = loop->depth + 1};
    isl_set *sizes = sizes_with_any(tw_domain(&m->polyhedra, &body));
    for (const tw_node *around = loop; around; around = around->parent)
        sizes = forget_flags(sizes, around->guard, false);
    sizes = isl_set_from_basic_set(isl_set_simple_hull(sizes));
    if (isl_set_is_subset(region->likely, sizes) == isl_bool_true)
        region->context = isl_set_intersect(region->context, isl_set_copy(sizes));
    isl_set_free(sizes);
}

static unsigned counters_in_choices(const tw_expr *e) {
    if (!e || e->op >= TW_MIN)
        return e ? e->counters : 0;
    return counters_in_choices(e->a) | counters_in_choices(e->b);
}

/* Likewise where a long loop is so short that the cases of its two ends meet. */
static void expect_ends_apart(maker *m, const tw_node *statement) {
    unsigned counters = counters_in_choices(statement->guard);
    for (int k = 0; k < statement->statement.reference_count; k++) {
        const tw_reference *r = &statement->statement.references[k];
        counters |= counters_in_choices(r->guard);
        for (int s = 0; s < r->rank; s++)
            counters |= counters_in_choices(r->subscripts[s].index);
    }
    for (const tw_node *around = statement->parent; around; around = around->parent) {
        const tw_expr *span = expr_difference(m->arena, around->loop.last, around->loop.first);
        int64_t likely;
        if (!(counters >> around->depth & 1) || span->counters ||
            !tw_expr_evaluate(span, m->nest.sizes, NULL, &likely) || likely < LONG_SPAN)
            continue;
        const tw_expr *limit = tw_expr_number(m->arena, SHORT_SPAN);
        context_exclude(m, tw_where(&m->polyhedra, m->nest.root,
                                    tw_expr_apply(m->arena, TW_LESS, span, limit)));
    }
}

static void meet(maker *m, const demand *d) {
    tw_node unguarded = d->node->node;
    unguarded.guard = NULL;
    isl_set *points = tw_domain(&m->polyhedra, &unguarded);
    points = isl_set_subtract(points, tw_where(&m->polyhedra, &unguarded, d->condition));
    if (!context_exclude(m, points))
        maker_refuse(m, "a remainder in line %d may wrap round too often", unguarded.place.line);
}

void context_open(maker *m) {
    start(m);
    for (int k = 0; k < m->script->assumption_count; k++)
        add_assumption(m, m->script->assumptions[k]);
    for (int k = 0; k < m->nest.loop_count; k++)
        if (m->nest.loops[k])
            expect_to_run(m, m->nest.loops[k]);
    for (int k = 0; k < m->nest.statement_count; k++)
        expect_ends_apart(m, m->nest.statements[k]);
    for (int k = 0; k < m->demand_count; k++)
        meet(m, &m->demands[k]);
    m->region->context = isl_set_remove_redundancies(m->region->context);
    tw_set_context(&m->polyhedra, isl_set_copy(m->region->context));
}
