/* The stage of leapfrog and upwind: all that a step does to a box, sheet by sheet. */
#include "transport/kernels/unsplit.h"

#include "base/arithmetic.h"

/* Robert and Asselin's filter, on masses, so that it conserves them. A tracer that all but decays
 * in one step needs none. */
static void keep_now(const sheet *given, real *kept, int64_t first) {
    const sheet s = *given;
    const tw_step *step = &s.pass->step;
    const int64_t end = first + s.pass->run->nx;
    if (step->filter == 0 || s.now_left < 1e-6F) {
        memcpy(kept + first, s.now + first, (end - first) * sizeof(real));
        return;
    }
    const blend before = blend_of(s.pass->run, TW_AIR, s.y, s.level, step->base_at, 1);
    const real back = 1 / s.now_left, twice = (real)(2 * step->filter);
    for (int64_t x = first; x < end; x += VEC_LANES) {
        const vec now = vec_load(s.now + x), earlier = blend_load(before, x),
                  later = blend_load(s.air, x);
        const vec bend = earlier * (s.now_left * vec_load(kept + x) - now) +
                         later * (back * vec_load(s.result + x) - now);
        vec_store(kept + x, now + twice * bend / never_empty(earlier + later));
    }
}

static void take_sheet(sheet *s) {
    const pass *p = s->pass;
    const tw_transport *run = p->run;
    const int64_t y = s->y;
    real *kept =
        run->stretch.leaps ? frame_row(p->frame, p->field + 1, TW_LEVEL_NOW_, y, s->level) : NULL;
    s->now = frame_row(p->frame, p->field, TW_LEVEL_NOW_, y, s->level);
    s->result = frame_row(p->frame, p->field, TW_LEVEL_NEXT_, y, s->level);
    s->base = p->step.base == TW_FROM_NOW    ? s->now
              : p->step.base == TW_FROM_KEPT ? kept
                                             : s->result;
    s->air = blend_of(run, TW_AIR, y, s->level, p->step.result_at, 1);
    note_edges(s), update_within_walls(s);
    for (int64_t level = 0; level < s->levels && run->first_source[y] < run->first_source[y + 1];
         level++)
        add_sources(p, s->result + level * s->stride, y, s->level + level);
    for (int64_t level = 0; level < s->levels && run->group_widths[y] > 1; level++)
        merge_groups(run, s->result + level * s->stride, y, blend_from(s->air, level * s->stride));
    take_edges(s);
    for (int64_t level = 0; level < s->levels; level++)
        set_ghosts(run, s->result + level * s->stride);
    for (int64_t level = 0; level < s->levels && p->step.keeps_now && kept; level++)
        keep_now(s, kept, level * s->stride);
}

static void cut_sheet(sheet *s, int64_t end) {
    const tw_transport *run = s->pass->run;
    bool open[4];
    find_open_sides(run, s->y, s->level, open);
    s->is_open = open[0] | open[1] | open[2] | open[3] |
                 (!run->geometry.periodic && run->group_widths[s->y] > 1);
    const int64_t alike = s->is_open || s->level == 0 ? 1 : tw_min(end, run->levels - 1) - s->level;
    s->levels = tw_clamp(alike, 1, MOST_SHEET_LEVELS);
}

void unsplit(const tw_frame *frame, const tw_box *box, int thread) {
    const tw_transport *run = frame->data;
    for (int number = 0; number < run->batch_count; number++) {
        const pass p = pass_of(frame, number, thread);
        sheet s = {&p, .stride = frame->fields[0].strides[1],
                   .base_left = survival(&p, p.step.span), .now_left = survival(&p, p.step.ahead)};
        for (s.y = box->first[2]; s.y < box->end[2]; s.y++)
            for (s.level = box->first[1]; s.level < box->end[1]; s.level += s.levels)
                cut_sheet(&s, box->end[1]), take_sheet(&s);
    }
}
