/* A local search, node by node. It counts its estimates and never looks at a clock, so that one
 * input always gives one output. */
#include "loops/rewrite/plan/tune.h"

#include "loops/rewrite/plan/allowed.h"
#include "loops/rewrite/plan/cycles.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>
#include <string.h>

enum { SMALLEST_TILE = 4, LARGEST_TILE = 8192, MIDDLING_TILE = 32, MOST_ROUNDS = 6 };
enum { MOST_ESTIMATES = 120000 };

typedef struct search {
    tw_planner *planner;
    tw_plan *node;
    const tw_outlook *outlook;
    tw_settings best;
    double score;
    bool has_improved;
} search;

static void tune(tw_planner *planner, tw_plan *node, const tw_outlook *outlook);

/* The output may be compiled with or without OpenMP, so both times count. */
static double score_of(tw_planner *planner, tw_plan *node, const tw_outlook *outlook) {
    tw_time time = tw_estimate(planner, node, outlook);
    const tw_target *target = planner->target;
    bool wants_threads = target->has_openmp || planner->region->script->is_threaded;
    double weight = target->threads > 1 ? (wants_threads ? 0.7 : 0.15) * target->threads : 0.05;
    return (time.alone + weight * time.threaded) / (1 + weight / 2) + time.clutter;
}

static void try_settings(search *s, tw_settings settings) {
    s->node->settings = settings;
    bool is_new = memcmp(settings.steps, s->best.steps, sizeof settings.steps) != 0 ||
                  memcmp(settings.order, s->best.order, sizeof settings.order) != 0 ||
                  settings.wave != s->best.wave || settings.packs != s->best.packs;
    if ((is_new || isinf(s->score)) && tw_is_allowed(s->planner, s->node) &&
        s->planner->estimates < MOST_ESTIMATES) {
        double score = score_of(s->planner, s->node, s->outlook);
        if (score < s->score * (1 - 1e-4)) {
            s->best = settings;
            s->score = score;
            s->has_improved = true;
        }
    }
    s->node->settings = s->best;
}

static search start_search(tw_planner *planner, tw_plan *node, const tw_outlook *outlook) {
    return (search){planner, node, outlook, node->settings, score_of(planner, node, outlook), true};
}

static tw_settings moved(tw_settings settings, int from, int to) {
    int axis = settings.order[from], way = to > from ? 1 : -1;
    for (int place = from; place != to; place += way)
        settings.order[place] = settings.order[place + way];
    settings.order[to] = axis;
    return settings;
}

static void try_orders(search *s, int places) {
    for (int from = 0; from < places; from++)
        for (int to = 0; to < places; to++)
            if (to != from && to != from - 1)
                try_settings(s, moved(s->best, from, to));
}

static int list_jams(const search *s, int axis, int *jams) {
    double extent = round(
        tw_extent_along(s->planner, s->node->blocks, &s->outlook->box, s->node->axes.items[axis]));
    int count = 0;
    for (int jam = 1; jam <= 8 && jam <= extent; jam++)
        if (!(jam & (jam - 1)) || jam == extent)
            jams[count++] = jam;
    return count;
}

/* Two axes at a time. The later one moves next to the innermost loop, as its copies will be. */
static void try_jams(search *s, tw_settings plain) {
    int outer = s->node->axes.count - 1, first_jams[8], second_jams[8];
    for (int second = 0; second < outer; second++) {
        int second_count = list_jams(s, plain.order[second], second_jams);
        for (int first = second ? 0 : -1; first < second; first++) {
            int first_count = first < 0 ? 1 : list_jams(s, plain.order[first], first_jams);
            for (int k = 0; k < first_count * second_count; k++) {
                tw_settings jammed = plain;
                jammed.steps[plain.order[second]] = second_jams[k % second_count];
                if (first >= 0)
                    jammed.steps[plain.order[first]] = first_jams[k / second_count];
                try_settings(s, jammed);
            }
        }
    }
}

static bool finds_work_for_packing(const tw_planner *planner, tw_plan *kernel,
                                   const tw_settings *settings) {
    TW_EACH (b, kernel->leaders)
        if (tw_cycles_of(planner, kernel, settings, (int)b)->packed)
            return true;
    return false;
}

static void tune_kernel(tw_planner *planner, tw_plan *kernel, const tw_outlook *outlook) {
    int count = kernel->axes.count;
    if (!count || !kernel->leaders)
        return;
    search best = start_search(planner, kernel, outlook);
    tw_settings written = {0};
    for (int k = 0; k < count; k++) {
        written.order[k] = k;
        written.steps[k] = 1;
    }
    for (int k = 0; k < 2 * count; k++) {
        tw_settings plain = moved(written, count - 1 - k / 2, count - 1);
        plain.packs = k % 2;
        if (plain.packs && !finds_work_for_packing(planner, kernel, &plain))
            continue;
        search s = {planner, kernel, outlook, best.best, INFINITY, false};
        try_settings(&s, plain);
        try_jams(&s, plain);
        if (isfinite(s.score))
            try_orders(&s, count - 1);
        best = s.score < best.score * (1 - 1e-4) ? s : best;
    }
    kernel->settings = best.best;
}

static tw_settings with_step(tw_settings settings, int axis, int step) {
    settings.steps[axis] = step;
    return settings;
}

static void try_sizes(search *s, const double *extents) {
    int count = s->node->axes.count;
    for (int a = 0; a < count; a++) {
        try_settings(s, with_step(s->best, a, 0));
        for (int step = SMALLEST_TILE; step < extents[a] && step <= LARGEST_TILE; step *= 2)
            try_settings(s, with_step(s->best, a, step));
    }
    /* At the limit of a cache, one side grows only if another shrinks. */
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            int longer = 2 * s->best.steps[a], shorter = s->best.steps[b] / 2;
            if (a != b && longer && shorter >= SMALLEST_TILE)
                try_settings(s, with_step(with_step(s->best, b, shorter), a,
                                          longer < extents[a] ? longer : 0));
        }
    }
}

static void try_waves(search *s) {
    for (int wave = 0; wave < s->node->axes.count; wave++) {
        tw_settings settings = s->best;
        settings.wave = wave;
        for (int place = wave - 1; wave && place <= wave; place++)
            if (!settings.steps[settings.order[place]])
                settings.steps[settings.order[place]] = MIDDLING_TILE;
        try_settings(s, settings);
    }
}

static search descend(tw_planner *planner, tw_plan *tiles, const tw_outlook *outlook,
                      const double *extents) {
    search s = start_search(planner, tiles, outlook);
    for (int round = 0; round < MOST_ROUNDS && s.has_improved; round++) {
        s.has_improved = false;
        try_orders(&s, tiles->axes.count);
        try_sizes(&s, extents);
        try_waves(&s);
    }
    return s;
}

static void tune_children(tw_planner *planner, tw_plan *node, const tw_outlook *outlook) {
    tw_outlook inside = *outlook;
    tw_enter(planner, node, &inside);
    for (int c = 0; c < node->child_count; c++)
        tune(planner, node->children[c], &inside);
}

/* Shapes to start from: the side of the last axis, and that of the others. 0 is no tiling. */
typedef struct start {
    int side, last_side;
    bool has_waves; /* over the two axes after the first, which for a stencil is time */
} start;
static const start STARTS[] = {{64, 256, false}, {16, 0, false}, {128, 0, false}, {32, 256, true}};

static tw_settings started(const tw_plan *tiles, const double *extents, start shape) {
    tw_settings settings = {0};
    int count = tiles->axes.count;
    for (int a = 0; a < count; a++) {
        int side = a == count - 1 && a ? shape.last_side : shape.side;
        settings.order[a] = a;
        settings.steps[a] = extents[a] > side ? side : 0;
    }
    if (shape.has_waves && count > 2 && settings.steps[1] && settings.steps[2])
        settings.wave = 2;
    return settings;
}

static void try_starts(tw_planner *planner, tw_plan *tiles, const tw_outlook *outlook,
                       const double *extents) {
    tiles->settings = started(tiles, extents, STARTS[0]);
    tune_children(planner, tiles, outlook);
    search best = descend(planner, tiles, outlook, extents);
    size_t count = tiles->axes.count > 2 ? sizeof STARTS / sizeof *STARTS : 2;
    for (size_t k = 1; k < count; k++) {
        tiles->settings = started(tiles, extents, STARTS[k]);
        search other = descend(planner, tiles, outlook, extents);
        best = other.score < best.score ? other : best;
    }
    tiles->settings = best.best;
}

/* Tiles and what runs in them each depend on the other, so they are tuned in turn. */
static void tune_tiles(tw_planner *planner, tw_plan *tiles, const tw_outlook *outlook) {
    double extents[TW_MAX_AXES] = {0};
    for (int a = 0; a < tiles->axes.count; a++)
        extents[a] = tw_extent_along(planner, tiles->blocks, &outlook->box, tiles->axes.items[a]);
    if (!tiles->is_tuned)
        try_starts(planner, tiles, outlook, extents);
    tiles->is_tuned = true;
    tune_children(planner, tiles, outlook);
    descend(planner, tiles, outlook, extents);
}

static void tune_choice(tw_planner *planner, tw_plan *choice, const tw_outlook *outlook) {
    double best = INFINITY;
    for (int c = 0; c < choice->child_count; c++) {
        tune(planner, choice->children[c], outlook);
        double score =
            choice->child_count > 1 ? score_of(planner, choice->children[c], outlook) : 0;
        if (score < best) {
            best = score;
            choice->settings.pick = c;
        }
    }
}

static void tune(tw_planner *planner, tw_plan *node, const tw_outlook *outlook) {
    if (node->kind == TW_KERNEL)
        tune_kernel(planner, node, outlook);
    else if (node->kind == TW_TILES)
        tune_tiles(planner, node, outlook);
    else if (node->kind == TW_CHOICE)
        tune_choice(planner, node, outlook);
    else
        tune_children(planner, node, outlook);
}

static void claim_layouts(tw_planner *planner, const tw_plan *kernel, double *claims) {
    int inner = kernel->settings.order[kernel->axes.count - 1];
    TW_EACH (b, kernel->leaders) {
        const tw_block *block = &planner->region->blocks[b];
        for (int u = 0; u < block->use_count; u++) {
            int array = block->uses[u].array;
            for (int s = 0; s < planner->region->arrays[array].rank; s++) {
                if (kernel->motions[b][u].along[inner][s] != 0 &&
                    planner->traits[b].instances > claims[array]) {
                    claims[array] = planner->traits[b].instances;
                    planner->last_dimensions[array] = s;
                }
            }
        }
    }
}

/* The heaviest loop that moves through an expanded array has it contiguous. */
static void lay_out_scratch(tw_planner *planner, tw_plan *node, double *claims) {
    node = tw_picked(node);
    if (node->leaders)
        claim_layouts(planner, node, claims);
    node->bodies = NULL;
    for (int c = 0; c < node->child_count; c++)
        lay_out_scratch(planner, node->children[c], claims);
}

static void tune_kernels(tw_planner *planner, tw_plan *node, tw_outlook outlook) {
    node = tw_picked(node);
    if (node->kind == TW_KERNEL) {
        tune_kernel(planner, node, &outlook);
        return;
    }
    tw_enter(planner, node, &outlook);
    for (int c = 0; c < node->child_count; c++)
        tune_kernels(planner, node->children[c], outlook);
}

/* An axis that needs no tiles at the likely sizes may need them at others. It gets one as large as
 * what was tuned for, outside the rest, if that costs nothing now. */
static void hedge_axis(tw_planner *planner, tw_plan *tiles, const tw_outlook *outlook, int place) {
    tw_settings before = tiles->settings;
    double extent =
        tw_extent_along(planner, tiles->blocks, &outlook->box, tw_axis_at(tiles, place));
    if (tw_step_at(tiles, place) || extent < MIDDLING_TILE || extent > LARGEST_TILE)
        return;
    double alone = tw_estimate(planner, tiles, outlook).alone, unit = extent > 256 ? 256 : 32;
    tiles->settings = moved(
        with_step(before, before.order[place], (int)(ceil(1.1 * extent / unit) * unit)), place, 0);
    tiles->settings.wave += before.wave && before.wave < place;
    if (tw_estimate(planner, tiles, outlook).alone > 1.03 * alone)
        tiles->settings = before;
}

static bool has_tiles(const tw_plan *node) {
    for (int a = 0; a < node->axes.count; a++)
        if (node->kind == TW_TILES && node->settings.steps[a])
            return true;
    return false;
}

/* Only the outermost tiles, as they bound those inside. */
static void hedge(tw_planner *planner, tw_plan *node, tw_outlook outlook) {
    node = tw_picked(node);
    if (has_tiles(node)) {
        for (int place = 0; place < node->axes.count; place++)
            hedge_axis(planner, node, &outlook, place);
    } else if (node->kind != TW_KERNEL) {
        tw_enter(planner, node, &outlook);
        for (int c = 0; c < node->child_count; c++)
            hedge(planner, node->children[c], outlook);
    }
}

tw_time tw_tune(tw_planner *planner, tw_plan *plan) {
    tw_outlook top = tw_top_outlook(planner);
    tune(planner, plan, &top);
    lay_out_scratch(planner, plan, TW_NEW(planner->arena, double, planner->region->array_count));
    planner->estimates = 0;
    tune_kernels(planner, plan, top);
    if (planner->guesses_sizes)
        hedge(planner, plan, top);
    return tw_estimate(planner, plan, &top);
}
