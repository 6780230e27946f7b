/* Diagonals: a lane for each row, and x loaded whole. */
#include "sparse/kernels/run.h"

TW_INLINE void add_diagonal(const real *values, const real *x, real *y, const vec *own, vec *sums,
                            bool mirrored) {
    read_ahead(values);
    TW_UNROLL
    for (int i = 0; i < LINE_VECS; i++) {
        const int64_t lane = (int64_t)i * VEC_LANES;
        vec v = vec_load(values + lane);
        sums[i] = vec_fma(v, vec_drop_holes(v, vec_load(x + lane)), sums[i]);
        if (mirrored)
            vec_store(y + lane, vec_fma(v, vec_drop_holes(v, own[i]), vec_load(y + lane)));
    }
}

TW_INLINE void multiply_diagonals(const tw_run *run, const operands *in, int form) {
    const bool mirrored = form & TW_FORM_MIRRORED;
    const int64_t steps = run->steps;
    const int64_t unit_values = run->repeats ? 0 : steps * LINE_LANES;
    const int64_t first_row = in->first_row + run->first_row;
    const int64_t rows = (int64_t)run->units * LINE_LANES;
    const tw_wide_column *columns = (const tw_wide_column *)(in->indices + run->index_at);
    const real *values = in->values + run->value_at;
    const real *x = in->x + run->first_col, *x_rows = in->x + (mirrored ? first_row : 0);
    real *y = in->y + first_row, *y_columns = in->y + (mirrored ? run->first_col : 0);
    const vec alpha = vec_set(in->alpha);

    for (int64_t row = 0; row < rows; row += LINE_LANES, values += unit_values) {
        /* Two sets of sums, to hide the latency of the multiply-adds. */
        vec even[LINE_VECS], odd[LINE_VECS], own[LINE_VECS];
        TW_UNROLL
        for (int64_t i = 0; i < LINE_VECS; i++) {
            even[i] = odd[i] = vec_zero();
            own[i] = mirrored ? alpha * vec_load(x_rows + row + i * VEC_LANES) : alpha;
        }
        for (int64_t step = 0;;) {
            int64_t col = row + columns[step];
            add_diagonal(values + step * LINE_LANES, x + col, y_columns + (mirrored ? col : 0), own,
                         even, mirrored);
            if (++step == steps)
                break;
            col = row + columns[step];
            add_diagonal(values + step * LINE_LANES, x + col, y_columns + (mirrored ? col : 0), own,
                         odd, mirrored);
            if (++step == steps)
                break;
        }
        TW_UNROLL
        for (int64_t i = 0; i < LINE_VECS; i++) {
            real *to = y + row + i * VEC_LANES;
            vec_store(to, vec_fma(alpha, even[i] + odd[i], vec_load(to)));
        }
    }
}

#define EACH_FORM(apply) apply(multiply_diagonals, 0) apply(multiply_diagonals, 1)

EACH_FORM(SPECIALISE)

run_kernel *const TW_VARIANT(tw_diagonal_kernels)[] = {EACH_FORM(SPECIALISED)};
