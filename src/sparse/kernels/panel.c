#include "sparse/kernels.h"
#include "sparse/kernels/run.h"

static run_kernel *const *const kernels[TW_ENCODING_COUNT] = {
    [TW_ENCODING_SLICES] = TW_VARIANT(tw_slice_kernels),
    [TW_ENCODING_DIAGONALS] = TW_VARIANT(tw_diagonal_kernels),
    [TW_ENCODING_BLOCKS] = TW_VARIANT(tw_block_kernels),
    [TW_ENCODING_CBCOO] = TW_VARIANT(tw_bitmap_kernels),
};

static void multiply(const tw_panel *panel, double alpha, const void *x, void *y) {
    const operands in = {panel->indices, panel->values, x, y, panel->first_row, (real)alpha};
    for (const tw_run *run = panel->runs; run < panel->runs + panel->run_count; run++)
        kernels[run->encoding][run->form](run, &in);
}

static void scale(void *vector, int64_t begin, int64_t end, double beta) {
    real *y = vector;
    if (beta == 0 && end > begin)
        memset(y + begin, 0, (end - begin) * sizeof(real));
    else if (beta != 1)
        for (int64_t i = begin; i < end; i++)
            y[i] *= (real)beta;
}

static void transpose(const void *from, int64_t from_stride, int64_t rows, int64_t cols, void *to,
                      int64_t to_stride) {
    enum { STRIP = 64 }; /* of columns, so that the lines being written stay in L1 */
    for (int64_t first = 0; first < cols; first += STRIP)
        for (int64_t i = 0; i < rows; i++)
            for (int64_t j = first; j < first + STRIP && j < cols; j++)
                ((real *)to)[j * to_stride + i] = ((const real *)from)[i * from_stride + j];
}

const tw_sparse_kernels TW_VARIANT(tw_sparse_kernels) = {multiply, scale, transpose};
