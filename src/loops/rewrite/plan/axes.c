#include "loops/rewrite/plan/axes.h"

#include "loops/rewrite/plan/sieve.h"
#include "loops/rewrite/plan/traits.h"

#include <isl/ilp.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>
#include <math.h>

/* Steeper skews make tiles too slanted to pay. */
enum { STEEPEST_SKEW = 12 };
enum { STEEPEST_BOUND = 2 };

typedef struct allowance {
    int links;
    unsigned long operations;
} allowance;

/* The scheduler's operations get dearer as its numbers grow, which they hardly do if all factors
 * are 1. A box with a loop for each face takes 50 links and 24000 operations. */
static const allowance WITH_UNIT_FACTORS = {80, 32000}, WITH_OTHER_FACTORS = {48, 8000};

static tw_axis *new_axis(tw_planner *planner) {
    int count = planner->region->block_count;
    tw_axis *axis = TW_NEW(planner->arena, tw_axis, 1);
    axis->values = TW_NEW(planner->arena, isl_pw_aff *, count);
    axis->rows = TW_NEW(planner->arena, tw_row, count);
    return axis;
}

/* Takes the value. */
static void set_value(tw_planner *planner, tw_axis *axis, int block, isl_aff *value) {
    for (int k = 0; k < planner->region->blocks[block].depth; k++)
        axis->rows[block].of[k] = tw_number_of(isl_aff_get_coefficient_val(value, isl_dim_in, k));
    axis->values[block] = tw_keep_function(planner, isl_pw_aff_from_aff(value));
}

/* A failure of isl counts as any sign. */
static unsigned char signs_along(const tw_axis *axis, const tw_link *link) {
    isl_map *pairs = isl_map_copy(link->pairs);
    isl_pw_aff *from = isl_pw_aff_copy(axis->values[link->dependence->from]);
    isl_pw_aff *to = isl_pw_aff_copy(axis->values[link->dependence->to]);
    pairs = isl_map_apply_domain(pairs, isl_map_from_pw_aff(from));
    isl_set *distances = isl_map_deltas(isl_map_apply_range(pairs, isl_map_from_pw_aff(to)));
    double least = tw_number_of(isl_set_dim_min_val(isl_set_copy(distances), 0));
    double most = tw_number_of(isl_set_dim_max_val(distances, 0));
    return (least >= 0 ? 0 : TW_BACKWARD) | (least > 0 || most < 0 ? 0 : TW_LEVEL) |
           (most <= 0 ? 0 : TW_FORWARD);
}

static void find_signs(tw_planner *planner, const tw_task *task, tw_axis *axis) {
    axis->sign_count = task->link_count;
    axis->signs = TW_NEW(planner->arena, unsigned char, task->link_count);
    axis->is_parallel = axis->is_permutable = true;
    for (int k = 0; k < task->link_count; k++) {
        unsigned char signs = signs_along(axis, &task->links[k]);
        bool is_reduction = task->links[k].dependence->is_reduction;
        axis->is_parallel &= signs == TW_LEVEL;
        axis->is_permutable &= is_reduction || !(signs & TW_BACKWARD);
        axis->signs[k] = signs | (is_reduction ? TW_ANY_ORDER : 0);
    }
}

static bool keeps_cells(const tw_region *region, tw_bits blocks, const tw_axis *axis, int array) {
    isl_map *values = NULL;
    TW_EACH (b, blocks) {
        const tw_block *block = &region->blocks[b];
        for (const tw_use *use = block->uses; use < block->uses + block->use_count; use++) {
            if (use->array != array)
                continue;
            isl_map *users = isl_map_from_multi_aff(isl_multi_aff_copy(use->cell));
            users = isl_map_reverse(isl_map_intersect_domain(users, isl_set_copy(block->domain)));
            isl_map *own = isl_map_from_pw_aff(isl_pw_aff_copy(axis->values[b]));
            own = isl_map_apply_range(users, own);
            values = values ? isl_map_union(values, own) : own;
        }
    }
    bool keeps = values && isl_map_is_single_valued(values) == isl_bool_true;
    isl_map_free(values);
    return keeps;
}

static bool are_equal(const tw_row *a, const tw_row *b) {
    for (int k = 0; k < TW_MAX_LOOP_DEPTH; k++)
        if (a->of[k] != b->of[k])
            return false;
    return true;
}

/* After the innermost of the heaviest block's counters that it moves with. */
static void name_axis(const tw_planner *planner, const tw_task *task, tw_axis *axis) {
    int heaviest = tw_heaviest(planner, task->blocks), terms = 0;
    const tw_block *block = &planner->region->blocks[heaviest];
    axis->name = "step";
    for (int k = 0; k < block->depth; k++) {
        double factor = axis->rows[heaviest].of[k];
        if (factor == 0)
            continue;
        terms++;
        axis->name = block->loops[k]->loop.iterator;
        axis->descends = (factor < 0) != block->loops[k]->loop.descends;
    }
    axis->is_skewed = terms > 1;
    for (int k = 0; k < block->depth; k++) {
        const tw_traits *traits = &planner->traits[heaviest];
        if (!are_equal(&axis->rows[heaviest], &traits->counters[k]))
            continue;
        axis->is_skewed = false;
        axis->is_short = traits->short_loops >> k & 1;
    }
    axis->descends &= !axis->is_skewed;
}

static const tw_axis *finish_axis(tw_planner *planner, const tw_task *task, tw_axis *axis) {
    const tw_region *region = planner->region;
    name_axis(planner, task, axis);
    find_signs(planner, task, axis);
    for (int a = 0; a < region->array_count; a++)
        if (region->arrays[a].is_expanded && keeps_cells(region, task->blocks, axis, a))
            axis->keeps |= tw_bit(planner->scratch_numbers[a]);
    return axis;
}

static bool is_fixed(const tw_planner *planner, const tw_task *task, const tw_axis *axis) {
    TW_EACH (b, task->blocks) {
        tw_basis basis;
        tw_fixed_basis(planner, task, (int)b, &basis);
        if (!tw_basis_spans(&basis, &axis->rows[b]))
            return false;
    }
    return true;
}

static bool share_loop(const tw_region *region, tw_bits blocks, int depth) {
    const tw_block *first = &region->blocks[tw_first(blocks)];
    TW_EACH (b, blocks)
        if (depth >= region->blocks[b].depth ||
            region->blocks[b].loops[depth] != first->loops[depth])
            return false;
    return true;
}

static isl_aff *value_of_row(const tw_block *block, const tw_row *row, int last) {
    isl_aff *value = isl_aff_zero_on_domain_space(isl_set_get_space(block->domain));
    for (int k = 0; k <= last; k++)
        value = isl_aff_set_coefficient_val(
            value, isl_dim_in, k, isl_val_int_from_si(isl_aff_get_ctx(value), (long)row->of[k]));
    return value;
}

tw_axes tw_source_axes(tw_planner *planner, const tw_task *task) {
    const tw_region *region = planner->region;
    const tw_row *counters = planner->traits[tw_heaviest(planner, task->blocks)].counters;
    tw_axes axes = {0};
    for (int depth = 0; share_loop(region, task->blocks, depth); depth++) {
        tw_axis *axis = new_axis(planner);
        TW_EACH (b, task->blocks)
            set_value(planner, axis, (int)b,
                      value_of_row(&region->blocks[b], &counters[depth], depth));
        /* Blocks that are shifted against each other may meet in different iterations. */
        bool is_idle = is_fixed(planner, task, axis);
        if (is_idle && !tw_is_single(task->blocks)) {
            find_signs(planner, task, axis);
            is_idle = axis->is_parallel;
        }
        if (!is_idle)
            axes.items[axes.count++] = finish_axis(planner, task, axis);
    }
    return axes;
}

static double steepest_factor(isl_constraint *constraint, enum isl_dim_type type) {
    double steepest = 0;
    for (int k = 0; k < isl_constraint_dim(constraint, type); k++)
        steepest = fmax(
            steepest, fabs(tw_number_of(isl_constraint_get_coefficient_val(constraint, type, k))));
    return steepest;
}

static bool is_gentle_bound(isl_constraint *inequality, const void *unused) {
    (void)unused;
    double of_counters = steepest_factor(inequality, isl_dim_set);
    return of_counters > 0 &&
           fmax(of_counters, steepest_factor(inequality, isl_dim_param)) <= STEEPEST_BOUND;
}

/* More pairs than there are, in a form that keeps the scheduler's numbers small. */
static isl_map *roughly(isl_map *pairs) {
    isl_set *wider = tw_sift(isl_map_wrap(isl_map_copy(pairs)), is_gentle_bound, NULL);
    return isl_set_unwrap(wider);
}

/* Null, or from the block's instances to their cells in the first use that never repeats one. */
static isl_map *streamed_cells(const tw_block *block, int array) {
    for (const tw_use *use = block->uses; use < block->uses + block->use_count; use++) {
        if (use->array != array || use->writes)
            continue;
        isl_map *cells = isl_map_from_multi_aff(isl_multi_aff_copy(use->cell));
        cells = isl_map_intersect_domain(cells, isl_set_copy(block->domain));
        if (isl_map_is_injective(cells) == isl_bool_true)
            return cells;
        isl_map_free(cells);
    }
    return NULL;
}

/* Nests of a run that only read one array have no dependence to draw them together. */
static isl_union_map *shared_reads(const tw_region *region, tw_bits blocks) {
    isl_union_map *pairs = isl_union_map_empty_ctx(region->isl);
    for (int a = 0; a < region->array_count && region->script->is_run; a++) {
        isl_map *before = NULL;
        TW_EACH (b, region->is_written[region->arrays[a].variable] ? 0 : blocks) {
            isl_map *cells = streamed_cells(&region->blocks[b], a);
            if (cells && before)
                pairs = isl_union_map_add_map(
                    pairs, isl_map_apply_range(before, isl_map_reverse(isl_map_copy(cells))));
            before = cells ? cells : before;
        }
        isl_map_free(before);
    }
    return pairs;
}

static isl_schedule_constraints *constraints_of(const tw_region *region, const tw_task *task) {
    isl_union_set *domain = isl_union_set_empty_ctx(region->isl);
    isl_union_map *ordered = isl_union_map_empty_ctx(region->isl);
    TW_EACH (b, task->blocks)
        domain = isl_union_set_add_set(domain, isl_set_copy(region->blocks[b].domain));
    for (int k = 0; k < task->link_count; k++)
        if (!task->links[k].dependence->is_reduction)
            ordered = isl_union_map_add_map(ordered, roughly(task->links[k].pairs));
    isl_schedule_constraints *constraints = isl_schedule_constraints_on_domain(domain);
    constraints = isl_schedule_constraints_set_context(constraints, isl_set_copy(region->context));
    constraints = isl_schedule_constraints_set_proximity(
        constraints,
        isl_union_map_union(shared_reads(region, task->blocks), isl_union_map_copy(ordered)));
    return isl_schedule_constraints_set_validity(constraints, ordered);
}

static isl_stat check_unit_factors(isl_constraint *constraint, void *unused) {
    (void)unused;
    double steepest =
        fmax(steepest_factor(constraint, isl_dim_in), steepest_factor(constraint, isl_dim_out));
    bool are_units = fmax(steepest, steepest_factor(constraint, isl_dim_param)) <= 1;
    isl_constraint_free(constraint);
    return are_units ? isl_stat_ok : isl_stat_error;
}

static isl_stat check_piece(isl_basic_map *piece, void *unused) {
    piece = isl_basic_map_remove_divs(piece);
    isl_stat result = isl_basic_map_foreach_constraint(piece, check_unit_factors, unused);
    isl_basic_map_free(piece);
    return result;
}

static allowance allowance_for(const tw_task *task) {
    for (int k = 0; k < task->link_count; k++)
        if (isl_map_foreach_basic_map(task->links[k].pairs, check_piece, NULL) != isl_stat_ok)
            return WITH_OTHER_FACTORS;
    return WITH_UNIT_FACTORS;
}

/* The outermost band, or null. Running out of operations is no error of the nest. */
static isl_multi_union_pw_aff *outer_band(const tw_region *region, const tw_task *task) {
    isl_ctx *isl = region->isl;
    allowance most = allowance_for(task);
    if (task->link_count > most.links)
        return NULL;
    isl_schedule_constraints *constraints = constraints_of(region, task);
    if (isl_ctx_last_error(isl) != isl_error_none) {
        isl_schedule_constraints_free(constraints);
        return NULL;
    }
    isl_options_set_schedule_whole_component(isl, 1);
    isl_options_set_schedule_max_coefficient(isl, STEEPEST_SKEW);
    isl_options_set_schedule_treat_coalescing(isl, 0);
    unsigned long allowed = isl_ctx_get_max_operations(isl);
    isl_ctx_reset_operations(isl);
    isl_ctx_set_max_operations(isl, most.operations);
    isl_schedule *schedule = isl_schedule_constraints_compute_schedule(constraints);
    isl_ctx_set_max_operations(isl, allowed);
    isl_ctx_reset_operations(isl);
    isl_schedule_node *node = isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
    isl_multi_union_pw_aff *band = isl_schedule_node_get_type(node) == isl_schedule_node_band
                                       ? isl_schedule_node_band_get_partial_schedule(node)
                                       : NULL;
    isl_schedule_node_free(node);
    isl_schedule_free(schedule);
    isl_ctx_reset_error(isl);
    return band;
}

static isl_stat take_piece(isl_set *domain, isl_aff *piece, void *result) {
    isl_set_free(domain);
    isl_aff_free(*(isl_aff **)result);
    *(isl_aff **)result = piece;
    return isl_stat_ok;
}

/* Null unless it is plainly affine for every block. */
static tw_axis *axis_of_member(tw_planner *planner, const tw_task *task, isl_union_pw_aff *member) {
    tw_axis *axis = new_axis(planner);
    TW_EACH (b, task->blocks) {
        isl_space *space = isl_set_get_space(planner->region->blocks[b].domain);
        space = isl_space_add_dims(isl_space_from_domain(space), isl_dim_out, 1);
        isl_pw_aff *value = isl_union_pw_aff_extract_pw_aff(member, space);
        isl_aff *piece = NULL;
        isl_pw_aff_foreach_piece(value, take_piece, &piece);
        isl_pw_aff_free(value);
        if (!piece || isl_aff_dim(piece, isl_dim_div)) {
            isl_aff_free(piece);
            return NULL;
        }
        set_value(planner, axis, (int)b, piece);
    }
    return axis;
}

tw_axes tw_scheduled_axes(tw_planner *planner, const tw_task *task) {
    isl_multi_union_pw_aff *band = outer_band(planner->region, task);
    tw_axes axes = {0};
    tw_task taken = *task;
    for (int k = 0; band && k < isl_multi_union_pw_aff_size(band); k++) {
        isl_union_pw_aff *member = isl_multi_union_pw_aff_get_at(band, k);
        tw_axis *axis = axis_of_member(planner, task, member);
        isl_union_pw_aff_free(member);
        if (axis && taken.fixed.count < TW_MAX_AXES && !is_fixed(planner, &taken, axis) &&
            finish_axis(planner, task, axis)->is_permutable)
            axes.items[axes.count++] = taken.fixed.items[taken.fixed.count++] = axis;
    }
    isl_multi_union_pw_aff_free(band);
    return axes;
}

const tw_axis *tw_axis_sum(tw_planner *planner, const tw_task *task, const tw_axis *a,
                           const tw_axis *b) {
    tw_axis *sum = new_axis(planner);
    TW_EACH (block, task->blocks) {
        isl_pw_aff *value =
            isl_pw_aff_add(isl_pw_aff_copy(a->values[block]), isl_pw_aff_copy(b->values[block]));
        set_value(planner, sum, (int)block, isl_pw_aff_as_aff(value));
    }
    return finish_axis(planner, task, sum);
}

static bool only_runs_backward(const tw_axis *axis) {
    for (int k = 0; k < axis->sign_count; k++)
        if (axis->signs[k] & TW_FORWARD)
            return false;
    return !axis->is_parallel;
}

const tw_axis *tw_reversed_axis(tw_planner *planner, const tw_task *task, tw_axes source) {
    for (int k = 1; k < source.count; k++) {
        if (!only_runs_backward(source.items[k]))
            continue;
        tw_axis *reversed = new_axis(planner);
        TW_EACH (b, task->blocks) {
            isl_pw_aff *value = isl_pw_aff_neg(isl_pw_aff_copy(source.items[k]->values[b]));
            set_value(planner, reversed, (int)b, isl_pw_aff_as_aff(value));
        }
        return finish_axis(planner, task, reversed);
    }
    return NULL;
}
