/* The sweeps of PPM from row to row: along y, and along z. Each takes a strip of the rows at a
 * time, and keeps the few latest of them in the first cache. */
#include "transport/kernels/parabolas.h"

#include "base/arithmetic.h"

enum { STRIP = 1024 / TW_REAL_BYTES };

typedef struct march {
    const pass *pass;
    bool along_z, is_last;
    int64_t fixed;            /* the row in a march along z, or else the level */
    int64_t first, end, size; /* of the places to update, and of the whole axis */
    int64_t x, count;         /* the strip */
    int from, to;             /* time levels */
    real *ring;
} march;

TW_INLINE int64_t y_of(const march *m, int64_t at) { return m->along_z ? m->fixed : at; }
TW_INLINE int64_t level_of(const march *m, int64_t at) { return m->along_z ? at : m->fixed; }

TW_INLINE real *cells_of(const march *m, int time_level, int64_t at) {
    return frame_row(m->pass->frame, m->pass->field, time_level, y_of(m, at), level_of(m, at)) +
           m->x;
}

TW_INLINE blend fluxes_of(const march *m, int64_t at) {
    const tw_step *step = &m->pass->step;
    return blend_from(blend_of(m->pass->run, m->along_z ? TW_FLUX_Z : TW_FLUX_Y, y_of(m, at),
                               level_of(m, at), step->wind_at, step->span),
                      m->x);
}

TW_INLINE blend air_of(const march *m, int64_t at) {
    const tw_step *step = &m->pass->step;
    return blend_from(blend_of(m->pass->run, TW_AIR, y_of(m, at), level_of(m, at),
                               m->is_last ? step->result_at : step->base_at, 1),
                      m->x);
}

/* Each array keeps as many places as the passes have in use. */
TW_INLINE place place_of(const march *m, int64_t at) {
    real *of_four = m->ring + (at & 3) * STRIP, *of_two = m->ring + (16 + (at & 1)) * STRIP;
    return (place){.flux = of_four,
                   .jump = of_four + 4 * STRIP,
                   .onwards = of_four + 8 * STRIP,
                   .slope = of_four + 12 * STRIP,
                   .back = of_two,
                   .air = of_two + 2 * STRIP};
}

TW_INLINE bool is_cap(const march *m, int64_t at) {
    return !m->along_z && tw_is_cap(&m->pass->run->geometry, at);
}

/* Beyond an edge lies the edge's cell again, so there is no jump. */
TW_INLINE void take_side(const march *m, int64_t at) {
    const int64_t last = m->size - 1;
    find_jumps(place_of(m, at), fluxes_of(m, tw_clamp(at, 0, m->size)),
               cells_of(m, m->from, tw_clamp(at - 1, 0, last)),
               cells_of(m, m->from, tw_clamp(at, 0, last)), m->count);
}

TW_INLINE const tw_cell_weights *weights_of(const march *m, int64_t at) {
    return m->along_z && at >= 0 && at < m->size ? &m->pass->run->level_weights[at] : &EVEN_WEIGHTS;
}

/* The place beyond an edge gives what flows in. */
static void take_edge(const march *m, int64_t at) {
    const bool is_before = at < 0;
    const int64_t edge = is_before ? 0 : m->size - 1;
    const real *flux = place_of(m, is_before ? 0 : at).flux, *cells = cells_of(m, m->from, edge),
               sign = is_before ? 1 : -1;
    real *brought = is_before ? place_of(m, at).onwards : place_of(m, at).back;
    crossing crossed = {0};
    EACH_VECTOR(x, m->count)
    vec_store(brought + x, sign * cross_edge(m->pass->given, sign * vec_load(flux + x),
                                             vec_load(cells + x), &crossed));
    count_crossed(m->pass, y_of(m, edge), level_of(m, edge), vec_total(crossed.in),
                  vec_total(crossed.out));
}

/* A cap is flat. Its parts are updated as if their air did not change, and then joined. */
static void take_cap(const march *m, int64_t at) {
    const place cap = place_of(m, at);
    const real *air = air_of(m, at).from;
    EACH_VECTOR(x, m->count) {
        vec_store(cap.onwards + x, vec_zero()), vec_store(cap.back + x, vec_zero());
        vec_store(cap.air + x, vec_load(air + x));
    }
}

static void join_cap(march *m, int64_t at) {
    m->x = 0;
    const blend air = air_of(m, at), south = fluxes_of(m, at), north = fluxes_of(m, at + 1);
    const real *from = cells_of(m, m->from, at);
    real *to = cells_of(m, m->to, at);
    double gain = 0, total = 0;
    for (int64_t x = 0; x < m->pass->run->nx; x++) {
        gain += (double)air.from[x] * (to[x] - from[x]);
        total += blend_value(air, x) +
                 (m->is_last ? 0 : (double)blend_value(south, x) - blend_value(north, x));
    }
    const real joined = total > 0 ? (real)(from[0] + gain / total) : 0;
    for (int64_t x = 0; x < m->pass->run->nx; x++)
        to[x] = joined;
}

TW_INLINE void take_cell(const march *m, int64_t at) {
    if (at < 0 || at == m->size)
        take_edge(m, at);
    else if (is_cap(m, at))
        take_cap(m, at);
    else if (m->is_last)
        find_outflows(place_of(m, at - 1), place_of(m, at), place_of(m, at + 1), weights_of(m, at),
                      air_of(m, at), true, m->count);
    else
        find_outflows(place_of(m, at - 1), place_of(m, at), place_of(m, at + 1), weights_of(m, at),
                      air_of(m, at), false, m->count);
}

/* Each pass is one place behind the one before it. */
static void march_strip(const march *m) {
    for (int64_t at = m->first - 2; at < m->end + 3; at++) {
        take_side(m, at);
        if (at >= m->first - 1)
            find_slopes(place_of(m, at - 1), place_of(m, at), weights_of(m, at - 1), m->count);
        if (at > m->first)
            take_cell(m, at - 2);
        if (at >= m->first + 3)
            update_cells(place_of(m, at - 4), place_of(m, at - 3), place_of(m, at - 2),
                         cells_of(m, m->from, at - 3), cells_of(m, m->to, at - 3), m->count);
    }
}

static void march_rows(march *m) {
    const int64_t nx = m->pass->run->nx;
    const int64_t strip = tw_round_up(tw_divide_up(nx, tw_divide_up(nx, STRIP)), LINE_REALS);
    m->ring = scratch_row(m->pass->run, m->pass->thread, 0);
    for (m->x = 0; m->x < nx; m->x += strip)
        m->count = tw_min(strip, nx - m->x), march_strip(m);
    if (m->first == 0 && is_cap(m, 0))
        join_cap(m, 0);
    if (m->end == m->size && is_cap(m, m->size - 1))
        join_cap(m, m->size - 1);
}

void sweep_z(const pass *p, int64_t y) {
    const int time_level = p->step.odd ? TW_LEVEL_NEXT_ : TW_LEVEL_NOW_;
    march_rows(&(march){.pass = p,
                        .along_z = true,
                        .is_last = p->step.odd,
                        .fixed = y,
                        .end = p->run->levels,
                        .size = p->run->levels,
                        .from = time_level,
                        .to = time_level});
}

void along_y(const tw_frame *frame, const tw_box *box, int thread) {
    const tw_transport *run = frame->data;
    for (int64_t level = 0; level < run->levels; level++) {
        for (int number = 0; number < run->batch_count; number++) {
            const pass p = pass_of(frame, number, thread);
            march_rows(&(march){.pass = &p,
                                .is_last = !p.step.odd,
                                .fixed = level,
                                .first = box->first[2],
                                .end = box->end[2],
                                .size = run->ny,
                                .from = TW_LEVEL_NOW_,
                                .to = TW_LEVEL_NEXT_});
        }
    }
}
