/* Which variables get a copy for each iteration of a loop. */
#include "loops/dependences/owners.h"
#include "loops/rewrite/region/maker.h"

#include <string.h>

enum { BEHIND_A_POINTER = 1 << 24 };

static tw_array *new_array(maker *m, const tw_reference *r) {
    const tw_names *none = NULL;
    tw_array *array = TW_APPEND(m->arena, m->region->arrays, m->region->array_count);
    array->name = tw_take_name(m->arena, &none, m->nest.variables[r->variable].name);
    array->variable = r->variable;
    array->rank = r->rank;
    return array;
}

int temporaries_own_array(maker *m, int variable) {
    int *number = &m->variables[variable].array;
    if (*number >= 0)
        return *number;
    const tw_reference *r = m->polyhedra.first[variable]->reference;
    *number = m->region->array_count;
    tw_array *array = new_array(m, r);
    for (int s = 0; s < r->rank; s++)
        if (r->subscripts[s].spacing != TW_STRIDED ||
            !tw_expr_evaluate(r->subscripts[s].stride, m->nest.sizes, NULL, &array->strides[s]))
            array->strides[s] = BEHIND_A_POINTER;
    return *number;
}

/* The rest of a field's spelling after that of the whole, or null. */
static const char *field_of(const maker *m, const tw_access *whole, const tw_access *a) {
    const char *all = tw_code_fill(m->arena, script_reference(m, whole)->spelling, NULL, NULL);
    const char *part = tw_code_fill(m->arena, script_reference(m, a)->spelling, NULL, NULL);
    const char *rest = strncmp(part, all, strlen(all)) ? "?" : part + strlen(all);
    return *rest == '.' || (!*rest && is_same_field(whole->reference, a->reference)) ? rest : NULL;
}

const char *temporaries_field(const maker *m, const tw_access *a) {
    const temporary *t = facts_of(m, a)->temporary;
    return t && t->whole ? field_of(m, t->whole, a) : "";
}

static bool is_kept(const maker *m, int variable) {
    const tw_script_variable *v = &m->script->variables[variable];
    return v->is_read_later && !v->is_declared_inside;
}

/* Of a single structure that the nest uses both whole and by its fields; else null. */
static const tw_access *whole_of(const maker *m, int variable) {
    const tw_access *first = m->polyhedra.first[variable], *whole = first;
    if (first->reference->rank || is_kept(m, variable))
        return NULL;
    for (const tw_access *a = first; a; a = a->next)
        if (a->reference->bytes > whole->reference->bytes)
            whole = a;
    bool has_fields = false;
    for (const tw_access *a = first; a; a = a->next) {
        const char *field = field_of(m, whole, a);
        if (!field)
            return NULL;
        has_fields |= *field != 0;
    }
    return has_fields && script_reference(m, whole)->type ? whole : NULL;
}

static bool fields_agree(const maker *m, const tw_access *a, const tw_access *b) {
    const tw_reference *r = a->reference, *s = b->reference;
    if (is_same_field(r, s))
        return !strcmp(script_reference(m, a)->type, script_reference(m, b)->type);
    return !fields_overlap(r, s);
}

/* Other storage can stand for it only if the code shows every access, each field as one type. */
static bool is_replaceable(const maker *m, int variable) {
    const tw_access *first = m->polyhedra.first[variable];
    for (const tw_access *a = first; a; a = a->next) {
        if (!script_reference(m, a)->type || !script_reference(m, a)->spelling.count)
            return false;
        for (const tw_access *b = first; b != a; b = b->next)
            if (!fields_agree(m, a, b))
                return false;
    }
    return !m->variables[variable].cells_overlap;
}

/* Whether the subscript moves on with the counter, and does not only turn from buffer to buffer. */
static bool advances(const tw_expr *e, int depth) {
    if (!e || !(e->counters >> depth & 1) || e->op == TW_REMAINDER || e->op == TW_MODULO)
        return false;
    return e->op == TW_COUNTER || advances(e->a, depth) || advances(e->b, depth) ||
           advances(e->c, depth);
}

typedef struct movement {
    bool advances, stays; /* some of its writes */
    int rank;
} movement;

static movement movement_in(const maker *m, const tw_node *loop, int variable) {
    movement found = {0};
    for (const tw_access *a = m->polyhedra.first[variable]; a; a = a->next) {
        const tw_reference *r = a->reference;
        if (!r->writes || !tw_node_is_within(a->statement, loop))
            continue;
        bool moves = false;
        for (int s = 0; s < r->rank; s++)
            moves |= advances(r->subscripts[s].index, loop->depth);
        found = (movement){found.advances || moves, found.stays || !moves, r->rank};
    }
    return found;
}

/* Copies of an array cost memory. They pay where a loop fills the same work space again and again
 * while it moves through its results, and not where a time loop overwrites all of its arrays. */
static bool is_work_space(const maker *m, const tw_node *loop, int variable) {
    movement own = movement_in(m, loop, variable);
    bool results_advance = false, larger_advances = false, results_stay = false;
    for (int v = 0; v < m->nest.variable_count; v++) {
        movement other = movement_in(m, loop, v);
        if (v == variable || other.rank < own.rank)
            continue;
        if (other.stays && other.rank > own.rank)
            return false;
        results_advance |= other.advances;
        larger_advances |= other.advances && other.rank > own.rank;
        results_stay |= other.stays;
    }
    return !own.advances && (larger_advances || (results_advance && !results_stay));
}

static bool has_fixed_subscripts(const tw_reference *r) {
    bool fixed = true;
    for (int s = 0; s < r->rank; s++)
        fixed &= r->subscripts[s].index->op == TW_NUMBER;
    return fixed;
}

static bool is_worth_copies(const maker *m, const tw_node *loop, int variable) {
    if (m->script->variables[variable].is_declared_inside)
        return true;
    bool is_small = true;
    for (const tw_access *a = m->polyhedra.first[variable]; a; a = a->next) {
        if (isl_pw_multi_aff_n_piece(facts_of(m, a)->cell) != 1)
            return false;
        is_small &= has_fixed_subscripts(a->reference);
    }
    return is_small || is_work_space(m, loop, variable);
}

/* `answers` go by loop: 1 yes, -1 no, 0 not yet known. */
static const tw_node *owner_of(maker *m, const tw_access *a, signed char *answers) {
    int variable = a->reference->variable;
    for (const tw_node *loop = a->statement->parent; loop; loop = loop->parent) {
        signed char *answer = &answers[loop->loop.number];
        if (!*answer) {
            bool owns = is_worth_copies(m, loop, variable) &&
                        tw_loop_could_own(&m->polyhedra, loop, variable) == isl_bool_true;
            *answer = owns ? 1 : -1;
        }
        if (*answer > 0)
            return loop;
    }
    return NULL;
}

/* Whether a loop's copy of an array falls apart into elements, as nothing in it varies. */
static bool falls_apart(maker *m, int variable, const tw_node *owner, signed char *answers) {
    for (const tw_access *a = m->polyhedra.first[variable]; a; a = a->next)
        if (owner_of(m, a, answers) == owner && !has_fixed_subscripts(a->reference))
            return false;
    return true;
}

static bool has_no_loop_between(const tw_node *owner, const tw_access *a, const tw_access *b) {
    if (a->statement->parent != owner || b->statement->parent != owner)
        return false;
    for (int k = a->statement->position; k < b->statement->position; k++)
        if (owner->loop.children[k]->is_loop)
            return false;
    return true;
}

/* A variable that is set anew after an inner loop may be local from there on. */
static bool ends_life(const tw_access *a, const temporary *t) {
    const tw_reference *r = a->reference;
    bool sets = !r->reads && !r->uncertain && !r->guard && !a->statement->guard;
    return sets && t->is_local && !t->whole && a->statement->parent == t->owner &&
           a->statement != t->last->statement && !has_no_loop_between(t->owner, t->first, a);
}

/* An earlier access's temporary if it suits, and else a copy of `fresh`. */
static temporary *temporary_for(maker *m, const tw_access *a, temporary fresh) {
    temporary *latest = NULL;
    for (const tw_access *b = m->polyhedra.first[a->reference->variable]; b != a; b = b->next) {
        temporary *t = facts_of(m, b)->temporary;
        if (t && t->owner == fresh.owner &&
            (t->whole ||
             (t->is_local ? tw_name_one_element : is_same_field)(a->reference, b->reference)))
            latest = t;
    }
    return latest && !ends_life(a, latest) ? latest : TW_COPY(m->arena, &fresh, 1);
}

/* "dx", "p_x" or "f_2". */
static const char *local_name(maker *m, const tw_access *a) {
    const tw_reference *r = a->reference;
    const char *subscripts[TW_MAX_RANK];
    for (int s = 0; s < r->rank; s++)
        subscripts[s] = tw_arena_print(m->arena, "%lld", (long long)r->subscripts[s].index->value);
    const char *stem = tw_code_fill(m->arena, script_reference(m, a)->spelling, NULL, subscripts);
    return tw_take_name(m->arena, &m->region->names, stem);
}

static void give_storage(maker *m, temporary *t) {
    const tw_reference *r = t->first->reference;
    if (is_kept(m, r->variable))
        last_values_find(m, t);
    for (const tw_access *a = t->first; a; a = a->next)
        if (facts_of(m, a)->temporary == t && facts_of(m, a)->last_values)
            t->is_local = false;
    t->is_local &= has_no_loop_between(t->owner, t->first, t->last);
    if (t->is_local) {
        t->name = local_name(m, temporaries_model(t));
        return;
    }
    t->array = m->region->array_count;
    tw_array *array = new_array(m, r);
    array->is_expanded = true;
    array->copy_rank = t->owner->depth + 1;
    array->rank += array->copy_rank;
}

static void find_for_variable(maker *m, int variable) {
    const tw_access *whole = whole_of(m, variable);
    if (!whole && !is_replaceable(m, variable))
        return;
    signed char *answers = TW_NEW(m->arena, signed char, m->nest.loop_count);
    for (tw_access *a = m->polyhedra.first[variable]; a; a = a->next) {
        const tw_node *owner = owner_of(m, a, answers);
        if (owner) {
            bool is_one_element = falls_apart(m, variable, owner, answers);
            temporary *t =
                temporary_for(m, a, (temporary){owner, a, a, whole, .is_local = is_one_element});
            facts_of(m, a)->temporary = t;
            t->last = a;
        }
    }
    for (const tw_access *a = m->polyhedra.first[variable]; a; a = a->next)
        if (facts_of(m, a)->temporary && facts_of(m, a)->temporary->first == a)
            give_storage(m, facts_of(m, a)->temporary);
}

void temporaries_find(maker *m) {
    for (int v = 0; v < m->nest.variable_count && !maker_has_failed(m); v++) {
        bool is_inside = m->script->variables[v].is_declared_inside;
        if (m->polyhedra.first[v] && (is_inside || m->region->is_written[v]))
            find_for_variable(m, v);
        for (const tw_access *a = m->polyhedra.first[v]; a && is_inside; a = a->next)
            if (!facts_of(m, a)->temporary)
                maker_refuse(m,
                             "%s is declared in the nest, and line %d uses it in a way that "
                             "keeps it from moving",
                             m->nest.variables[v].name, a->statement->place.line);
    }
}
