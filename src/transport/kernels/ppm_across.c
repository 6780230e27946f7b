/* The sweeps of PPM from row to row: along y, and along z. Each takes a strip of the rows at a
 * time, and keeps the few latest of them in the first cache. */
#include "transport/kernels/parabolas.h"

#include "base/arithmetic.h"

enum { STRIP = 1024 / TW_REAL_BYTES };

typedef struct march {
    const pass *pass;
    bool along_z, is_last;
    int64_t y;                /* of a march along z */
    int64_t first, end, size; /* of the places to update, and of the whole axis */
    int64_t length, stride;   /* of a place, and from one to the next */
    const real *from;         /* this and the rest are at place 0 */
    real *to;
    blend fluxes, air, last_fluxes; /* the last side's, which may lie elsewhere */
    int64_t x, count;               /* the strip */
    real *ring;
} march;

TW_INLINE int64_t offset_of(const march *m, int64_t at) { return at * m->stride + m->x; }

TW_INLINE blend fluxes_of(const march *m, int64_t at) {
    return at < m->size ? blend_from(m->fluxes, offset_of(m, at))
                        : blend_from(m->last_fluxes, m->x);
}

TW_INLINE blend air_of(const march *m, int64_t at) { return blend_from(m->air, offset_of(m, at)); }

/* Each array keeps as many places as the passes have in use. */
TW_INLINE place place_of(const march *m, int64_t at) {
    real *of_four = m->ring + (at & 3) * STRIP, *of_two = m->ring + (16 + (at & 1)) * STRIP;
    return (place){.flux = of_four,
                   .jump = of_four + 4 * STRIP,
                   .to_next = of_four + 8 * STRIP,
                   .slope = of_four + 12 * STRIP,
                   .to_before = m->ring + 20 * STRIP,
                   .from_itself = of_two,
                   .air = of_two + 2 * STRIP};
}

TW_INLINE bool is_cap(const march *m, int64_t at) {
    return !m->along_z && tw_is_cap(&m->pass->run->geometry, at);
}

/* Beyond an edge lies the edge's cell again, so there is no jump. */
TW_INLINE void take_side(const march *m, int64_t at) {
    const int64_t last = m->size - 1;
    find_jumps(place_of(m, at), fluxes_of(m, tw_clamp(at, 0, m->size)),
               m->from + offset_of(m, tw_clamp(at - 1, 0, last)),
               m->from + offset_of(m, tw_clamp(at, 0, last)), m->count);
}

TW_INLINE const tw_cell_weights *weights_of(const march *m, int64_t at) {
    return m->along_z && at >= 0 && at < m->size ? &m->pass->run->level_weights[at] : &EVEN_WEIGHTS;
}

/* The place beyond an edge gives what flows in. */
TW_INLINE void take_edge(const march *m, int64_t at) {
    const bool is_before = at < 0;
    const int64_t edge = is_before ? 0 : m->size - 1;
    const real *flux = place_of(m, is_before ? 0 : at).flux, *cells = m->from + offset_of(m, edge),
               sign = is_before ? 1 : -1;
    real *brought = is_before ? place_of(m, at).to_next : place_of(m, at).to_before;
    crossing crossed = {0};
    EACH_VECTOR(x, m->count)
    vec_store(brought + x,
              cross_edge(m->pass->given, sign * vec_load(flux + x), vec_load(cells + x), &crossed));
    count_crossed(m->pass, m->along_z ? m->y : edge, 0, vec_total(crossed.in),
                  vec_total(crossed.out));
}

/* A cap is flat. Its parts are updated as if their air did not change, and then joined. */
TW_INLINE void take_cap(const march *m, int64_t at) {
    const place cap = place_of(m, at), next = place_of(m, at + 1);
    const real *air = air_of(m, at).from;
    EACH_VECTOR(x, m->count) {
        vec_store(cap.to_next + x,
                  -positive_part(vec_load(next.flux + x)) * vec_load(next.jump + x));
        vec_store(cap.to_before + x,
                  -negative_part(vec_load(cap.flux + x)) * vec_load(cap.jump + x));
        vec_store(cap.from_itself + x, vec_zero()), vec_store(cap.air + x, vec_load(air + x));
    }
}

static void join_cap(const march *m, int64_t at) {
    const blend air = air_of(m, at), south = fluxes_of(m, at), north = fluxes_of(m, at + 1);
    const real *from = m->from + offset_of(m, at);
    real *to = m->to + offset_of(m, at);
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

/* The place after next, or else one at the start of the next strip. */
TW_INLINE int64_t offset_ahead(const march *m, int64_t at, int64_t behind) {
    const int64_t places = m->end + 3 - (m->first - 2);
    const bool wraps = at + 2 >= m->end + 3;
    return offset_of(m, tw_clamp(at + 2 - wraps * places - behind, 0, m->size - 1)) +
           wraps * m->count;
}

/* Each pass is one place behind the one before it. Fetches go between them, to overlap their work.
 */
static void march_strip(const march *given) {
    const march own = *given, *m = &own;
    const int64_t fetched = m->pass->run->is_beyond_cache ? m->count : 0;
    for (int64_t at = m->first - 2; at < m->end + 3; at++) {
        take_side(m, at);
        fetch_blend(m->fluxes, offset_ahead(m, at, 0), fetched);
        if (at >= m->first - 1)
            find_slopes(place_of(m, at - 1), place_of(m, at), weights_of(m, at - 1), m->count);
        tw_fetch(m->from + offset_ahead(m, at, 0), fetched * TW_REAL_BYTES);
        if (at > m->first)
            take_cell(m, at - 2);
        fetch_blend(m->air, offset_ahead(m, at, 2), fetched);
        if (at >= m->first + 3)
            update_cells(place_of(m, at - 4), place_of(m, at - 3), place_of(m, at - 2),
                         m->from + offset_of(m, at - 3), m->to + offset_of(m, at - 3), m->count);
        if (m->to != m->from)
            tw_fetch(m->to + offset_ahead(m, at, 3), fetched * TW_REAL_BYTES);
    }
}

static void march_strips(march *m, int from, int to) {
    const pass *p = m->pass;
    const tw_step *step = &p->step;
    const int field = m->along_z ? TW_FLUX_Z : TW_FLUX_Y;
    /* A march along y starts from row 0, which this process may not have, but never goes there. */
    m->from = frame_row(p->frame, p->field, from, m->y, 0),
    m->to = frame_row(p->frame, p->field, to, m->y, 0);
    m->fluxes = blend_of(p->run, field, m->y, 0, step->wind_at, step->span);
    m->last_fluxes = blend_of(p->run, field, m->along_z ? m->y : m->size, m->along_z ? m->size : 0,
                              step->wind_at, step->span);
    m->air = blend_of(p->run, TW_AIR, m->y, 0, m->is_last ? step->result_at : step->base_at, 1);
    m->ring = scratch_row(p->run, p->thread, 0);
    const int64_t strip =
        tw_round_up(tw_divide_up(m->length, tw_divide_up(m->length, STRIP)), LINE_REALS);
    for (m->x = 0; m->x < m->length; m->x += strip)
        m->count = tw_min(strip, m->length - m->x), march_strip(m);
}

void sweep_z(const pass *p, int64_t y) {
    const int time_level = p->step.odd ? TW_LEVEL_NEXT_ : TW_LEVEL_NOW_;
    march m = {.pass = p,
               .along_z = true,
               .is_last = p->step.odd,
               .y = y,
               .end = p->run->levels,
               .size = p->run->levels,
               .length = p->run->nx,
               .stride = p->frame->fields[0].strides[1]};
    march_strips(&m, time_level, time_level);
}

/* A slab is taken as one long row. Nothing flows along y in the gaps between its levels. */
void along_y(const tw_frame *frame, const tw_box *box, int thread) {
    const tw_transport *run = frame->data;
    const int64_t *strides = frame->fields[0].strides;
    for (int number = 0; number < run->batch_count; number++) {
        const pass p = pass_of(frame, number, thread);
        march m = {.pass = &p,
                   .is_last = !p.step.odd,
                   .first = box->first[2],
                   .end = box->end[2],
                   .size = run->ny,
                   .length = (run->levels - 1) * strides[1] + run->nx,
                   .stride = strides[2]};
        march_strips(&m, TW_LEVEL_NOW_, TW_LEVEL_NEXT_);
        for (m.x = 0; m.x < m.length; m.x += strides[1]) {
            if (m.first == 0 && is_cap(&m, 0))
                join_cap(&m, 0);
            if (m.end == m.size && is_cap(&m, m.size - 1))
                join_cap(&m, m.size - 1);
        }
    }
}
