/* y = alpha * op(A) * x + beta * y, for one vector or several: the checks, and the choice of way.
 */
#include "base/arithmetic.h"
#include "sparse/product.h"

#include <inttypes.h>
#include <sched.h>

/* A few row-major vectors leave most lanes empty, and are faster one by one. */
static bool copies_pay(const tw_product *p) {
    const double entry_cycles = 2.5, copy_cycles = 1.5;
    const tw_sparse_info *info = &p->matrix->info;
    const int64_t passes = tw_divide_up(p->count, p->matrix->kernels->lanes);
    const double one_copied = p->matrix->cycles + copy_cycles * (double)(info->rows + info->cols);
    return (double)p->count * one_copied < entry_cycles * (double)passes * (double)info->entries;
}

static void run_product(tw_product p) {
    if (p.by_rows) {
        if (p.alpha == 0 || !copies_pay(&p) || !tw_product_by_copies(p))
            tw_product_by_rows(p);
    } else if (p.matrix->numbering && p.alpha != 0) {
        while (!tw_product_by_copies(p)) /* another thread has the room, and will give it back */
            (void)sched_yield();
    } else {
        tw_product_by_columns(p);
    }
}

int64_t tw_sparse_panel_count(const tw_sparse *matrix) { return matrix->panel_count; }

void tw_sparse_multiply_fused(const tw_sparse *matrix, double alpha, const void *x, double beta,
                              void *y, tw_panel_finish *finish, void *context) {
    run_product((tw_product){matrix, alpha, beta, x, y, 1, .finish = finish, .context = context});
}

static tw_status choose_operand(const tw_sparse **matrix, tw_transpose transpose, double alpha,
                                const void *x, const void *y) {
    if (!*matrix)
        return tw_fail(TW_BAD_INPUT, "the matrix is null");
    if (transpose != TW_NO_TRANSPOSE && transpose != TW_TRANSPOSE)
        return tw_fail(TW_BAD_INPUT, "transpose is %d, not a tw_transpose", transpose);
    tw_status status = transpose ? tw_sparse_transposed(*matrix, matrix) : TW_OK;
    if (status != TW_OK || (*matrix)->info.rows == 0)
        return status;
    bool reads_x = alpha != 0 && (*matrix)->info.cols > 0;
    if (!y || (!x && reads_x))
        return tw_fail(TW_BAD_INPUT, "%s is null", y ? "x" : "y");
    if (x == y && reads_x)
        return tw_fail(TW_BAD_INPUT, "x and y are the same array; a product cannot work in place");
    return TW_OK;
}

tw_status tw_sparse_multiply(const tw_sparse *matrix, tw_transpose transpose, double alpha,
                             const void *x, double beta, void *y) {
    tw_status status = choose_operand(&matrix, transpose, alpha, x, y);
    if (status == TW_OK)
        tw_sparse_multiply_fused(matrix, alpha, x, beta, y, NULL, NULL);
    return status;
}

static tw_status check_stride(const char *name, int64_t stride, int64_t least) {
    if (stride >= least)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "%s is %" PRId64 ", but must be at least %" PRId64, name, stride,
                   least);
}

tw_status tw_sparse_multiply_many(const tw_sparse *matrix, tw_transpose transpose, tw_layout layout,
                                  int64_t count, double alpha, const void *x, int64_t ldx,
                                  double beta, void *y, int64_t ldy) {
    if (layout != TW_COLUMN_MAJOR && layout != TW_ROW_MAJOR)
        return tw_fail(TW_BAD_INPUT, "layout is %d, not a tw_layout", layout);
    if (count <= 0)
        return check_stride("count", count, 0);
    bool by_rows = layout == TW_ROW_MAJOR;
    tw_status status = choose_operand(&matrix, transpose, alpha, x, y);
    if (status == TW_OK)
        status = check_stride("ldx", ldx, by_rows ? count : matrix->info.cols);
    if (status == TW_OK)
        status = check_stride("ldy", ldy, by_rows ? count : matrix->info.rows);
    if (status == TW_OK)
        run_product((tw_product){matrix, alpha, beta, x, y, count, ldx, ldy,
                                 .by_rows = by_rows && (ldx > 1 || ldy > 1)});
    return status;
}
