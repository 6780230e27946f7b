/* The places that blocks touch in the arrays that change. */
#include "loops/dependences/owners.h"
#include "loops/rewrite/region/maker.h"

static isl_map *places_of(maker *m, tw_access *a, const temporary *t) {
    isl_map *places = tw_touched(&m->polyhedra, a);
    places = isl_map_intersect_params(places, isl_set_copy(m->region->context));
    if (t && t->whole)
        places = isl_map_project_out(places, isl_dim_out, 0, 1);
    if (t) {
        int copy_rank = t->owner->depth + 1;
        places = isl_map_insert_dims(places, isl_dim_out, 0, copy_rank);
        places = tw_keep_same_iteration(places, copy_rank);
    }
    return isl_map_n_basic_map(places) > 1 ? isl_map_coalesce(places) : places;
}

static bool are_alike(const tw_access *a, const tw_access *b) {
    return tw_name_one_element(a->reference, b->reference) &&
           tw_expr_equal(a->reference->guard, b->reference->guard) &&
           tw_expr_equal(a->statement->guard, b->statement->guard);
}

static void add_access(maker *m, int block, tw_access *a) {
    const temporary *t = facts_of(m, a)->temporary;
    const tw_reference *r = a->reference;
    int array = t ? t->array : m->variables[r->variable].array;
    if (!m->region->is_written[r->variable] || (t && t->is_local) || array < 0)
        return;
    for (int k = m->touch_count - 1; k >= 0 && m->touches[k].block == block; k--) {
        if (m->touches[k].array == array && are_alike(m->touches[k].access, a)) {
            m->touches[k].writes |= r->writes;
            return;
        }
    }
    *TW_APPEND(m->arena, m->touches, m->touch_count) =
        (touch){block, array, a, places_of(m, a, t), r->writes, facts_of(m, a)->reduces};
}

void touches_of_run(maker *m, int block, run r) {
    for (int n = 0; n < r.count; n++)
        for (int k = 0; k < r.statements[n]->statement.reference_count; k++)
            add_access(m, block, access_at(m, r.statements[n], k));
}

void touches_of_last_value(maker *m, const tw_block *block, tw_access *a) {
    const temporary *const storages[] = {facts_of(m, a)->temporary, NULL};
    for (int k = 0; k < 2; k++) {
        const temporary *t = storages[k];
        int array = t ? t->array : temporaries_own_array(m, a->reference->variable);
        isl_map *places = isl_map_intersect_domain(places_of(m, a, t), isl_set_copy(block->domain));
        *TW_APPEND(m->arena, m->touches, m->touch_count) =
            (touch){block->number, array, a, places, !t, 0};
    }
}
