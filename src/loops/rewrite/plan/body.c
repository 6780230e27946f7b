#include "loops/rewrite/plan/body.h"

#include "loops/rewrite/plan/basis.h"
#include "loops/rewrite/plan/traits.h"

#include <math.h>
#include <string.h>

typedef struct builder {
    const tw_planner *planner;
    const tw_block *block;
    const tw_use_traits *traits;
    const tw_motion *motions;
    const tw_settings *settings;
    int axis_count;
    unsigned varying; /* the innermost axis, and those that are jammed */
    tw_body body;
} builder;

tw_motion *tw_motions_of(const tw_planner *planner, int block, const tw_row *steps, int count) {
    const tw_block *own = &planner->region->blocks[block];
    tw_motion *motions = TW_NEW(planner->arena, tw_motion, own->use_count);
    for (int u = 0; u < own->use_count; u++) {
        const tw_use_traits *use = &planner->traits[block].uses[u];
        for (int a = 0; a < count; a++) {
            for (int s = 0; s < planner->region->arrays[own->uses[u].array].rank; s++) {
                motions[u].along[a][s] =
                    round(1e6 * tw_dot(&use->slopes[s], &steps[a], own->depth)) / 1e6;
                motions[u].moves |= (unsigned)(motions[u].along[a][s] != 0) << a;
            }
            for (int k = 0; k < own->depth; k++)
                motions[u].uneven |= (unsigned)(use->uneven >> k & 1 && steps[a].of[k] != 0) << a;
        }
        motions[u].moves |= motions[u].uneven;
    }
    return motions;
}

static int rank_of(const builder *b, int use) {
    return b->planner->region->arrays[b->block->uses[use].array].rank;
}

static void repeat_copies(builder *b, int axis) {
    tw_body *body = &b->body;
    int earlier = body->copy_count;
    body->copy_count *= b->settings->steps[axis];
    b->varying |= (unsigned)(body->copy_count > earlier) << axis;
    for (int c = earlier; c < body->copy_count; c++) {
        memcpy(body->offsets[c], body->offsets[c - earlier], sizeof *body->offsets);
        body->offsets[c][axis]++;
    }
}

/* In the order of the loops that they stand for. Where any order is legal, those that write one
 * cell come together, so that it is soon stored. */
static void list_copies(builder *b, const tw_axes *axes) {
    unsigned spreading = 0;
    for (int u = 0; u < b->block->use_count; u++)
        spreading |= b->block->uses[u].writes ? b->motions[u].moves : 0;
    for (int a = 0; a < axes->count; a++)
        spreading |= b->settings->steps[a] > 1 && !axes->items[a]->is_permutable ? ~0U : 0;
    b->body.copy_count = 1;
    b->varying = 1U << b->body.inner;
    for (unsigned pass = 0; pass < 2; pass++)
        for (int place = b->axis_count - 2; place >= 0; place--)
            if ((spreading >> b->settings->order[place] & 1) == pass)
                repeat_copies(b, b->settings->order[place]);
}

static double jam_reach(const builder *b, int use, int s) {
    double reach = 0;
    for (int a = 0; a < b->axis_count; a++)
        reach += fabs(b->motions[use].along[a][s]) * (b->settings->steps[a] - 1);
    return reach;
}

/* A guess, which only speed depends on: the new loops leave out every point where they meet. */
static bool seldom_meet(const builder *b, int first, int second) {
    for (int s = 0; s < rank_of(b, first); s++) {
        bool first_moves = b->motions[first].along[b->body.inner][s] != 0;
        bool second_moves = b->motions[second].along[b->body.inner][s] != 0;
        double gap = fabs(b->traits[first].typical[s] - b->traits[second].typical[s]);
        if (first_moves != second_moves ||
            (!first_moves && gap > jam_reach(b, first, s) + jam_reach(b, second, s)))
            return true;
    }
    return false;
}

static bool is_plain(const builder *b, int u) {
    const tw_use *use = &b->block->uses[u];
    return !use->is_hidden && use->type && !(b->motions[u].uneven & b->varying);
}

static bool tangle(const builder *b, int writer, int other) {
    const tw_use *uses = b->block->uses;
    if (!is_plain(b, writer) || !is_plain(b, other))
        return true;
    if (b->traits[writer].family == b->traits[other].family)
        return strcmp(uses[writer].type, uses[other].type) != 0;
    return !seldom_meet(b, writer, other);
}

static void find_tangles(builder *b) {
    const tw_use *uses = b->block->uses;
    for (int w = 0; w < b->block->use_count; w++)
        for (int u = 0; u < b->block->use_count && uses[w].writes; u++)
            if (tw_share_bytes(&uses[w], &uses[u]) && tangle(b, w, u))
                b->body.is_tangled[uses[w].array] = b->body.has_tangle = true;
}

/* An expanded array is laid out to suit its heaviest user. */
static double scratch_stride(const builder *b, int u) {
    const tw_use *use = &b->block->uses[u];
    int last = b->planner->last_dimensions[use->array];
    double stride = 0;
    for (int s = 0; s < rank_of(b, u); s++) {
        bool is_last = last < 0 ? stride == 0 : s == last;
        stride += b->motions[u].along[b->body.inner][s] * (double)use->bytes * (is_last ? 1 : 256);
    }
    return stride;
}

static double stride_of(const builder *b, int u) {
    const tw_array *array = &b->planner->region->arrays[b->block->uses[u].array];
    if (array->is_expanded)
        return scratch_stride(b, u);
    double stride = 0;
    for (int s = 0; s < array->rank; s++)
        stride += b->motions[u].along[b->body.inner][s] * (double)array->strides[s];
    return stride;
}

static bool may_be_packed(const builder *b, int u) {
    const tw_use *uses = b->block->uses;
    for (int w = 0; w < b->block->use_count; w++)
        if (uses[w].writes && b->traits[w].family == b->traits[u].family)
            return false;
    bool is_reused = b->motions[u].moves != (1U << b->axis_count) - 1;
    return is_reused && is_plain(b, u) && !b->motions[u].uneven && uses[u].is_certain &&
           !b->body.is_tangled[uses[u].array] &&
           !b->planner->region->arrays[uses[u].array].is_expanded;
}

static void set_pace(const builder *b, tw_value *value) {
    int u = value->use;
    unsigned inner = 1U << b->body.inner;
    double bytes = (double)b->block->uses[u].bytes;
    value->stride = stride_of(b, u);
    value->pace = !(b->motions[u].moves & inner)                                    ? TW_STILL
                  : fabs(value->stride) == bytes && !(b->motions[u].uneven & inner) ? TW_CONTIGUOUS
                                                                                    : TW_STRIDING;
    value->is_packed = value->pace == TW_STRIDING && b->settings->packs && may_be_packed(b, u);
    if (value->is_packed) {
        value->pace = TW_CONTIGUOUS;
        value->stride = bytes;
    }
}

static bool is_same_cell(const builder *b, const tw_value *a, const tw_value *c) {
    if (b->traits[a->use].family != b->traits[c->use].family ||
        b->block->uses[a->use].is_hidden != b->block->uses[c->use].is_hidden)
        return false;
    for (int axis = 0; axis < b->axis_count; axis++)
        if (b->motions[a->use].uneven >> axis & 1 &&
            b->body.offsets[a->copy][axis] != b->body.offsets[c->copy][axis])
            return false;
    for (int s = 0; s < rank_of(b, a->use); s++)
        if (fabs(a->shift[s] - c->shift[s]) > 1e-3)
            return false;
    return true;
}

static tw_value *value_for(builder *b, int copy, int u) {
    tw_body *body = &b->body;
    tw_value *value = body->values, *added = &body->values[body->value_count];
    *added = (tw_value){.use = u, .copy = copy, .needed_from = copy};
    for (int s = 0; s < rank_of(b, u); s++) {
        added->shift[s] = b->traits[u].shift[s];
        for (int a = 0; a < b->axis_count; a++)
            added->shift[s] += b->motions[u].along[a][s] * body->offsets[copy][a];
    }
    while (value < added && !is_same_cell(b, value, added))
        value++;
    if (value == added) {
        set_pace(b, value);
        body->value_count++;
    }
    return value;
}

static void add_touch(builder *b, int copy, int u) {
    const tw_use *use = &b->block->uses[u];
    tw_value *value = value_for(b, copy, u);
    b->body.value_of[copy * b->block->use_count + u] = (int)(value - b->body.values);
    value->touches++;
    value->last_copy = copy;
    value->is_loaded |= use->reads && value->copy == copy;
    value->is_written |= use->writes;
    value->is_certain |= use->is_certain || b->planner->region->arrays[use->array].is_expanded;
    value->may_be_held =
        value->is_certain && use->type && !use->is_hidden && !b->body.is_tangled[use->array];
    if (value->pace == TW_STILL && use->writes) {
        b->body.accumulates = true;
        b->body.only_reduces &= use->reduces && !use->is_integer && value->may_be_held;
    }
}

/* How many iterations after the first the other comes to its cell; 0 if it never does. */
static double lag_between(const builder *b, const tw_value *first, const tw_value *other) {
    const double *along = b->motions[first->use].along[b->body.inner];
    int rank = rank_of(b, first->use);
    double lag = 0;
    for (int s = 0; s < rank; s++)
        lag = along[s] != 0 ? (first->shift[s] - other->shift[s]) / along[s] : lag;
    for (int s = 0; s < rank; s++)
        if (fabs(first->shift[s] - other->shift[s] - round(lag) * along[s]) > 1e-3)
            return 0;
    return lag;
}

static void find_carried(builder *b) {
    tw_value *values = b->body.values, *end = values + b->body.value_count;
    for (tw_value *first = values; first < end; first++) {
        for (const tw_value *other = values; other < end; other++) {
            if (b->traits[first->use].family != b->traits[other->use].family)
                continue;
            double lag = lag_between(b, first, other);
            b->body.is_carried |= lag != 0 && first->is_written;
            b->body.recurs |= lag > 0 && first->is_written && other->is_loaded;
            if (lag == 1 && !first->is_written && other->copy < first->needed_from)
                first->needed_from = other->copy;
        }
    }
}

tw_body tw_body_of(const tw_planner *planner, const tw_plan *kernel, const tw_settings *settings,
                   int block) {
    builder b = {.planner = planner,
                 .block = &planner->region->blocks[block],
                 .traits = planner->traits[block].uses,
                 .motions = kernel->motions[block],
                 .settings = settings,
                 .axis_count = kernel->axes.count,
                 .body = {.block = block,
                          .inner = settings->order[kernel->axes.count - 1],
                          .only_reduces = true}};
    list_copies(&b, &kernel->axes);
    size_t touches = (size_t)b.body.copy_count * b.block->use_count;
    b.body.values = TW_NEW(planner->arena, tw_value, touches + 1);
    b.body.value_of = TW_NEW(planner->arena, int, touches);
    b.body.is_tangled = TW_NEW(planner->arena, bool, planner->region->array_count);
    find_tangles(&b);
    for (int copy = 0; copy < b.body.copy_count; copy++)
        for (int u = 0; u < b.block->use_count; u++)
            add_touch(&b, copy, u);
    find_carried(&b);
    return b.body;
}
