#include "loops/rewrite/plan/nodes.h"

#include "loops/rewrite/plan/body.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>

/* Of the instances of a kernel's heaviest block. */
static const double LEADING_SHARE = 0.1;

tw_plan *tw_new_node(tw_planner *planner, tw_plan_kind kind, tw_bits blocks, tw_axes axes) {
    tw_plan *node = TW_NEW(planner->arena, tw_plan, 1);
    *node = (tw_plan){.kind = kind, .blocks = blocks, .axes = axes};
    for (int k = 0; k < axes.count; k++) {
        node->settings.order[k] = k;
        node->settings.steps[k] = kind != TW_TILES;
    }
    return node;
}

tw_plan *tw_adopt(tw_planner *planner, tw_plan *parent, tw_plan *child) {
    if (child)
        *TW_APPEND(planner->arena, parent->children, parent->child_count) = child;
    return parent;
}

tw_plan *tw_new_group(tw_planner *planner, tw_plan_kind kind, tw_bits blocks) {
    return tw_new_node(planner, kind, blocks, (tw_axes){0});
}

bool tw_pins_down(const tw_planner *planner, const tw_task *task, tw_axes axes, int block,
                  tw_basis *basis) {
    tw_fixed_basis(planner, task, block, basis);
    for (int k = 0; k < axes.count; k++)
        if (!tw_basis_add(basis, &axes.items[k]->rows[block]))
            return false;
    return basis->count == basis->depth;
}

static isl_set *points_of(const tw_planner *planner, const tw_task *task, tw_axes axes, int block) {
    isl_map *map = isl_map_from_domain(isl_set_copy(planner->region->blocks[block].domain));
    for (int k = 0; k < task->fixed.count + axes.count; k++) {
        const tw_axis *axis = k < axes.count ? axes.items[k] : task->fixed.items[k - axes.count];
        isl_map *value = isl_map_from_pw_aff(isl_pw_aff_copy(axis->values[block]));
        map = isl_map_flat_range_product(map, value);
    }
    return isl_map_range(map);
}

static bool meets_any(const tw_planner *planner, const tw_task *task, tw_axes axes, int block,
                      tw_bits others) {
    bool meets = false;
    TW_EACH (other, others & ~tw_bit(block)) {
        isl_set *both = isl_set_intersect(points_of(planner, task, axes, block),
                                          points_of(planner, task, axes, (int)other));
        meets |= isl_set_is_empty(both) != isl_bool_true;
        isl_set_free(both);
    }
    return meets;
}

tw_plan *tw_new_kernel(tw_planner *planner, const tw_task *task, tw_axes axes) {
    tw_plan *kernel = tw_new_node(planner, TW_KERNEL, task->blocks, axes);
    kernel->motions = TW_NEW(planner->arena, tw_motion *, planner->region->block_count);
    double most = planner->traits[tw_heaviest(planner, task->blocks)].instances;
    tw_bits heavy = 0;
    TW_EACH (b, task->blocks)
        heavy |= planner->traits[b].instances >= LEADING_SHARE * most ? tw_bit((int)b) : 0;
    TW_EACH (b, axes.count ? heavy : 0) {
        tw_basis basis;
        if (!tw_pins_down(planner, task, axes, (int)b, &basis) ||
            fabs(basis.determinant - 1) > 1e-6 || planner->traits[b].has_gaps ||
            meets_any(planner, task, axes, (int)b, heavy))
            continue;
        kernel->leaders |= tw_bit((int)b);
        if ((int)b == tw_heaviest(planner, task->blocks))
            kernel->moves =
                TW_COPY(planner->arena, basis.steps + basis.count - axes.count, axes.count);
        kernel->motions[b] =
            tw_motions_of(planner, (int)b, basis.steps + basis.count - axes.count, axes.count);
    }
    return kernel;
}
