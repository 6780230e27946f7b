/* A step of PPM sweeps along z, x and y, and the next in reverse, which makes the pair second
 * order. The engine's stages are the sweep along y, and what comes before and after it in each
 * slab. */
#include "transport/kernels/parabolas.h"

static void sweep_slab(const pass *p, int64_t y) {
    const tw_transport *run = p->run;
    const bool sinks = run->levels > 1 || run->winds->grid.open_top || run->winds->grid.open_bottom;
    if (sinks && !p->step.odd)
        sweep_z(p, y);
    for (int64_t level = 0; level < run->levels && !tw_is_cap(&run->geometry, y); level++)
        sweep_x(p, y, level);
    if (sinks && p->step.odd)
        sweep_z(p, y);
}

void before_y(const tw_frame *frame, const tw_box *box, int thread) {
    const tw_transport *run = frame->data;
    for (int64_t y = box->first[2]; y < box->end[2]; y++) {
        for (int number = 0; number < run->batch_count; number++) {
            const pass p = pass_of(frame, number, thread);
            if (!p.step.odd)
                sweep_slab(&p, y);
        }
    }
}

static void finish_slab(const pass *p, int64_t y) {
    const tw_transport *run = p->run;
    /* As a share that is left, a slow decay would be rounded the same way in every step. */
    const real lost = p->decay > 0 ? (real)-expm1(-p->decay * p->step.span) : 0;
    for (int64_t level = 0; level < run->levels; level++) {
        real *row = frame_row(p->frame, p->field, TW_LEVEL_NEXT_, y, level);
        EACH_VECTOR(x, lost > 0 ? run->nx : 0)
        vec_store(row + x, vec_load(row + x) - lost * vec_load(row + x));
        if (run->first_source[y] < run->first_source[y + 1])
            add_sources(p, row, y, level);
        if (run->group_widths[y] > 1)
            merge_groups(run, row, y, blend_of(run, TW_AIR, y, level, p->step.result_at, 1));
    }
}

void after_y(const tw_frame *frame, const tw_box *box, int thread) {
    const tw_transport *run = frame->data;
    for (int64_t y = box->first[2]; y < box->end[2]; y++) {
        for (int number = 0; number < run->batch_count; number++) {
            const pass p = pass_of(frame, number, thread);
            if (p.step.odd)
                sweep_slab(&p, y);
            finish_slab(&p, y);
        }
    }
}
