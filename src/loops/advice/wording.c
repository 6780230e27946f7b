/* A new order of loops in words, with all that a user has to see to for it. */
#include "loops/advice/adviser.h"

#include <inttypes.h>

static bool tests_size(const tw_expr *guard, const tw_expr *size) {
    if (guard && guard->op >= TW_NOT && guard->op <= TW_OR)
        return tests_size(guard->a, size) || tests_size(guard->b, size);
    return guard && !guard->counters && tw_expr_mentions(guard, size);
}

static bool is_written(const tw_nest *nest, int variable) {
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++)
            if (statement->references[r].variable == variable && statement->references[r].writes)
                return true;
    }
    return false;
}

/* Whether another value could bring other iterations together, as in a[i + shift] or if (mode). */
static bool decides_dependences(const tw_nest *nest, const tw_node *node, const tw_expr *size) {
    for (int depth = 0; depth <= node->depth; depth++)
        if (tests_size(tw_node_ancestor(node, depth)->guard, size))
            return true;
    for (int r = 0; r < node->statement.reference_count; r++) {
        const tw_reference *reference = &node->statement.references[r];
        bool used = tw_expr_mentions(reference->guard, size);
        for (int d = 0; d < reference->rank; d++)
            used |= tw_expr_mentions(reference->subscripts[d].index, size);
        if (used && is_written(nest, reference->variable))
            return true;
    }
    return false;
}

static const char *deciding_sizes(tw_arena *arena, const tw_nest *nest) {
    const char *list = NULL;
    for (int size = 0; size < nest->size_count; size++) {
        const tw_expr *leaf = tw_expr_leaf(arena, TW_SIZE, size);
        int s = 0;
        while (s < nest->statement_count && !decides_dependences(nest, nest->statements[s], leaf))
            s++;
        if (s < nest->statement_count)
            list = tw_add_to_list(arena, list,
                                  tw_arena_print(arena, "%s = %" PRId64, nest->sizes[size].name,
                                                 nest->sizes[size].value));
    }
    return list;
}

static const char *running_variables(tw_arena *arena, tw_band band) {
    const char *list = NULL;
    for (int depth = band.from; depth <= band.innermost->depth; depth++) {
        const char *names = tw_node_ancestor(band.innermost, depth)->loop.running;
        if (names && (!list || strcmp(list, names) != 0))
            list = tw_add_to_list(arena, list, names);
    }
    return list;
}

/* An OpenMP loop may come to carry a dependence if any loop changes at or outside those it shares.
 */
static const char *disturbed_parallel_loop(const tw_order *order, tw_advice_kind kind) {
    int first = order->band.from, last = order->band.innermost->depth;
    while (kind != TW_ADVICE_TILES && first < last && order->reordering.order[first] == first)
        first++;
    for (int depth = 0; depth <= last; depth++) {
        const tw_loop *loop = &tw_node_ancestor(order->band.innermost, depth)->loop;
        if (loop->parallel_loops && depth + loop->parallel_loops > first)
            return loop->iterator;
    }
    return NULL;
}

static const char *with_conditions(tw_adviser *adviser, const tw_order *order, tw_advice_kind kind,
                                   const char *text) {
    tw_arena *arena = adviser->study->splitter.arena;
    tw_verdict verdict = tw_judge_reordering(adviser->dependences, order->band, &order->reordering);
    const char *temporaries = tw_names_of_temporaries(adviser->study, order->band);
    const struct {
        const char *before, *names, *after;
    } clauses[] = {{"work out ", running_variables(arena, order->band), " from the counters"},
                   {"give the other statements", verdict.splits ? "" : NULL, " loops of their own"},
                   {"keep a copy of ",
                    verdict.expanded && temporaries ? temporaries : verdict.expanded,
                    " for each iteration"},
                   {"work out the OpenMP pragma of ", disturbed_parallel_loop(order, kind),
                    " afresh, or threads may race"},
                   {"", verdict.reordered, " may round differently"},
                   {"checked only for ", deciding_sizes(arena, adviser->study->splitter.nest), ""}};
    for (size_t k = 0; k < sizeof clauses / sizeof *clauses; k++)
        if (clauses[k].names)
            text = tw_arena_print(arena, "%s; %s%s%s", text, clauses[k].before, clauses[k].names,
                                  clauses[k].after);
    return text;
}

/* An order is told from the outermost loop, and tiles from the first loop that they concern. */
void tw_describe_reordering(tw_adviser *adviser, const tw_change *change, tw_advice_kind kind,
                            tw_advice *advice) {
    tw_arena *arena = adviser->study->splitter.arena;
    tw_band band = change->order.band;
    const char *order = NULL, *tiles = NULL;
    for (int k = kind == TW_ADVICE_TILES ? band.from : 0; k <= band.innermost->depth; k++) {
        int depth = change->order.reordering.order[k];
        const tw_loop *loop = &tw_node_ancestor(band.innermost, depth)->loop;
        int64_t size = change->order.reordering.tile[depth];
        advice->tile_sizes[advice->loop_count] = size;
        advice->loops[advice->loop_count++] = loop->number;
        order = tw_add_to_list(arena, order, loop->iterator);
        if (size)
            tiles = tw_add_to_list(arena, tiles,
                                   tw_arena_print(arena, "%s by %" PRId64, loop->iterator, size));
    }
    advice->kind = kind;
    advice->line = tw_node_ancestor(band.innermost, band.from)->place.line;
    const char *text =
        tiles ? tw_arena_print(arena, "tile %s, with the loops %s inside a tile", tiles, order)
              : tw_arena_print(arena, "order the loops %s", order);
    advice->text = with_conditions(adviser, &change->order, kind, text);
}
