/* The plan of a nest as it is written. */
#include "loops/rewrite/plan/design.h"

#include "loops/rewrite/plan/nodes.h"

static tw_bits at_position(const tw_region *region, tw_bits blocks, int depth) {
    int position = region->blocks[tw_first(blocks)].positions[depth];
    tw_bits found = 0;
    TW_EACH (b, blocks)
        found |= region->blocks[b].positions[depth] == position ? tw_bit((int)b) : 0;
    return found;
}

static bool all_end_at(const tw_region *region, tw_bits blocks, int depth) {
    TW_EACH (b, blocks)
        if (region->blocks[b].depth != depth)
            return false;
    return true;
}

static tw_plan *source_body(tw_planner *planner, const tw_task *task) {
    int depth = task->fixed.count;
    tw_plan *sequence = tw_new_group(planner, TW_SEQUENCE, task->blocks);
    for (tw_bits left = task->blocks, own; left; left &= ~own) {
        own = at_position(planner->region, left, depth);
        tw_task part = {.blocks = own, .fixed = task->fixed};
        tw_axes axes = tw_source_axes(planner, &part);
        axes.count = axes.count > 0;
        if (!axes.count || all_end_at(planner->region, own, depth + 1)) {
            tw_plan *kernel = tw_new_kernel(planner, &part, axes);
            kernel->is_source = true;
            tw_adopt(planner, sequence, kernel);
            continue;
        }
        tw_plan *loop = tw_new_node(planner, TW_LOOP, own, axes);
        tw_task inside = tw_task_inside(planner, &part, axes.items[0]);
        tw_adopt(planner, sequence, tw_adopt(planner, loop, source_body(planner, &inside)));
    }
    return sequence;
}

tw_plan *tw_source_plan(tw_planner *planner) {
    return source_body(planner, &(tw_task){.blocks = tw_all_blocks(planner)});
}
