/* It follows the heaviest block from the outermost loop to the innermost. */
#include "loops/rewrite/plan/summary.h"

#include "loops/rewrite/plan/cycles.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>
#include <string.h>

typedef struct summary {
    const tw_planner *planner;
    tw_arena *arena;
    int block;
    tw_bits blocks; /* of the node that is being described */
    const char *text, *threads;
} summary;

static void say(summary *s, const char *verb, const char *what) {
    if (what)
        s->text = tw_arena_print(s->arena, "%s%s%s%s", s->text, *s->text ? "; " : "", verb, what);
}

/* A counter of the user's that moves along an axis in the loops beside the block's; or null. */
static const char *counter_beside(const summary *s, const tw_axis *axis) {
    const tw_region *region = s->planner->region;
    const tw_block *own = &region->blocks[s->block];
    TW_EACH (b, s->blocks)
        for (int k = region->blocks[b].depth - 1; k >= 0; k--) {
            const tw_node *node = region->blocks[b].loops[k];
            if (axis->rows[b].of[k] != 0 && !node->loop.wording &&
                (k >= own->depth || own->loops[k] != node))
                return node->loop.iterator;
        }
    return NULL;
}

static const char *loop_text(const summary *s, const tw_axis *axis, const tw_loop *loop) {
    const char *counter = loop->wording ? counter_beside(s, axis) : loop->iterator;
    return counter ? counter : loop->wording;
}

/* "2t + i" */
static const char *axis_text(const summary *s, const tw_axis *axis) {
    const tw_block *block = &s->planner->region->blocks[s->block];
    const char *text = "";
    for (int k = 0; k < block->depth; k++) {
        const tw_loop *loop = &block->loops[k]->loop;
        double factor = axis->rows[s->block].of[k] * (loop->descends ? -1 : 1);
        if (factor == 0)
            continue;
        const char *name = loop_text(s, axis, loop);
        const char *sign = *text ? (factor < 0 ? " - " : " + ") : factor < 0 ? "-" : "";
        text = !axis->is_skewed ? name
               : fabs(factor) == 1
                   ? tw_arena_print(s->arena, "%s%s%s", text, sign, name)
                   : tw_arena_print(s->arena, "%s%s%.0f%s", text, sign, fabs(factor), name);
    }
    text = *text ? text : counter_beside(s, axis);
    return text ? text : "its statements";
}

/* "i by 4, k by 8", or null. */
static const char *steps_text(const summary *s, const tw_plan *node, bool *is_skewed) {
    const char *text = NULL;
    for (int place = 0; place < node->axes.count; place++) {
        if (tw_step_at(node, place) <= 1)
            continue;
        const tw_axis *axis = tw_axis_at(node, place);
        *is_skewed |= axis->is_skewed;
        text = tw_add_to_list(
            s->arena, text,
            tw_arena_print(s->arena, "%s by %d", axis_text(s, axis), tw_step_at(node, place)));
    }
    return text;
}

static const char *array_text(const tw_region *region, int array) {
    int variable = region->arrays[array].variable;
    return region->script->variables[variable].is_condition
               ? "a condition"
               : region->script->nest.variables[variable].name;
}

static const char *arrays_text(const summary *s, tw_bits uses) {
    const tw_region *region = s->planner->region;
    const char *text = NULL;
    int last = -1;
    TW_EACH (u, uses) {
        int array = region->blocks[s->block].uses[u].array;
        text = array == last ? text : tw_add_to_list(s->arena, text, array_text(region, array));
        last = array;
    }
    return text;
}

static void describe_kernel(summary *s, tw_plan *kernel) {
    if (!tw_has(kernel->leaders, s->block))
        return;
    const tw_loop_cycles *cycles = tw_cycles_of(s->planner, kernel, &kernel->settings, s->block);
    const tw_axis *inner = tw_axis_at(kernel, kernel->axes.count - 1);
    bool is_skewed = false;
    say(s, "packed ", arrays_text(s, cycles->packed));
    say(s, "unrolled and jammed ", steps_text(s, kernel, &is_skewed));
    say(s, inner->is_skewed ? "skewed to " : "",
        tw_arena_print(s->arena, "%s innermost%s", axis_text(s, inner),
                       cycles->lanes > 1 ? ", for vectors" : ""));
}

static void describe(summary *s, tw_plan *node) {
    s->blocks = node->blocks;
    if (node->threaded)
        s->threads =
            node->settings.wave && tw_axis_at(node, node->settings.wave - 1) == node->threaded
                ? "wavefronts of tiles"
                : axis_text(s, node->threaded);
    bool is_skewed = false;
    const char *tiles = node->kind == TW_TILES ? steps_text(s, node, &is_skewed) : NULL;
    say(s, is_skewed ? "skewed and tiled " : "tiled ", tiles);
    if (node->kind == TW_KERNEL)
        describe_kernel(s, node);
}

static const char *expanded_text(const summary *s) {
    const tw_region *region = s->planner->region;
    const char *text = NULL;
    for (int a = 0; a < region->array_count; a++) {
        bool is_new = region->arrays[a].is_expanded;
        for (int earlier = 0; earlier < a && is_new; earlier++)
            is_new = !region->arrays[earlier].is_expanded ||
                     strcmp(array_text(region, earlier), array_text(region, a)) != 0;
        text = is_new ? tw_add_to_list(s->arena, text, array_text(region, a)) : text;
    }
    return text;
}

const char *tw_summary_of(const tw_planner *planner, tw_plan *plan) {
    summary s = {planner, planner->arena, tw_heaviest(planner, plan->blocks), .text = ""};
    say(&s, "expanded ", expanded_text(&s));
    for (tw_plan *node = tw_picked(plan); node; node = tw_child_with(node, s.block))
        describe(&s, node);
    say(&s, "with OpenMP, threads share out ", s.threads);
    return *s.text ? s.text : "split its loops";
}
