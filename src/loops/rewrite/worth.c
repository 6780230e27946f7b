#include "loops/rewrite/worth.h"

#include "loops/dependences/polyhedra.h"
#include "loops/rewrite/emit/nesting.h"
#include "loops/rewrite/plan/basis.h"
#include "loops/rewrite/plan/estimate.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>
#include <string.h>

static const double LEAST_GAIN_WHEN_SHORT = 1.3, LEAST_GAIN_WHEN_LONG = 1.05,
                    LEAST_GAIN_IN_CACHE = 1.6;
enum {
    SHORT_LOOP = 3,
    LONGEST_DEMAND = 32,
    SHORT_GUESS = 32,
    LONG_GUESS = 1000,
    TRUSTED_GROWTH = 3
};

typedef struct judge {
    tw_planner *planner;
    tw_plan *source, *plan;
    int block;
    const tw_axis *counters[TW_MAX_LOOP_DEPTH]; /* its loops */
    tw_emitter emitter;
    tw_scope top;
} judge;

static void start_judging(judge *j, tw_planner *planner, tw_plan *source, tw_plan *plan) {
    *j = (judge){planner, source, plan, tw_heaviest(planner, tw_all_blocks(planner)),
                 .emitter = {.planner = planner, .arena = planner->arena}};
    j->top = tw_top_scope(&j->emitter);
    int depth = 0;
    for (const tw_plan *node = source; node; node = tw_child_with(node, j->block))
        if (node->axes.count)
            j->counters[depth++] = node->axes.items[0];
}

static double gain_with(const judge *j, const tw_outlook *outlook) {
    return tw_estimate(j->planner, j->source, outlook).alone /
           tw_estimate(j->planner, j->plan, outlook).alone;
}

/* The most trips of a loop, by the differences between its instances. Null if that is a constant.
 */
static const char *trips_text(const judge *j, int coordinate) {
    const tw_block *block = &j->planner->region->blocks[j->block];
    isl_set *loops = isl_set_project_out(isl_set_copy(block->domain), isl_dim_set, coordinate + 1,
                                         block->depth - coordinate - 1);
    isl_map *pairs = isl_map_from_domain_and_range(isl_set_copy(loops), loops);
    isl_set *gaps = isl_map_deltas(tw_keep_same_iteration(pairs, coordinate));
    gaps = isl_set_lower_bound_si(isl_set_project_out(gaps, isl_dim_set, 0, coordinate),
                                  isl_dim_set, 0, 0);
    isl_pw_aff *most = tw_keep_function(j->planner, isl_set_dim_max(gaps, 0));
    return isl_pw_aff_is_cst(most) == isl_bool_false
               ? tw_c_of_function(j->planner->arena, tw_scaled(&j->top, most, 1, 1), j->top.context)
               : NULL;
}

/* The gain if some of the heaviest block's loops were no longer than this; 0 is no limit. */
static double gain_at(const judge *j, const int *lengths) {
    const tw_region *region = j->planner->region;
    tw_outlook outlook = tw_top_outlook(j->planner);
    for (int k = 0; k < region->blocks[j->block].depth; k++)
        if (lengths[k] && j->counters[k])
            tw_box_limit(&outlook.box, j->counters[k], lengths[k]);
    return gain_with(j, &outlook);
}

/* How long some loops must all be to gain, with the others at their lengths. */
static int least_length(const judge *j, unsigned loops, const int *others) {
    int lengths[TW_MAX_LOOP_DEPTH], length = 1;
    memcpy(lengths, others, sizeof lengths);
    double likely = INFINITY;
    TW_EACH (k, loops)
        likely = fmin(likely, j->planner->traits[j->block].trips[k]);
    for (; length < LONGEST_DEMAND && 2 * length <= likely; length *= 2) {
        TW_EACH (k, loops)
            lengths[k] = length;
        if (gain_at(j, lengths) >= LEAST_GAIN_WHEN_SHORT)
            break;
    }
    return length;
}

static const char *both(const judge *j, const char *first, const char *second) {
    if (first && second && !strcmp(first, second))
        return first;
    return first && second ? tw_arena_print(j->planner->arena, "%s && %s", first, second)
           : first         ? first
                           : second;
}

/* Null if that needs no test. */
static const char *at_least(const judge *j, unsigned loops, int length) {
    const char *test = NULL;
    TW_EACH (k, length > 1 ? loops : 0) {
        const char *trips = trips_text(j, (int)k);
        test = both(j, test,
                    trips ? tw_arena_print(j->planner->arena, "%s >= %d", trips, length) : NULL);
    }
    return test;
}

/* The user's loops that the new innermost one runs along. */
static unsigned innermost_loops(const judge *j) {
    const tw_plan *kernel = tw_picked(j->plan);
    while (kernel->child_count)
        kernel = tw_child_with(kernel, j->block);
    int depth = j->planner->region->blocks[j->block].depth;
    if (!kernel->moves)
        return 1U << (depth - 1);
    const tw_row *move = &kernel->moves[kernel->settings.order[kernel->axes.count - 1]];
    unsigned loops = 0;
    for (int k = 0; k < depth; k++)
        loops |= (unsigned)(tw_dot(&j->planner->traits[j->block].counters[k], move, depth) != 0)
                 << k;
    return loops;
}

/* Each loop has a least length while the others are long. But a short innermost loop gains only
 * while the user's own is long, and so slow. */
static const char *test_of_lengths(const judge *j) {
    int depth = j->planner->region->blocks[j->block].depth;
    int unlimited[TW_MAX_LOOP_DEPTH] = {0}, all_short[TW_MAX_LOOP_DEPTH] = {0}, inner_least = 1;
    unsigned inner = innermost_loops(j), users = 1U << (depth - 1);
    const char *test = NULL;
    for (int k = 0; k < depth; k++) {
        int least = least_length(j, 1U << k, unlimited);
        all_short[k] = least > SHORT_LOOP ? least : SHORT_LOOP;
        inner_least = inner >> k & 1 && least > inner_least ? least : inner_least;
        test = both(j, test, inner >> k & 1 ? NULL : at_least(j, 1U << k, least));
    }
    int sure = (int)fmax(least_length(j, inner, all_short), inner_least);
    const char *is_long = at_least(j, inner, sure);
    if (inner & users || sure == inner_least || !is_long)
        return both(j, test, is_long);
    const char *is_slow = at_least(
        j, users, (int)fmin(LONGEST_DEMAND, j->planner->traits[j->block].trips[depth - 1]));
    test = both(j, test, at_least(j, inner, inner_least));
    return is_slow
               ? both(j, test, tw_arena_print(j->planner->arena, "((%s) || %s)", is_long, is_slow))
               : test;
}

static void stretch(tw_planner *planner, const tw_node *loop, double factor) {
    for (int b = 0; b < planner->region->block_count; b++) {
        const tw_block *block = &planner->region->blocks[b];
        tw_traits *traits = &planner->traits[b];
        for (int k = 0; k < block->depth; k++) {
            if (block->loops[k] != loop)
                continue;
            planner->instances += (factor - 1) * traits->instances;
            traits->instances *= factor;
            traits->trips[k] *= factor;
        }
    }
}

/* A loop that is taken to be short, as that of a filter is, may prove long. */
static const char *and_short_enough(const judge *j, const char *test, int coordinate) {
    tw_planner *planner = j->planner;
    const tw_traits *traits = &planner->traits[j->block];
    const tw_node *loop = planner->region->blocks[j->block].loops[coordinate];
    double trips = traits->trips[coordinate];
    if (trips > SHORT_GUESS || traits->short_loops >> coordinate & 1)
        return test;
    stretch(planner, loop, LONG_GUESS / trips);
    tw_outlook top = tw_top_outlook(planner);
    double gain = gain_with(j, &top);
    stretch(planner, loop, trips / LONG_GUESS);
    const char *length = gain < LEAST_GAIN_WHEN_LONG ? trips_text(j, coordinate) : NULL;
    return length ? tw_arena_print(planner->arena, "%s && %s <= %.0f", test, length,
                                   TRUSTED_GROWTH * trips)
                  : test;
}

/* Those that move through memory, as time does not. */
static unsigned spatial_coordinates(const tw_planner *planner, int block) {
    const tw_block *own = &planner->region->blocks[block];
    unsigned coordinates = 0;
    for (int u = 0; u < own->use_count; u++) {
        const tw_array *array = &planner->region->arrays[own->uses[u].array];
        for (int s = 0; s < array->rank && !array->is_expanded; s++)
            for (int k = 0; k < own->depth; k++)
                coordinates |= (unsigned)(planner->traits[block].uses[u].slopes[s].of[k] != 0) << k;
    }
    return coordinates;
}

/* Null unless the gain is one in trips to memory, which data that fit the last cache do not make.
 */
static const char *test_of_size(const judge *j) {
    tw_outlook cached = tw_top_outlook(j->planner);
    double pressure = tw_cache_pressure(j->planner);
    cached.settled = 1U << (j->planner->target->cache_levels - 1);
    if (pressure < 1 || gain_with(j, &cached) >= LEAST_GAIN_IN_CACHE)
        return NULL;
    unsigned coordinates = spatial_coordinates(j->planner, j->block);
    double points = 1;
    TW_EACH (k, coordinates)
        points *= j->planner->traits[j->block].trips[k];
    return tw_arena_print(j->planner->arena, "%s >= %.2g",
                          tw_work_text(&j->top, j->block, coordinates),
                          points / fmax(pressure, 1.25));
}

/* At other sizes than the likely ones, the heaviest block need not be so; the deepest will be. */
static int deepest_block(const judge *j) {
    const tw_region *region = j->planner->region;
    int deepest = j->block;
    for (int b = 0; b < region->block_count; b++)
        deepest = region->blocks[b].depth > region->blocks[deepest].depth ? b : deepest;
    return deepest;
}

const char *tw_test_of_work(tw_planner *planner, int instances) {
    judge j;
    start_judging(&j, planner, NULL, NULL);
    return tw_arena_print(planner->arena, "%s >= %d", tw_work_text(&j.top, deepest_block(&j), ~0U),
                          instances);
}

const char *tw_test_of_worth(tw_planner *planner, tw_plan *source, tw_plan *plan,
                             bool gains_threads) {
    judge j;
    start_judging(&j, planner, source, plan);
    const char *test = tw_test_of_work(planner, TW_FEWEST_INSTANCES), *size = test_of_size(&j);
    test = both(&j, test, test_of_lengths(&j));
    for (int k = 0; k < planner->region->blocks[j.block].depth; k++)
        test = and_short_enough(&j, test, k);
    return !size ? test
                 : tw_arena_print(planner->arena,
                                  gains_threads ? "%s && (TILED_THREADS > 1 || %s)" : "%s && %s",
                                  test, size);
}
