/* What crosses the open edges in leapfrog and upwind.
 *
 * Outflow at the cell's own value damps it, and leapfrog is unstable where damping is taken at the
 * middle level. So half of it is taken at the mean of the base and the result. */
#include "transport/kernels/unsplit.h"

enum { BASE, ENTERING, LEAVING };

typedef struct edge_rule {
    vec base_left, now_left, lag, inflow;
    bool zero_gradient;
} edge_rule;

TW_INLINE edge_rule rule_of(const sheet *s) {
    const tw_tracer *tracer = s->pass->given;
    const bool leaps = s->pass->run->stretch.leaps;
    return (edge_rule){vec_set(s->base_left), vec_set(s->now_left), vec_set(leaps ? 0.25F : 0),
                       vec_set(s->now_left * (real)tracer->inflow),
                       tracer->zero_gradient && !leaps};
}

/* Of cells on an edge, or of groups of them. The flows are of air during the step's span. */
typedef struct edge_cells {
    vec entering, leaving, air, base, now, result;
} edge_cells;

/* Returns the new result, and adds the tracer that came in and went out. */
TW_INLINE vec settle(edge_rule rule, edge_cells c, crossing *crossed) {
    const vec now = rule.now_left * c.now, beyond = rule.zero_gradient ? now : rule.inflow;
    const vec bend = (rule.base_left * c.base - now) + (c.result - now),
              damping = rule.lag * (c.entering + c.leaving);
    const vec gain = (c.entering * (beyond - now) - damping * bend) / never_empty(c.air + damping);
    const vec lagged = rule.lag * (bend + gain);
    crossed->in += c.entering * (beyond - lagged), crossed->out += c.leaving * (now + lagged);
    return c.result + gain;
}

TW_INLINE blend inwards(const sheet *s, int field, int64_t y, int64_t level, bool is_before) {
    const tw_step *step = &s->pass->step;
    return blend_of(s->pass->run, field, y, level, step->wind_at,
                    is_before ? step->span : -step->span);
}

/* Both ends of each level, side by side. Gathering them first keeps many loads under way. */
typedef struct end_cells {
    real *inwards, *air, *base, *now, *result;
} end_cells;

TW_INLINE end_cells gather_ends(const sheet *given) {
    const sheet s = *given;
    const tw_transport *run = s.pass->run;
    real *rows[5];
    for (int row = 0; row < 5; row++)
        rows[row] = scratch_row(run, s.pass->thread, row);
    const end_cells ends = {rows[1], rows[2], rows[BASE], rows[3], rows[4]};
    const blend west = inwards(given, TW_FLUX_X, s.y, s.level, true);
    for (int64_t at = 0, first = 0, last = run->nx - 1; at < 2 * s.levels;
         at += 2, first += s.stride, last += s.stride) {
        ends.inwards[at] = blend_value(west, first),
        ends.inwards[at + 1] = -blend_value(west, last + 1);
        ends.air[at] = blend_value(s.air, first), ends.air[at + 1] = blend_value(s.air, last);
        ends.now[at] = s.now[first], ends.now[at + 1] = s.now[last];
        ends.result[at] = s.result[first], ends.result[at + 1] = s.result[last];
    }
    return ends;
}

static void take_ends(const sheet *given) {
    const sheet s = *given;
    const pass p = *s.pass;
    const edge_rule rule = rule_of(given);
    const end_cells ends = gather_ends(given);
    real *in = ends.inwards, *out = ends.air;
    EACH_VECTOR(at, 2 * s.levels) {
        const vec flux = vec_load(ends.inwards + at);
        const edge_cells cells = {positive_part(flux),     positive_part(-flux),
                                  vec_load(ends.air + at), vec_load(ends.base + at),
                                  vec_load(ends.now + at), vec_load(ends.result + at)};
        crossing crossed = {0};
        vec_store(ends.result + at, settle(rule, cells, &crossed));
        vec_store(in + at, crossed.in), vec_store(out + at, crossed.out);
    }
    for (int64_t level = 0, at = 0, nx = p.run->nx; level < s.levels; level++, at += 2) {
        s.result[level * s.stride] = ends.result[at],
                         s.result[level * s.stride + nx - 1] = ends.result[at + 1];
        count_crossed(&p, s.y, s.level + level, in[at] + in[at + 1], out[at] + out[at + 1]);
    }
}

static void sum_flows(const sheet *s, real *entering, real *leaving) {
    const int64_t nx = s->pass->run->nx;
    bool open[4];
    find_open_sides(s->pass->run, s->y, s->level, open);
    EACH_VECTOR(x, nx) vec_store(entering + x, vec_zero()), vec_store(leaving + x, vec_zero());
    for (int side = 0; side < 4; side++) {
        if (!open[side])
            continue;
        const blend flux = inwards(s, side < 2 ? TW_FLUX_Y : TW_FLUX_Z, s->y + (side == 1),
                                   s->level + (side == 3), side % 2 == 0);
        EACH_VECTOR(x, nx) {
            const vec air = blend_load(flux, x);
            vec_store(entering + x, vec_load(entering + x) + positive_part(air));
            vec_store(leaving + x, vec_load(leaving + x) - negative_part(air));
        }
    }
    for (int end = 0; end < 2 && !s->pass->run->geometry.periodic; end++) {
        const real air = blend_value(inwards(s, TW_FLUX_X, s->y, s->level, !end), end * nx);
        (air > 0 ? entering : leaving)[end * (nx - 1)] += air > 0 ? air : -air;
    }
}

static void take_group(const sheet *s, real *const rows[3], int64_t first, int64_t end,
                       crossing *crossed) {
    real entering = 0, leaving = 0, total = 0;
    int64_t some = first;
    for (int64_t x = first; x < end; x++) {
        entering += rows[ENTERING][x], leaving += rows[LEAVING][x], total += blend_value(s->air, x);
        some = s->air.from[x] > 0 ? x : some;
    }
    if (entering + leaving == 0)
        return;
    const edge_cells group = {{entering},         {leaving},      {total},
                              {rows[BASE][some]}, {s->now[some]}, {s->result[some]}};
    const real result = settle(rule_of(s), group, crossed)[0];
    for (int64_t x = first; x < end; x++)
        s->result[x] = s->air.from[x] > 0 ? result : 0;
}

static void take_whole_row(const sheet *given) {
    const sheet s = *given;
    const tw_transport *run = s.pass->run;
    real *rows[3];
    for (int row = 0; row < 3; row++)
        rows[row] = scratch_row(run, s.pass->thread, row);
    sum_flows(given, rows[ENTERING], rows[LEAVING]);
    const int64_t nx = run->nx, width = run->group_widths[s.y];
    const edge_rule rule = rule_of(given);
    crossing crossed = {0};
    /* The ghost after the row may be infinite by now. */
    s.result[nx] = 0;
    EACH_VECTOR(x, width == 1 ? nx : 0) {
        const edge_cells cells = {vec_load(rows[ENTERING] + x), vec_load(rows[LEAVING] + x),
                                  blend_load(s.air, x),         vec_load(rows[BASE] + x),
                                  vec_load(s.now + x),          vec_load(s.result + x)};
        vec_store(s.result + x, settle(rule, cells, &crossed));
    }
    for (int64_t first = 0; first < nx && width > 1; first = group_end(first, width, nx))
        take_group(given, rows, first, group_end(first, width, nx), &crossed);
    count_crossed(s.pass, s.y, s.level, vec_total(crossed.in), vec_total(crossed.out));
}

void note_edges(const sheet *s) {
    const tw_transport *run = s->pass->run;
    real *bases = scratch_row(run, s->pass->thread, BASE);
    if (s->is_open)
        memcpy(bases, s->base, run->width * sizeof(real));
    for (int64_t level = 0; level < s->levels && !s->is_open && !run->geometry.periodic; level++) {
        bases[2 * level] = s->base[level * s->stride];
        bases[2 * level + 1] = s->base[level * s->stride + run->nx - 1];
    }
}

void take_edges(const sheet *s) {
    if (s->is_open)
        take_whole_row(s);
    else if (!s->pass->run->geometry.periodic)
        take_ends(s);
}
