/* Runs the groups of sweep_format.h. Values are stored negated, so that every step is a sum. */
#include "solve/sweep_format.h"

#include "simd/quad.h"

enum { PREFETCH_VALUES = 384 };

typedef int32_t wide_index __attribute__((aligned(2), may_alias));

typedef struct stream {
    const float *values;
    const uint16_t *indices;
    const int32_t *sources;
    const real *in, *scales;
    real *out;
    int64_t slot;
} stream;

TW_INLINE quad quad_of(real a, real b, real c, real d) {
    return quad_load((const real[]){a, b, c, d}, 4);
}

TW_INLINE quad load_values(const float *v) { return quad_of(v[0], v[1], v[2], v[3]); }

TW_INLINE real known(const real *base, const uint16_t *indices, int64_t at, bool wide) {
    return base[wide ? ((const wide_index *)indices)[at] : indices[at]];
}

TW_INLINE const real *base_of(const stream *s, bool wide) {
    return wide ? s->out : s->out + tw_group_base(s->slot);
}

TW_INLINE quad load_inputs(const stream *s, int part) {
    int64_t slot = s->slot + 4 * part;
    const int32_t *from = s->sources + slot;
    quad in = quad_of(s->in[from[0]], s->in[from[1]], s->in[from[2]], s->in[from[3]]);
    return s->scales ? quad_mul(in, quad_load(s->scales + slot, 4)) : in;
}

TW_INLINE void run_row(stream *s, int64_t steps, bool wide) {
    const real *base = base_of(s, wide);
    real sum = s->in[s->sources[s->slot]] * (s->scales ? s->scales[s->slot] : 1), other = 0;
    int64_t at = 0;
    /* The last step usually needs the row just before, so it comes after all other sums. */
    for (; at + 2 < steps; at += 2) {
        sum += s->values[at] * known(base, s->indices, at, wide);
        other += s->values[at + 1] * known(base, s->indices, at + 1, wide);
    }
    sum += other;
    for (; at < steps; at++)
        sum += s->values[at] * known(base, s->indices, at, wide);
    s->out[s->slot++] = sum;
    s->values += steps;
    s->indices += steps << wide;
}

TW_INLINE void run_slice(stream *s, int64_t steps, int parts, bool wide) {
    const real *base = base_of(s, wide);
    quad sums[2];
    for (int part = 0; part < parts; part++)
        sums[part] = load_inputs(s, part);
    for (; steps > 0; steps--) {
        __builtin_prefetch(s->values + PREFETCH_VALUES);
        for (int part = 0; part < parts; part++) {
            const uint16_t *at = s->indices;
            quad x = quad_of(known(base, at, 0, wide), known(base, at, 1, wide),
                             known(base, at, 2, wide), known(base, at, 3, wide));
            sums[part] = quad_fma(load_values(s->values), x, sums[part]);
            s->values += 4;
            s->indices += 4 << wide;
        }
    }
    for (int part = 0; part < parts; part++, s->slot += 4)
        quad_store(s->out + s->slot, sums[part], 4);
}

/* Lanes past the height read the next step's values, and end in the gap after the node's slots. */
TW_INLINE void add_column(stream *s, real x, int64_t height, int parts, quad *sums) {
    for (int part = 0; part < parts; part++)
        sums[part] = quad_fma(load_values(s->values + 4 * part), quad_set(x), sums[part]);
    s->values += height;
}

TW_INLINE void run_node(stream *s, int64_t steps, int64_t height, int parts, bool wide) {
    const real *base = base_of(s, wide);
    quad sums[2], others[2] = {quad_zero(), quad_zero()};
    for (int part = 0; part < parts; part++)
        sums[part] = load_inputs(s, part);
    int64_t at = 0;
    for (; at + 1 < steps; at += 2) {
        __builtin_prefetch(s->values + PREFETCH_VALUES);
        add_column(s, known(base, s->indices, at, wide), height, parts, others);
        add_column(s, known(base, s->indices, at + 1, wide), height, parts, sums);
    }
    if (at < steps)
        add_column(s, known(base, s->indices, at, wide), height, parts, others);
    s->indices += steps << wide;

    real *out = s->out + s->slot;
    for (int part = 0; part < parts; part++)
        quad_store(out + 4 * part, sums[part] = quad_add(sums[part], others[part]), 4);
    for (int64_t column = 0; column < height - 1; column++) {
        add_column(s, out[column], height, parts, sums);
        for (int part = 0; part < parts; part++)
            quad_store(out + 4 * part, sums[part], 4);
    }
    s->slot += 4 * parts;
}

TW_INLINE void run_group(stream *s, tw_group group, bool wide) {
    if (group.kind == TW_GROUP_SLICE && group.height > 4)
        run_slice(s, group.steps, 2, wide);
    else if (group.kind == TW_GROUP_SLICE)
        run_slice(s, group.steps, 1, wide);
    else if (group.kind == TW_GROUP_ROW)
        run_row(s, group.steps, wide);
    else if (group.height > 4)
        run_node(s, group.steps, group.height, 2, wide);
    else
        run_node(s, group.steps, group.height, 1, wide);
}

static void run(const tw_sweep *sweep, const tw_sweep_cursor *from, int64_t end_group,
                const void *in) {
    stream s = {.values = sweep->values + from->value,
                .indices = sweep->indices + from->index,
                .sources = sweep->sources,
                .in = in,
                .scales = sweep->scales,
                .out = sweep->out,
                .slot = from->slot};
    const tw_group *end = sweep->groups + end_group;
    for (const tw_group *group = sweep->groups + from->group; group < end; group++) {
        if (group->is_wide)
            run_group(&s, *group, true);
        else
            run_group(&s, *group, false);
    }
}

const tw_sweep_kernels TW_VARIANT(tw_sweep_kernels) = {run};
