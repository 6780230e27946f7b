#include "loops/rewrite/plan/estimate.h"

#include "loops/clock.h"
#include "loops/rewrite/plan/cycles.h"
#include "loops/rewrite/plan/leaders.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>

/* A prefetcher needs a few lines to catch up with a run. Each of those costs so many cycles more,
 * by the level that it misses; the last figure is for memory. */
static const double UNFORESEEN_LINES = 4, UNFORESEEN[] = {1.5, 5, 10, 25};
/* Shares of a cache: by level for a tile, and of the last one for all of a nest's data. */
static const double TILE_SHARES[] = {0.75, 0.5, 0.25, 0.25}, RESIDENT_SHARE = 0.4;
static const double LARGEST_TILE_BYTES = 4 << 20;
static const double WRITE_BACK = 0.2, UNHIDDEN = 0.4;
/* How many times too large a guessed size may be, and still leave work for each thread. */
static const double GUESS_MARGIN = 5;
static const double TILE_START = 25, SCAN_START = 50, FORK = 10000;
/* Fresh pages are slow, and more than a few MiB of them is not ours to take. */
static const double CYCLES_A_SCRATCH_BYTE = 1, MOST_SCRATCH_BYTES = 16 << 20;
/* Shares of a cycle an instance, for each loop and each operation in the code. */
static const double LOOP_CLUTTER = 2e-3, OPERATION_CLUTTER = 4e-5;
/* A share of a loop's time for each operation in it: compilers do worse on long bodies. */
static const double OPERATION_RISK = 6e-4;

static void add_time(tw_time *sum, tw_time part) {
    sum->alone += part.alone;
    sum->threaded += part.threaded;
    sum->clutter += part.clutter;
}

static tw_time core_time(const tw_outlook *outlook, double cycles) {
    return (tw_time){cycles, cycles / fmax(1, outlook->threads), 0};
}

/* What a tile may fill. LRU needs slack, and a shared cache has other users. */
static double capacity(const tw_target *target, int level) {
    const tw_cache *cache = &target->caches[level];
    double share = cache->cores > 2 ? 1.0 / cache->cores : 1;
    return fmin((double)cache->bytes * fmin(share, TILE_SHARES[level]), LARGEST_TILE_BYTES);
}

double tw_cache_pressure(const tw_planner *planner) {
    const tw_target *target = planner->target;
    double lines =
        tw_footprint_of(planner, tw_all_blocks(planner), &(tw_box){0}, ~(tw_bits)0, 0).lines;
    return lines * target->caches[0].line_bytes /
           (RESIDENT_SHARE * (double)target->caches[target->cache_levels - 1].bytes);
}

tw_outlook tw_top_outlook(const tw_planner *planner) {
    unsigned last = 1U << (planner->target->cache_levels - 1);
    return (tw_outlook){.settled = tw_cache_pressure(planner) < 1 ? last : 0,
                        .homeless = ~(tw_bits)0};
}

static double miss_cycles(const tw_target *target, int level, const tw_footprint *f) {
    bool is_last = level == target->cache_levels - 1;
    double rate = is_last ? target->ceilings.memory_bytes_per_second
                          : target->ceilings.cache_bytes_per_second[level + 1];
    double bytes = (f->lines + WRITE_BACK * f->written_lines) * target->caches[level].line_bytes;
    return bytes / rate * TW_TYPICAL_HERTZ +
           fmin(f->lines, UNFORESEEN_LINES * f->runs) * UNFORESEEN[is_last ? 3 : level];
}

static double executions_of(const tw_planner *planner, tw_bits blocks, const tw_box *box) {
    int heaviest = tw_heaviest(planner, blocks);
    return planner->traits[heaviest].instances / tw_instances_in(planner, heaviest, box);
}

/* Where `kept` fits in a level, each line of the outlook's whole box is fetched once. With no
 * `kept`, that holds for every level. */
static void settle(const tw_planner *planner, tw_bits blocks, const tw_box *kept, tw_bits packed,
                   tw_outlook *outlook) {
    const tw_target *target = planner->target;
    unsigned open = ~outlook->settled & ((1U << target->cache_levels) - 1);
    if (open && kept) {
        tw_footprint f = tw_footprint_of(planner, blocks, kept, 0, packed);
        for (int level = 0; level < target->cache_levels; level++)
            open &= ~((unsigned)(f.room[level] > capacity(target, level)) << level);
    }
    if (!open)
        return;
    tw_footprint f = tw_footprint_of(planner, blocks, &outlook->box, outlook->homeless, packed);
    double share =
        executions_of(planner, blocks, &outlook->box) / tw_count_instances(planner, blocks);
    TW_EACH (level, open)
        outlook->fetching[level] = share * miss_cycles(target, (int)level, &f);
    outlook->settled |= open;
}

/* Gives storage to the expanded arrays that cannot wait any longer. */
static double house(const tw_planner *planner, const tw_plan *node, tw_bits may_wait,
                    tw_outlook *outlook) {
    tw_bits due = outlook->homeless & ~may_wait;
    if (!due || !(due &= tw_scratch_of(planner, node->blocks)))
        return 0;
    outlook->homeless &= ~due;
    double bytes = tw_scratch_bytes(planner, node->blocks, &outlook->box, due);
    return bytes > MOST_SCRATCH_BYTES ? 1e3 * bytes + 100 * planner->instances
                                      : bytes * CYCLES_A_SCRATCH_BYTE;
}

static double trips_of(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                       const tw_axis *axis, int step) {
    int heaviest = tw_heaviest(planner, blocks);
    tw_box inside = *box;
    tw_box_limit(&inside, axis, step);
    return tw_instances_in(planner, heaviest, box) / tw_instances_in(planner, heaviest, &inside);
}

double tw_extent_along(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                       const tw_axis *axis) {
    return trips_of(planner, blocks, box, axis, 1);
}

/* How many there are to share out. Sizes are guessed large for the sake of the caches, and the
 * threads should have work at smaller ones too. */
static double pieces_of(const tw_planner *planner, const tw_plan *node, const tw_box *box,
                        const tw_axis *axis, int step) {
    double trips = trips_of(planner, node->blocks, box, axis, step);
    double all = trips_of(planner, node->blocks, &(tw_box){0}, axis, step);
    return planner->guesses_sizes && trips > 1 ? fmin(trips, 1 + (all - 1) / GUESS_MARGIN) : trips;
}

static int threads_of(const tw_planner *planner) {
    return planner->target->threads > 1 ? planner->target->threads : 2;
}

static bool may_fork(const tw_planner *planner, const tw_plan *node, const tw_outlook *outlook,
                     double rounds) {
    double executions = executions_of(planner, node->blocks, &outlook->box) * rounds;
    return outlook->threads == 0 && !planner->region->script->forbids_threads &&
           tw_count_instances(planner, node->blocks) / executions >= TW_THREADED_INSTANCES / 4.0;
}

/* Threads share `width` pieces of work, `rounds` times in each run of the node. */
static double fork_threads(const tw_planner *planner, const tw_plan *node, double width,
                           double rounds, tw_outlook *outlook) {
    double threads = threads_of(planner);
    outlook->threads = fmax(1, width / fmax(1, width / threads + 0.5 * (1 - 1 / threads)));
    return FORK * rounds * executions_of(planner, node->blocks, &outlook->box);
}

static tw_time enter_loop(const tw_planner *planner, tw_plan *node, int place, tw_bits packed,
                          tw_outlook *outlook) {
    const tw_axis *axis = tw_axis_at(node, place);
    int step = tw_step_at(node, place);
    tw_time time = core_time(outlook, house(planner, node, axis->keeps, outlook));
    if (axis->is_parallel && may_fork(planner, node, outlook, 1)) {
        double trips = pieces_of(planner, node, &outlook->box, axis, step);
        if (trips > 1) {
            time.threaded += fork_threads(planner, node, trips, 1, outlook);
            node->threaded = axis;
        }
    }
    tw_box inside = outlook->box;
    tw_box_limit(&inside, axis, step);
    settle(planner, node->blocks, &inside, packed, outlook);
    outlook->box = inside;
    return time;
}

/* Tiles on one diagonal may add to one sum, as only a reduction runs backward along their axes. */
static bool meet_in_a_wave(const tw_axis *a, const tw_axis *b) {
    for (int k = 0; k < a->sign_count; k++)
        if ((a->signs[k] | b->signs[k]) & TW_BACKWARD)
            return true;
    return false;
}

/* One tile of a wavefront has nothing in common with the one before it. */
static tw_time enter_waves(const tw_planner *planner, tw_plan *node, int place,
                           tw_outlook *outlook) {
    const tw_axis *first = tw_axis_at(node, place), *second = tw_axis_at(node, place + 1);
    int steps[] = {tw_step_at(node, place), tw_step_at(node, place + 1)};
    tw_time time = core_time(outlook, house(planner, node, first->keeps & second->keeps, outlook));
    double across = pieces_of(planner, node, &outlook->box, first, steps[0]);
    double down = pieces_of(planner, node, &outlook->box, second, steps[1]);
    double waves = across + down - 1 + (second->is_skewed ? across * steps[0] / steps[1] : 0);
    if (!meet_in_a_wave(first, second) && may_fork(planner, node, outlook, waves)) {
        time.threaded += fork_threads(planner, node, across * down / waves, waves, outlook);
        node->threaded = first;
    }
    settle(planner, node->blocks, &outlook->box, 0, outlook);
    tw_box_limit(&outlook->box, first, steps[0]);
    tw_box_limit(&outlook->box, second, steps[1]);
    return time;
}

static tw_time enter_tiles(const tw_planner *planner, tw_plan *node, tw_outlook *outlook) {
    tw_time time = {0};
    int loops = 0;
    for (int place = 0; place < node->axes.count; place++) {
        bool is_wave = node->settings.wave == place + 1;
        if (!tw_step_at(node, place))
            continue;
        add_time(&time, is_wave ? enter_waves(planner, node, place, outlook)
                                : enter_loop(planner, node, place, 0, outlook));
        place += is_wave;
        loops += 1 + 2 * is_wave;
    }
    if (loops && node->kind == TW_TILES) {
        add_time(&time, core_time(outlook, TILE_START * executions_of(planner, node->blocks,
                                                                      &outlook->box)));
        time.clutter = loops * LOOP_CLUTTER * planner->instances;
    }
    return time;
}

static tw_time enter_sequence(const tw_planner *planner, const tw_plan *node, tw_outlook *outlook) {
    settle(planner, node->blocks, &outlook->box, 0, outlook);
    return core_time(outlook, house(planner, node, ~tw_shared_scratch(planner, node), outlook));
}

tw_time tw_enter(tw_planner *planner, tw_plan *node, tw_outlook *outlook) {
    node->threaded = NULL;
    if (node->kind == TW_SEQUENCE)
        return enter_sequence(planner, node, outlook);
    return node->kind == TW_CHOICE ? (tw_time){0} : enter_tiles(planner, node, outlook);
}

/* The core and each level work at once, but for a share of all but the slowest. Memory serves more
 * threads faster, though not in proportion. */
static double overlapped(const tw_target *target, const tw_outlook *outlook, double computing,
                         double threads) {
    double most = computing, sum = computing;
    for (int level = 0; level < target->cache_levels; level++) {
        double own =
            outlook->fetching[level] * (level == target->cache_levels - 1 ? sqrt(threads) : 1);
        most = fmax(most, own);
        sum += own;
    }
    return (most + UNHIDDEN * (sum - most)) / threads;
}

static double scanned_cycles(const tw_planner *planner, int block, const tw_box *row) {
    return tw_scalar_cycles(&planner->region->blocks[block]) +
           SCAN_START / tw_instances_in(planner, block, row);
}

static tw_time block_time(const tw_planner *planner, tw_plan *kernel, int block, const tw_box *tile,
                          const tw_outlook *outlook) {
    bool leads = tw_has(kernel->leaders, block);
    double cycles = leads ? tw_leader_cycles(planner, kernel, block, tile, &outlook->box)
                          : scanned_cycles(planner, block, &outlook->box);
    double instances = planner->traits[block].instances;
    tw_time time = {
        instances * overlapped(planner->target, outlook, cycles, 1),
        instances * overlapped(planner->target, outlook, cycles, fmax(1, outlook->threads)), 0};
    if (leads)
        time.clutter = tw_cycles_of(planner, kernel, &kernel->settings, block)->size *
                       (OPERATION_CLUTTER * planner->instances + OPERATION_RISK * time.alone);
    return time;
}

static tw_time estimate_kernel(tw_planner *planner, tw_plan *kernel, tw_outlook *outlook) {
    int heaviest = tw_heaviest(planner, kernel->blocks);
    tw_bits packed = tw_has(kernel->leaders, heaviest)
                         ? tw_cycles_of(planner, kernel, &kernel->settings, heaviest)->packed
                         : 0;
    tw_box tile = outlook->box;
    tw_time time = {0};
    kernel->threaded = NULL;
    for (int place = 0; place < kernel->axes.count - 1; place++)
        add_time(&time, enter_loop(planner, kernel, place, packed, outlook));
    add_time(&time, core_time(outlook, house(planner, kernel, 0, outlook)));
    settle(planner, kernel->blocks, NULL, packed, outlook);
    TW_EACH (b, kernel->blocks)
        add_time(&time, block_time(planner, kernel, (int)b, &tile, outlook));
    planner->estimates++;
    return time;
}

tw_time tw_estimate(tw_planner *planner, tw_plan *node, const tw_outlook *outlook) {
    node = tw_picked(node);
    tw_outlook inside = *outlook;
    if (node->kind == TW_KERNEL)
        return estimate_kernel(planner, node, &inside);
    tw_time time = tw_enter(planner, node, &inside);
    for (int c = 0; c < node->child_count; c++)
        add_time(&time, tw_estimate(planner, node->children[c], &inside));
    return time;
}
