/* Slices: a lane for each row, and x gathered by scalar loads. */
#define TW_NARROW_VECTORS
#include "sparse/kernels/run.h"

/* Loads are the bottleneck, so indices are loaded eight bytes at a time and taken apart by shifts.
 */
TW_INLINE void unpack(const void *packed, int bits, int first_lane, int64_t *offsets) {
    TW_UNROLL
    for (int i = 0; i < VEC_LANES; i++) {
        const int bit = (first_lane + i) * bits;
        uint64_t word;
        memcpy(&word, (const char *)packed + bit / 64 * sizeof word, sizeof word);
        offsets[i] = (int64_t)(word >> bit % 64 & ((UINT64_C(1) << bits) - 1));
    }
}

TW_INLINE vec gather(const real *base, const void *packed, int bits, int first_lane) {
    int64_t offsets[VEC_LANES];
    unpack(packed, bits, first_lane, offsets);
    return vec_gather(base, offsets);
}

/* One lane after another, because two lanes may name the same element. */
TW_INLINE void scatter_add(real *y, const int64_t *offsets, vec terms) {
    TW_UNROLL
    for (int i = 0; i < VEC_LANES; i++)
        y[offsets[i]] += terms[i];
}

TW_INLINE vec load_values(const real *values, const uint8_t *codes, int lane, int form) {
    if (tw_slice_values_of(form) == TW_VALUES_CODED)
        return gather(values, codes, 8, lane);
    return tw_slice_values_of(form) == TW_VALUES_STEPWISE ? vec_set(*values)
                                                          : vec_load(values + lane);
}

/* Lanes that only pad repeat the first lane's row, so that one is stored last. */
TW_INLINE void set_rows(real *y, const uint16_t *rows, vec alpha, const vec *sums) {
    TW_UNROLL
    for (int i = LINE_VECS - 1; i >= 0; i--) {
        int64_t offsets[VEC_LANES];
        unpack(rows, 16, i * VEC_LANES, offsets);
        vec terms = alpha * sums[i];
        TW_UNROLL
        for (int lane = VEC_LANES - 1; lane >= 0; lane--)
            y[offsets[lane]] = terms[lane];
    }
}

TW_INLINE void add_to_rows(real *y, const uint16_t *rows, vec alpha, const vec *sums, int form,
                           bool overwrite) {
    if (form & TW_SLICE_IN_ORDER) {
        add_line(y + rows[0], alpha, sums, overwrite);
    } else if (overwrite) {
        set_rows(y, rows, alpha, sums);
    } else {
        TW_UNROLL
        for (int i = 0; i < LINE_VECS; i++) {
            int64_t offsets[VEC_LANES];
            unpack(rows, 16, i * VEC_LANES, offsets);
            scatter_add(y, offsets, alpha * sums[i]);
        }
    }
}

/* What a streaming kernel asks for ahead of its use, besides its words and values. */
typedef struct lookahead {
    bool streams;
    int64_t known_words; /* x, for columns among this many words from the unit's first column on */
} lookahead;

/* Unlike a gather's loads, these wait in no queue, so more misses overlap. Some of the words are
 * rows or codes, which only wastes a request. */
TW_INLINE void read_x_ahead(const real *x, const uint16_t *words, int64_t known_words) {
    enum { WORDS_AHEAD = 96 };
    if (known_words < WORDS_AHEAD + LINE_LANES)
        return;
    TW_UNROLL
    for (int lane = 0; lane < LINE_LANES; lane++)
        __builtin_prefetch(x + words[WORDS_AHEAD + lane]);
}

/* `own` is alpha * x of the slice's rows, for the mirrored images. */
TW_INLINE void sum_slice(const uint16_t *words, const uint16_t *end, const real *values,
                         const real *x, real *y, const vec *own, vec *sums, int form,
                         lookahead ahead) {
    const tw_slice_shape step = tw_slice_shape_of(form, 1, LINE_LANES);
    const uint8_t *codes = (const uint8_t *)end;
    const uint16_t *words_ahead = words;
    do {
        if (ahead.streams) {
            if (!(form & (TW_SLICE_WIDE | TW_FORM_MIRRORED | TW_SLICE_IN_ORDER)))
                read_x_ahead(x, words, ahead.known_words);
            ahead.known_words -= step.column_words;
            read_words_ahead(words_ahead);
            words_ahead += step.column_words + step.code_words;
            if (step.values > 1)
                read_ahead(values);
        }

        TW_UNROLL
        for (int i = 0; i < LINE_VECS; i++) {
            int64_t offsets[VEC_LANES];
            unpack(words, form & TW_SLICE_WIDE ? 32 : 16, i * VEC_LANES, offsets);
            vec v = load_values(values, codes, i * VEC_LANES, form);
            sums[i] = vec_fma(v, vec_gather(x, offsets), sums[i]);
            if (form & TW_FORM_MIRRORED)
                scatter_add(y, offsets, v * own[i]);
        }

        values += step.values;
        codes += LINE_LANES;
        words += step.column_words;
    } while (words < end);
}

TW_INLINE void multiply_units(const tw_run *run, const operands *in, int form, bool streams) {
    const bool mirrored = form & TW_FORM_MIRRORED, in_order = form & TW_SLICE_IN_ORDER;
    const tw_slice_shape parts = tw_slice_shape_of(form, run->steps, LINE_LANES);
    const int64_t unit_words = tw_slice_words(parts), unit_values = run->repeats ? 0 : parts.values;
    const real *x = opaque(in->x + run->first_col),
               *x_rows = in->x + (mirrored ? in->first_row : 0);
    real *y = opaque(in->y + in->first_row),
         *y_columns = opaque(in->y + (mirrored ? run->first_col : 0));
    const uint16_t *rows = in->indices + run->index_at;
    const real *values = in->values + run->value_at;
    const vec alpha = vec_set(in->alpha);
    const bool overwrite = !mirrored && in->overwrite;

    for (int64_t unit = 0, units = run->units; unit < units;
         unit++, rows += unit_words, values += unit_values) {
        vec sums[LINE_VECS], own[LINE_VECS];
        TW_UNROLL
        for (int i = 0; i < LINE_VECS; i++) {
            sums[i] = own[i] = vec_zero();
            if (mirrored)
                own[i] = alpha * (in_order ? vec_load(x_rows + rows[0] + (int64_t)i * VEC_LANES)
                                           : gather(x_rows, rows, 16, i * VEC_LANES));
        }
        if (mirrored && may_be_nonfinite(sum_of(own, LINE_VECS))) {
            multiply_plainly(run, unit, in, SUMS_AND_IMAGES);
            continue;
        }
        const uint16_t *columns = rows + parts.row_words;
        const int64_t known_words =
            in->panel->windowed ? (units - unit) * unit_words - parts.row_words : 0;
        sum_slice(columns, columns + parts.column_words, values, x, y_columns, own, sums, form,
                  (lookahead){streams, known_words});
        if (tw_slice_values_of(form) != TW_VALUES_STEPWISE && vec_any_nan(sum_of(sums, LINE_VECS)))
            multiply_plainly(run, unit, in, SUMS_ONLY);
        else
            add_to_rows(y, rows, alpha, sums, form, overwrite);
    }
}

/* Into L2, in order: much faster than missing on the same lines one by one, at random. */
TW_INLINE void fetch_lines(const real *first, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        __builtin_prefetch(first + i * LINE_LANES, 0, 2);
}

TW_INLINE void multiply_slices(const tw_run *run, const operands *in, int form) {
    if (!in->panel->streams) {
        multiply_units(run, in, form, false);
        return;
    }
    fetch_lines(in->x + run->first_col, run->dense_lines);
    if (form & TW_FORM_MIRRORED)
        fetch_lines(in->y + run->first_col, run->dense_lines);
    multiply_units(run, in, form, true);
}

#define EACH_FORM(apply) FORMS_TO_23(apply, multiply_slices)

EACH_FORM(SPECIALISE)

run_kernel *const TW_VARIANT(tw_slice_kernels)[] = {EACH_FORM(SPECIALISED)};
