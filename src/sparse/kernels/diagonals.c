/* Diagonals: a lane for each row, and x loaded whole. */
#include "sparse/kernels/run.h"

enum { MOST_VECS = TW_MIRRORED_LINES * LINE_VECS };

/* How a loop takes a run: `units` at a time, each `lines` high. */
typedef struct stride {
    int units, lines;
    bool mirrored, repeats;
} stride;

/* Columns count from a unit's first row, so x and y move down together. */
typedef struct cursor {
    const tw_wide_column *columns, *end;
    const real *values, *x;
    real *y;
    int64_t unit;
} cursor;

TW_INLINE int vecs_of(stride s) { return s.units * s.lines * LINE_VECS; }

/* `own` is alpha * x of the rows, for the mirrored images. */
TW_INLINE void sum_diagonals(cursor c, const vec *own, vec *sums, stride s) {
    const int64_t value_vecs = (int64_t)s.lines * LINE_VECS;
    const int64_t unit_values = s.repeats ? 0 : (c.end - c.columns) * value_vecs * VEC_LANES;
    do {
        const real *x = opaque(c.x + *c.columns);
        real *y = s.mirrored ? opaque(c.y + *c.columns) : NULL;
        TW_UNROLL
        for (int64_t i = 0; i < vecs_of(s); i++) {
            const real *values =
                c.values + i / value_vecs * unit_values + i % value_vecs * VEC_LANES;
            if (s.mirrored && i % LINE_VECS == 0)
                read_ahead(values);
            vec v = vec_load(values);
            sums[i] = vec_fma(v, vec_load(x + i * VEC_LANES), sums[i]);
            if (s.mirrored)
                vec_store(y + i * VEC_LANES, vec_fma(v, own[i], vec_load(y + i * VEC_LANES)));
        }
        c.values += value_vecs * VEC_LANES;
    } while (++c.columns < c.end);
}

TW_INLINE void multiply_units(const tw_run *run, const operands *in, cursor c, stride s) {
    const vec alpha = vec_set(in->alpha);
    vec sums[MOST_VECS], own[MOST_VECS];
    TW_UNROLL
    for (int64_t i = 0; i < vecs_of(s); i++) {
        sums[i] = vec_zero();
        own[i] = s.mirrored ? alpha * vec_load(c.x + i * VEC_LANES) : alpha;
    }
    if (s.mirrored && may_be_nonfinite(sum_of(own, vecs_of(s)))) {
        multiply_plainly(run, c.unit, in, SUMS_AND_IMAGES);
        return;
    }
    sum_diagonals(c, own, sums, s);
    if (vec_any_nan(sum_of(sums, vecs_of(s)))) {
        for (int i = 0; i < s.units; i++)
            multiply_plainly(run, c.unit + i, in, SUMS_ONLY);
        return;
    }
    TW_UNROLL
    for (int64_t i = 0; i < vecs_of(s); i += LINE_VECS)
        add_line(c.y + i * VEC_LANES, alpha, sums + i, !s.mirrored && in->overwrite);
}

/* Leaves the cursor at the units that are too few for this stride. */
TW_INLINE void multiply_from(const tw_run *run, const operands *in, cursor *c, stride s) {
    const int64_t rows = (int64_t)vecs_of(s) * VEC_LANES, last = run->units - s.units;
    const int64_t unit_values = run->repeats ? 0 : run->steps * rows;
    for (; c->unit <= last;
         c->unit += s.units, c->values += unit_values, c->x += rows, c->y += rows)
        multiply_units(run, in, *c, s);
}

/* Several units hide the latency of each one's chain of multiply-adds, and of its values' loads. */
TW_INLINE void multiply_side_by_side(const tw_run *run, const operands *in, cursor *c,
                                     bool repeats) {
    if (VEC_BYTES >= 32)
        multiply_from(run, in, c, (stride){4, 1, .repeats = repeats});
    multiply_from(run, in, c, (stride){2, 1, .repeats = repeats});
    multiply_from(run, in, c, (stride){1, 1, .repeats = repeats});
}

TW_INLINE void multiply_diagonals(const tw_run *run, const operands *in, int form) {
    const tw_wide_column *columns = (const tw_wide_column *)(in->indices + run->index_at);
    cursor c = {columns,
                columns + run->steps,
                in->values + run->value_at,
                in->x + run->first_col,
                in->y + run->first_col,
                0};
    if (form & TW_FORM_MIRRORED) {
        multiply_from(run, in, &c, (stride){1, TW_MIRRORED_LINES, .mirrored = true});
        return;
    }
    if (run->repeats)
        multiply_side_by_side(run, in, &c, true);
    else
        multiply_side_by_side(run, in, &c, false);
}

#define EACH_FORM(apply) apply(multiply_diagonals, 0) apply(multiply_diagonals, 1)

EACH_FORM(SPECIALISE)

run_kernel *const TW_VARIANT(tw_diagonal_kernels)[] = {EACH_FORM(SPECIALISED)};
