/* y = alpha * op(A) * x + beta * y, for one vector or several. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "sparse/fused.h"
#include "sparse/schedule.h"

#include <inttypes.h>

/* Row-major vectors are copied to columns this many at a time, on the stack if they are short. */
enum { BATCH = 8, STACK_ELEMENTS = 1024 };

/* Of `count` vectors, which lie x_stride and y_stride bytes apart. */
typedef struct product {
    const tw_sparse *matrix;
    double alpha, beta;
    const char *x;
    char *y;
    int64_t count, x_stride, y_stride;
    tw_panel_finish *finish;
    void *context;
    const int32_t *numbers; /* only in the passes that renumber a vector */
} product;

/* After the first vector the panel comes from cache. */
static void open_panel(void *context, const tw_panel *panel) {
    const product *p = context;
    const tw_sparse_kernels *kernels = p->matrix->kernels;
    for (int64_t i = 0; i < p->count; i++)
        if (p->alpha == 0)
            kernels->scale(p->y + i * p->y_stride, panel->first_row, panel->first_row + panel->rows,
                           p->beta);
        else
            kernels->multiply_own(panel, p->alpha, p->x + i * p->x_stride, p->beta,
                                  p->y + i * p->y_stride);
}

static void mirror_panel(void *context, const tw_panel *panel) {
    const product *p = context;
    for (int64_t i = 0; i < p->count; i++)
        p->matrix->kernels->multiply_mirrored(panel, p->alpha, p->x + i * p->x_stride,
                                              p->y + i * p->y_stride);
}

static void finish_panel(void *context, const tw_panel *panel) {
    const product *p = context;
    p->finish(p->context, panel - p->matrix->panels, panel->first_row,
              panel->first_row + panel->rows);
}

static void run_panels(product *p) {
    tw_panel_job job = {.open = open_panel,
                        .work = p->alpha != 0 && p->matrix->info.one_triangle ? mirror_panel : NULL,
                        .close = p->finish ? finish_panel : NULL,
                        .context = p,
                        .cycles = p->matrix->cycles * (double)p->count,
                        .is_product = p->alpha != 0 && p->count == 1};
    tw_schedule_run(p->matrix, &job);
}

static void renumber_panel(void *context, const tw_panel *panel) {
    const product *p = context;
    p->matrix->kernels->renumber(p->x, p->numbers, panel->first_row, panel->first_row + panel->rows,
                                 p->beta, p->y);
    if (p->finish)
        finish_panel(context, panel);
}

/* y = x[numbers] + beta * y. */
static void renumber(product p) {
    enum { ROW_CYCLES = 4 };
    tw_schedule_run(p.matrix, &(tw_panel_job){.work = renumber_panel,
                                              .context = &p,
                                              .cycles = (double)p.matrix->info.rows * ROW_CYCLES});
}

static void run_renumbered(const product *p) {
    const tw_sparse *matrix = p->matrix;
    tw_numbering *numbering = matrix->numbering;
    const int64_t bytes = matrix->info.rows * (int64_t)tw_precision_bytes(matrix->info.precision);
    char *x = tw_numbering_borrow(numbering, 2 * bytes), *y = x + bytes;
    for (int64_t i = 0; i < p->count; i++) {
        renumber(
            (product){matrix, .x = p->x + i * p->x_stride, .y = x, .numbers = numbering->outer});
        run_panels(&(product){matrix, .alpha = p->alpha, .x = x, .y = y, .count = 1});
        renumber((product){matrix, .beta = p->beta, .x = y, .y = p->y + i * p->y_stride,
                           .finish = p->finish, .context = p->context,
                           .numbers = numbering->inner});
    }
    tw_numbering_give_back(numbering, x);
}

static void run_product(product *p) {
    if (p->matrix->numbering && p->alpha != 0)
        run_renumbered(p);
    else
        run_panels(p);
}

int64_t tw_sparse_panel_count(const tw_sparse *matrix) { return matrix->panel_count; }

void tw_sparse_multiply_fused(const tw_sparse *matrix, double alpha, const void *x, double beta,
                              void *y, tw_panel_finish *finish, void *context) {
    run_product(&(product){matrix, alpha, beta, x, y, 1, .finish = finish, .context = context});
}

static tw_status run_row_major(const product *p, int64_t ldx, int64_t ldy) {
    const tw_sparse_kernels *kernels = p->matrix->kernels;
    const int64_t rows = p->matrix->info.rows, cols = p->matrix->info.cols;
    const int64_t size = (int64_t)tw_precision_bytes(p->matrix->info.precision);
    const int64_t batch = tw_min(p->count, BATCH), elements = batch * (rows + cols);
    double on_stack[STACK_ELEMENTS];
    char *x = elements <= STACK_ELEMENTS ? (char *)on_stack : tw_allocate(elements, size);
    if (!x)
        return tw_fail_memory("a product of row-major vectors");
    char *y = x + batch * cols * size;
    for (int64_t first = 0; first < p->count; first += batch) {
        int64_t count = tw_min(batch, p->count - first);
        if (p->alpha != 0)
            kernels->transpose(p->x + first * size, ldx, cols, count, x, cols);
        if (p->beta != 0)
            kernels->transpose(p->y + first * size, ldy, rows, count, y, rows);
        run_product(&(product){p->matrix, p->alpha, p->beta, x, y, count, cols * size,
                               .y_stride = rows * size});
        kernels->transpose(y, rows, count, rows, p->y + first * size, ldy);
    }
    if (x != (char *)on_stack)
        tw_free(x);
    return TW_OK;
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
    if (status != TW_OK)
        return status;
    int64_t size = (int64_t)tw_precision_bytes(matrix->info.precision);
    product p = {matrix, alpha, beta, x, y, count, ldx * size, .y_stride = ldy * size};
    if (by_rows && (ldx > 1 || ldy > 1))
        return run_row_major(&p, ldx, ldy);
    run_product(&p);
    return TW_OK;
}
