/* Finding the runs of a row. Whatever is left out of them goes to the fringe, which is always
 * right, so each step here may err only towards smaller runs. */
#include "loops/rewrite/emit/kernel.h"

#include "loops/rewrite/plan/traits.h"

#include <isl/id.h>
#include <isl/space.h>

static int counter_position(const tw_kernel_row *row, isl_set *set) {
    return isl_set_find_dim_by_name(set, isl_dim_param, row->counter.name);
}

static isl_pw_aff *inner_value(const tw_kernel_row *row) {
    return row->origins[row->settings.order[row->kernel->axes.count - 1]];
}

isl_set *tw_copy_of(const tw_scope *scope, const tw_kernel_row *row, const tw_body *body,
                    int copy) {
    isl_set *set = isl_set_copy(scope->pinned[body->block]);
    for (int a = 0; a < row->kernel->axes.count; a++) {
        if (a != body->inner && row->settings.steps[a] == 1)
            continue;
        isl_pw_aff *value = tw_scaled(scope, row->origins[a], 1, body->offsets[copy][a]);
        set = isl_set_intersect(
            set, tw_between(scope, row->kernel->axes.items[a], body->block, value, value));
    }
    return set;
}

static bool is_corner(const tw_kernel_row *row, const tw_body *body, int copy) {
    for (int a = 0; a < row->kernel->axes.count; a++)
        if (body->offsets[copy][a] && body->offsets[copy][a] != row->settings.steps[a] - 1)
            return false;
    return true;
}

static isl_set *where_full(const tw_scope *scope, const tw_kernel_row *row, const tw_body *body) {
    isl_set *instances = scope->instances[body->block], *full = isl_set_copy(scope->context);
    bool is_convex = isl_set_n_basic_set(instances) <= 1;
    for (int copy = 0; copy < body->copy_count; copy++) {
        if (is_convex && !is_corner(row, body, copy))
            continue;
        isl_set *own =
            isl_set_intersect(isl_set_copy(instances), tw_copy_of(scope, row, body, copy));
        full = isl_set_coalesce(isl_set_intersect(full, isl_set_params(own)));
    }
    return full;
}

/* From the instances of a row's points to the cells of a use, with the counter as a parameter or,
 * for all the points at once, without. */
static isl_set *cells_at(const tw_scope *scope, const tw_kernel_row *row, int block, int u,
                         isl_set *points, bool at_once) {
    const tw_use *use = &scope->emitter->planner->region->blocks[block].uses[u];
    isl_set *instances =
        tw_between(scope, tw_inner_axis(row), block, inner_value(row), inner_value(row));
    instances = isl_set_intersect(instances, isl_set_copy(scope->instances[block]));
    instances = isl_set_intersect_params(instances, isl_set_copy(points));
    isl_set *cells =
        isl_set_apply(instances, isl_map_from_multi_aff(isl_multi_aff_copy(use->cell)));
    cells = isl_set_reset_tuple_id(cells);
    return at_once ? isl_set_eliminate(cells, isl_dim_param, counter_position(row, cells), 1)
                   : cells;
}

/* Takes the points, and gives back those outside another set, which it takes too. */
static isl_set *avoid(tw_runs *runs, isl_set *points, isl_set *trouble) {
    trouble = isl_set_intersect(isl_set_remove_divs(trouble), isl_set_copy(points));
    if (isl_set_is_empty(trouble) == isl_bool_true) {
        isl_set_free(trouble);
        return points;
    }
    runs->avoids_others = true;
    trouble = isl_set_gist(trouble, isl_set_copy(points));
    return isl_set_coalesce(isl_set_subtract(points, trouble));
}

/* Where two uses would meet, it is the one that moves that stays away. */
static isl_set *avoid_crossings(const tw_scope *scope, const tw_kernel_row *row,
                                const tw_body *body, tw_runs *runs, isl_set *points) {
    const tw_planner *planner = scope->emitter->planner;
    const tw_block *block = &planner->region->blocks[body->block];
    const tw_use_traits *traits = planner->traits[body->block].uses;
    for (int w = 0; w < block->use_count; w++) {
        for (int u = 0; u < block->use_count && block->uses[w].writes; u++) {
            if (!tw_share_bytes(&block->uses[w], &block->uses[u]) ||
                traits[w].family == traits[u].family || body->is_tangled[block->uses[w].array])
                continue;
            bool writer_moves = row->kernel->motions[body->block][w].moves >> body->inner & 1;
            isl_set *met =
                isl_set_intersect(cells_at(scope, row, body->block, w, points, !writer_moves),
                                  cells_at(scope, row, body->block, u, points, writer_moves));
            points = avoid(runs, points, isl_set_params(met));
        }
    }
    return points;
}

static isl_set *regular_points(const tw_scope *scope, const tw_kernel_row *row, const tw_body *body,
                               tw_runs *runs) {
    isl_set *points = where_full(scope, row, body);
    TW_EACH (other, row->kernel->blocks & ~tw_bit(body->block)) {
        isl_set *taken = tw_occupied(scope, tw_bit((int)other), tw_inner_axis(row),
                                     inner_value(row), inner_value(row));
        points = avoid(runs, points, isl_set_copy(taken));
    }
    points = avoid_crossings(scope, row, body, runs, points);
    if (row->is_packed)
        points = isl_set_intersect(points, isl_set_copy(row->is_packed));
    runs->avoids_others |= row->is_packed != NULL;
    return isl_set_coalesce(points);
}

isl_set *tw_without_counter(const tw_scope *scope, const tw_kernel_row *row, isl_set *points) {
    isl_set *rest =
        isl_set_eliminate(isl_set_copy(points), isl_dim_param, counter_position(row, points), 1);
    return tw_keep_set(scope->emitter->planner, isl_set_coalesce(rest));
}

static isl_set *as_values(const tw_kernel_row *row, isl_set *points) {
    isl_set *set = isl_set_from_params(isl_set_copy(points));
    set = isl_set_move_dims(set, isl_dim_set, 0, isl_dim_param, counter_position(row, points), 1);
    return tw_inner_axis(row)->descends ? isl_set_neg(set) : set;
}

bool tw_lies_before(const tw_kernel_row *row, isl_set *a, isl_set *b) {
    isl_map *late = isl_set_lex_ge_set(as_values(row, a), as_values(row, b));
    bool is_before = isl_map_is_empty(late) == isl_bool_true;
    isl_map_free(late);
    return is_before;
}

/* A run must be all the values between its bounds, wherever it has any. */
static bool make_run(const tw_scope *scope, const tw_kernel_row *row, const tw_body *body,
                     isl_set *points, tw_run *run) {
    *run = (tw_run){body, points, tw_without_counter(scope, row, points),
                    tw_range_of(scope, points, row->counter.name)};
    isl_set *spanned =
        isl_set_intersect(isl_set_copy(run->range.within), isl_set_copy(run->condition));
    bool is_exact = isl_set_is_subset(spanned, points) == isl_bool_true;
    isl_set_free(spanned);
    return is_exact;
}

static void place_run(const tw_kernel_row *row, tw_runs *runs, tw_run run) {
    int place = 0;
    while (place < runs->count && tw_lies_before(row, runs->items[place].points, run.points))
        place++;
    for (int k = place; k < runs->count; k++)
        if (!tw_lies_before(row, run.points, runs->items[k].points))
            return;
    for (int k = runs->count++; k > place; k--)
        runs->items[k] = runs->items[k - 1];
    runs->items[place] = run;
}

static void add_piece(const tw_scope *scope, const tw_kernel_row *row, const tw_body *body,
                      tw_runs *runs, isl_set *piece) {
    tw_run run;
    for (tw_run *old = runs->items; old < runs->items + runs->count; old++) {
        isl_set *both = isl_set_union(isl_set_copy(old->points), isl_set_copy(piece));
        tw_keep_set(scope->emitter->planner, both);
        if (old->body != body || !make_run(scope, row, body, both, &run))
            continue;
        bool fits = true;
        for (const tw_run *other = runs->items; other < runs->items + runs->count; other++)
            fits &= other == old || tw_lies_before(row, other < old ? other->points : both,
                                                   other < old ? both : other->points);
        if (fits) {
            *old = run;
            return;
        }
    }
    if (runs->count < TW_MAX_RUNS && make_run(scope, row, body, piece, &run))
        place_run(row, runs, run);
}

/* It has an equation more than the context has: it lies on a diagonal or an edge. */
static bool is_thin(const tw_scope *scope, isl_set *piece) {
    isl_set *own = isl_set_from_basic_set(isl_set_affine_hull(isl_set_copy(piece)));
    bool thin = isl_set_is_subset(scope->context, own) != isl_bool_true;
    isl_set_free(own);
    return thin;
}

static void add_runs(const tw_scope *scope, const tw_kernel_row *row, int block, tw_runs *runs) {
    tw_planner *planner = scope->emitter->planner;
    tw_body *body = TW_NEW(planner->arena, tw_body, 1);
    *body = tw_body_of(planner, row->kernel, &row->settings, block);
    isl_set *points = tw_keep_set(planner, regular_points(scope, row, body, runs));
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(points);
    int count = isl_basic_set_list_size(pieces), before = runs->count;
    for (int pass = 0; pass < 2 && runs->count == before; pass++) {
        for (int k = 0; k < count; k++) {
            isl_set *piece = isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, k));
            tw_keep_set(planner, piece);
            if (isl_set_is_empty(piece) == isl_bool_false &&
                (pass || count == 1 || !is_thin(scope, piece)))
                add_piece(scope, row, body, runs, piece);
        }
    }
    isl_basic_set_list_free(pieces);
}

tw_runs tw_find_runs(const tw_scope *scope, const tw_kernel_row *row) {
    tw_runs runs = {0};
    tw_bits left = row->kernel->leaders;
    while (left) {
        int block = tw_heaviest(scope->emitter->planner, left);
        add_runs(scope, row, block, &runs);
        left &= ~tw_bit(block);
    }
    return runs;
}
