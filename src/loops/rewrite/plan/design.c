#include "loops/rewrite/plan/design.h"

#include "loops/rewrite/plan/nodes.h"
#include "loops/rewrite/plan/traits.h"

/* Of all instances. */
static const double NOTABLE_SHARE = 0.02;
enum { MOST_SCHEDULES = 8 };

typedef struct designer {
    tw_planner *planner;
    int schedules;
} designer;

/* What the nodes above have done already. */
typedef struct above {
    int shared_loops; /* how many of the free source loops they have tiled for several cycles */
    bool is_tiled;    /* for the caches, so that no further tiles are needed */
} above;

static tw_plan *design(designer *d, const tw_task *task, above done);

static tw_axes permutable_among(tw_axes axes) {
    tw_axes kept = {0};
    for (int k = 0; k < axes.count; k++)
        if (axes.items[k]->is_permutable)
            kept.items[kept.count++] = axes.items[k];
    return kept;
}

static tw_plan *tiles_around(tw_planner *planner, tw_axes axes, tw_plan *child) {
    axes = permutable_among(axes);
    return axes.count
               ? tw_adopt(planner, tw_new_node(planner, TW_TILES, child->blocks, axes), child)
               : child;
}

static tw_plan *loop_along(designer *d, const tw_task *task, const tw_axis *axis, bool is_tiled) {
    tw_task inside = tw_task_inside(d->planner, task, axis);
    tw_plan *loop = tw_new_node(d->planner, TW_LOOP, task->blocks, (tw_axes){1, {axis}});
    return tw_adopt(d->planner, loop, design(d, &inside, (above){0, is_tiled}));
}

static bool is_notable(const tw_planner *planner, tw_bits blocks) {
    return tw_count_instances(planner, blocks) >= NOTABLE_SHARE * planner->instances;
}

/* isl's scheduler would skew the user's own tiles against the loops inside them. */
static bool spans_users_tiles(const tw_planner *planner, const tw_task *task) {
    int block = tw_heaviest(planner, task->blocks);
    tw_basis basis;
    tw_fixed_basis(planner, task, block, &basis);
    for (int k = 0; k < basis.depth; k++) {
        tw_row start = planner->traits[block].counters[k];
        start.of[k] = 0;
        if (!tw_basis_spans(&basis, &start))
            return true;
    }
    return false;
}

static tw_axes scheduled_axes(designer *d, const tw_task *task) {
    bool is_allowed = is_notable(d->planner, task->blocks) &&
                      !spans_users_tiles(d->planner, task) && d->schedules++ < MOST_SCHEDULES;
    return is_allowed ? tw_scheduled_axes(d->planner, task) : (tw_axes){0};
}

static int free_loops(const tw_planner *planner, const tw_task *task, int block) {
    tw_basis basis;
    tw_fixed_basis(planner, task, block, &basis);
    return basis.depth - basis.count;
}

static bool any_is_parallel(tw_axes axes) {
    for (int k = 0; k < axes.count; k++)
        if (axes.items[k]->is_parallel)
            return true;
    return false;
}

/* Where every axis carries a recurrence, one more skew lets jammed rows run side by side. */
static tw_plan *kernels_along(tw_planner *planner, const tw_task *task, tw_axes axes) {
    tw_plan *plain = tw_new_kernel(planner, task, axes);
    tw_plan *choice = tw_adopt(planner, tw_new_group(planner, TW_CHOICE, task->blocks), plain);
    if (axes.count == 2 && permutable_among(axes).count == 2 && !any_is_parallel(axes) &&
        plain->leaders && is_notable(planner, task->blocks)) {
        const tw_axis *diagonal = tw_axis_sum(planner, task, axes.items[0], axes.items[1]);
        for (int k = 0; k < 2; k++)
            tw_adopt(planner, choice,
                     tw_new_kernel(planner, task, (tw_axes){2, {axes.items[k], diagonal}}));
    }
    return choice;
}

/* A stencil's tile is best run a step at a time, in the user's own counters. */
static bool is_over_time(tw_axes band) {
    int skewed = 0;
    for (int k = 0; k < band.count; k++)
        skewed += band.items[k]->is_skewed;
    return skewed > 1 && skewed == band.count - 1;
}

static tw_plan *skewed_tiles(designer *d, const tw_task *task, above done) {
    tw_planner *planner = d->planner;
    int heaviest = tw_heaviest(planner, task->blocks);
    tw_axes band = free_loops(planner, task, heaviest) > 1 ? scheduled_axes(d, task) : (tw_axes){0};
    if (band.count < 2)
        return NULL;
    tw_plan *choice = tw_new_group(planner, TW_CHOICE, task->blocks);
    tw_basis basis;
    if (!is_over_time(band) && tw_pins_down(planner, task, band, heaviest, &basis))
        tw_adopt(planner, choice, kernels_along(planner, task, band));
    if (done.is_tiled)
        return choice->child_count ? choice : NULL;
    int first = 0;
    while (first < band.count - 1 && band.items[first]->is_parallel)
        first++;
    if (task->fixed.count + TW_MAX_AXES / 2 < TW_MAX_AXES)
        tw_adopt(planner, choice, loop_along(d, task, band.items[first], true));
    return choice->child_count ? tiles_around(planner, band, choice) : NULL;
}

static tw_plan *design_cycle(designer *d, const tw_task *task, above done) {
    tw_planner *planner = d->planner;
    tw_axes axes = tw_source_axes(planner, task);
    if (!axes.count || task->fixed.count == TW_MAX_AXES)
        return tw_new_kernel(planner, task, (tw_axes){0});
    tw_plan *choice = tw_new_group(planner, TW_CHOICE, task->blocks);
    tw_basis basis;
    bool is_band = permutable_among(axes).count == axes.count &&
                   tw_pins_down(planner, task, axes, tw_heaviest(planner, task->blocks), &basis);
    if (is_band || tw_is_single(task->blocks)) {
        tw_plan *kernels = kernels_along(planner, task, axes);
        bool wants_tiles = !done.is_tiled && is_notable(planner, task->blocks);
        tw_adopt(planner, choice, wants_tiles ? tiles_around(planner, axes, kernels) : kernels);
    }
    if (!is_band)
        tw_adopt(planner, choice, skewed_tiles(d, task, done));
    if (!is_band || !tw_is_single(task->blocks) ||
        (axes.count > 2 && !any_is_parallel(axes) && !done.is_tiled))
        tw_adopt(planner, choice, loop_along(d, task, axes.items[0], done.is_tiled));
    return choice;
}

static tw_plan *in_turn(designer *d, const tw_task *task, const tw_bits *parts, int count,
                        above done) {
    tw_plan *sequence = tw_new_group(d->planner, TW_SEQUENCE, task->blocks);
    for (int k = 0; k < count; k++) {
        tw_task part = tw_task_part(d->planner, task, parts[k]);
        tw_adopt(d->planner, sequence, design(d, &part, done));
    }
    return sequence;
}

/* Joins the cycles between which temporaries live: apart, those would take whole arrays. */
static int join_by_scratch(const tw_planner *planner, const tw_task *task, const tw_bits *cycles,
                           int count, tw_bits *parts) {
    tw_bits before = 0;
    int part_count = 0;
    for (int k = 0; k < count; k++) {
        if (!k ||
            !(tw_scratch_of(planner, before) & tw_scratch_of(planner, task->blocks & ~before)))
            parts[part_count++] = 0;
        parts[part_count - 1] |= cycles[k];
        before |= cycles[k];
    }
    return part_count;
}

static int count_notable(const tw_planner *planner, const tw_bits *parts, int count) {
    int notable = 0;
    for (int k = 0; k < count; k++)
        notable += is_notable(planner, parts[k]);
    return notable;
}

static tw_axes axes_from(tw_axes axes, int first) {
    tw_axes rest = {0};
    for (int k = first; k < axes.count; k++)
        rest.items[rest.count++] = axes.items[k];
    return rest;
}

/* Several cycles run one after the other, over all their instances or over each of some tiles. */
static tw_plan *design_cycles(designer *d, const tw_task *task, const tw_bits *cycles, int count,
                              above done) {
    tw_planner *planner = d->planner;
    tw_bits parts[TW_MAX_BLOCKS];
    int part_count = join_by_scratch(planner, task, cycles, count, parts);
    bool may_fuse = count_notable(planner, parts, part_count) > 1 && !done.is_tiled;
    if (part_count > 1 && !may_fuse)
        return in_turn(d, task, parts, part_count, done);
    tw_axes shared = tw_source_axes(planner, task);
    above inside = {shared.count, done.is_tiled};
    shared = permutable_among(axes_from(shared, done.shared_loops));
    if (part_count == 1)
        return tiles_around(planner, shared, in_turn(d, task, cycles, count, inside));
    if (!inside.shared_loops)
        shared = scheduled_axes(d, task);
    return tiles_around(planner, shared, in_turn(d, task, parts, part_count, inside));
}

static tw_plan *design(designer *d, const tw_task *task, above done) {
    tw_bits cycles[TW_MAX_BLOCKS];
    int count = tw_find_cycles(task, cycles);
    return count == 1 ? design_cycle(d, task, done) : design_cycles(d, task, cycles, count, done);
}

/* The loop of one trip around a run of nests needs no node. */
static tw_task outermost_task(tw_planner *planner) {
    tw_task task = tw_whole_task(planner);
    tw_axes once = planner->region->script->is_run ? tw_source_axes(planner, &task) : (tw_axes){0};
    return once.count ? tw_task_inside(planner, &task, once.items[0]) : task;
}

/* A table that is filled diagonal by diagonal can also be filled row by row, from the last. */
static tw_plan *design_nest(designer *d, const tw_task *task) {
    tw_planner *planner = d->planner;
    tw_plan *choice = tw_adopt(planner, tw_new_group(planner, TW_CHOICE, task->blocks),
                               design(d, task, (above){0}));
    const tw_axis *reversed = tw_reversed_axis(planner, task, tw_source_axes(planner, task));
    return reversed ? tw_adopt(planner, choice, loop_along(d, task, reversed, false)) : choice;
}

tw_plan *tw_design(tw_planner *planner) {
    tw_task task = outermost_task(planner);
    return design_nest(&(designer){planner, 0}, &task);
}
