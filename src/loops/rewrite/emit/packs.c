/* Copies of a tile's operands, laid out so that the innermost loop reads them in order. */
#include "loops/rewrite/emit/kernel.h"

#include "loops/rewrite/emit/scan.h"

#include <math.h>

static isl_set *cells_of(const tw_scope *scope, int block, const tw_use *use) {
    isl_map *cell = isl_map_from_multi_aff(isl_multi_aff_copy(use->cell));
    return isl_set_reset_tuple_id(isl_set_apply(isl_set_copy(scope->instances[block]), cell));
}

/* A tile that writes to what it would copy does without. */
static void leave_out_changing(const tw_scope *scope, tw_kernel_row *row, int block, int u) {
    tw_planner *planner = scope->emitter->planner;
    const tw_block *blocks = planner->region->blocks;
    const tw_use *read = &blocks[block].uses[u];
    TW_EACH (b, row->kernel->blocks) {
        for (const tw_use *use = blocks[b].uses; use < blocks[b].uses + blocks[b].use_count;
             use++) {
            if (!use->writes || !tw_share_bytes(use, read))
                continue;
            isl_set *changes =
                isl_set_intersect(cells_of(scope, (int)b, use), cells_of(scope, block, read));
            changes = isl_set_gist(isl_set_remove_divs(isl_set_params(changes)),
                                   isl_set_copy(scope->context));
            if (isl_set_is_empty(changes) == isl_bool_true) {
                isl_set_free(changes);
                continue;
            }
            isl_set *safe = isl_set_complement(changes);
            safe = row->is_packed ? isl_set_intersect(safe, isl_set_copy(row->is_packed)) : safe;
            row->is_packed = tw_keep_set(planner, isl_set_coalesce(safe));
        }
    }
}

static void declare_pack(tw_scope *scope, tw_kernel_row *row, int block, int u) {
    tw_planner *planner = scope->emitter->planner;
    const tw_plan *kernel = row->kernel;
    tw_pack *pack = &row->packs[block][u];
    isl_set *values[TW_MAX_AXES];
    for (int place = 0; place < kernel->axes.count; place++) {
        if (!(kernel->motions[block][u].moves >> kernel->settings.order[place] & 1))
            continue;
        const tw_axis *axis = tw_axis_at(kernel, place);
        isl_map *value = isl_map_from_pw_aff(isl_pw_aff_copy(axis->values[block]));
        values[pack->axes.count] =
            tw_keep_set(planner, isl_set_apply(isl_set_copy(scope->instances[block]), value));
        pack->axes.items[pack->axes.count++] = axis;
    }
    pack->storage = tw_declare_storage(scope, &planner->region->blocks[block].uses[u], "_packed",
                                       pack->axes.count, values, pack->axes.count - 1);
    leave_out_changing(scope, row, block, u);
}

/* One instance, real or not, for each cell: it has 0 on the axes that the use does not move with.
 */
static isl_set *one_for_each_cell(const tw_scope *scope, const tw_kernel_row *row, int block,
                                  int u) {
    isl_set *all = scope->pinned[block], *chosen = isl_set_copy(all);
    isl_map *key = isl_map_from_domain(isl_set_copy(all));
    for (int a = 0; a < row->kernel->axes.count; a++) {
        isl_pw_aff *value = isl_pw_aff_copy(row->kernel->axes.items[a]->values[block]);
        if (row->kernel->motions[block][u].moves >> a & 1)
            key = isl_map_flat_range_product(key, isl_map_from_pw_aff(value));
        else
            chosen = isl_set_intersect(chosen, isl_pw_aff_zero_set(value));
    }
    isl_set *keys = isl_set_apply(isl_set_copy(scope->instances[block]), isl_map_copy(key));
    chosen = isl_set_intersect(chosen, isl_set_apply(keys, isl_map_reverse(key)));
    return tw_keep_set(scope->emitter->planner, chosen);
}

static double stride_along(const tw_planner *planner, const tw_plan *kernel, int block, int u,
                           const tw_axis *axis) {
    const tw_array *array = &planner->region->arrays[planner->region->blocks[block].uses[u].array];
    double stride = 0;
    for (int a = 0; a < kernel->axes.count; a++)
        for (int s = 0; s < array->rank && kernel->axes.items[a] == axis; s++)
            stride += kernel->motions[block][u].along[a][s] * (double)array->strides[s];
    return fabs(stride);
}

/* The copying follows the layout of its source, which comes from further away. */
static void fill_pack(const tw_scope *scope, const tw_kernel_row *row, int block, int u) {
    const tw_planner *planner = scope->emitter->planner;
    tw_axes order = row->packs[block][u].axes;
    for (int k = 1; k < order.count; k++) {
        for (int j = k; j > 0 && stride_along(planner, row->kernel, block, u, order.items[j - 1]) <
                                     stride_along(planner, row->kernel, block, u, order.items[j]);
             j--) {
            const tw_axis *longer = order.items[j];
            order.items[j] = order.items[j - 1];
            order.items[j - 1] = longer;
        }
    }
    tw_write_packing(scope, block, u, row->packs[block], one_for_each_cell(scope, row, block, u),
                     order);
}

void tw_write_packs(tw_scope *scope, tw_kernel_row *row) {
    tw_emitter *e = scope->emitter;
    const tw_region *region = e->planner->region;
    row->packs = TW_NEW(e->arena, tw_pack *, region->block_count);
    TW_EACH (b, row->kernel->leaders) {
        tw_body body = tw_body_of(e->planner, row->kernel, &row->settings, (int)b);
        row->packs[b] = TW_NEW(e->arena, tw_pack, region->blocks[b].use_count);
        for (const tw_value *value = body.values; value < body.values + body.value_count; value++)
            if (value->is_packed && !row->packs[b][value->use].storage)
                declare_pack(scope, row, (int)b, value->use);
    }
    const char *condition =
        row->is_packed ? tw_c_of_set(e->arena, row->is_packed, scope->context) : NULL;
    if (condition)
        tw_write_open(&e->out, "if (%s)", condition);
    TW_EACH (b, row->kernel->leaders)
        for (int u = 0; u < region->blocks[b].use_count; u++)
            if (row->packs[b][u].storage)
                fill_pack(scope, row, (int)b, u);
    if (condition)
        tw_write_close(&e->out);
}
