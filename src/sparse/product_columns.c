#include "base/memory.h"
#include "sparse/product.h"
#include "sparse/schedule.h"

static int64_t offset_of(const tw_product *p, int64_t vector, int64_t stride) {
    return vector * stride * (int64_t)tw_precision_bytes(p->matrix->info.precision);
}

/* After the first vector the panel comes from cache. */
static void open_panel(void *context, const tw_panel *panel) {
    const tw_product *p = context;
    const tw_sparse_kernels *kernels = p->matrix->kernels;
    for (int64_t i = 0; i < p->count; i++) {
        char *y = p->y + offset_of(p, i, p->ldy);
        if (p->alpha == 0)
            kernels->scale(y, panel->first_row, panel->first_row + panel->rows, p->beta);
        else
            kernels->multiply_own(panel, p->alpha, p->x + offset_of(p, i, p->ldx), p->beta, y);
    }
}

static void mirror_panel(void *context, const tw_panel *panel) {
    const tw_product *p = context;
    for (int64_t i = 0; i < p->count; i++)
        p->matrix->kernels->multiply_mirrored(panel, p->alpha, p->x + offset_of(p, i, p->ldx),
                                              p->y + offset_of(p, i, p->ldy));
}

static void finish_panel(void *context, const tw_panel *panel) {
    const tw_product *p = context;
    p->finish(p->context, panel - p->matrix->panels, panel->first_row,
              panel->first_row + panel->rows);
}

void tw_product_by_columns(tw_product p) {
    tw_panel_job job = {.open = open_panel,
                        .work = p.alpha != 0 && p.matrix->info.one_triangle ? mirror_panel : NULL,
                        .close = p.finish ? finish_panel : NULL,
                        .context = &p,
                        .cycles = p.matrix->cycles * (double)p.count,
                        .is_product = p.alpha != 0 && p.count == 1};
    tw_schedule_run(p.matrix, &job);
}
