#include "loops/rewrite/plan/axes.h"

tw_task tw_whole_task(tw_planner *planner) {
    const tw_region *region = planner->region;
    tw_task task = {.blocks = tw_all_blocks(planner)};
    for (int d = 0; d < region->dependence_count; d++) {
        isl_basic_map_list *parts = isl_map_get_basic_map_list(region->dependences[d].pairs);
        for (int k = 0; k < isl_basic_map_list_size(parts); k++) {
            isl_map *pairs = isl_map_from_basic_map(isl_basic_map_list_get_at(parts, k));
            *TW_APPEND(planner->arena, task.links, task.link_count) =
                (tw_link){&region->dependences[d], tw_keep_map(planner, pairs)};
        }
        isl_basic_map_list_free(parts);
    }
    return task;
}

tw_task tw_task_part(tw_planner *planner, const tw_task *task, tw_bits blocks) {
    tw_task part = {.blocks = blocks, .fixed = task->fixed};
    for (int k = 0; k < task->link_count; k++) {
        const tw_dependence *dependence = task->links[k].dependence;
        if (tw_has(blocks, dependence->from) && tw_has(blocks, dependence->to))
            *TW_APPEND(planner->arena, part.links, part.link_count) = task->links[k];
    }
    return part;
}

tw_task tw_task_inside(tw_planner *planner, const tw_task *task, const tw_axis *axis) {
    tw_task inside = {.blocks = task->blocks, .fixed = task->fixed};
    inside.fixed.items[inside.fixed.count++] = axis;
    for (int k = 0; k < task->link_count; k++) {
        tw_link link = task->links[k];
        if (!(axis->signs[k] & TW_LEVEL))
            continue;
        if (axis->signs[k] & (TW_FORWARD | TW_BACKWARD)) {
            isl_map *level = isl_pw_aff_eq_map(isl_pw_aff_copy(axis->values[link.dependence->from]),
                                               isl_pw_aff_copy(axis->values[link.dependence->to]));
            link.pairs = tw_keep_map(planner, isl_map_intersect(isl_map_copy(link.pairs), level));
            if (isl_map_is_empty(link.pairs) == isl_bool_true)
                continue;
        }
        *TW_APPEND(planner->arena, inside.links, inside.link_count) = link;
    }
    return inside;
}

void tw_fixed_basis(const tw_planner *planner, const tw_task *task, int block, tw_basis *basis) {
    tw_basis_start(basis, planner->region->blocks[block].depth);
    for (int k = 0; k < task->fixed.count; k++)
        tw_basis_add(basis, &task->fixed.items[k]->rows[block]);
}

/* By block: itself, and all that it waits for. */
static void find_ancestors(const tw_task *task, tw_bits ancestors[TW_MAX_BLOCKS]) {
    TW_EACH (b, task->blocks)
        ancestors[b] = tw_bit((int)b);
    for (int k = 0; k < task->link_count; k++) {
        const tw_dependence *dependence = task->links[k].dependence;
        if (!dependence->is_reduction)
            ancestors[dependence->to] |= tw_bit(dependence->from);
    }
    TW_EACH (between, task->blocks)
        TW_EACH (b, task->blocks)
            if (tw_has(ancestors[b], (int)between))
                ancestors[b] |= ancestors[between];
}

int tw_find_cycles(const tw_task *task, tw_bits cycles[TW_MAX_BLOCKS]) {
    tw_bits ancestors[TW_MAX_BLOCKS] = {0}, left = task->blocks;
    find_ancestors(task, ancestors);
    int count = 0;
    while (left) {
        TW_EACH (b, left) {
            tw_bits cycle = 0;
            TW_EACH (other, ancestors[b])
                cycle |= tw_has(ancestors[other], (int)b) ? tw_bit((int)other) : 0;
            if ((ancestors[b] & left) == cycle) {
                cycles[count++] = cycle;
                left &= ~cycle;
                break;
            }
        }
    }
    return count;
}
