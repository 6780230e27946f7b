/* The dimensions of an array: those that are declared, and those that flat subscripts imply.
 * Splitting a subscript never changes the address. */
#include "loops/front/arrays.h"
#include "loops/front/ranges.h"

#include <math.h>
#include <string.h>

enum { MOST_CANDIDATES = 16, MOST_BUFFERS = 4, SHORT_ROW = 16 };

/* One dimension of all the accesses of an array. */
typedef struct dimension {
    const tw_expr *stride;
    const tw_expr **indices;
} dimension;

typedef struct shape {
    reader *reader;
    const array *array;
    range_scope *scopes; /* of each access */
    int count;
    dimension *dimensions;
} shape;

static double magnitude(const shape *s, const tw_expr *e) {
    return range_of(&(range_scope){.sizes = s->reader->sizes}, e).low;
}

static const tw_expr **zeros(const shape *s) {
    const tw_expr **indices = TW_NEW(s->reader->arena, const tw_expr *, s->array->access_count);
    const tw_expr *zero = tw_expr_number(s->reader->arena, 0);
    for (int k = 0; k < s->array->access_count; k++)
        indices[k] = zero;
    return indices;
}

/* Keeps the longest stride first. */
static dimension *dimension_of(shape *s, const tw_expr *stride) {
    for (int k = 0; k < s->count; k++)
        if (tw_expr_equal(s->dimensions[k].stride, stride))
            return &s->dimensions[k];
    dimension *place = TW_APPEND(s->reader->arena, s->dimensions, s->count);
    for (; place > s->dimensions && magnitude(s, place[-1].stride) < magnitude(s, stride); place--)
        *place = place[-1];
    *place = (dimension){stride, zeros(s)};
    return place;
}

static void add_indices(shape *s, const tw_expr *stride, const tw_expr **indices) {
    dimension *d = dimension_of(s, stride);
    for (int k = 0; k < s->array->access_count; k++)
        d->indices[k] = expr_sum(s->reader->arena, d->indices[k], indices[k]);
}

typedef struct candidates {
    int count;
    const tw_expr *lengths[MOST_CANDIDATES + 1]; /* the shortest first */
} candidates;

static void add_candidate(const shape *s, candidates *c, const tw_expr *length) {
    for (int k = 0; k < c->count; k++)
        if (tw_expr_equal(c->lengths[k], length))
            return;
    if (length->counters || magnitude(s, length) <= 1)
        return;
    int k = c->count;
    for (; k > 0 && magnitude(s, c->lengths[k - 1]) > magnitude(s, length); k--)
        c->lengths[k] = c->lengths[k - 1];
    c->lengths[k] = length;
    c->count += c->count < MOST_CANDIDATES;
}

/* What multiplies each counter may be the length of a row, with or without its number: 2 i n. */
static void add_candidates(const shape *s, candidates *c, const tw_expr *index) {
    tw_arena *arena = s->reader->arena;
    polynomial p;
    polynomial_of(&p, index);
    for (int k = 0; k < p.count && !p.overflows; k++) {
        if (!monomial_counters(&p.terms[k]))
            continue;
        const tw_expr *length = expr_divide(arena, index, p.terms[k].factors[0]).quotient;
        length = expr_times(arena, length, expr_sign(length));
        add_candidate(s, c, length);
        int64_t number = p.terms[k].coefficient;
        division plain =
            expr_divide(arena, length, tw_expr_number(arena, number < 0 ? -number : number));
        if (expr_is(plain.rest, 0))
            add_candidate(s, c, plain.quotient);
    }
}

/* With a numeric length, i * 1001 is still a step of one row and one column. */
static division divide_by_number(tw_arena *arena, const tw_expr *index, int64_t length) {
    polynomial p;
    polynomial_of(&p, index);
    const tw_expr *quotient = tw_expr_number(arena, 0);
    for (int k = 0; k < p.count && !p.overflows; k++) {
        monomial m = p.terms[k];
        bool rounds = m.degree && length >= SHORT_ROW;
        m.coefficient =
            rounds ? llround((double)m.coefficient / (double)length) : m.coefficient / length;
        quotient = expr_sum(arena, quotient, monomial_expr(arena, &m));
    }
    return (division){quotient, expr_difference(arena, index, expr_times(arena, quotient, length))};
}

/* Guards and halos let a column stray a little outside its row. */
static bool split_index(const shape *s, int k, const tw_expr *index, const tw_expr *length,
                        division *parts) {
    tw_arena *arena = s->reader->arena;
    *parts = length->op == TW_NUMBER ? divide_by_number(arena, index, length->value)
                                     : expr_divide(arena, index, length);
    range column = range_at(arena, &s->scopes[k], s->array->accesses[k]->statement, parts->rest);
    double row = magnitude(s, length), shift = floor((column.low + column.high) / 2 / row);
    if (column.high - column.low >= (row < SHORT_ROW ? row : 1.5 * row) || fabs(shift) > 1e15)
        return false;
    if (length->op == TW_NUMBER || shift == -1) { /* the latter as in a[i * n + (n - 1 - j)] */
        parts->quotient = expr_plus(arena, parts->quotient, (int64_t)shift);
        parts->rest =
            expr_difference(arena, parts->rest, expr_times(arena, length, (int64_t)shift));
    }
    return true;
}

static bool split_all(const shape *s, const tw_expr **indices, const tw_expr *length,
                      const tw_expr **rows, const tw_expr **columns) {
    unsigned counters = 0;
    for (int k = 0; k < s->array->access_count; k++) {
        division parts;
        if (!split_index(s, k, indices[k], length, &parts))
            return false;
        rows[k] = parts.quotient;
        columns[k] = parts.rest;
        counters |= parts.rest->counters;
    }
    return counters; /* a[2 * i] has one dimension */
}

static void add_split(shape *s, const tw_expr *stride, const tw_expr **indices, int spare) {
    candidates found = {0};
    for (int k = 0; k < s->array->access_count && spare > 0; k++)
        add_candidates(s, &found, indices[k]);
    const tw_expr **rows = zeros(s), **columns = zeros(s);
    for (int c = 0; c < found.count; c++) {
        if (split_all(s, indices, found.lengths[c], rows, columns)) {
            add_split(s, expr_product(s->reader->arena, stride, found.lengths[c]), rows, spare - 1);
            add_indices(s, stride, columns);
            return;
        }
    }
    add_indices(s, stride, indices);
}

static bool has_few_values(const tw_expr *index, const tw_expr *extent) {
    bool wraps = index->op == TW_MODULO || index->op == TW_REMAINDER;
    const tw_expr *count = wraps ? index->b : extent;
    return count && count->op == TW_NUMBER && count->value <= MOST_BUFFERS;
}

/* An access with fewer pointers on its way, such as **a beside a[i][j], takes the first of each. */
static void add_pointer_subscripts(reader *r, const array *a, int row_count) {
    for (int k = 0; k < a->access_count && a->block_count > 1; k++) {
        tw_reference *to = &a->accesses[k]->reference;
        to->subscripts[to->rank++] = (tw_subscript){
            arrays_buffer_index(r, a, a->accesses[k]->address.block), TW_BUFFERS, NULL};
    }
    for (int row = 0; row < row_count; row++) {
        tw_spacing spacing = TW_ROWS;
        for (int k = 0; k < a->access_count; k++) {
            const address *at = &a->accesses[k]->address;
            if (row < at->row_count && has_few_values(at->terms[row].index, at->terms[row].extent))
                spacing = TW_BUFFERS;
        }
        for (int k = 0; k < a->access_count; k++) {
            const address *at = &a->accesses[k]->address;
            tw_reference *to = &a->accesses[k]->reference;
            const tw_expr *index =
                row < at->row_count ? at->terms[row].index : tw_expr_number(r->arena, 0);
            to->subscripts[to->rank++] = (tw_subscript){index, spacing, NULL};
        }
    }
}

bool arrays_find_dimensions(reader *r, const array *a) {
    shape declared = {r, a, TW_NEW(r->arena, range_scope, a->access_count), 0, NULL},
          split = declared;
    int row_count = 0;
    for (int k = 0; k < a->access_count; k++) {
        const address *at = &a->accesses[k]->address;
        declared.scopes[k] = range_scope_at(r->sizes, a->accesses[k]->statement);
        row_count = at->row_count > row_count ? at->row_count : row_count;
        for (int t = at->row_count; t < at->count; t++) {
            const tw_expr **index = &dimension_of(&declared, at->terms[t].stride)->indices[k];
            *index = expr_sum(r->arena, *index, at->terms[t].index);
        }
    }
    int spare = TW_MAX_RANK - (a->block_count > 1) - row_count - declared.count;
    if (spare < 0)
        return false;
    for (int d = 0; d < declared.count; d++)
        add_split(&split, declared.dimensions[d].stride, declared.dimensions[d].indices,
                  spare - (split.count > d ? split.count - d : 0));
    add_pointer_subscripts(r, a, row_count);
    for (int k = 0; k < a->access_count; k++) {
        tw_reference *to = &a->accesses[k]->reference;
        for (int d = 0; d < split.count; d++)
            to->subscripts[to->rank++] = (tw_subscript){split.dimensions[d].indices[k], TW_STRIDED,
                                                        split.dimensions[d].stride};
    }
    return true;
}
