/* Splits the instances of a run so that most of them meet no guard and no choice of subscripts.
 *
 * A few such pieces each become a block. If there would be more, as at the faces and corners of a
 * box, all but the interior become one block that keeps its conditions. */
#include "loops/rewrite/region/maker.h"

#include <isl/ilp.h>
#include <isl/point.h>

enum { FEW_PIECES = 3, MOST_PIECES = 9 };

/* A point well inside the set at the likely sizes, and off its diagonals. */
static isl_set *inner_point(const maker *m, isl_set *set) {
    isl_set *points = isl_set_intersect_params(isl_set_copy(set), isl_set_copy(m->region->likely));
    if (isl_set_is_empty(points) != isl_bool_false) {
        isl_set_free(points);
        return isl_set_from_point(isl_set_sample_point(isl_set_copy(set)));
    }
    for (int d = 0; d < isl_set_dim(points, isl_dim_set); d++) {
        isl_val *low = isl_set_dim_min_val(isl_set_copy(points), d);
        isl_val *part =
            isl_val_sub(isl_set_dim_max_val(isl_set_copy(points), d), isl_val_copy(low));
        part = isl_val_floor(isl_val_div_ui(isl_val_mul_ui(part, 3 + d), 7 + d));
        points = isl_set_lower_bound_val(points, isl_dim_set, d, isl_val_add(low, part));
        isl_val *value = isl_set_dim_min_val(isl_set_copy(points), d);
        points = isl_set_fix_val(points, isl_dim_set, d, value);
    }
    return points;
}

typedef struct piece {
    maker *maker;
    isl_set *whole, *set;
    isl_set *point; /* that the piece is to keep; null until it is needed */
} piece;

static isl_set *point_of(piece *p) {
    if (!p->point)
        p->point = inner_point(p->maker, p->whole);
    return p->point;
}

/* Keeps the side of a condition on which the point lies, and tells if that is the true one. */
static bool take_side(piece *p, const tw_node *statement, const tw_expr *condition) {
    if (!condition)
        return true;
    isl_set *where = tw_where(&p->maker->polyhedra, statement, condition);
    if (isl_set_is_subset(p->set, where) != isl_bool_false) {
        isl_set_free(where);
        return true;
    }
    bool holds = isl_set_is_subset(point_of(p), where) == isl_bool_true;
    p->set = tw_simplest((holds ? isl_set_intersect : isl_set_subtract)(p->set, where));
    return holds;
}

static bool has_one_formula(maker *m, const tw_access *a, isl_set *instances) {
    isl_multi_aff *formula = cells_formula(m, a, instances);
    bool found = formula;
    isl_multi_aff_free(formula);
    return found;
}

static void take_formula(piece *p, const tw_access *a) {
    maker *m = p->maker;
    if (has_one_formula(m, a, p->set))
        return;
    isl_map *chosen = isl_map_from_multi_aff(cells_formula(m, a, point_of(p)));
    isl_map *cells = isl_map_from_pw_multi_aff(isl_pw_multi_aff_copy(facts_of(m, a)->cell));
    cells = isl_map_intersect(isl_map_intersect_domain(cells, p->set), chosen);
    p->set = tw_simplest(isl_map_domain(cells));
}

static isl_set *plain_piece(maker *m, run r, isl_set *whole) {
    piece p = {m, whole, isl_set_copy(whole), NULL};
    for (int n = 0; n < r.count; n++) {
        const tw_node *statement = r.statements[n];
        if (!take_side(&p, statement, statement->guard))
            continue;
        for (int k = 0; k < statement->statement.reference_count; k++)
            if (take_side(&p, statement, statement->statement.references[k].guard))
                take_formula(&p, access_at(m, statement, k));
    }
    isl_set_free(p.point);
    return p.set;
}

/* Only a place can name an expanded array, and a place has one formula. */
static bool may_keep_conditions(maker *m, run r, isl_set *instances) {
    bool may = true;
    for (int n = 0; n < r.count; n++) {
        for (int k = 0; may && k < r.statements[n]->statement.reference_count; k++) {
            const tw_access *a = access_at(m, r.statements[n], k);
            if (!facts_of(m, a)->temporary || isl_pw_multi_aff_n_piece(facts_of(m, a)->cell) == 1)
                continue;
            isl_set *live = tw_instances_of(&m->polyhedra, a);
            live = isl_set_intersect(live, isl_set_copy(instances));
            may = has_one_formula(m, a, live);
            isl_set_free(live);
        }
    }
    return may;
}

static isl_set *instances_of(maker *m, run r) {
    isl_set *all = tw_domain(&m->polyhedra, r.statements[0]);
    for (int n = 1; n < r.count; n++)
        if (!tw_expr_equal(r.statements[n]->guard, r.statements[n - 1]->guard))
            all = isl_set_union(all, tw_domain(&m->polyhedra, r.statements[n]));
    return tw_simplest(isl_set_intersect_params(all, isl_set_copy(m->region->context)));
}

isl_set_list *pieces_of(maker *m, run r) {
    isl_set_list *pieces = isl_set_list_alloc(m->region->isl, FEW_PIECES);
    isl_set *rest = instances_of(m, r), *rim = NULL;
    for (int count = 0; isl_set_is_empty(rest) == isl_bool_false; count++) {
        if (count == 1)
            rim = isl_set_copy(rest);
        if (count == FEW_PIECES && may_keep_conditions(m, r, rim)) {
            pieces = isl_set_list_add(isl_set_list_drop(pieces, 1, count - 1), isl_set_copy(rim));
            break;
        }
        if (count == MOST_PIECES) {
            maker_refuse(m, "the subscripts near line %d have too many cases",
                         r.statements[0]->place.line);
            break;
        }
        isl_set *plain = plain_piece(m, r, rest);
        rest = tw_simplest(isl_set_subtract(rest, isl_set_copy(plain)));
        pieces = isl_set_list_add(pieces, plain);
    }
    isl_set_free(rim);
    isl_set_free(rest);
    return pieces;
}
