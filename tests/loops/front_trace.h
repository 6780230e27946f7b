/* Runs a model, to list the elements that it writes in the arrays of doubles a, b and c. */
#ifndef TW_TESTS_LOOPS_FRONT_TRACE_H
#define TW_TESTS_LOOPS_FRONT_TRACE_H

#include "loops/model/model.h"

#include <stdlib.h>
#include <string.h>

enum { TRACE_ROOM = 1 << 16, ARRAY_BYTES = 1 << 16 };

/* Each entry is an offset in bytes, as if the three arrays lay ARRAY_BYTES apart. */
typedef struct trace {
    int count;
    int64_t entries[TRACE_ROOM];
} trace;

typedef struct tracer {
    trace *trace;
    const tw_nest *nest;
    int64_t counters[TW_MAX_LOOP_DEPTH];
} tracer;

static inline void trace_add(trace *t, int64_t entry) {
    if (t->count == TRACE_ROOM)
        abort();
    t->entries[t->count++] = entry;
}

static inline int64_t traced_value(const tracer *t, const tw_expr *e) {
    int64_t value = 1; /* of a guard that is not there */
    if (e && !tw_expr_evaluate(e, t->nest->sizes, t->counters, &value))
        abort();
    return value;
}

static inline void trace_reference(tracer *t, const tw_reference *r) {
    const tw_variable *variable = &t->nest->variables[r->variable];
    const char *name = variable->name;
    if (!r->writes || variable->is_scalar || !traced_value(t, r->guard))
        return;
    int64_t offset = r->offset;
    for (const tw_subscript *s = r->subscripts; s < r->subscripts + r->rank; s++) {
        if (s->stride)
            offset += traced_value(t, s->index) * traced_value(t, s->stride);
        else
            name += strlen("a/") * traced_value(t, s->index);
    }
    trace_add(t->trace, (*name - 'a') * ARRAY_BYTES + offset);
}

static inline void trace_node(tracer *t, const tw_node *node) {
    if (!traced_value(t, node->guard))
        return;
    for (int k = 0; k < node->statement.reference_count; k++)
        trace_reference(t, &node->statement.references[k]);
    if (!node->is_loop)
        return;
    const tw_loop *loop = &node->loop;
    int64_t sign = loop->descends ? -1 : 1, *counter = &t->counters[node->depth];
    int64_t last = traced_value(t, loop->last), step = traced_value(t, loop->step);
    for (*counter = traced_value(t, loop->first); sign * *counter <= sign * last;
         *counter += sign * step)
        for (int k = 0; k < loop->child_count; k++)
            trace_node(t, loop->children[k]);
}

static inline void trace_nest(trace *t, const tw_nest *nest) {
    trace_node(&(tracer){.trace = t, .nest = nest}, nest->root);
}

#endif
