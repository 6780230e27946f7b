#include "loops/dependences/owners.h"

/* A write that may not happen passes the old value on. */
static bool needs_value(const tw_access *a) {
    return a->reference->reads || a->reference->uncertain;
}

/* The writes that may supply a read: those in its own iteration of the outermost `loops`, and, if
 * there is a loop `after`, only those that follow it. */
typedef struct supply {
    tw_access *read;
    int loops;
    const tw_node *after;
} supply;

static bool may_supply(const tw_access *write, supply s) {
    return write->reference->writes && !write->reference->uncertain &&
           tw_shared_loops(write->statement, s.read->statement) >= s.loops &&
           (!s.after || tw_node_precedes(s.after, write->statement));
}

bool tw_name_one_element(const tw_reference *a, const tw_reference *b) {
    bool same = a->rank == b->rank && a->offset == b->offset && a->bytes == b->bytes;
    for (int s = 0; same && s < a->rank; s++)
        same = tw_expr_equal(a->subscripts[s].index, b->subscripts[s].index) &&
               tw_expr_equal(a->subscripts[s].stride, b->subscripts[s].stride);
    return same;
}

/* The usual case, which needs no isl: the same element is set earlier in a body around the read. */
static bool plainly_supplies(const tw_access *write, const tw_access *read) {
    const tw_reference *w = write->reference, *r = read->reference;
    const tw_node *from = write->statement, *to = read->statement;
    return tw_name_one_element(w, r) && !w->guard && tw_node_is_within(to, from->parent) &&
           tw_node_precedes(from, to) &&
           (!from->guard || tw_expr_equal(from->guard, tw_node_ancestor(to, from->depth)->guard));
}

/* From instances of the read to the places that `write` has filled by then. */
static isl_map *supplied_by(tw_polyhedra *p, tw_access *write, supply s) {
    isl_set *writes = isl_map_domain(tw_touched(p, write));
    isl_set *reads = isl_map_domain(tw_touched(p, s.read));
    isl_map *pairs = tw_keep_same_iteration(isl_map_from_domain_and_range(writes, reads), s.loops);
    pairs = isl_map_reverse(tw_keep_ordered(pairs, write->statement, s.read->statement));
    return isl_map_apply_range(pairs, tw_touched(p, write));
}

static isl_bool is_supplied(tw_polyhedra *p, supply s) {
    tw_access *first = p->first[s.read->reference->variable];
    for (const tw_access *write = first; write; write = write->next)
        if (may_supply(write, s) && plainly_supplies(write, s.read))
            return isl_bool_true;
    isl_map *missing = tw_touched(p, s.read);
    for (tw_access *write = first; write && missing; write = write->next)
        if (may_supply(write, s))
            missing = isl_map_subtract(missing, supplied_by(p, write, s));
    isl_bool supplied = isl_map_is_empty(missing);
    isl_map_free(missing);
    return supplied;
}

/* What keeps a read from seeing the value of another iteration of `loop`. */
static supply supply_for(tw_access *read, const tw_node *loop) {
    if (tw_node_is_within(read->statement, loop))
        return (supply){read, loop->depth + 1, NULL};
    return (supply){read, tw_shared_loops(read->statement, loop),
                    tw_node_precedes(loop, read->statement) ? loop : NULL};
}

isl_bool tw_loop_could_own(tw_polyhedra *p, const tw_node *loop, int variable) {
    const tw_variable *v = &p->nest->variables[variable];
    bool declared_inside = loop->depth < v->scope_depth, read_inside = false;
    for (const tw_access *a = p->first[variable]; a; a = a->next) {
        declared_inside &= a->statement->depth >= v->scope_depth;
        read_inside |= a->reference->reads && tw_node_is_within(a->statement, loop);
    }
    /* What a loop only writes is a result, and no temporary. */
    if (declared_inside || !read_inside)
        return isl_bool_ok(declared_inside);
    isl_bool owns = isl_bool_true;
    for (tw_access *a = p->first[variable]; a && owns == isl_bool_true; a = a->next)
        if (needs_value(a))
            owns = is_supplied(p, supply_for(a, loop));
    return owns;
}

isl_bool tw_loop_owns(tw_polyhedra *p, const tw_node *loop, int variable) {
    const tw_variable *v = &p->nest->variables[variable];
    return v->is_scalar || v->scope_depth ? tw_loop_could_own(p, loop, variable) : isl_bool_false;
}
