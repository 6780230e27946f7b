/* The cells that accesses name, and the sizes at which different cells do not overlap. */
#include "loops/front/polynomial.h"
#include "loops/rewrite/region/maker.h"

#include <isl/space.h>

static const tw_expr *row_length(maker *m, const tw_reference *r, int s) {
    const tw_expr *row = r->subscripts[s - 1].stride;
    if (s == r->rank)
        return sizes_make_affine(m, NULL, row);
    division parts = expr_divide(m->arena, row, r->subscripts[s].stride);
    if (!expr_is(parts.rest, 0))
        parts.quotient = tw_expr_apply(m->arena, TW_FLOOR_DIVIDE, row, r->subscripts[s].stride);
    return sizes_make_affine(m, NULL, parts.quotient);
}

static bool have_one_shape(const tw_reference *a, const tw_reference *b) {
    bool same = a->rank == b->rank;
    for (int s = 0; same && s < a->rank; s++)
        same = tw_expr_equal(a->subscripts[s].stride, b->subscripts[s].stride);
    return same;
}

static bool may_change(const maker *m, int variable) {
    return m->region->is_written[variable] || m->script->variables[variable].is_declared_inside;
}

void cells_measure_rows(maker *m) {
    for (int v = 0; v < m->nest.variable_count; v++) {
        const tw_access *first = m->polyhedra.first[v];
        for (const tw_access *a = first; a; a = a->next) {
            m->region->is_written[v] |= a->reference->writes;
            if (!have_one_shape(first->reference, a->reference))
                maker_refuse(m, "%s is used in two shapes", m->nest.variables[v].name);
        }
        if (!first || !may_change(m, v))
            continue;
        for (int s = tw_pointer_count(first->reference) + 1; s <= first->reference->rank; s++)
            m->variables[v].lengths[s] = row_length(m, first->reference, s);
    }
}

/* The pairs of values in one dimension of the places that lie `length` or more apart. */
static isl_set *too_far_apart(maker *m, isl_set *places, int dimension, const tw_expr *length,
                              int64_t unit) {
    int count = isl_set_dim(places, isl_dim_set);
    if (count < 0)
        return NULL;
    isl_set *values = isl_set_copy(places);
    values = isl_set_project_out(values, isl_dim_set, dimension + 1, count - dimension - 1);
    values = isl_set_project_out(values, isl_dim_set, 0, dimension);
    values = isl_set_coalesce(isl_set_remove_divs(values));
    isl_set *gaps = isl_map_deltas(isl_map_from_domain_and_range(isl_set_copy(values), values));
    const tw_node line = {.parent = m->nest.root, .depth = 1};
    const tw_expr *gap = tw_expr_leaf(m->arena, TW_COUNTER, 0);
    const tw_expr *window = expr_times(m->arena, expr_plus(m->arena, gap, 1), unit);
    const tw_expr *exceeds = tw_expr_apply(m->arena, TW_LESS, length, window);
    return isl_set_intersect(gaps, tw_where(&m->polyhedra, &line, exceeds));
}

/* Rows are apart if, in each dimension, all accesses together span no more than a row's length. */
static bool keep_rows_apart(maker *m, int variable, int listed) {
    tw_polyhedra *p = &m->polyhedra;
    const tw_reference *r = p->first[variable]->reference;
    int64_t unit = tw_list_places(p, variable, listed);
    int outermost = tw_pointer_count(r);
    if (!unit || listed == outermost)
        return unit;
    isl_set *places = NULL;
    for (tw_access *a = p->first[variable]; a; a = a->next) {
        isl_set *more = isl_map_range(tw_touched(p, a));
        places = a == p->first[variable] ? more : isl_set_union(places, more);
    }
    const tw_expr *const *lengths = m->variables[variable].lengths;
    const tw_expr *bytes = lengths[listed];
    if (listed < r->rank)
        bytes = expr_product(m->arena, bytes, r->subscripts[listed].stride);
    isl_set *overlaps = too_far_apart(m, places, listed, bytes, unit);
    for (int s = outermost + 1; s < listed; s++)
        overlaps = isl_set_union(overlaps, too_far_apart(m, places, s, lengths[s], 1));
    isl_set_free(places);
    return context_exclude(m, isl_set_intersect_params(overlaps, isl_set_copy(m->region->context)));
}

static isl_set *addresses_of(maker *m, tw_access *a) {
    isl_set *places = isl_map_range(tw_touched(&m->polyhedra, a));
    return isl_set_project_out(places, isl_dim_set, 0, a->reference->rank - 1);
}

/* In p[i].x[k] and p[i].v[k], the offsets span more than a step of k, yet the fields never meet.
 * The places must have the last subscript in their address. */
static bool fields_stay_apart(maker *m, int variable) {
    bool apart = true;
    for (tw_access *a = m->polyhedra.first[variable]; a && apart; a = a->next) {
        const tw_reference *r = a->reference;
        isl_set *own = addresses_of(m, a);
        apart = r->bytes <= r->subscripts[r->rank - 1].stride->value;
        for (tw_access *b = a->next; b && apart; b = b->next) {
            if (is_same_field(r, b->reference))
                continue;
            isl_set *other = addresses_of(m, b);
            apart = isl_set_is_disjoint(own, other) == isl_bool_true;
            isl_set_free(other);
        }
        isl_set_free(own);
    }
    return apart;
}

/* Where subscripts leave their rows, addresses are still exact if the strides are numbers. */
static void choose_places(maker *m, int variable) {
    const tw_reference *r = m->polyhedra.first[variable]->reference;
    int listed = r->rank;
    for (; !keep_rows_apart(m, variable, listed); listed--) {
        if (maker_has_failed(m))
            return;
        if (listed == tw_pointer_count(r) || r->subscripts[listed - 1].stride->op != TW_NUMBER) {
            maker_refuse(m, "the subscripts of %s may run from one row into the next",
                         m->nest.variables[variable].name);
            return;
        }
    }
    if (listed < r->rank)
        m->variables[variable].cells_overlap =
            listed < r->rank - 1 || !fields_stay_apart(m, variable);
}

static isl_pw_multi_aff *cell_of(maker *m, const tw_access *a) {
    isl_space *space = isl_space_set_from_params(isl_set_get_space(m->region->context));
    space = isl_space_add_dims(space, isl_dim_set, a->statement->depth);
    isl_pw_multi_aff *cell = isl_pw_multi_aff_from_domain(isl_set_universe(space));
    for (int s = 0; s < a->reference->rank; s++) {
        const tw_expr *index = a->reference->subscripts[s].index;
        isl_pw_aff *subscript = tw_function_of(&m->polyhedra, a->statement, index);
        cell = isl_pw_multi_aff_flat_range_product(cell, isl_pw_multi_aff_from_pw_aff(subscript));
    }
    return cell;
}

static isl_set *cells_touched(maker *m, int variable) {
    const tw_access *first = m->polyhedra.first[variable];
    isl_space *space = isl_space_set_from_params(isl_set_get_space(m->region->context));
    int rank = 0;
    for (int n = 0; n < m->script->nest.statement_count; n++) {
        const tw_statement *statement = &m->script->nest.statements[n]->statement;
        for (int k = 0; k < statement->reference_count; k++)
            if (statement->references[k].variable == variable)
                rank = statement->references[k].rank;
    }
    isl_set *cells = isl_set_empty(isl_space_add_dims(space, isl_dim_set, rank));
    for (const tw_access *a = first; a; a = a->next) {
        isl_map *cell = isl_map_from_pw_multi_aff(isl_pw_multi_aff_copy(facts_of(m, a)->cell));
        cells = isl_set_union(cells, isl_set_apply(tw_instances_of(&m->polyhedra, a), cell));
    }
    return isl_set_coalesce(cells);
}

void cells_find(maker *m) {
    for (int k = 0; k < m->nest.reference_count; k++)
        m->accesses[k].cell = cell_of(m, &m->polyhedra.accesses[k]);
    for (int v = 0; v < m->nest.variable_count && !maker_has_failed(m); v++) {
        if (m->polyhedra.first[v] && may_change(m, v))
            choose_places(m, v);
        if (!m->script->variables[v].is_declared_inside)
            m->region->touched[v] = cells_touched(m, v);
    }
}

typedef struct search {
    isl_set *instances; /* null if any piece will do */
    isl_map *cells;     /* of those instances */
    isl_multi_aff *found;
} search;

static bool fits(const search *s, isl_set *piece, isl_multi_aff *formula) {
    if (isl_set_is_disjoint(piece, s->instances) != isl_bool_false)
        return false;
    isl_map *graph = isl_map_from_multi_aff(isl_multi_aff_copy(formula));
    bool covers = isl_map_is_subset(s->cells, graph) == isl_bool_true;
    isl_map_free(graph);
    return covers;
}

static isl_stat try_piece(isl_set *piece, isl_multi_aff *formula, void *user) {
    search *s = user;
    if (!s->found && (!s->instances || fits(s, piece, formula)))
        s->found = isl_multi_aff_copy(formula);
    isl_set_free(piece);
    isl_multi_aff_free(formula);
    return isl_stat_ok;
}

isl_multi_aff *cells_any_formula(const maker *m, const tw_access *a) {
    search s = {0};
    isl_pw_multi_aff_foreach_piece(facts_of(m, a)->cell, try_piece, &s);
    return s.found;
}

isl_multi_aff *cells_formula(const maker *m, const tw_access *a, isl_set *instances) {
    isl_pw_multi_aff *cell = facts_of(m, a)->cell;
    if (isl_pw_multi_aff_n_piece(cell) == 1 || isl_set_is_empty(instances) != isl_bool_false)
        return cells_any_formula(m, a);
    isl_map *cells = isl_map_from_pw_multi_aff(isl_pw_multi_aff_copy(cell));
    search s = {instances, isl_map_intersect_domain(cells, isl_set_copy(instances)), NULL};
    isl_pw_multi_aff_foreach_piece(cell, try_piece, &s);
    isl_map_free(s.cells);
    return s.found;
}
