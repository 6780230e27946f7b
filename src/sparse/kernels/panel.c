#include "sparse/kernels/run.h"
#include "sparse/visit.h"

static run_kernel *const *const kernels[TW_ENCODING_COUNT] = {
    [TW_ENCODING_SLICES] = TW_VARIANT(tw_slice_kernels),
    [TW_ENCODING_DIAGONALS] = TW_VARIANT(tw_diagonal_kernels),
    [TW_ENCODING_BLOCKS] = TW_VARIANT(tw_block_kernels),
    [TW_ENCODING_CBCOO] = TW_VARIANT(tw_bitmap_kernels),
};

static void scale(void *vector, int64_t begin, int64_t end, double beta) {
    real *y = vector;
    if (beta == 0 && end > begin)
        memset(y + begin, 0, (end - begin) * sizeof(real));
    else if (beta != 1)
        for (int64_t i = begin; i < end; i++)
            y[i] *= (real)beta;
}

/* Returns whether a unit met an Inf or NaN in x. */
static bool multiply_runs(const tw_panel *panel, int32_t begin, int32_t end, double alpha,
                          const void *x, void *y, bool overwrite) {
    bool met_nan = false;
    if (begin == end)
        return false;
    const operands in = {panel, panel->runs + end, panel->indices, panel->values, x,
                         y,     panel->first_row,  (real)alpha,    overwrite,     &met_nan};
    for (const tw_run *run = panel->runs + begin; run < in.end;)
        run = kernels[run->encoding][run->form](run, &in);
    return met_nan;
}

static void multiply_own(const tw_panel *panel, double alpha, const void *x, double beta, void *y) {
    int32_t done = beta == 0 ? panel->covering_runs : 0;
    if (done == 0 || multiply_runs(panel, 0, done, alpha, x, y, true)) {
        scale(y, panel->first_row, panel->first_row + panel->rows, beta);
        done = 0;
    }
    multiply_runs(panel, done, panel->own_runs, alpha, x, y, false);
}

static void multiply_mirrored(const tw_panel *panel, double alpha, const void *x, void *y) {
    multiply_runs(panel, panel->own_runs, panel->run_count, alpha, x, y, false);
}

typedef struct plain_product {
    const operands *in;
    unit_parts parts;
} plain_product;

static void add_entries(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                        bool mirrored) {
    (void)panel;
    const plain_product *p = context;
    const operands *in = p->in;
    for (const tw_entry *e = entries; e < entries + count; e++) {
        in->y[e->row] += in->alpha * (in->values[e->slot] * in->x[e->col]);
        if (mirrored && p->parts == SUMS_AND_IMAGES)
            in->y[e->col] += in->alpha * (in->values[e->slot] * in->x[e->row]);
    }
}

void TW_VARIANT(tw_multiply_plainly)(const tw_run *run, int64_t unit, const operands *in,
                                     unit_parts parts) {
    /* It can only add; so runs that overwrite are done again, on a cleared y. */
    *in->met_nan = true;
    if (!in->overwrite)
        tw_visit_unit(in->panel, REAL_PRECISION, run, unit, add_entries,
                      &(plain_product){in, parts});
}

static void copy(const tw_vector_copy *given, int64_t begin, int64_t end) {
    const tw_vector_copy c = *given;
    for (int64_t i = begin; i < end; i++) {
        const real value = ((const real *)c.from)[(c.numbers ? c.numbers[i] : i) * c.from_stride];
        real *to = (real *)c.to + i * c.to_stride;
        *to = c.beta == 0 ? value : value + (real)c.beta * *to;
    }
}

const tw_sparse_kernels TW_VARIANT(tw_sparse_kernels) = {
    VEC_LANES, multiply_own, multiply_mirrored, scale, copy, TW_VARIANT(tw_multiply_row_major)};
