/* Work on single cells of a row: merging them, and adding releases. */
#include "transport/kernels/rows.h"

/* From a cell's own value, so that equal ones stay as they are, bit for bit. */
static void merge_group(real *row, int64_t first, int64_t end, blend air) {
    while (first < end && air.from[first] == 0)
        first++;
    if (first == end)
        return;
    const double some = row[first];
    double excess = 0, total = 0;
    for (int64_t x = first; x < end; x++) {
        const double mass = blend_value(air, x);
        excess += mass * (row[x] - some), total += mass;
    }
    const real mean = (real)(some + excess / total);
    for (int64_t x = first; x < end; x++)
        row[x] = air.from[x] > 0 ? mean : 0;
}

void merge_groups(const tw_transport *run, real *row, int64_t y, blend air) {
    const int64_t width = run->group_widths[y], nx = run->nx;
    for (int64_t first = 0; first < nx && width > 1; first = group_end(first, width, nx))
        merge_group(row, first, group_end(first, width, nx), air);
}

void tidy_row(const tw_transport *run, void *row, int64_t y, int64_t level) {
    merge_groups(run, row, y, blend_of(run, TW_AIR, y, level, tw_present_share(run), 1));
    set_ghosts(run, row);
}

void add_sources(const pass *p, real *row, int64_t y, int64_t level) {
    const tw_transport *run = p->run;
    for (const tw_source *s = run->sources + run->first_source[y];
         s < run->sources + run->first_source[y + 1]; s++) {
        if (s->level != level || s->given.tracer != p->tracer)
            continue;
        const double seconds =
            p->decay > 0 ? -expm1(-p->decay * p->step.span) / p->decay : p->step.span;
        const blend air = blend_of(run, TW_AIR, y, level, p->step.result_at, 1);
        row[s->x] += (real)(tw_rate_of(s, run->stretch.from) * seconds / blend_value(air, s->x));
    }
}
