/* Advice on the order of loops, and on tiles. */
#include "loops/advice/adviser.h"

#include "loops/motion.h"
#include "loops/roofline.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BANDS = 3, LONGEST_BAND = 4, MOST_ORDERS = 4, FEW_TRIPS = 8 };
enum { SMALLEST_TILE = 4, FIRST_TILES = 32, OTHER_TILES = 128 };

typedef struct candidate {
    tw_change change;
    double lines; /* a quick guess at its cost */
} candidate;

static const tw_loop_report *report_at(const tw_adviser *adviser, tw_band band, int depth) {
    return &adviser->study->loops[tw_node_ancestor(band.innermost, depth)->loop.number];
}

static bool is_legal(tw_adviser *adviser, tw_change *change) {
    tw_verdict verdict =
        tw_judge_reordering(adviser->dependences, change->order.band, &change->order.reordering);
    change->expands = verdict.expanded != NULL;
    return verdict.legal;
}

/* Loops over tiles stay where they are, and so does all that is around them. */
static int first_movable(const tw_node *innermost) {
    int first = tw_max(0, innermost->depth + 1 - LONGEST_BAND);
    for (const tw_node *loop = innermost; loop && loop->depth > first; loop = loop->parent)
        for (const tw_node *outer = loop->parent; outer && outer->depth >= first;
             outer = outer->parent)
            if (loop->loop.first->counters >> outer->depth & 1 &&
                (outer->loop.step->op != TW_NUMBER || outer->loop.step->value > 1))
                first = outer->depth + 1;
    return first;
}

static tw_change unchanged(const tw_adviser *adviser, const tw_node *innermost) {
    tw_change change = {.order.band = {innermost, innermost->depth},
                        .seconds = adviser->study->report->roofline.seconds};
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH; depth++)
        change.order.reordering.order[depth] = depth;
    return change;
}

/* The new lines that the band's references reach in a step of one of its loops. */
static double lines_a_step(const tw_study *study, const tw_node *innermost, int depth) {
    const tw_nest *nest = study->splitter.nest;
    double lines = 0;
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        if (!tw_node_is_within(nest->statements[s], innermost))
            continue;
        for (int r = 0; r < statement->reference_count; r++) {
            const tw_reference *reference = &statement->references[r];
            double stride = tw_stride_in(study, reference, tw_node_ancestor(innermost, depth));
            lines += study->references[reference->number].accesses *
                     fmin(1, stride / study->analysis->caches[0].line_bytes);
        }
    }
    return lines;
}

static void move_to_end(tw_order *order, int depth) {
    int *loops = order->reordering.order, last = order->band.innermost->depth, k = 0;
    while (loops[k] != depth)
        k++;
    memmove(loops + k, loops + k + 1, (last - k) * sizeof *loops);
    loops[last] = depth;
}

/* Of equal orders, the one that moves fewer loops comes first. */
static int by_lines(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    return a->lines != b->lines ? (a->lines > b->lines) - (a->lines < b->lines)
                                : b->change.order.band.from - a->change.order.band.from;
}

/* Each choice of the two innermost loops, unless its innermost is worse than today's. */
static int list_orders(const tw_adviser *adviser, const tw_node *innermost, candidate *orders) {
    int last = innermost->depth, first = first_movable(innermost), count = 0;
    double lines[TW_MAX_LOOP_DEPTH];
    for (int depth = first; depth <= last; depth++)
        lines[depth] = lines_a_step(adviser->study, innermost, depth);
    for (int inner = first; inner <= last; inner++)
        for (int next = first; next <= last; next++) {
            if (next == inner || lines[inner] > 1.5 * lines[last])
                continue;
            tw_change change = unchanged(adviser, innermost);
            move_to_end(&change.order, next);
            move_to_end(&change.order, inner);
            int *from = &change.order.band.from;
            for (*from = 0; *from < last && change.order.reordering.order[*from] == *from;)
                ++*from;
            if (*from < last)
                orders[count++] = (candidate){change, lines[inner]};
        }
    qsort(orders, count, sizeof *orders, by_lines);
    return count;
}

/* Keeps the better of two changes in `best`, and says if that is the new one. */
static bool try_instead(tw_adviser *adviser, tw_change change, tw_change *best) {
    tw_try_change(adviser, &change);
    bool better = change.seconds < 0.98 * best->seconds;
    if (better)
        *best = change;
    return better;
}

static tw_change best_order(tw_adviser *adviser, const tw_node *innermost) {
    candidate orders[LONGEST_BAND * LONGEST_BAND];
    int count = list_orders(adviser, innermost, orders);
    tw_change best = unchanged(adviser, innermost);
    for (int k = 0, tried = 0; k < count && tried < MOST_ORDERS; k++)
        if (is_legal(adviser, &orders[k].change)) {
            try_instead(adviser, orders[k].change, &best);
            tried++;
        }
    return best;
}

/* Tiles the loops at places `first` to `last` of the new order. False if none is long enough. */
static bool set_tiles(const tw_adviser *adviser, tw_order *order, int first, int last, int size) {
    bool any = false;
    for (int k = first; k <= last; k++) {
        int depth = order->reordering.order[k];
        bool cut = report_at(adviser, order->band, depth)->trips > size;
        order->reordering.tile[depth] = cut ? size : 0;
        any |= cut && k > order->band.from;
    }
    return any;
}

/* Tiles on all of a band's loops, on all but its outermost, or on those between its ends. */
static void try_shapes(tw_adviser *adviser, tw_change base, tw_change *best) {
    int from = base.order.band.from, last = base.order.band.innermost->depth;
    const int shapes[][2] = {{from + 1, last}, {from + 1, last - 1}, {from, last}};
    for (int k = 0; k < 3; k++)
        for (int size = FIRST_TILES; size <= OTHER_TILES; size *= OTHER_TILES / FIRST_TILES) {
            tw_change change = base;
            if (set_tiles(adviser, &change.order, shapes[k][0], shapes[k][1], size) &&
                is_legal(adviser, &change))
                try_instead(adviser, change, best);
        }
}

static bool try_scaled(tw_adviser *adviser, tw_change *best, bool innermost, double factor) {
    tw_change change = *best;
    tw_order *order = &change.order;
    int last = order->band.innermost->depth;
    bool any = false;
    for (int k = innermost ? last : order->band.from; k <= (innermost ? last : last - 1); k++) {
        int depth = order->reordering.order[k];
        int64_t size = (int64_t)(order->reordering.tile[depth] * factor);
        if (size >= SMALLEST_TILE && size < report_at(adviser, order->band, depth)->trips) {
            order->reordering.tile[depth] = size;
            any = true;
        }
    }
    return any && try_instead(adviser, change, best);
}

/* The longest band that may be tiled whole. The outermost loop gains nothing from being cut. */
static bool widen_for_tiles(tw_adviser *adviser, tw_change *base) {
    int last = base->order.band.innermost->depth;
    int end = tw_min(base->order.band.from, last - 1);
    for (int from = first_movable(base->order.band.innermost); from <= end; from++) {
        tw_change change = *base;
        change.order.band.from = from;
        if (set_tiles(adviser, &change.order, from + 1, last, SMALLEST_TILE) &&
            is_legal(adviser, &change)) {
            base->order.band.from = from;
            return true;
        }
    }
    return false;
}

static tw_change best_tiles(tw_adviser *adviser, tw_change base) {
    tw_change best = base;
    best.seconds = INFINITY;
    if (widen_for_tiles(adviser, &base))
        try_shapes(adviser, base, &best);
    for (int innermost = 0; innermost < 2 && isfinite(best.seconds); innermost++) {
        double factor = try_scaled(adviser, &best, innermost, 2) ? 2 : 0.5;
        while (try_scaled(adviser, &best, innermost, factor) ||
               try_scaled(adviser, &best, innermost, factor * factor))
            continue;
    }
    return best;
}

static void advise_on_band(tw_adviser *adviser, const tw_node *innermost) {
    tw_change ordered = best_order(adviser, innermost);
    tw_advice *advice = tw_recommend(adviser, &ordered, adviser->study->report->roofline.seconds);
    if (advice)
        tw_describe_reordering(adviser, &ordered, TW_ADVICE_ORDER, advice);
    else
        ordered = unchanged(adviser, innermost);
    tw_change tiled = best_tiles(adviser, ordered);
    if ((advice = tw_recommend(adviser, &tiled, ordered.seconds)))
        tw_describe_reordering(adviser, &tiled, TW_ADVICE_TILES, advice);
}

/* Whether a loop holds none but such short ones as a filter's taps or a cell's components. */
static bool is_flat(const tw_study *study, const tw_node *loop) {
    for (int k = 0; k < loop->loop.child_count; k++) {
        const tw_node *child = loop->loop.children[k];
        if (child->is_loop &&
            (study->loops[child->loop.number].trips > FEW_TRIPS || !is_flat(study, child)))
            return false;
    }
    return true;
}

static double avoidable_seconds(const tw_study *study, const tw_node *loop) {
    const tw_nest *nest = study->splitter.nest;
    double seconds = 0;
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++)
            for (int level = 0; level < study->analysis->cache_levels; level++) {
                tw_misses misses = study->references[statement->references[r].number].misses[level];
                if (tw_node_is_within(nest->statements[s], loop))
                    seconds +=
                        tw_miss_seconds(study->analysis, level, misses.total - misses.compulsory);
            }
    }
    return seconds;
}

/* Says why a nest that fetches the same data over and over has no advice. */
static void note_obstacle(tw_adviser *adviser, const tw_node *innermost) {
    const tw_study *study = adviser->study;
    tw_change whole = unchanged(adviser, innermost);
    int from = whole.order.band.from = first_movable(innermost);
    if (adviser->advice_count == 0 &&
        avoidable_seconds(study, study->splitter.nest->root) >
            study->report->roofline.seconds / 4 &&
        set_tiles(adviser, &whole.order, from, innermost->depth, SMALLEST_TILE) &&
        !is_legal(adviser, &whole))
        tw_add_note(study,
                    tw_arena_print(study->splitter.arena,
                                   "Its data are fetched again and again, but plain tiles from the "
                                   "loop over %s inwards could not be shown to keep its results.",
                                   report_at(adviser, whole.order.band, from)->iterator));
}

void tw_advise_on_loops(tw_adviser *adviser) {
    const tw_study *study = adviser->study;
    const tw_nest *nest = study->splitter.nest;
    double *seconds = TW_NEW(study->splitter.arena, double, nest->loop_count);
    for (int k = 1; k < nest->loop_count; k++)
        if (is_flat(study, nest->loops[k]) && !is_flat(study, nest->loops[k]->parent))
            seconds[k] = avoidable_seconds(study, nest->loops[k]);
    const tw_node *costliest = NULL;
    for (int bands = 0; bands < MOST_BANDS; bands++) {
        int worst = 0;
        for (int k = 1; k < nest->loop_count; k++)
            worst = seconds[k] > seconds[worst] ? k : worst;
        if (seconds[worst] <= study->report->roofline.seconds / 20)
            break;
        costliest = costliest ? costliest : nest->loops[worst];
        advise_on_band(adviser, nest->loops[worst]);
        seconds[worst] = 0;
    }
    if (costliest)
        note_obstacle(adviser, costliest);
}
