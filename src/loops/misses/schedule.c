#include "loops/misses/schedule.h"

#include "loops/model/order.h"

typedef struct writer {
    tw_arena *arena;
    const tw_node *statement;
    tw_schedule schedule;
} writer;

static void put(writer *w, const tw_expr *part) { w->schedule.parts[w->schedule.length++] = part; }
static void put_number(writer *w, int64_t value) { put(w, tw_expr_number(w->arena, value)); }

static const tw_expr *by_number(tw_arena *arena, tw_operator op, const tw_expr *e, int64_t value) {
    return tw_expr_apply(arena, op, e, tw_expr_number(arena, value));
}

/* The steps that a loop takes from `from` to `to`. */
static const tw_expr *steps(tw_arena *arena, const tw_loop *loop, const tw_expr *from,
                            const tw_expr *to) {
    const tw_expr *way =
        tw_expr_apply(arena, TW_SUBTRACT, loop->descends ? from : to, loop->descends ? to : from);
    return tw_expr_apply(arena, TW_FLOOR_DIVIDE, way, loop->step);
}

/* It rises by one with each iteration, and does not depend on the loops around. */
static const tw_expr *progress(const writer *w, int depth) {
    return steps(w->arena, &tw_node_ancestor(w->statement, depth)->loop,
                 tw_expr_number(w->arena, 0), tw_expr_leaf(w->arena, TW_COUNTER, depth));
}

static int rank_among_siblings(const tw_node *node) {
    int loops_before = 0;
    for (int k = 0; k < node->position; k++)
        loops_before += node->parent->loop.children[k]->is_loop;
    return 2 * loops_before + node->is_loop;
}

static void put_rank(writer *w, int depth) {
    put_number(w, rank_among_siblings(tw_node_ancestor(w->statement, depth)));
}

static void put_loops(writer *w, int from, int end) {
    for (int depth = from; depth < end; depth++) {
        put(w, progress(w, depth));
        put_rank(w, depth + 1);
    }
}

static void put_reordered(writer *w, tw_band band, const tw_reordering *reordering) {
    put_loops(w, 0, band.from);
    if (!tw_node_is_within(w->statement, band.innermost)) {
        put_number(w, tw_node_precedes(w->statement, band.innermost) ? -1 : 1);
        put_loops(w, band.from, w->statement->depth);
        return;
    }
    put_number(w, 0);
    int end = band.innermost->depth + 1;
    for (const int *depth = reordering->order + band.from; depth < reordering->order + end; depth++)
        if (reordering->tile[*depth])
            put(w, by_number(w->arena, TW_FLOOR_DIVIDE, progress(w, *depth),
                             reordering->tile[*depth]));
    for (int k = band.from; k < end; k++)
        put(w, progress(w, reordering->order[k]));
    put_rank(w, end);
    put_loops(w, end, w->statement->depth);
}

/* A loop whose length varies is cut into the blocks of its longest run. */
static int64_t chunk_of(tw_splitter *splitter, const tw_node *node, int threads) {
    const tw_loop *loop = &node->loop;
    if (loop->chunk)
        return tw_max(1, tw_bounds_at(splitter, node, NULL, loop->chunk).high);
    const tw_expr *last = steps(splitter->arena, loop, loop->first, loop->last);
    return tw_max(0, tw_bounds_at(splitter, node, NULL, last).high) / threads + 1;
}

static void put_shared_out(writer *w, tw_splitter *splitter, const tw_order *order,
                           const tw_node *node) {
    tw_arena *arena = w->arena;
    int64_t chunk = chunk_of(splitter, node, order->threads);
    const tw_expr *iteration =
        steps(arena, &node->loop, node->loop.first, tw_expr_leaf(arena, TW_COUNTER, node->depth));
    const tw_expr *chunks = by_number(arena, TW_FLOOR_DIVIDE, iteration, chunk);
    w->schedule.thread_depth = node->depth;
    w->schedule.thread =
        node->loop.chunk ? by_number(arena, TW_MODULO, chunks, order->threads) : chunks;
    put(w, by_number(arena, TW_FLOOR_DIVIDE, w->schedule.thread, order->sharers));
    if (order->sharers == 1) {
        put_loops(w, 0, w->statement->depth);
        return;
    }
    put_loops(w, 0, node->depth);
    put(w, by_number(arena, TW_FLOOR_DIVIDE, chunks, order->threads));
    put(w, by_number(arena, TW_MODULO, iteration, chunk));
    put_rank(w, node->depth + 1);
    put_loops(w, node->depth + 1, w->statement->depth);
    put(w, w->schedule.thread);
}

const tw_node *tw_parallel_loop_around(const tw_node *node) {
    const tw_node *outermost = NULL;
    for (node = node->parent; node; node = node->parent)
        if (node->loop.parallel_loops)
            outermost = node;
    return outermost;
}

tw_schedule tw_schedule_of(tw_splitter *splitter, const tw_order *order, const tw_node *statement) {
    writer w = {splitter->arena, statement, {0}};
    const tw_node *parallel = order->threads > 1 ? tw_parallel_loop_around(statement) : NULL;
    tw_band band = order->band;
    if (parallel) {
        put_shared_out(&w, splitter, order, parallel);
    } else if (band.innermost &&
               tw_node_is_within(statement, tw_node_ancestor(band.innermost, band.from))) {
        put_reordered(&w, band, &order->reordering);
    } else {
        if (order->threads > 1)
            put_number(&w, 0);
        put_loops(&w, 0, statement->depth);
    }
    return w.schedule;
}
