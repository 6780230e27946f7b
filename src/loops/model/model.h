/* The loop model: what the front end makes of a C file, and all that the other parts know of it.
 *
 * Sizes stay symbols, each with a value to go by. Once they are numbers, every expression is
 * piecewise affine: no product has counters on both sides, and no divisor has any. No expression
 * weighs more than TW_MAX_WEIGHT. */
#ifndef TW_LOOPS_MODEL_H
#define TW_LOOPS_MODEL_H

#include "loops/model/expr.h"

enum { TW_MAX_RANK = 8, TW_MAX_WEIGHT = 1000, TW_MAX_REFERENCES = 2000 };

/* A place in the file itself; for a macro or an inlined function, that of its use. */
typedef struct tw_place {
    int line, column, last_line;
    unsigned begin, end; /* bytes from the file's start */
} tw_place;

/* A block of memory, or a scalar variable. Different ones are taken not to overlap. */
typedef struct tw_variable {
    const char *name;     /* "a", "g->u"; pointers that swap are one variable, "u/v" */
    bool is_scalar;       /* lives in a register: it has dependences, but no misses */
    int scope_depth;      /* loops of the nest around its declaration, or to which it is private */
    const tw_expr *bytes; /* null unless the declaration gives its whole size */
    int64_t pitch; /* the bytes from one row behind a pointer to the next, if the user gave them */
} tw_variable;

typedef enum tw_spacing {
    TW_STRIDED, /* `stride` bytes apart */
    TW_ROWS,    /* through row pointers: taken as end to end, each as long as the nest needs */
    TW_BUFFERS  /* through a few pointers, or swapped ones: as rows, but each starts a page */
} tw_spacing;

typedef struct tw_subscript {
    const tw_expr *index;
    tw_spacing spacing;
    const tw_expr *stride; /* of TW_STRIDED; it uses no counter */
} tw_subscript;

/* It touches `bytes` at `offset` plus the sum of its subscripts times their strides. Subscripts
 * through pointers come first, and all references to a variable have the same number of those.
 * Flat arrays are split into dimensions. The load of a row pointer is a reference of its own, to
 * another variable. `a[i] += x` is one reference, which reads and writes. */
typedef struct tw_reference {
    int number; /* among the nest's references */
    const char *text;
    tw_place place;
    int variable;
    bool reads, writes;
    bool reduces;   /* the variable is only added to, multiplied, or kept as a minimum or maximum */
    bool uncertain; /* it runs or not as the data decide; it is counted as running */
    const tw_expr *guard; /* null, or the condition within its statement: `i > 0 ? a[i - 1] : 0` */
    int rank;
    tw_subscript subscripts[TW_MAX_RANK]; /* the outermost first */
    int64_t offset, bytes;
} tw_reference;

typedef struct tw_statement {
    int reference_count;
    tw_reference *references; /* in the order in which they run: reads, then the write */
    double flops;
    int divisions,
        calls; /* among those; calls of mathematical functions but fabs, fmin and the like */
    tw_precision precision;
} tw_statement;

/* for (counter = first; counter <= last; counter += step), or with >= and -= if `descends`. */
typedef struct tw_loop {
    int number; /* among the nest's loops */
    const char *iterator;
    const char *wording; /* for a report, if the source has no such counter; else null */
    const tw_expr *first, *last;
    const tw_expr *step; /* positive; it uses no counter */
    bool descends;
    /* Null, or the variables besides the counter that pass from one iteration to the next, as in
     * `k++`, and that the model has replaced by formulas. They have no references. */
    const char *running;
    /* Under an OpenMP `for`: how many loops from here inwards are shared out as one, else 0. */
    int parallel_loops;
    const tw_expr *chunk; /* null: a block for each thread. Dynamic schedules take turns too. */
    int child_count;
    struct tw_node **children;
} tw_loop;

/* A loop or a statement. An `if` is no node. A condition on counters and sizes becomes the guard
 * of the nodes under it. One on data becomes a statement that writes a scalar of its own, which
 * the statements under it read. */
typedef struct tw_node {
    tw_place place;
    struct tw_node *parent;
    int depth;            /* the loops around it */
    int position;         /* among its parent's children */
    const tw_expr *guard; /* may be null; it does not repeat those of the loops around */
    bool is_loop;
    tw_loop loop;
    tw_statement statement;
} tw_node;

typedef struct tw_nest {
    const char *function;
    tw_node *root;
    int loop_count, statement_count, reference_count, variable_count, size_count, note_count;
    tw_node **loops, **statements; /* both in the source's order */
    tw_variable *variables;        /* in the order of their declarations */
    tw_size *sizes;                /* only those that this nest uses */
    const char **notes;
} tw_nest;

typedef struct tw_program {
    const char *source;
    int nest_count, skipped_count;
    tw_nest *nests; /* both in the source's order */
    tw_skipped_nest *skipped;
} tw_program;

/* The last subscript that goes through a row pointer, or -1. */
static inline int tw_row_subscript(const tw_reference *reference) {
    int d = reference->rank - 1;
    while (d >= 0 && reference->subscripts[d].spacing != TW_ROWS)
        d--;
    return d;
}

/* The loop around a node at a depth, or the node itself at its own. */
static inline const tw_node *tw_node_ancestor(const tw_node *node, int depth) {
    while (node->depth > depth)
        node = node->parent;
    return node;
}

static inline bool tw_node_is_within(const tw_node *node, const tw_node *loop) {
    return tw_node_ancestor(node, loop->depth) == loop;
}

#endif
