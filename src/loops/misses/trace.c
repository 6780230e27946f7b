#include "loops/misses/trace.h"

#include <stdlib.h>

enum { MOST_STREAMS = 4000, NEAR_STRIDES = 8 };

/* From one thread's copy of a private array to the next: far, and in another page of a cache. */
#define THREAD_SPACING ((INT64_C(1) << 44) + TW_PAGE_BYTES)

typedef struct tracer {
    tw_arena *arena;
    tw_trace trace;
    tw_schedule schedule;
    const tw_reference *reference;
    const tw_placement *placement;
    int slot;
} tracer;

static tw_tick tick_of(tw_case *c, const tw_expr *e) {
    tw_linear value = tw_case_evaluate(c, e);
    tw_tick tick = {-1, value.constant};
    for (int u = 0; u < c->polytope.unknown_count; u++) {
        if (value.factors[u] && (value.factors[u] != 1 || tick.unknown >= 0))
            return (tw_tick){tw_case_define(c, &value), 0};
        if (value.factors[u])
            tick.unknown = u;
    }
    return tick;
}

static int by_falling_stride(const void *first, const void *second) {
    const tw_term *a = first, *b = second;
    int64_t excess = llabs(b->factor) - llabs(a->factor);
    return excess ? (excess > 0) - (excess < 0) : a->unknown - b->unknown;
}

static int list_digits(const tw_case *c, const tw_linear *address, tw_term *digits) {
    int count = 0;
    for (int u = 0; u < c->polytope.unknown_count; u++)
        if (address->factors[u])
            digits[count++] = (tw_term){address->factors[u], u};
    qsort(digits, count, sizeof *digits, by_falling_stride);
    return count;
}

/* In a[i + k][j], many pairs of i and k are the same row. With an unknown of its own for their sum,
 * each row is met once. */
static bool join_two_digits(tw_case *c, tw_linear *address) {
    tw_term digits[TW_MAX_UNKNOWNS];
    for (int d = list_digits(c, address, digits) - 1; d > 0 && !c->empty; d--) {
        tw_term lower = digits[d], upper = digits[d - 1];
        int64_t ratio = upper.factor / lower.factor;
        if (upper.factor % lower.factor || llabs(ratio) > NEAR_STRIDES ||
            llabs(ratio) >= tw_bounds_size(c->box.of[lower.unknown]) || llabs(upper.factor) <= 16)
            continue;
        tw_linear sum = {0};
        sum.factors[lower.unknown] = 1;
        sum.factors[upper.unknown] = ratio;
        address->factors[lower.unknown] = address->factors[upper.unknown] = 0;
        address->factors[tw_case_define(c, &sum)] = lower.factor;
        return true;
    }
    return false;
}

static tw_linear address_of(tw_case *c, const tracer *t) {
    tw_linear address = {.constant = t->placement->start};
    for (int d = 0; d < t->reference->rank; d++) {
        tw_linear index = tw_case_evaluate(c, t->reference->subscripts[d].index);
        tw_case_add(c, &address, t->placement->strides[d], &index);
    }
    const tw_variable *variable = &c->splitter->nest->variables[t->reference->variable];
    if (t->schedule.thread && variable->scope_depth > t->schedule.thread_depth) {
        tw_linear thread = tw_case_evaluate(c, t->schedule.thread);
        tw_case_add(c, &address, THREAD_SPACING, &thread);
    }
    while (join_two_digits(c, &address))
        continue;
    return address;
}

/* The box alone keeps a constraint on one unknown, and one that all of it meets. */
static void drop_idle_constraints(tw_case *c) {
    int last = c->polytope.constraint_count - 1;
    c->polytope.constraint_count = 0;
    memset(c->polytope.concerns, 0, sizeof c->polytope.concerns);
    for (int k = 0; k <= last; k++) {
        tw_constraint constraint = c->constraints[k];
        tw_bounds sum = tw_sum_bounds(constraint.terms, constraint.term_count, &c->box);
        if (k == last || sum.low < constraint.range.low || sum.high > constraint.range.high)
            tw_polytope_add(&c->polytope, constraint);
    }
}

static bool same_constraint(const tw_constraint *a, const tw_constraint *b) {
    bool same = a->unknowns == b->unknowns && a->range.low == b->range.low &&
                a->range.high == b->range.high;
    for (int t = 0; same && t < a->term_count; t++)
        same = a->terms[t].factor == b->terms[t].factor;
    return same;
}

static bool same_stream(const tw_stream *a, const tw_stream *b) {
    bool same = a->variable == b->variable && a->address == b->address &&
                a->polytope.constraint_count == b->polytope.constraint_count &&
                !memcmp(a->box.of, b->box.of, (a->address + 1) * sizeof(tw_bounds));
    for (int k = 0; same && k < TW_MAX_TIME; k++)
        same = a->ticks[k].unknown == b->ticks[k].unknown &&
               a->ticks[k].constant == b->ticks[k].constant;
    for (int k = 0; same && k < a->polytope.constraint_count; k++)
        same = same_constraint(&a->polytope.constraints[k], &b->polytope.constraints[k]);
    return same;
}

static void order_unknowns(tw_stream *stream) {
    uint64_t listed = 0;
    int count = 0;
    for (int k = 0; k < TW_MAX_TIME + stream->polytope.unknown_count; k++) {
        int unknown = k < TW_MAX_TIME ? stream->ticks[k].unknown : k - TW_MAX_TIME;
        if (unknown >= 0 && !(listed & tw_bit(unknown))) {
            stream->order[count++] = unknown;
            listed |= tw_bit(unknown);
        }
    }
}

static tw_stream *keep_stream(tracer *t, const tw_stream *found) {
    for (int s = 0; s < t->trace.stream_count; s++)
        if (same_stream(t->trace.streams[s], found))
            return t->trace.streams[s];
    tw_stream *stream = TW_COPY(t->arena, found, 1);
    int count = found->polytope.constraint_count;
    tw_constraint *kept = TW_COPY(t->arena, found->polytope.constraints, count);
    for (int k = 0; k < count; k++)
        kept[k].terms = TW_COPY(t->arena, kept[k].terms, kept[k].term_count);
    stream->polytope.constraints = kept;
    stream->digits = TW_COPY(t->arena, found->digits, found->digit_count);
    for (int d = 0; d < stream->digit_count; d++)
        stream->digit_unknowns |= tw_bit(stream->digits[d].unknown);
    order_unknowns(stream);
    return *TW_APPEND(t->arena, t->trace.streams, t->trace.stream_count) = stream;
}

static void trace_case(tw_case *c, void *context) {
    tracer *t = context;
    tw_term digits[TW_MAX_UNKNOWNS];
    tw_stream found = {.variable = t->reference->variable, .thread = {-1, 0}, .digits = digits};
    for (int k = 0; k < TW_MAX_TIME; k++) {
        found.ticks[k] =
            k < t->schedule.length ? tick_of(c, t->schedule.parts[k]) : (tw_tick){-1, 0};
        if (k < t->schedule.length && t->schedule.parts[k] == t->schedule.thread)
            found.thread = found.ticks[k];
    }
    tw_linear address = address_of(c, t);
    tw_bounds bytes = {address.constant, address.constant + t->reference->bytes - 1};
    address.constant = 0;
    found.digit_count = list_digits(c, &address, digits);
    found.address = tw_case_define(c, &address);
    if (c->empty)
        return;
    drop_idle_constraints(c);
    found.polytope = c->polytope;
    tw_box_copy(&c->polytope, &found.box, &c->box);
    tw_stream *stream = keep_stream(t, &found);
    *TW_APPEND(t->arena, stream->members, stream->member_count) =
        (tw_member){t->reference, t->slot, bytes};
    if (t->trace.stream_count > MOST_STREAMS)
        c->splitter->refusal = "its references have too many cases";
}

static int by_start(const void *first, const void *second) {
    const tw_bounds *a = first, *b = second;
    return (a->low > b->low) - (a->low < b->low);
}

static void join_spans(tw_arena *arena, tw_stream *stream, int line_bytes) {
    tw_bounds *spans = stream->spans = TW_NEW(arena, tw_bounds, stream->member_count);
    for (int m = 0; m < stream->member_count; m++)
        spans[m] = stream->members[m].bytes;
    qsort(spans, stream->member_count, sizeof *spans, by_start);
    int last = 0;
    for (int m = 1; m < stream->member_count; m++) {
        if (spans[m].low - spans[last].high <= line_bytes)
            spans[last].high = tw_max(spans[last].high, spans[m].high);
        else
            spans[++last] = spans[m];
    }
    stream->span_count = last + 1;
}

tw_trace tw_trace_nest(tw_splitter *splitter, const tw_placement *placements, const tw_order *order,
                       int line_bytes) {
    const tw_nest *nest = splitter->nest;
    tracer t = {.arena = splitter->arena,
                .trace = {.numbers_caches = order->threads > 1,
                          .line_bytes = line_bytes,
                          .work = splitter->work}};
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_node *node = nest->statements[s];
        t.schedule = tw_schedule_of(splitter, order, node);
        t.trace.slot_index = tw_max(t.trace.slot_index, t.schedule.length);
        for (int r = 0; r < node->statement.reference_count; r++, t.slot++) {
            t.reference = &node->statement.references[r];
            t.placement = &placements[t.reference->number];
            if (!nest->variables[t.reference->variable].is_scalar)
                tw_for_each_case(splitter, node, t.reference->guard, t.schedule.thread, trace_case,
                                 &t);
        }
    }
    for (int s = 0; s < t.trace.stream_count; s++)
        join_spans(t.arena, t.trace.streams[s], line_bytes);
    return t.trace;
}

tw_shape tw_shape_of(const tw_stream *stream, const tw_box *box, int64_t width, int line_bytes) {
    uint64_t tiles;
    bool free = !tw_box_tangles(&stream->polytope, stream->polytope.constraint_count - 1, box,
                                stream->digit_unknowns, &tiles);
    int top = -1;
    bool run = true;
    for (int d = stream->digit_count - 1; d >= 0; d--) {
        int64_t steps = tw_bounds_size(box->of[stream->digits[d].unknown]) - 1;
        int64_t stride = llabs(stream->digits[d].factor);
        if (steps == 0)
            continue;
        /* The rows of a triangle or a band are far shorter than their box's. */
        bool joins = free ? stride - width < line_bytes
                          : stride <= line_bytes || stride + stride / 2 <= width;
        run = run && joins;
        width += stride * steps;
        top = d;
    }
    return (tw_shape){run ? -1 : top, free};
}
