#include "loops/rewrite/plan/traits.h"

#include <isl/fixed_box.h>
#include <isl/ilp.h>
#include <isl/val.h>
#include <math.h>

/* Slopes are measured over a stretch that the usual divisors divide. */
enum { STRETCH = 840, NEARBY_CELLS = 16, SHORT_LOOP = 16 };

double tw_number_of(isl_val *value) {
    double number = isl_val_is_rat(value) == isl_bool_true        ? isl_val_get_d(value)
                    : isl_val_is_infty(value) == isl_bool_true    ? INFINITY
                    : isl_val_is_neginfty(value) == isl_bool_true ? -INFINITY
                                                                  : NAN;
    isl_val_free(value);
    return number;
}

static double lowest(isl_set *set, int dimension) {
    return tw_number_of(isl_set_dim_min_val(isl_set_copy(set), dimension));
}

/* Takes the set. Unlike shares of each range keep the point off the diagonals. */
static isl_point *find_typical(const tw_region *region, const tw_block *block, isl_set *set,
                               tw_traits *traits) {
    static const double shares[] = {0.53, 0.41, 0.61, 0.47};
    /* What a flag turns off at the likely sizes is not worth any tuning. */
    bool runs = isl_set_is_empty(set) == isl_bool_false;
    traits->instances = 1;
    for (int k = 0; k < block->depth; k++) {
        double low = lowest(set, k), high = tw_number_of(isl_set_dim_max_val(isl_set_copy(set), k));
        runs &= isfinite(high - low);
        traits->trips[k] = runs ? high - low + 1 : 1;
        if (!runs)
            continue;
        isl_set *loops =
            isl_set_project_out(isl_set_copy(set), isl_dim_set, k + 1, block->depth - k - 1);
        double stride = tw_number_of(isl_set_get_stride(loops, k));
        isl_set_free(loops);
        traits->instances *= ceil(traits->trips[k] / (stride > 1 ? stride : 1));
        long middle = (long)floor(low + shares[k % 4] * (high - low));
        set =
            isl_set_lower_bound_val(set, isl_dim_set, k, isl_val_int_from_si(region->isl, middle));
        set = isl_set_fix_val(set, isl_dim_set, k, isl_set_dim_min_val(isl_set_copy(set), k));
    }
    if (runs)
        return isl_set_sample_point(set);
    isl_set_free(set);
    return isl_set_sample_point(isl_set_copy(block->domain));
}

/* Of a domain in several pieces, such as a rim, the largest stands for all. */
static isl_point *measure_pieces(const tw_region *region, const tw_block *block,
                                 tw_traits *traits) {
    isl_set *all =
        isl_set_intersect_params(isl_set_copy(block->domain), isl_set_copy(region->likely));
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(all);
    int count = isl_basic_set_list_size(pieces);
    isl_point *typical =
        find_typical(region, block,
                     count > 1 ? isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, 0))
                               : isl_set_copy(all),
                     traits);
    double sum = traits->instances;
    for (int k = 1; k < count; k++) {
        tw_traits own = *traits;
        isl_point *point = find_typical(
            region, block, isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, k)), &own);
        sum += own.instances;
        bool is_larger = own.instances > traits->instances;
        isl_point_free(is_larger ? typical : point);
        typical = is_larger ? point : typical;
        *traits = is_larger ? own : *traits;
    }
    traits->density = sum;
    for (int k = 0; k < block->depth; k++)
        traits->density /= traits->trips[k];
    traits->density = fmin(traits->density, 1);
    traits->instances = sum;
    isl_basic_set_list_free(pieces);
    isl_set_free(all);
    return typical;
}

static void follow_start(isl_aff *start, int k, tw_row *counter) {
    bool is_tile = false;
    tw_row relative = *counter;
    for (int outer = 0; outer < k; outer++) {
        relative.of[outer] =
            0 - tw_number_of(isl_aff_get_coefficient_val(start, isl_dim_in, outer));
        is_tile |= fabs(relative.of[outer]) > 1;
    }
    if (is_tile && isl_aff_dim(start, isl_dim_div) == 0)
        *counter = relative;
}

static void find_counter(const tw_block *block, int k, tw_traits *traits) {
    traits->counters[k].of[k] = 1;
    isl_set *loops =
        isl_set_project_out(isl_set_copy(block->domain), isl_dim_set, k + 1, block->depth - k - 1);
    isl_map *values =
        isl_map_move_dims(isl_map_from_range(loops), isl_dim_in, 0, isl_dim_out, 0, k);
    isl_fixed_box *box = isl_map_get_range_simple_fixed_box_hull(values);
    if (isl_fixed_box_is_valid(box) == isl_bool_true) {
        isl_multi_val *sizes = isl_fixed_box_get_size(box);
        isl_multi_aff *starts = isl_fixed_box_get_offset(box);
        isl_aff *start = isl_multi_aff_get_at(starts, 0);
        traits->short_loops |=
            (unsigned)(tw_number_of(isl_multi_val_get_at(sizes, 0)) <= SHORT_LOOP) << k;
        follow_start(start, k, &traits->counters[k]);
        isl_aff_free(start);
        isl_multi_aff_free(starts);
        isl_multi_val_free(sizes);
    }
    isl_fixed_box_free(box);
    isl_map_free(values);
}

static double value_at(isl_aff *subscript, isl_point *point) {
    isl_aff *aligned = isl_aff_align_params(isl_aff_copy(subscript), isl_point_get_space(point));
    return tw_number_of(isl_aff_eval(aligned, isl_point_copy(point)));
}

static bool is_divided(isl_aff *subscript, int coordinate) {
    bool found = false;
    for (int k = 0; k < isl_aff_dim(subscript, isl_dim_div) && !found; k++) {
        isl_aff *inside = isl_aff_get_div(subscript, k);
        found = isl_aff_involves_dims(inside, isl_dim_in, coordinate, 1) != isl_bool_false;
        isl_aff_free(inside);
    }
    return found;
}

static void measure_subscript(isl_aff *subscript, isl_point *typical, int s, tw_use_traits *use) {
    use->typical[s] = value_at(subscript, typical);
    for (int k = 0; k < isl_aff_dim(subscript, isl_dim_in); k++) {
        use->slopes[s].of[k] = tw_number_of(isl_aff_get_coefficient_val(subscript, isl_dim_in, k));
        if (!is_divided(subscript, k))
            continue;
        isl_point *further = isl_point_add_ui(isl_point_copy(typical), isl_dim_set, k, STRETCH);
        use->slopes[s].of[k] = (value_at(subscript, further) - use->typical[s]) / STRETCH;
        use->uneven |= 1U << k;
        isl_point_free(further);
    }
}

static bool find_shift(const tw_use *use, const tw_use *first, int rank, double *shift) {
    if (use->array != first->array || use->offset != first->offset || use->bytes != first->bytes)
        return false;
    isl_multi_aff *gap =
        isl_multi_aff_sub(isl_multi_aff_copy(use->cell), isl_multi_aff_copy(first->cell));
    bool is_constant = true;
    for (int s = 0; s < rank && is_constant; s++) {
        isl_aff *part = isl_multi_aff_get_at(gap, s);
        is_constant = isl_aff_is_cst(part) == isl_bool_true;
        shift[s] = tw_number_of(isl_aff_get_constant_val(part));
        isl_aff_free(part);
    }
    isl_multi_aff_free(gap);
    return is_constant;
}

static void find_family(const tw_block *block, tw_use_traits *uses, int u, int rank) {
    for (int first = 0; first <= u; first++) {
        uses[u].family = first;
        if (uses[first].family == first &&
            find_shift(&block->uses[u], &block->uses[first], rank, uses[u].shift))
            return;
    }
}

static bool is_near(const tw_use_traits *use, const tw_use_traits *first, int rank, int depth) {
    for (int s = 0; s < rank; s++) {
        for (int k = 0; k < depth; k++)
            if (use->slopes[s].of[k] != first->slopes[s].of[k])
                return false;
        if (fabs(use->typical[s] - first->typical[s]) > NEARBY_CELLS)
            return false;
    }
    return true;
}

static void join_group(tw_arena *arena, const tw_block *block, tw_traits *traits, int u, int rank) {
    tw_group *group = traits->groups, *end = group + traits->group_count;
    while (group < end &&
           (block->uses[group->uses[0]].array != block->uses[u].array ||
            !is_near(&traits->uses[u], &traits->uses[group->uses[0]], rank, block->depth)))
        group++;
    if (group == end)
        group = TW_APPEND(arena, traits->groups, traits->group_count);
    *TW_APPEND(arena, group->uses, group->count) = u;
}

tw_traits tw_traits_of(const tw_region *region, const tw_block *block) {
    tw_traits traits = {.uses = TW_NEW(region->arena, tw_use_traits, block->use_count),
                        .groups = NULL,
                        .has_gaps = isl_set_involves_locals(block->domain) != isl_bool_false};
    traits.is_box = isl_set_is_box(block->domain) == isl_bool_true;
    isl_point *typical = measure_pieces(region, block, &traits);
    for (int k = 0; k < block->depth; k++)
        find_counter(block, k, &traits);
    for (int u = 0; u < block->use_count; u++) {
        int rank = region->arrays[block->uses[u].array].rank;
        for (int s = 0; s < rank; s++) {
            isl_aff *subscript = isl_multi_aff_get_at(block->uses[u].cell, s);
            measure_subscript(subscript, typical, s, &traits.uses[u]);
            isl_aff_free(subscript);
        }
        find_family(block, traits.uses, u, rank);
        join_group(region->arena, block, &traits, u, rank);
    }
    isl_point_free(typical);
    return traits;
}

double tw_count_instances(const tw_planner *planner, tw_bits blocks) {
    double sum = 0;
    TW_EACH (b, blocks)
        sum += planner->traits[b].instances;
    return sum;
}

int tw_heaviest(const tw_planner *planner, tw_bits blocks) {
    int heaviest = tw_first(blocks);
    TW_EACH (b, blocks)
        if (planner->traits[b].instances > planner->traits[heaviest].instances)
            heaviest = (int)b;
    return heaviest;
}

tw_bits tw_scratch_of(const tw_planner *planner, tw_bits blocks) {
    tw_bits used = 0;
    TW_EACH (b, blocks) {
        const tw_block *block = &planner->region->blocks[b];
        for (int u = 0; u < block->use_count; u++) {
            int number = planner->scratch_numbers[block->uses[u].array];
            used |= number < 0 ? 0 : tw_bit(number);
        }
    }
    return used;
}

tw_bits tw_shared_scratch(const tw_planner *planner, const tw_plan *sequence) {
    tw_bits seen = 0, shared = 0;
    for (int c = 0; c < sequence->child_count; c++) {
        tw_bits own = tw_scratch_of(planner, sequence->children[c]->blocks);
        shared |= seen & own;
        seen |= own;
    }
    return shared;
}
