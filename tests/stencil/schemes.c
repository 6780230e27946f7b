#include "schemes.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "base/real.h"

#include <stdlib.h>
#include <string.h>

#define EACH_AXIS for (int axis = 0; axis < 3; axis++)
#define EACH_POINT(at, first, end)                                                                 \
    for ((at)[2] = (first)[2]; (at)[2] < (end)[2]; (at)[2]++)                                      \
        for ((at)[1] = (first)[1]; (at)[1] < (end)[1]; (at)[1]++)                                  \
            for ((at)[0] = (first)[0]; (at)[0] < (end)[0]; (at)[0]++)

/* Weights are powers of two, so that it does not matter whether a product is fused with a sum. */
static double forcing(int64_t step, int64_t x, int64_t y, int64_t z) {
    return (double)((step + 2 * x + 3 * y + 5 * z) % 7) / 8;
}

#define DEFINE_FOLLOWER(kind, name, real)                                                          \
    kind(name, real) {                                                                             \
        const stage_recipe *r = TW_DATA;                                                           \
        const int64_t at[3] = {TW_X, TW_Y, TW_Z};                                                  \
        real sum = (real)forcing(TW_STEP, TW_X, TW_Y, TW_Z);                                       \
        for (const term *t = r->terms; t < r->terms + r->term_count; t++) {                        \
            const bool summed = t == r->terms && r->summed_axis >= 0;                              \
            for (int64_t index = 0; index < (summed ? r->summed_size : 1); index++) {              \
                int64_t d[3] = {t->offsets[0], t->offsets[1], t->offsets[2]};                      \
                if (summed)                                                                        \
                    d[r->summed_axis] = index - at[r->summed_axis];                                \
                sum += (real)t->weight * (t->level == NOW ? TW_NOW(t->field, d[0], d[1], d[2])     \
                                          : t->level == NEXT                                       \
                                              ? TW_NEXT(t->field, d[0], d[1], d[2])                \
                                              : TW_PREVIOUS(t->field, d[0], d[1], d[2]));          \
            }                                                                                      \
        }                                                                                          \
        TW_OUT(r->out) = r->accumulates ? TW_NEXT(r->out) / 2 + sum : sum;                         \
    }

DEFINE_FOLLOWER(TW_STAGE, follow_in_double, double)
DEFINE_FOLLOWER(TW_STAGE, follow_in_float, float)
DEFINE_FOLLOWER(TW_POINT_STAGE, visit_in_double, double)
DEFINE_FOLLOWER(TW_POINT_STAGE, visit_in_float, float)

static int below(uint64_t *state, int bound) { return (int)tw_random_below(state, bound); }

static int array_of(const random_scheme *r, int field, int level) {
    return level == NOW ? 0 : level == PREVIOUS ? 1 : r->level_counts[field] - 1;
}

void *cell_of(const random_scheme *r, int field, int array, const int64_t at[3]) {
    const tw_field *f = &r->scheme.fields[field];
    const int64_t index = at[0] * f->strides[0] + at[1] * f->strides[1] + at[2] * f->strides[2];
    return (char *)f->levels[array] + index * (r->precision == TW_SINGLE ? 4 : 8);
}

/* Mostly with x fastest; sometimes with the axes in another order, reversed, or spread out. */
static void make_field(random_scheme *r, int number, uint64_t *state) {
    tw_field *field = &r->scheme.fields[number];
    const bool odd = below(state, 5) == 0;
    const int turn = odd ? below(state, 3) : 0, bytes = r->precision == TW_SINGLE ? 4 : 8;
    int64_t stride = 1 + (odd && below(state, 2)), start = 0;
    for (int place = 0; place < 3; place++) {
        const int axis = (place + turn) % 3;
        const bool reversed = odd && below(state, 3) == 0;
        field->strides[axis] = reversed ? -stride : stride;
        start += reversed * stride * (r->size[axis] - 1);
        stride *= r->size[axis] + (below(state, 4) == 0);
    }
    r->level_counts[number] = 1 + below(state, 3);
    for (int array = 0; array < r->level_counts[number]; array++) {
        r->blocks[number][array] = malloc(stride * bytes);
        field->levels[array] = (char *)r->blocks[number][array] + start * bytes;
        for (int64_t at = 0; at < stride; at++)
            tw_store_real(r->blocks[number][array], r->precision, at, tw_random_unit(state));
    }
}

/* What the stage writes, it reads only at its own point. */
static void make_term(const random_scheme *r, const stage_recipe *recipe, term *t,
                      uint64_t *state) {
    t->field = below(state, r->field_count), t->level = below(state, 3);
    if (t->level == PREVIOUS && r->level_counts[t->field] == 1)
        t->level = NOW;
    t->weight = below(state, 2) ? 0.125 : -0.0625;
    const bool written =
        t->field == recipe->out && array_of(r, t->field, t->level) == array_of(r, t->field, NEXT);
    const int reach = 1 + (below(state, 4) == 0) * 2;
    EACH_AXIS {
        const int most = written || !r->scheme.size[axis] ? 0 : (int)tw_min(reach, r->size[axis]);
        t->offsets[axis] = below(state, 2) ? below(state, 2 * most + 1) - most : 0;
    }
}

static void make_stage(random_scheme *r, int number, uint64_t *state) {
    stage_recipe *recipe = &r->recipes[number];
    tw_stage *stage = &r->scheme.stages[number];
    *stage = (tw_stage){.update = r->precision == TW_SINGLE ? follow_in_float : follow_in_double,
                        .data = recipe};
    *recipe = (stage_recipe){below(state, r->field_count), 1 + below(state, MOST_TERMS), -1,
                             .accumulates = below(state, 4) == 0};
    for (int t = 0; t < recipe->term_count; t++)
        make_term(r, recipe, &recipe->terms[t], state);
    const int kind = below(state, 12), axis = below(state, 3);
    if (kind == 0 && r->level_counts[recipe->out] == 1) {
        stage->update = r->precision == TW_SINGLE ? visit_in_float : visit_in_double;
        stage->points = (const int64_t(*)[3])recipe->points,
        stage->point_count = 1 + below(state, MOST_POINTS);
        for (int at = 0; at < 3 * stage->point_count; at++)
            recipe->points[at / 3][at % 3] = tw_random_below(state, r->size[at % 3]);
    } else if (kind <= 2) {
        const int64_t first = tw_random_below(state, r->size[axis]);
        stage->ranges[axis] = (tw_range){first - (kind == 2) * r->size[axis],
                                         1 + tw_random_below(state, r->size[axis] - first)};
    } else if (kind == 3 && recipe->terms[0].field != recipe->out && r->size[axis] > 8 &&
               r->size[axis] < 20) {
        recipe->summed_axis = axis, recipe->summed_size = r->size[axis];
        recipe->terms[0].weight /= 16;
        for (term *t = recipe->terms; t < recipe->terms + recipe->term_count; t++)
            t->offsets[axis] *= t->field != recipe->terms[0].field;
    }
}

static bool leaves_rim(const random_scheme *r, int number, int axis) {
    const tw_stage *stage = &r->scheme.stages[number];
    return !stage->points && !stage->ranges[axis].count && r->scheme.boundaries[axis] == TW_FIXED;
}

static void find_box(const random_scheme *r, int number, int64_t first[3], int64_t end[3]) {
    const stage_recipe *recipe = &r->recipes[number];
    EACH_AXIS {
        const tw_range range = r->scheme.stages[number].ranges[axis];
        first[axis] = (range.first + r->size[axis]) % r->size[axis];
        end[axis] = range.count ? first[axis] + range.count : r->size[axis];
        for (int t = 0; t < recipe->term_count && leaves_rim(r, number, axis); t++) {
            first[axis] = tw_max(first[axis], -recipe->terms[t].offsets[axis]);
            end[axis] = tw_min(end[axis], r->size[axis] - recipe->terms[t].offsets[axis]);
        }
    }
}

/* A stage whose rim would take all points is refused. */
static void keep_some_points(random_scheme *r, int number) {
    int64_t first[3], end[3];
    find_box(r, number, first, end);
    EACH_AXIS {
        if (first[axis] >= end[axis])
            r->scheme.stages[number].ranges[axis].count = r->size[axis];
    }
}

void scheme_make(random_scheme *r, uint64_t seed) {
    static const int longest[3][3] = {{300}, {70, 50}, {24, 20, 22}};
    uint64_t state = tw_mix(seed);
    *r = (random_scheme){.precision = below(&state, 2),
                         .field_count = 1 + below(&state, MOST_FIELDS),
                         .stage_count = 1 + below(&state, MOST_STAGES)};
    const int axes = 1 + below(&state, 3);
    EACH_AXIS {
        r->scheme.size[axis] = axis < axes ? 1 + below(&state, longest[axes - 1][axis]) : 0;
        r->size[axis] = tw_max(r->scheme.size[axis], 1);
        r->scheme.boundaries[axis] = below(&state, 3);
    }
    r->scheme.step = below(&state, 5);
    for (int field = 0; field < r->field_count; field++)
        make_field(r, field, &state);
    for (int stage = 0; stage < r->stage_count; stage++)
        make_stage(r, stage, &state), keep_some_points(r, stage);
}

void scheme_free(random_scheme *r) {
    for (int at = 0; at < 3 * MOST_FIELDS; at++)
        free(r->blocks[at / 3][at % 3]);
}

static double value_at(const random_scheme *r, int field, int level, const int64_t at[3]) {
    int64_t inside[3];
    EACH_AXIS {
        const int64_t size = r->size[axis];
        inside[axis] = r->scheme.boundaries[axis] == TW_PERIODIC ? (at[axis] + size) % size
                                                                 : tw_clamp(at[axis], 0, size - 1);
    }
    return tw_load_real(cell_of(r, field, array_of(r, field, level), inside), r->precision, 0);
}

/* A sum of two floats that is made in double precision and then rounded is the float sum. */
static double rounded(const random_scheme *r, double value) {
    return r->precision == TW_SINGLE ? (float)value : value;
}

static void update_plainly(const random_scheme *r, const stage_recipe *recipe,
                           const int64_t at[3]) {
    double sum = forcing(r->scheme.step, at[0], at[1], at[2]);
    for (const term *t = recipe->terms; t < recipe->terms + recipe->term_count; t++) {
        const bool summed = t == recipe->terms && recipe->summed_axis >= 0;
        for (int64_t index = 0; index < (summed ? recipe->summed_size : 1); index++) {
            int64_t from[3];
            EACH_AXIS from[axis] =
                summed && axis == recipe->summed_axis ? index : at[axis] + t->offsets[axis];
            sum = rounded(r, sum + t->weight * value_at(r, t->field, t->level, from));
        }
    }
    if (recipe->accumulates)
        sum += value_at(r, recipe->out, NEXT, at) / 2;
    tw_store_real(cell_of(r, recipe->out, array_of(r, recipe->out, NEXT), at), r->precision, 0,
                  sum);
}

/* The stage count, if there is none. */
static int first_writer(const random_scheme *r, int field) {
    int stage = 0;
    while (stage < r->stage_count && r->recipes[stage].out != field)
        stage++;
    return stage;
}

/* Which of a field's writers cover a point, and whether any leaves it out as a fixed rim. */
static unsigned writers_at(const random_scheme *r, int field, const int64_t at[3], bool *in_rim) {
    unsigned writers = 0;
    *in_rim = false;
    for (int stage = 0; stage < r->stage_count; stage++) {
        int64_t first[3], end[3];
        if (r->recipes[stage].out != field)
            continue;
        find_box(r, stage, first, end);
        bool inside = true;
        EACH_AXIS {
            const bool along = at[axis] >= first[axis] && at[axis] < end[axis];
            inside &= along, *in_rim |= !along && leaves_rim(r, stage, axis);
        }
        writers |= (unsigned)inside << stage;
    }
    return writers;
}

static void copy_from_now(const random_scheme *r, int field, int array, const int64_t at[3]) {
    tw_store_real(cell_of(r, field, array, at), r->precision, 0, value_at(r, field, NOW, at));
}

/* Returns whether the field's fixed rim is to be carried into each step's result. */
static bool copy_unwritten(const random_scheme *r, int field) {
    int64_t at[3];
    unsigned on_rim = 0;
    EACH_POINT(at, (int64_t[3]){0}, r->size) {
        bool in_rim;
        const unsigned writers = writers_at(r, field, at, &in_rim);
        on_rim |= in_rim ? writers : 0;
        for (int array = 1; array < r->level_counts[field] && !writers; array++)
            copy_from_now(r, field, array, at);
    }
    bool reads_previous = false;
    for (int stage = 0; stage < r->stage_count; stage++) {
        const stage_recipe *recipe = &r->recipes[stage];
        for (const term *t = recipe->terms; t < recipe->terms + recipe->term_count; t++)
            reads_previous |= (on_rim >> stage & 1) && t->field == field && t->level == PREVIOUS;
    }
    return on_rim && r->level_counts[field] > 1 + reads_previous;
}

static void carry_rim(const random_scheme *r, int field) {
    int64_t at[3];
    EACH_POINT(at, (int64_t[3]){0}, r->size) {
        bool in_rim;
        writers_at(r, field, at, &in_rim);
        if (in_rim)
            copy_from_now(r, field, array_of(r, field, NEXT), at);
    }
}

void sweep_plainly(random_scheme *r, int64_t steps) {
    bool carried[MOST_FIELDS] = {0};
    for (int field = 0; field < r->field_count && steps; field++)
        carried[field] = first_writer(r, field) < r->stage_count && copy_unwritten(r, field);
    for (; steps > 0; steps--, r->scheme.step++) {
        for (int number = 0; number < r->stage_count; number++) {
            const tw_stage *stage = &r->scheme.stages[number];
            int64_t at[3], first[3], end[3];
            find_box(r, number, first, end);
            const int out = r->recipes[number].out;
            if (carried[out] && number == first_writer(r, out))
                carry_rim(r, out);
            for (int64_t point = 0; point < stage->point_count; point++)
                update_plainly(r, &r->recipes[number], stage->points[point]);
            if (!stage->points)
                EACH_POINT(at, first, end) update_plainly(r, &r->recipes[number], at);
        }
        for (int field = 0; field < r->field_count; field++) {
            if (first_writer(r, field) == r->stage_count)
                continue;
            void **levels = r->scheme.fields[field].levels,
                 *next = levels[r->level_counts[field] - 1];
            memmove(levels + 1, levels, (r->level_counts[field] - 1) * sizeof *levels);
            levels[0] = next;
        }
    }
}

bool have_same_bits(const random_scheme *one, const random_scheme *other) {
    int64_t at[3];
    bool same = one->scheme.step == other->scheme.step;
    for (int field = 0; field < one->field_count; field++)
        for (int array = 0; array < one->level_counts[field]; array++)
            EACH_POINT(at, (int64_t[3]){0}, one->size)
    same &= !memcmp(cell_of(one, field, array, at), cell_of(other, field, array, at),
                    one->precision == TW_SINGLE ? 4 : 8);
    return same;
}

tw_stencil_options random_tiling(uint64_t *state) {
    if (below(state, 4) == 0)
        return (tw_stencil_options){0};
    return (tw_stencil_options){.tile_steps = 1 + below(state, below(state, 2) ? 3 : 12),
                                .tile = {below(state, 20), below(state, 9), below(state, 5)}};
}
