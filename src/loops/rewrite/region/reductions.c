/* Which updates may run in any order. */
#include "loops/rewrite/region/maker.h"

#include <string.h>

static bool is_unsigned(const char *type) {
    return strstr(type, "unsigned") || !strncmp(type, "uint", 4) || !strcmp(type, "size_t");
}

/* Unsigned arithmetic is exact in any order, but narrow factors are multiplied as ints. */
static char operator_of(const maker *m, const tw_access *a) {
    const tw_script_reference *r = script_reference(m, a);
    if (!r->type || !r->spelling.count || isl_pw_multi_aff_n_piece(facts_of(m, a)->cell) != 1)
        return 0;
    bool is_exact = r->is_integer && is_unsigned(r->type) &&
                    (r->reduces == '+' || a->reference->bytes >= (int64_t)sizeof(int));
    return is_exact || m->reassociate ? r->reduces : 0;
}

static bool meets(const tw_access *a, const tw_access *b, const tw_node *loop) {
    return tw_node_is_within(b->statement, loop) && fields_overlap(a->reference, b->reference);
}

static bool only_updates(const maker *m, const tw_access *a, const tw_node *loop) {
    for (const tw_access *b = m->polyhedra.first[a->reference->variable]; b; b = b->next)
        if (meets(a, b, loop) &&
            (operator_of(m, b) != operator_of(m, a) || !is_same_field(a->reference, b->reference)))
            return false;
    return true;
}

/* Whether one run of the loop updates a cell twice by this access. */
static bool comes_back(maker *m, tw_access *a, const tw_node *loop) {
    isl_map *cells = isl_map_from_pw_multi_aff(isl_pw_multi_aff_copy(facts_of(m, a)->cell));
    cells = isl_map_intersect_domain(cells, tw_instances_of(&m->polyhedra, a));
    cells = isl_map_move_dims(cells, isl_dim_out, 0, isl_dim_in, 0, loop->depth);
    bool repeats = isl_map_is_injective(cells) == isl_bool_false;
    isl_map_free(cells);
    return repeats;
}

/* An update among other accesses, as that of a stencil, gains nothing from the freedom. */
static void consider(maker *m, tw_access *a) {
    const tw_node *outermost = NULL;
    for (const tw_node *loop = a->statement->parent; loop && only_updates(m, a, loop);
         loop = loop->parent)
        outermost = loop;
    if (!outermost || !comes_back(m, a, outermost))
        return;
    for (const tw_access *b = m->polyhedra.first[a->reference->variable]; b; b = b->next)
        if (meets(a, b, outermost))
            facts_of(m, b)->reduces = operator_of(m, a);
}

void reductions_find(maker *m) {
    for (int k = 0; k < m->nest.reference_count; k++) {
        tw_access *a = &m->polyhedra.accesses[k];
        if (a->reference->writes && operator_of(m, a) && !m->accesses[k].reduces &&
            !m->variables[a->reference->variable].cells_overlap &&
            !(m->accesses[k].temporary && m->accesses[k].temporary->whole))
            consider(m, a);
    }
}
