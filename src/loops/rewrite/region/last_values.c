/* Where the copies of a temporary hold what the code after the nest must find in the variable. */
#include "loops/rewrite/region/maker.h"

/* From the instances of a write to the places that nothing writes after them. An uncertain write
 * counts, as it passes on what its own iteration has set. */
static isl_map *final_places(maker *m, tw_access *write) {
    tw_polyhedra *p = &m->polyhedra;
    isl_map *places = tw_touched(p, write);
    for (tw_access *other = p->first[write->reference->variable]; other; other = other->next) {
        if (!other->reference->writes)
            continue;
        isl_map *pairs =
            isl_map_from_domain_and_range(tw_instances_of(p, write), tw_instances_of(p, other));
        pairs = tw_keep_ordered(pairs, write->statement, other->statement);
        places = isl_map_subtract(places, isl_map_apply_range(pairs, tw_touched(p, other)));
    }
    return isl_map_coalesce(places);
}

static isl_map *by_iteration(isl_map *places, const temporary *t, const tw_access *a) {
    int kept = t->owner->depth + 1;
    return isl_map_project_out(places, isl_dim_in, kept, a->statement->depth - kept);
}

static bool is_write_of(const maker *m, const temporary *t, const tw_access *a) {
    return facts_of(m, a)->temporary == t && a->reference->writes;
}

static bool follows_all_writes(const maker *m, const temporary *t, const tw_access *a) {
    for (const tw_access *w = t->first; w; w = w->next)
        if (is_write_of(m, t, w) &&
            (tw_shared_loops(w->statement, a->statement) > t->owner->depth + 1 ||
             tw_node_precedes(a->statement, w->statement)))
            return false;
    return true;
}

/* The instances of an access that meet each final value once, or null if it misses any. */
static isl_set *instances_meeting(maker *m, const temporary *t, tw_access *a, isl_map *finals) {
    int inner = a->statement->depth - t->owner->depth - 1;
    isl_map *met = isl_map_add_dims(isl_map_copy(finals), isl_dim_in, inner);
    met = isl_map_intersect(met, tw_touched(&m->polyhedra, a));
    isl_map *covered = by_iteration(isl_map_copy(met), t, a);
    bool suits = isl_map_is_subset(finals, covered) == isl_bool_true &&
                 isl_map_is_injective(met) == isl_bool_true;
    isl_map_free(covered);
    return isl_map_domain(suits ? met : isl_map_free(met));
}

/* One store beside a later read is better than a store beside each write, in the hottest loop. */
static void prefer_one_access(maker *m, const temporary *t, isl_map *finals) {
    for (tw_access *a = t->first; a; a = a->next) {
        if (facts_of(m, a)->temporary != t || !follows_all_writes(m, t, a))
            continue;
        isl_set *instances = instances_meeting(m, t, a, finals);
        if (!instances)
            continue;
        for (const tw_access *w = t->first; w; w = w->next)
            if (is_write_of(m, t, w))
                facts_of(m, w)->last_values = isl_set_free(facts_of(m, w)->last_values);
        facts_of(m, a)->last_values = instances;
        return;
    }
}

void last_values_find(maker *m, const temporary *t) {
    isl_map *finals = NULL;
    for (tw_access *a = t->first; a; a = a->next) {
        if (!is_write_of(m, t, a))
            continue;
        isl_map *places = final_places(m, a);
        if (isl_map_is_empty(places) == isl_bool_false) {
            facts_of(m, a)->last_values = isl_map_domain(isl_map_copy(places));
            isl_map *more = by_iteration(isl_map_copy(places), t, a);
            finals = finals ? isl_map_union(finals, more) : more;
        }
        isl_map_free(places);
    }
    if (finals)
        prefer_one_access(m, t, finals);
    isl_map_free(finals);
}
