/* Runs the groups of sweep_format.h. */
#include "solve/sweep_format.h"

#include "simd/quad.h"

enum { PREFETCH_VALUES = 512, PREFETCH_ROWS = 48 };

typedef int32_t wide_distance __attribute__((aligned(2), may_alias));

typedef struct stream {
    const int32_t *rows;
    const real *scales;
    const float *values;
    const int16_t *distances;
    const real *in;
    real *out;
    bool is_backward, is_large;
} stream;

TW_INLINE quad quad_of(real a, real b, real c, real d) {
    return quad_load((const real[]){a, b, c, d}, 4);
}

TW_INLINE quad load_values(const float *v) { return quad_of(v[0], v[1], v[2], v[3]); }

/* Hides how the pointer was made, or the compiler adds its parts anew for every load. */
TW_INLINE real *origin_of(const stream *s, int64_t row) {
    real *origin = s->out + row;
    __asm__("" : "+r"(origin));
    return origin;
}

TW_INLINE real known(const real *origin, const int16_t *distances, int64_t at, bool wide) {
    return origin[wide ? ((const wide_distance *)distances)[at] : distances[at]];
}

TW_INLINE quad scale(const stream *s, int part, quad in) {
    return s->is_backward ? quad_mul(in, quad_load(s->scales + 4 * part, 4)) : in;
}

/* Levels jump about in the vectors, where the hardware does not see the next rows coming. */
TW_INLINE void prefetch_rows(const stream *s, int count) {
    TW_UNROLL
    for (int i = 0; i < count; i++) {
        int64_t row = s->rows[PREFETCH_ROWS + i];
        __builtin_prefetch(s->out + row, 1);
        if (!s->is_backward)
            __builtin_prefetch(s->in + row);
    }
}

TW_INLINE void finish_group(stream *s, int listed_rows, int64_t height) {
    if (s->is_large)
        prefetch_rows(s, listed_rows);
    s->rows += listed_rows;
    if (s->is_backward)
        s->scales += height;
}

TW_INLINE void prefetch_steps(const stream *s) {
    __builtin_prefetch(s->values + PREFETCH_VALUES);
    __builtin_prefetch(s->distances + PREFETCH_VALUES);
}

TW_INLINE void run_row(stream *s, int64_t steps, bool wide) {
    real *out = origin_of(s, *s->rows);
    real sum = s->in[*s->rows] * (s->is_backward ? *s->scales : 1), other = 0;
    int64_t at = 0;
    /* The last step usually needs the row just before, so it comes after all other sums. */
    for (; at + 2 < steps; at += 2) {
        sum += s->values[at] * known(out, s->distances, at, wide);
        other += s->values[at + 1] * known(out, s->distances, at + 1, wide);
    }
    sum += other;
    for (; at < steps; at++)
        sum += s->values[at] * known(out, s->distances, at, wide);
    *out = sum;
    s->values += steps;
    s->distances += steps << wide;
    finish_group(s, 1, 1);
}

TW_INLINE void run_slice(stream *s, int64_t steps, int parts, bool wide) {
    quad sums[2];
    real *out[2][4];
    TW_UNROLL
    for (int part = 0; part < parts; part++) {
        const int32_t *rows = s->rows + 4 * part;
        sums[part] =
            scale(s, part, quad_of(s->in[rows[0]], s->in[rows[1]], s->in[rows[2]], s->in[rows[3]]));
        TW_UNROLL
        for (int lane = 0; lane < 4; lane++)
            out[part][lane] = origin_of(s, rows[lane]);
    }
    for (; steps > 0; steps--) {
        prefetch_steps(s);
        TW_UNROLL
        for (int part = 0; part < parts; part++) {
            const int16_t *at = s->distances;
            quad x = quad_of(known(out[part][0], at, 0, wide), known(out[part][1], at, 1, wide),
                             known(out[part][2], at, 2, wide), known(out[part][3], at, 3, wide));
            sums[part] = quad_fma(load_values(s->values), x, sums[part]);
            s->values += 4;
            s->distances += 4 << wide;
        }
    }
    TW_UNROLL
    for (int part = 0; part < parts; part++) {
        real lanes[4];
        quad_store(lanes, sums[part], 4);
        TW_UNROLL
        for (int lane = 0; lane < 4; lane++)
            *out[part][lane] = lanes[lane];
    }
    finish_group(s, 4 * parts, 4 * parts);
}

/* Lanes past the height read the next step's values, and are dropped. */
TW_INLINE void add_column(stream *s, real x, int height, quad *sums) {
    const int parts = (height + 3) / 4;
    TW_UNROLL
    for (int part = 0; part < parts; part++)
        sums[part] = quad_fma(load_values(s->values + 4 * part), quad_set(x), sums[part]);
    s->values += height;
}

TW_INLINE int part_height(int height, int part) {
    return height - 4 * part < 4 ? height - 4 * part : 4;
}

TW_INLINE void run_node(stream *s, int64_t steps, int height, bool wide) {
    const int parts = (height + 3) / 4;
    real *out = origin_of(s, *s->rows);
    quad sums[2], others[2] = {quad_zero(), quad_zero()};
    TW_UNROLL
    for (int part = 0; part < parts; part++)
        sums[part] =
            scale(s, part, quad_load(s->in + *s->rows + 4 * part, part_height(height, part)));
    int64_t at = 0;
    for (; at + 1 < steps; at += 2) {
        __builtin_prefetch(s->values + PREFETCH_VALUES);
        add_column(s, known(out, s->distances, at, wide), height, others);
        add_column(s, known(out, s->distances, at + 1, wide), height, sums);
    }
    if (at < steps)
        add_column(s, known(out, s->distances, at, wide), height, others);
    s->distances += steps << wide;

    TW_UNROLL
    for (int part = 0; part < parts; part++)
        sums[part] = quad_add(sums[part], others[part]);
    TW_UNROLL
    for (int i = 0; i < height; i++) {
        int lane = s->is_backward ? height - 1 - i : i;
        real lanes[4];
        quad_store(lanes, sums[lane / 4], 4);
        out[lane] = lanes[lane % 4];
        if (i < height - 1)
            add_column(s, lanes[lane % 4], height, sums);
    }
    finish_group(s, 1, height);
}

#define NODE_CASE(height)                                                                          \
    case height:                                                                                   \
        run_node(s, group.steps, height, wide);                                                    \
        break

TW_INLINE void run_group(stream *s, tw_group group, bool wide) {
    if (group.kind == TW_GROUP_SLICE && group.height > 4)
        run_slice(s, group.steps, 2, wide);
    else if (group.kind == TW_GROUP_SLICE)
        run_slice(s, group.steps, 1, wide);
    else if (group.kind == TW_GROUP_ROW)
        run_row(s, group.steps, wide);
    else
        switch (group.height) {
            NODE_CASE(2);
            NODE_CASE(3);
            NODE_CASE(4);
            NODE_CASE(5);
            NODE_CASE(6);
            NODE_CASE(7);
            NODE_CASE(8);
        }
}

TW_INLINE void run_groups(stream *s, const tw_group *group, const tw_group *end, bool is_backward) {
    s->is_backward = is_backward;
    for (; group < end; group++) {
        if (group->is_wide)
            run_group(s, *group, true);
        else
            run_group(s, *group, false);
    }
}

static void run(const tw_sweep *sweep, const tw_sweep_cursor *from, int64_t end_group,
                const void *in, void *out) {
    stream s = {.rows = sweep->rows + from->row,
                .values = sweep->values + from->value,
                .distances = sweep->distances + from->distance,
                .is_large = sweep->is_large,
                .in = in,
                .out = out};
    const tw_group *first = sweep->groups + from->group, *end = sweep->groups + end_group;
    if (sweep->is_backward) {
        s.scales = (const real *)sweep->scales + from->scale;
        s.in = out;
        run_groups(&s, first, end, true);
    } else {
        run_groups(&s, first, end, false);
    }
}

const tw_sweep_kernels TW_VARIANT(tw_sweep_kernels) = {run};
