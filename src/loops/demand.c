#include "loops/demand.h"

#include "loops/motion.h"

#include <math.h>

/* Typical of x86 cores. A division of a vector takes as long as that of two numbers. */
static const double FLOPS_A_CYCLE = 4, OPERATION_CYCLES = 4, DIVISION_CYCLES = 4, CALL_CYCLES = 12;

/* A store, and starting and ending an innermost loop, as so many loads. */
static const double LOADS_A_STORE = 2, LOADS_A_LOOP = 8;

/* The core starts on the next run of a short loop while the last one still waits for results. That
 * is too uncertain to advise tiles for. */
static const double OVERLAPPED_TRIPS = 8;

/* Prefetchers follow a few streams of short strides, once these have gone a little way. Any other
 * miss beyond the first level waits for its line, and often for its page too. */
static const double MOST_STREAMS = 16, LONGEST_STRIDE = 512, UNSEEN_BYTES = 256, UNSEEN_WEIGHT = 4;

typedef struct placed_loop {
    const tw_node *node;
    double trips, tile; /* the latter is no more than the former */
} placed_loop;

/* The loop that the order puts at a depth around `body`. */
static placed_loop loop_at(const tw_study *study, const tw_order *order, const tw_node *body,
                           int depth) {
    const tw_node *innermost = order->band.innermost;
    bool moves = innermost && depth <= innermost->depth && tw_node_is_within(body, innermost);
    const tw_node *node = tw_node_ancestor(body, moves ? order->reordering.order[depth] : depth);
    double trips = fmax(study->loops[node->loop.number].trips, 1);
    double tile = moves ? (double)order->reordering.tile[node->depth] : 0;
    return (placed_loop){node, trips, tile ? fmin(tile, trips) : trips};
}

static double weight_of_misses(const tw_study *study, const tw_order *order, const tw_node *body,
                               const tw_reference *reference) {
    double streams = 1, unseen = 1;
    for (int depth = body->depth; depth >= 0; depth--) {
        placed_loop loop = loop_at(study, order, body, depth);
        double stride = tw_stride_in(study, reference, loop.node), run = stride * loop.tile;
        bool cut = stride > 0 && loop.tile < loop.trips;
        if (stride > LONGEST_STRIDE) {
            streams *= loop.tile;
        } else if (cut || run >= UNSEEN_BYTES) {
            unseen = cut ? UNSEEN_BYTES / (UNSEEN_BYTES + run) : 0;
            break;
        }
    }
    return 1 + (UNSEEN_WEIGHT - 1) * fmin(1, unseen + (streams - 1) / MOST_STREAMS);
}

typedef struct tally {
    const tw_study *study;
    const tw_order *order;
    const tw_prediction *prediction;
    tw_demand demand;
} tally;

/* Neighbours share a vector's load, and what does not move stays in a register. */
static void add_reference(tally *t, const tw_node *body, const tw_reference *reference,
                          bool vectors) {
    const tw_study *study = t->study;
    double accesses = study->references[reference->number].accesses;
    if (accesses == 0)
        return;
    double stride =
        tw_stride_in(study, reference, loop_at(study, t->order, body, body->depth).node);
    double runs = accesses / (reference->reads + reference->writes);
    t->demand.loads +=
        runs * (reference->reads + LOADS_A_STORE * reference->writes) *
        (vectors && stride <= reference->bytes ? stride / study->vector_bytes : stride > 0);
    double weight = weight_of_misses(study, t->order, body, reference);
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        t->demand.fetches[level] +=
            t->prediction->by_reference[reference->number][level].total * (level ? weight : 1);
}

static void add_statement(tally *t, int s, bool vectors) {
    const tw_node *node = t->study->splitter.nest->statements[s];
    const tw_statement *statement = &node->statement;
    double runs = t->study->runs[s];
    double lanes =
        vectors ? t->study->vector_bytes / (statement->precision == TW_SINGLE ? 4.0 : 8.0) : 1;
    t->demand.flops[statement->precision] += runs * statement->flops;
    t->demand.arithmetic += runs * statement->flops / lanes / FLOPS_A_CYCLE;
    t->demand.slow += runs * (statement->divisions * DIVISION_CYCLES * fmin(1, 2 / lanes) +
                              statement->calls * CALL_CYCLES);
    for (int r = 0; r < statement->reference_count; r++)
        add_reference(t, node->parent, &statement->references[r], vectors);
}

/* What the statements directly in a loop ask for. */
static void add_body(tally *t, const tw_node *body) {
    const tw_nest *nest = t->study->splitter.nest;
    placed_loop loop = loop_at(t->study, t->order, body, body->depth);
    double chain = tw_chain_length(t->study, body, loop.node), iterations = 0;
    bool vectors = chain == 0;
    for (int k = 0; k < body->loop.child_count; k++)
        vectors = vectors && body->loop.children[k]->statement.calls == 0;
    for (int s = 0; s < nest->statement_count; s++)
        if (nest->statements[s]->parent == body) {
            iterations = fmax(iterations, t->study->runs[s]);
            add_statement(t, s, vectors);
        }
    t->demand.loads += iterations * LOADS_A_LOOP / loop.tile;
    t->demand.waiting +=
        iterations * chain * OPERATION_CYCLES * loop.trips / (loop.trips + OVERLAPPED_TRIPS);
}

tw_demand tw_demand_of(const tw_study *study, const tw_order *order,
                       const tw_prediction *prediction) {
    tally t = {.study = study, .order = order, .prediction = prediction};
    for (int k = 0; k < study->splitter.nest->loop_count; k++)
        add_body(&t, study->splitter.nest->loops[k]);
    return t.demand;
}
