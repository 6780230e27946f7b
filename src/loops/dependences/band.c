/* A new order is legal if it turns no dependence round. Only those matter that a loop of the band
 * carries: the others join instances whose order stays. */
#include "loops/dependences/band.h"

#include "loops/dependences/conflicts.h"

#include <stdlib.h>

/* isl's operations for all verdicts on a nest, which share what they find; and, once those are
 * spent, for each further verdict. */
enum { ALLOWANCE = 300000, LATER_ALLOWANCE = ALLOWANCE / 100 };

struct tw_dependences {
    tw_conflicts conflicts;
    bool ran_out;
};

tw_dependences *tw_dependences_create(const tw_nest *nest) {
    tw_dependences *dependences = calloc(1, sizeof *dependences);
    if (!dependences || !tw_conflicts_open(&dependences->conflicts, nest)) {
        tw_dependences_free(dependences);
        return NULL;
    }
    tw_allow_work(&dependences->conflicts.polyhedra, ALLOWANCE);
    return dependences;
}

void tw_dependences_free(tw_dependences *dependences) {
    if (dependences)
        tw_conflicts_close(&dependences->conflicts);
    free(dependences);
}

typedef struct trial {
    tw_conflicts *conflicts;
    tw_band band;
    int last; /* the depth of the band's innermost loop */
    const tw_reordering *reordering;
} trial;

/* Where a statement goes. The first three run in this order. */
typedef enum part { BEFORE, INSIDE, AFTER, ELSEWHERE } part;

static part part_of(tw_band band, const tw_node *statement) {
    if (!tw_node_is_within(statement, tw_node_ancestor(band.innermost, band.from)))
        return ELSEWHERE;
    if (tw_node_is_within(statement, band.innermost))
        return INSIDE;
    return tw_node_precedes(statement, band.innermost) ? BEFORE : AFTER;
}

static unsigned depths_below(int depth) { return (1U << depth) - 1; }

/* Whether `sink` depends on `source` in a later iteration of the loop at depth `carrier`, with
 * these further signs. A failure counts as a yes. */
static bool depends(const trial *t, tw_access *source, tw_access *sink, int carrier,
                    tw_signs signs) {
    signs.zero |= depths_below(carrier);
    signs.positive = 1U << carrier;
    return tw_conflict_has(t->conflicts, source, sink, signs) != isl_bool_false;
}

/* Tiles of some size turn round whatever goes backwards in a tiled loop. Within a tile, the first
 * loop of the new order in which two instances differ decides. */
static bool turns_round(const trial *t, tw_access *source, tw_access *sink, int carrier) {
    for (int k = carrier + 1; k <= t->last; k++)
        if (t->reordering->tile[k] &&
            depends(t, source, sink, carrier, (tw_signs){.negative = 1U << k}))
            return true;
    unsigned outer = 0;
    for (int k = t->band.from; k <= t->last && t->reordering->order[k] != carrier; k++) {
        int depth = t->reordering->order[k];
        tw_signs backwards = {.zero = outer, .negative = 1U << depth};
        if (depth > carrier && depends(t, source, sink, carrier, backwards))
            return true;
        outer |= 1U << depth;
    }
    return false;
}

static bool is_broken(const trial *t, tw_access *source, tw_access *sink) {
    part from = part_of(t->band, source->statement), to = part_of(t->band, sink->statement);
    bool both_inside = from == INSIDE && to == INSIDE;
    if (from == ELSEWHERE || (from <= to && !both_inside))
        return false;
    int carriers = both_inside ? t->last : tw_shared_loops(source->statement, sink->statement);
    for (int carrier = t->band.from; carrier < carriers; carrier++)
        if (both_inside ? turns_round(t, source, sink, carrier)
                        : depends(t, source, sink, carrier, (tw_signs){0}))
            return true;
    return false;
}

/* Whether the new order starts an iteration of the band's loop at `depth` before another ends. */
static bool interleaves(const trial *t, int depth) {
    for (int k = t->band.from; k <= t->last; k++)
        if (k <= depth ? t->reordering->order[k] > depth : t->reordering->tile[k] != 0)
            return true;
    return false;
}

/* Whether several of the copies that `a` and `b` use have to exist at once. */
static bool needs_expansion(const trial *t, const tw_access *a, const tw_access *b) {
    part first = part_of(t->band, a->statement), second = part_of(t->band, b->statement);
    if (first == ELSEWHERE || second == ELSEWHERE)
        return false;
    const tw_node *owner = tw_owner(t->conflicts, a);
    if (!owner || owner->depth < t->band.from || owner->depth >= t->last ||
        owner != tw_owner(t->conflicts, b))
        return false;
    return first != second || (first == INSIDE && interleaves(t, owner->depth));
}

static void judge_pair(const trial *t, tw_access *a, tw_access *b, tw_verdict *verdict) {
    const char *name = t->conflicts->polyhedra.nest->variables[a->reference->variable].name;
    if (!verdict->expanded && needs_expansion(t, a, b))
        verdict->expanded = name;
    bool reduction = a->reference->reduces && b->reference->reduces;
    if ((reduction && verdict->reordered) || !(is_broken(t, a, b) || is_broken(t, b, a)))
        return;
    if (reduction)
        verdict->reordered = name;
    else
        verdict->legal = false;
}

tw_verdict tw_judge_reordering(tw_dependences *dependences, tw_band band,
                               const tw_reordering *reordering) {
    tw_polyhedra *p = &dependences->conflicts.polyhedra;
    trial t = {&dependences->conflicts, band, band.innermost->depth, reordering};
    tw_verdict verdict = {.legal = true};
    for (const tw_node *loop = band.innermost; loop->depth > band.from; loop = loop->parent)
        verdict.splits |= loop->parent->loop.child_count > 1;
    if (dependences->ran_out)
        tw_allow_work(p, LATER_ALLOWANCE);
    for (int k = 0; k < p->nest->reference_count && verdict.legal; k++) {
        tw_access *a = &p->accesses[k];
        for (tw_access *b = a; b && verdict.legal; b = b->next)
            if (a->reference->writes || b->reference->writes)
                judge_pair(&t, a, b, &verdict);
    }
    if (tw_work_failed(p)) {
        dependences->ran_out = true;
        verdict.legal = false;
    }
    return verdict.legal ? verdict : (tw_verdict){.splits = verdict.splits};
}
