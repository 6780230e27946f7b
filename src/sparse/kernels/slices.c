/* Slices: a lane for each row, and x gathered by scalar loads. */
#include "sparse/kernels/run.h"

TW_INLINE vec gather(const real *x, const uint16_t *words, int lane, bool wide) {
    const tw_wide_column *columns = (const tw_wide_column *)words + lane;
    return wide ? vec_gather(x, columns) : vec_gather(x, words + lane);
}

/* One lane after another, because two lanes may name the same element. */
TW_INLINE void scatter_add(real *y, const uint16_t *words, int lane, bool wide, vec terms) {
    TW_UNROLL
    for (int i = 0; i < VEC_LANES; i++)
        y[wide ? ((const tw_wide_column *)words)[lane + i] : words[lane + i]] += terms[i];
}

TW_INLINE vec load_values(const real *values, const uint8_t *codes, int lane,
                          tw_slice_values kind) {
    if (kind == TW_VALUES_CODED)
        return vec_gather(values, codes + lane);
    return kind == TW_VALUES_STEPWISE ? vec_set(*values) : vec_load(values + lane);
}

TW_INLINE vec load_rows(const real *x, const uint16_t *rows, int lane, bool in_order) {
    return in_order ? vec_load(x + rows[0] + lane) : gather(x, rows, lane, false);
}

TW_INLINE void add_to_rows(real *y, const uint16_t *rows, int lane, bool in_order, vec terms) {
    if (in_order)
        vec_store(y + rows[0] + lane, vec_load(y + rows[0] + lane) + terms);
    else
        scatter_add(y, rows, lane, false, terms);
}

TW_INLINE void multiply_slices(const tw_run *run, const operands *in, int form) {
    const bool mirrored = form & TW_FORM_MIRRORED;
    const bool wide = form & TW_SLICE_WIDE;
    const bool in_order = run->form & TW_SLICE_IN_ORDER;
    const tw_slice_values kind = tw_slice_values_of(form);
    const bool holes = kind == TW_VALUES_PADDED || kind == TW_VALUES_CODED;
    const int64_t step_words = wide ? 2 * LINE_LANES : LINE_LANES;
    const int64_t step_values = kind == TW_VALUES_CODED      ? 0
                                : kind == TW_VALUES_STEPWISE ? 1
                                                             : LINE_LANES;
    const int64_t unit_words = run->steps * step_words;
    const int64_t rewind = run->repeats ? run->steps * step_values : 0;
    const real *x = in->x + run->first_col, *x_rows = in->x + (mirrored ? in->first_row : 0);
    real *y = in->y + in->first_row, *y_columns = in->y + (mirrored ? run->first_col : 0);
    const uint16_t *words = in->indices + run->index_at;
    const real *values = in->values + run->value_at;
    const vec alpha = vec_set(in->alpha);

    for (int units = run->units; units > 0; units--, values -= rewind) {
        const uint16_t *rows = words;
        words += in_order ? 1 : LINE_LANES;
        const uint16_t *end = words + unit_words;
        const uint8_t *codes = (const uint8_t *)end;
        vec sums[LINE_VECS], own[LINE_VECS];
        TW_UNROLL
        for (int i = 0; i < LINE_VECS; i++) {
            sums[i] = vec_zero();
            own[i] = mirrored ? alpha * load_rows(x_rows, rows, i * VEC_LANES, in_order) : alpha;
        }
        do {
            if (step_values == LINE_LANES)
                read_ahead(values);
            TW_UNROLL
            for (int i = 0; i < LINE_VECS; i++) {
                vec v = load_values(values, codes, i * VEC_LANES, kind);
                vec picked = gather(x, words, i * VEC_LANES, wide);
                sums[i] = vec_fma(v, holes ? vec_drop_holes(v, picked) : picked, sums[i]);
                if (mirrored)
                    scatter_add(y_columns, words, i * VEC_LANES, wide,
                                v * (holes ? vec_drop_holes(v, own[i]) : own[i]));
            }
            values += step_values;
            codes += LINE_LANES;
            words += step_words;
        } while (words < end);
        if (kind == TW_VALUES_CODED)
            words = (const uint16_t *)codes;
        TW_UNROLL
        for (int i = 0; i < LINE_VECS; i++)
            add_to_rows(y, rows, i * VEC_LANES, in_order, alpha * sums[i]);
    }
}

// clang-format off
#define EACH_FORM(apply)                                                                           \
    apply(multiply_slices, 0) apply(multiply_slices, 1) apply(multiply_slices, 2)                  \
    apply(multiply_slices, 3) apply(multiply_slices, 4) apply(multiply_slices, 5)                  \
    apply(multiply_slices, 6) apply(multiply_slices, 7) apply(multiply_slices, 8)                  \
    apply(multiply_slices, 9) apply(multiply_slices, 10) apply(multiply_slices, 11)                \
    apply(multiply_slices, 12) apply(multiply_slices, 13) apply(multiply_slices, 14)               \
    apply(multiply_slices, 15)
// clang-format on

EACH_FORM(SPECIALISE)

/* IN_ORDER is tested once a slice, too rarely to deserve copies of its own. */
run_kernel *const TW_VARIANT(tw_slice_kernels)[] = {EACH_FORM(SPECIALISED) EACH_FORM(SPECIALISED)};
