#include "sparse/product.h"
#include "sparse/schedule.h"

typedef struct row_major_product {
    const tw_sparse *matrix;
    tw_row_major operands;
    double beta;
} row_major_product;

static void scale_rows(const row_major_product *p, int64_t begin, int64_t end) {
    const tw_row_major *in = &p->operands;
    if (!in->numbers && in->ldy == in->count) {
        p->matrix->kernels->scale(in->y, begin * in->ldy, end * in->ldy, p->beta);
        return;
    }
    for (int64_t row = begin; row < end; row++) {
        int64_t first = (in->numbers ? in->numbers[row] : row) * in->ldy;
        p->matrix->kernels->scale(in->y, first, first + in->count, p->beta);
    }
}

static void open_row_major(void *context, const tw_panel *panel) {
    const row_major_product *p = context;
    scale_rows(p, panel->first_row, panel->first_row + panel->rows);
    if (p->operands.alpha != 0)
        p->matrix->kernels->multiply_row_major(panel, 0, panel->own_runs, &p->operands);
}

static void mirror_row_major(void *context, const tw_panel *panel) {
    const row_major_product *p = context;
    if (p->operands.alpha != 0)
        p->matrix->kernels->multiply_row_major(panel, panel->own_runs, panel->run_count,
                                               &p->operands);
}

void tw_product_by_rows(tw_product p) {
    enum { VECTORS_A_PASS = 4 }; /* that cost about as much as one on its own */
    row_major_product job = {
        p.matrix,
        {p.x, p.y, p.count, p.ldx, p.ldy, tw_sparse_outer_numbers(p.matrix), p.alpha},
        p.beta};
    double cycles = p.matrix->cycles * (1 + (double)p.count / VECTORS_A_PASS);
    tw_schedule_run(p.matrix, &(tw_panel_job){open_row_major, mirror_row_major, .context = &job,
                                              .cycles = cycles});
}
