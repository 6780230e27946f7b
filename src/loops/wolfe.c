/* For a reference in loop k, which has N(k) iterations:
 *
 *     R(k)       = the temporal factor if it is above 1, else the spatial one
 *     footprint  = the product of N / R over k and the loops inside it
 *
 * Subscripts and bounds are taken as linear around the middle iteration of each loop. */
#include "loops/wolfe.h"

#include "loops/model/order.h"

#include <math.h>

enum { DEPTH = TW_MAX_LOOP_DEPTH };

/* How an expression changes from one iteration of a loop to the next. */
typedef struct motion {
    double slope;
    double values; /* the most that it takes: finite for a remainder */
} motion;

static const motion STILL = {0, INFINITY};

/* A loop at its middle iteration. The arrays go by depth, up to the loop's own. */
typedef struct middle {
    int64_t counters[DEPTH];
    double beyond[DEPTH]; /* from those to the exact middle, which may lie between iterations */
    double trips;
    double step;          /* negative if it counts down */
    double shift[DEPTH];  /* of its counter, for one iteration of that loop */
    double widens[DEPTH]; /* by what factor that loop multiplies the range of its counter */
    bool tiled_by[DEPTH]; /* that loop gives it ranges that do not overlap */
} middle;

/* What decides whether two subscripts differ by a constant. */
typedef struct shape {
    double slopes[DEPTH];
    double value;
    double drift; /* what the value gains when the sizes double */
    bool cycles;  /* among a few buffers */
} shape;

typedef struct member {
    const tw_reference *reference;
    const tw_node *statement;
    shape *shapes;
    int leader; /* the first of its group in the loop at hand; -1 outside that loop */
} member;

typedef struct wolfe {
    const tw_nest *nest;
    double line_bytes;
    tw_size *doubled_sizes;
    middle *middles;
    member *members;
    int member_count;
    tw_reference_report *reports;
} wolfe;

static int64_t evaluate(const tw_expr *e, const tw_size *sizes, const int64_t *counters) {
    int64_t value;
    return tw_expr_evaluate(e, sizes, counters, &value) ? value : 0;
}

static const middle *middle_around(const wolfe *w, const tw_node *node, int depth) {
    return &w->middles[tw_node_ancestor(node, depth)->loop.number];
}

/* Counters that pass through `counters` at `speeds`. */
typedef struct course {
    const tw_size *sizes;
    const int64_t *counters;
    const double *speeds;
} course;

static bool wraps(motion m) { return m.slope != 0 && isfinite(m.values); }

static motion scale(motion m, double factor) { return (motion){m.slope * factor, m.values}; }

/* In the long run a remainder adds nothing to a term that keeps growing. */
static motion add(motion a, motion b) {
    if (a.slope == 0 || b.slope == 0)
        return a.slope == 0 ? b : a;
    if (wraps(a) != wraps(b))
        return wraps(a) ? b : a;
    return (motion){a.slope + b.slope, a.values * b.values};
}

static motion wrap(motion m, double modulus) {
    double common = modulus, rest = m.slope == floor(m.slope) ? fabs(m.slope) : 1;
    while (rest > 0 && isfinite(rest)) {
        double next = fmod(common, rest);
        common = rest;
        rest = next;
    }
    return common < modulus ? (motion){m.slope, fmin(m.values, modulus / common)} : STILL;
}

static motion motion_of(const tw_expr *e, const course *c);

/* A condition on a remainder alternates; any other holds or fails all around the middle. */
static motion motion_of_condition(const tw_expr *e, const course *c) {
    bool alternates = wraps(motion_of(e->a, c)) || (e->b && wraps(motion_of(e->b, c)));
    return alternates ? (motion){1, 2} : STILL;
}

static motion motion_of(const tw_expr *e, const course *c) {
    if (e->op == TW_COUNTER)
        return (motion){c->speeds[e->value], INFINITY};
    if (!e->counters || !e->a)
        return STILL;
    if (e->op == TW_ADD || e->op == TW_SUBTRACT)
        return add(motion_of(e->a, c), scale(motion_of(e->b, c), e->op == TW_ADD ? 1 : -1));
    if (e->op >= TW_LESS && e->op <= TW_OR)
        return motion_of_condition(e, c);
    double a = evaluate(e->a, c->sizes, c->counters);
    double b = evaluate(e->b, c->sizes, c->counters);
    switch (e->op) {
    case TW_MULTIPLY:
        return e->a->counters ? scale(motion_of(e->a, c), b) : scale(motion_of(e->b, c), a);
    case TW_DIVIDE:
    case TW_FLOOR_DIVIDE:
        return b != 0 ? scale(motion_of(e->a, c), 1 / b) : STILL;
    case TW_REMAINDER:
    case TW_MODULO:
        return wrap(motion_of(e->a, c), fabs(b));
    case TW_MIN:
        return motion_of(a <= b ? e->a : e->b, c);
    case TW_MAX:
        return motion_of(a >= b ? e->a : e->b, c);
    default: {
        motion condition = motion_of(e->a, c);
        return add(motion_of(a != 0 ? e->b : e->c, c), wraps(condition) ? condition : STILL);
    }
    }
}

/* How fast a bound moves for good: that of a red-black sweep only goes back and forth. */
static double trend(const tw_expr *bound, const course *c) {
    motion m = motion_of(bound, c);
    return wraps(m) ? 0 : m.slope;
}

/* The iterations of one run of a loop. */
typedef struct run {
    int64_t first, step;
    double trips;
    uint64_t last_number;
} run;

static run run_of(const tw_loop *loop, const tw_size *sizes, const int64_t *counters) {
    int64_t first = evaluate(loop->first, sizes, counters);
    int64_t last = evaluate(loop->last, sizes, counters);
    int64_t step = evaluate(loop->step, sizes, NULL);
    int64_t low = loop->descends ? last : first, high = loop->descends ? first : last;
    if (step < 1)
        step = 1;
    run r = {.first = first, .step = loop->descends ? -step : step};
    if (low <= high) {
        r.last_number = ((uint64_t)high - (uint64_t)low) / step;
        r.trips = (double)r.last_number + 1;
    }
    return r;
}

static int64_t counter_at(run r, uint64_t number) {
    return (int64_t)((uint64_t)r.first + number * (uint64_t)r.step);
}

typedef struct range {
    double low, high;
} range;

/* The values of a loop's counter while the loops from `depth` down to it go to both their ends. */
static range range_from(const wolfe *w, const tw_node *loop, int depth, int64_t *counters) {
    const tw_loop *at_depth = &tw_node_ancestor(loop, depth)->loop;
    run r = run_of(at_depth, w->nest->sizes, counters);
    range all = {INFINITY, -INFINITY};
    for (int end = 0; end < 2; end++) {
        counters[depth] = counter_at(r, end ? r.last_number : 0);
        range part = depth == loop->depth ? (range){counters[depth], counters[depth]}
                                          : range_from(w, loop, depth + 1, counters);
        all = (range){fmin(all.low, part.low), fmax(all.high, part.high)};
    }
    return all;
}

static double width_from(const wolfe *w, const tw_node *loop, int depth) {
    middle m = w->middles[loop->loop.number];
    range r = range_from(w, loop, depth, m.counters);
    return r.high - r.low + fabs(m.step);
}

/* The speeds of the counters around `node` in the loop at `depth`, which drags along those whose
 * first values depend on it. */
static void find_speeds(const wolfe *w, const tw_node *node, int depth, double speeds[DEPTH]) {
    for (int k = 0; k < DEPTH; k++)
        speeds[k] = k >= depth && k < node->depth ? middle_around(w, node, k)->shift[depth] : 0;
}

static void find_shifts(const wolfe *w, const tw_node *node) {
    middle *m = &w->middles[node->loop.number];
    m->shift[node->depth] = m->step;
    for (int k = 0; k < node->depth; k++) {
        double speeds[DEPTH];
        find_speeds(w, node, k, speeds);
        m->shift[k] = trend(node->loop.first, &(course){w->nest->sizes, m->counters, speeds});
        if (m->shift[k] == 0)
            continue;
        double width = width_from(w, node, k + 1);
        m->widens[k] = fmax(1, width_from(w, node, k) / width);
        m->tiled_by[k] = fabs(m->shift[k]) >= width;
    }
}

/* Of two middle iterations the counter takes the earlier, whose tile is full. The slopes of the
 * bounds then bring a triangle's trip count to its mean. */
static void find_middle(const wolfe *w, const tw_node *node) {
    const tw_loop *loop = &node->loop;
    middle *m = &w->middles[loop->number];
    if (node->depth > 0)
        *m = w->middles[node->parent->loop.number];
    run r = run_of(loop, w->nest->sizes, m->counters);
    course to_exact = {w->nest->sizes, m->counters, m->beyond};
    double first = trend(loop->first, &to_exact), last = trend(loop->last, &to_exact);
    uint64_t number = r.last_number / 2;
    m->step = r.step;
    m->trips = r.trips > 0 ? fmax(0, r.trips + (last - first) / m->step) : 0;
    m->counters[node->depth] = counter_at(r, number);
    m->beyond[node->depth] = first + m->step * (fmax(0, m->trips - 1) / 2 - number);
    find_shifts(w, node);
}

/* A subscript's motion in the loop at `depth`, with the other counters held, or dragged along. */
static motion subscript_motion(const wolfe *w, const tw_node *statement, const tw_expr *index,
                               int depth, bool dragged) {
    double speeds[DEPTH] = {0};
    if (dragged)
        find_speeds(w, statement, depth, speeds);
    else
        speeds[depth] = middle_around(w, statement, depth)->step;
    const middle *innermost = &w->middles[statement->parent->loop.number];
    return motion_of(index, &(course){w->nest->sizes, innermost->counters, speeds});
}

/* What one loop does to the subscripts of a reference. */
typedef struct effect {
    double rows;       /* values that it gives to those that are not contiguous */
    motion contiguous; /* in bytes */
    unsigned dragged;  /* inner counters that carry it into subscripts which do not name it */
} effect;

static effect effect_of(const wolfe *w, const member *m, int depth, double trips) {
    effect e = {.rows = 1, .contiguous = STILL};
    for (int s = 0; s < m->reference->rank; s++) {
        const tw_subscript *subscript = &m->reference->subscripts[s];
        if (subscript_motion(w, m->statement, subscript->index, depth, true).slope == 0)
            continue;
        motion own = subscript_motion(w, m->statement, subscript->index, depth, false);
        if (own.slope == 0)
            e.dragged |= subscript->index->counters;
        else if (s == m->reference->rank - 1 && subscript->spacing == TW_STRIDED)
            e.contiguous = scale(own, evaluate(subscript->stride, w->nest->sizes, NULL));
        else
            e.rows *= fmax(1, fmin(own.values, trips * fmin(1, fabs(own.slope))));
    }
    e.rows = fmin(e.rows, trips);
    return e;
}

/* How many times as many rows the loop at `depth` reaches through the bounds of inner loops. */
static double rows_through_bounds(const wolfe *w, const member *m, int depth, effect e) {
    double rows = 1;
    for (int k = depth + 1; k < m->statement->depth; k++) {
        const middle *inner = middle_around(w, m->statement, k);
        if (!(e.dragged >> k & 1) || inner->shift[depth] == 0)
            continue;
        if (inner->tiled_by[depth])
            return INFINITY;
        /* A subscript that names the counter has counted a triangle's rows already. */
        if (e.rows == 1 && e.contiguous.slope == 0)
            rows *= inner->widens[depth];
    }
    return rows;
}

static tw_reuse self_reuse(const wolfe *w, const member *m, int depth) {
    double trips = fmax(1, middle_around(w, m->statement, depth)->trips);
    effect e = effect_of(w, m, depth, trips);
    double rows = fmin(trips, e.rows * rows_through_bounds(w, m, depth, e));
    double visits = trips / rows; /* to each row */
    if (e.contiguous.slope == 0)
        return (tw_reuse){.temporal = visits, .spatial = 1, .self = visits};
    double spatial = fmax(1, w->line_bytes / fabs(e.contiguous.slope));
    spatial *= fmax(1, visits / e.contiguous.values);
    if (rows > 1)
        spatial = fmin(spatial, visits);
    return (tw_reuse){.temporal = 1, .spatial = spatial, .self = spatial};
}

static void report_reference(const wolfe *w, const member *m) {
    tw_reference_report *report = &w->reports[m->reference->number];
    double cumulative = 1, lines = 1;
    report->depth = m->statement->depth;
    for (int k = report->depth - 1; k >= 0; k--) {
        tw_reuse *reuse = &report->reuse[k];
        *reuse = self_reuse(w, m, k);
        reuse->loop = tw_node_ancestor(m->statement, k)->loop.number;
        reuse->cumulative = cumulative *= reuse->self;
        reuse->footprint_lines = lines *= w->middles[reuse->loop].trips / reuse->self;
    }
}

static shape shape_of(const wolfe *w, const tw_node *statement, const tw_subscript *subscript) {
    const int64_t *counters = w->middles[statement->parent->loop.number].counters;
    shape s = {.value = evaluate(subscript->index, w->nest->sizes, counters),
               .cycles = subscript->spacing == TW_BUFFERS};
    s.drift = (double)evaluate(subscript->index, w->doubled_sizes, counters) - s.value;
    for (int k = 0; k < statement->depth; k++) {
        motion m = subscript_motion(w, statement, subscript->index, k, false);
        s.slopes[k] = m.slope;
        s.cycles |= wraps(m) && m.values < middle_around(w, statement, k)->trips;
    }
    return s;
}

static double speed_from(const shape *s, int depth) {
    double sum = 0;
    for (int k = depth; k < DEPTH; k++)
        sum += fabs(s->slopes[k]);
    return sum;
}

/* In the loop at `depth`, for statements with `shared` loops around both. Their other loops match
 * whatever their depths. Two buffers stay apart except in a loop that goes through both. */
static bool differ_by_constant(const shape *a, const shape *b, int depth, int shared) {
    bool cycles = a->cycles || b->cycles;
    if (cycles && speed_from(a, depth) == 0)
        return a->value == b->value && speed_from(b, depth) == 0;
    for (int k = 0; k < shared; k++)
        if (cycles ? fabs(a->slopes[k]) != fabs(b->slopes[k]) : a->slopes[k] != b->slopes[k])
            return false;
    return speed_from(a, shared) == speed_from(b, shared) && a->drift == b->drift;
}

static bool belong_together(const member *a, const member *b, int depth) {
    if (a->reference->variable != b->reference->variable ||
        a->reference->rank != b->reference->rank)
        return false;
    int shared = tw_shared_loops(a->statement, b->statement);
    for (int s = 0; s < a->reference->rank; s++)
        if (!differ_by_constant(&a->shapes[s], &b->shapes[s], depth, shared))
            return false;
    return true;
}

static int find_leader(const wolfe *w, int index, const tw_node *loop) {
    const member *m = &w->members[index];
    if (!tw_node_is_within(m->statement, loop))
        return -1;
    for (int k = 0; k < index; k++)
        if (w->members[k].leader == k && belong_together(&w->members[k], m, loop->depth))
            return k;
    return index;
}

static tw_reuse *reuse_of(const wolfe *w, int index, const tw_node *loop) {
    return &w->reports[w->members[index].reference->number].reuse[loop->depth];
}

/* Gives the members their group factor, and returns the largest of their footprints. */
static double count_group(const wolfe *w, int leader, const tw_node *loop) {
    double size = 0, lines = 0;
    for (int k = leader; k < w->member_count; k++)
        size += w->members[k].leader == leader;
    for (int k = leader; k < w->member_count; k++) {
        if (w->members[k].leader != leader)
            continue;
        reuse_of(w, k, loop)->group = size;
        lines = fmax(lines, reuse_of(w, k, loop)->footprint_lines);
    }
    return lines;
}

static void report_loop(const wolfe *w, const tw_node *loop, tw_loop_report *report) {
    for (int k = 0; k < w->member_count; k++)
        w->members[k].leader = find_leader(w, k, loop);
    report->trips = w->middles[loop->loop.number].trips;
    report->footprint_lines = 0;
    for (int k = 0; k < w->member_count; k++)
        if (w->members[k].leader == k)
            report->footprint_lines += count_group(w, k, loop);
    report->footprint_bytes = report->footprint_lines * w->line_bytes;
}

static void add_members(tw_arena *arena, wolfe *w, const tw_node *statement) {
    for (int k = 0; k < statement->statement.reference_count; k++) {
        const tw_reference *reference = &statement->statement.references[k];
        if (w->nest->variables[reference->variable].is_scalar)
            continue;
        member *m = &w->members[w->member_count++];
        *m = (member){reference, statement, TW_NEW(arena, shape, reference->rank), -1};
        for (int s = 0; s < reference->rank; s++)
            m->shapes[s] = shape_of(w, statement, &reference->subscripts[s]);
        report_reference(w, m);
    }
}

void tw_apply_wolfe(tw_arena *arena, const tw_nest *nest, int line_bytes, tw_loop_report *loops,
                    tw_reference_report *references) {
    wolfe w = {.nest = nest,
               .line_bytes = line_bytes,
               .doubled_sizes = TW_NEW(arena, tw_size, nest->size_count),
               .middles = TW_NEW(arena, middle, nest->loop_count),
               .members = TW_NEW(arena, member, nest->reference_count),
               .reports = references};
    for (int k = 0; k < nest->size_count; k++)
        w.doubled_sizes[k].value = (int64_t)(2 * (uint64_t)nest->sizes[k].value);
    for (int k = 0; k < nest->loop_count; k++)
        find_middle(&w, nest->loops[k]);
    for (int k = 0; k < nest->statement_count; k++)
        add_members(arena, &w, nest->statements[k]);
    for (int k = 0; k < nest->loop_count; k++)
        report_loop(&w, nest->loops[k], &loops[nest->loops[k]->loop.number]);
}
