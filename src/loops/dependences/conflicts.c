#include "loops/dependences/conflicts.h"

#include "loops/dependences/owners.h"

#include <isl/space.h>
#include <stdlib.h>

enum { REMEMBERED = 32 };

typedef struct answer {
    tw_signs signs;
    bool found;
} answer;

/* The differences between conflicting instances of two accesses. */
typedef struct tw_distances {
    isl_set *set;
    tw_signs impossible; /* as far as that is plain; it answers most questions without isl */
    int answer_count;
    answer *answers; /* to the first REMEMBERED of the others */
} tw_distances;

bool tw_conflicts_open(tw_conflicts *c, const tw_nest *nest) {
    c->owned = calloc((size_t)nest->loop_count * nest->variable_count + 1, 1);
    c->distances = calloc(nest->reference_count + 1, sizeof(tw_distances *));
    return tw_polyhedra_open(&c->polyhedra, nest) && c->owned && c->distances;
}

void tw_conflicts_close(tw_conflicts *c) {
    int count = c->polyhedra.nest->reference_count;
    for (int a = 0; c->distances && a < count; a++) {
        for (int k = 0; c->distances[a] && k < count - a; k++) {
            isl_set_free(c->distances[a][k].set);
            free(c->distances[a][k].answers);
        }
        free(c->distances[a]);
    }
    free(c->distances);
    free(c->owned);
    tw_polyhedra_close(&c->polyhedra);
}

const tw_node *tw_owner(tw_conflicts *c, const tw_access *access) {
    int variable = access->reference->variable, count = c->polyhedra.nest->variable_count;
    for (const tw_node *loop = access->statement->parent; loop; loop = loop->parent) {
        signed char *owned = &c->owned[(size_t)loop->loop.number * count + variable];
        /* A failure stands as a no, so that all accesses agree. */
        if (!*owned)
            *owned = tw_loop_owns(&c->polyhedra, loop, variable) == isl_bool_true ? 1 : -1;
        if (*owned > 0)
            return loop;
    }
    return NULL;
}

isl_map *tw_conflicting(tw_conflicts *c, tw_access *a, tw_access *b) {
    const tw_node *owner = tw_owner(c, a);
    if (owner != tw_owner(c, b))
        return isl_map_empty(
            isl_space_alloc(c->polyhedra.isl, 0, a->statement->depth, b->statement->depth));
    isl_map *from_a = tw_touched(&c->polyhedra, a);
    isl_map *pairs = isl_map_apply_range(from_a, isl_map_reverse(tw_touched(&c->polyhedra, b)));
    return tw_keep_same_iteration(pairs, owner ? owner->depth + 1 : 0);
}

static tw_signs plainly_impossible(isl_set *set, int depth) {
    if (isl_set_plain_is_empty(set) == isl_bool_true)
        return (tw_signs){~0U, ~0U, ~0U};
    tw_signs impossible = {0};
    for (int k = 0; k < depth; k++) {
        isl_val *fixed = isl_set_plain_get_val_if_fixed(set, isl_dim_set, k);
        if (isl_val_is_int(fixed) == isl_bool_true) {
            int sign = isl_val_sgn(fixed);
            impossible.zero |= (unsigned)(sign != 0) << k;
            impossible.positive |= (unsigned)(sign <= 0) << k;
            impossible.negative |= (unsigned)(sign >= 0) << k;
        }
        isl_val_free(fixed);
    }
    return impossible;
}

/* `a` has the lower number. */
static tw_distances *distances_between(tw_conflicts *c, tw_access *a, tw_access *b) {
    int number = a->reference->number;
    tw_distances **row = &c->distances[number];
    if (!*row && !(*row = calloc(c->polyhedra.nest->reference_count - number, sizeof **row)))
        return NULL;
    tw_distances *d = &(*row)[b->reference->number - number];
    if (!d->set) {
        int shared = tw_shared_loops(a->statement, b->statement);
        isl_map *pairs = tw_conflicting(c, a, b);
        pairs = isl_map_project_out(pairs, isl_dim_in, shared, a->statement->depth - shared);
        pairs = isl_map_project_out(pairs, isl_dim_out, shared, b->statement->depth - shared);
        d->set = isl_map_deltas(pairs);
        d->impossible = plainly_impossible(d->set, shared);
    }
    return d->set ? d : NULL;
}

static isl_bool search(isl_set *distances, tw_signs signs) {
    isl_set *set = isl_set_copy(distances);
    for (int k = 0; k < TW_MAX_LOOP_DEPTH; k++) {
        if (signs.zero >> k & 1)
            set = isl_set_fix_si(set, isl_dim_set, k, 0);
        if (signs.positive >> k & 1)
            set = isl_set_lower_bound_si(set, isl_dim_set, k, 1);
        if (signs.negative >> k & 1)
            set = isl_set_upper_bound_si(set, isl_dim_set, k, -1);
    }
    isl_bool found = isl_bool_not(isl_set_is_empty(set));
    isl_set_free(set);
    return found;
}

static isl_bool recall_or_search(tw_distances *d, tw_signs signs) {
    for (int k = 0; k < d->answer_count; k++) {
        tw_signs asked = d->answers[k].signs;
        if (asked.zero == signs.zero && asked.positive == signs.positive &&
            asked.negative == signs.negative)
            return isl_bool_ok(d->answers[k].found);
    }
    isl_bool found = search(d->set, signs);
    if (!d->answers)
        d->answers = calloc(REMEMBERED, sizeof(answer));
    if (found != isl_bool_error && d->answers && d->answer_count < REMEMBERED)
        d->answers[d->answer_count++] = (answer){signs, found == isl_bool_true};
    return found;
}

isl_bool tw_conflict_has(tw_conflicts *c, tw_access *a, tw_access *b, tw_signs signs) {
    if (a->reference->number > b->reference->number)
        return tw_conflict_has(c, b, a, (tw_signs){signs.zero, signs.negative, signs.positive});
    tw_distances *d = distances_between(c, a, b);
    if (!d)
        return isl_bool_error;
    if ((signs.zero & d->impossible.zero) || (signs.positive & d->impossible.positive) ||
        (signs.negative & d->impossible.negative))
        return isl_bool_false;
    return recall_or_search(d, signs);
}
