#include "loops/misses/layout.h"

#include <math.h>

#define MOST_BYTES 0x1p58
enum { WIDEST_RIM = 8, FEW_ROWS = 64, LARGE_BLOCK = 128 << 10 };

typedef struct use {
    const tw_reference *reference;
    tw_bounds indices[TW_MAX_RANK];
    tw_placement *placement;
} use;

/* The references to one variable that run at all. */
typedef struct array {
    tw_splitter *splitter;
    const struct array *all; /* by variable */
    use *uses;
    int use_count;
} array;

static int64_t size_value(tw_splitter *splitter, const tw_expr *e) {
    int64_t value = 0;
    if (!tw_expr_evaluate(e, splitter->nest->sizes, NULL, &value))
        splitter->refusal = "the size of an array overflows or divides by zero";
    return value;
}

static int64_t checked_bytes(tw_splitter *splitter, double bytes) {
    if (fabs(bytes) < MOST_BYTES)
        return (int64_t)bytes;
    splitter->refusal = "its arrays pass 2^58 bytes";
    return 0;
}

/* What glibc's aligned_alloc takes: a header, and for a block that it maps apart a page as well. */
static int64_t allocated_bytes(int64_t bytes) {
    return tw_round_up(bytes + 16, TW_PAGE_BYTES) + (bytes >= LARGE_BLOCK ? TW_PAGE_BYTES : 0);
}

static void add_use(array *a, const tw_node *node, const tw_reference *reference,
                    tw_placement *placement) {
    use found = {.reference = reference, .placement = placement};
    for (int d = 0; d < reference->rank; d++) {
        const tw_subscript *subscript = &reference->subscripts[d];
        found.indices[d] = tw_bounds_at(a->splitter, node, reference->guard, subscript->index);
        if (found.indices[d].low > found.indices[d].high)
            return;
        if (subscript->spacing == TW_STRIDED)
            placement->strides[d] = size_value(a->splitter, subscript->stride);
    }
    *TW_APPEND(a->splitter->arena, a->uses, a->use_count) = found;
}

/* The bytes that the subscripts from `from` inwards reach. */
static tw_bounds reach(const array *a, int from) {
    double low = MOST_BYTES, high = 0;
    for (const use *u = a->uses; u < a->uses + a->use_count; u++) {
        double first = u->reference->offset, end = first + u->reference->bytes;
        for (int d = from; d < u->reference->rank; d++) {
            double stride = u->placement->strides[d];
            first += fmin(stride * u->indices[d].low, stride * u->indices[d].high);
            end += fmax(stride * u->indices[d].low, stride * u->indices[d].high);
        }
        low = fmin(low, first);
        high = fmax(high, end);
    }
    return (tw_bounds){checked_bytes(a->splitter, low), checked_bytes(a->splitter, high)};
}

/* The bounds of a subscript, counted from the innermost, over all references to an array. */
static tw_bounds indices_of(const array *a, int inner) {
    tw_bounds all = {TW_FAR, -TW_FAR};
    for (const use *u = a->uses; u < a->uses + a->use_count; u++) {
        int d = u->reference->rank - 1 - inner;
        if (d >= 0)
            all = (tw_bounds){tw_min(all.low, u->indices[d].low),
                              tw_max(all.high, u->indices[d].high)};
    }
    return all;
}

/* A pointer does not tell the length of a dimension. Where the loops leave out a rim at its start,
 * it is taken to be that of a like array of which they use more, or to have that rim at its end. */
static int64_t items_in(const array *a, int inner) {
    tw_bounds own = indices_of(a, inner), all = own;
    if (own.low <= 0 || own.low > WIDEST_RIM)
        return own.high + 1;
    for (int v = 0; v < a->splitter->nest->variable_count; v++) {
        tw_bounds other = indices_of(&a->all[v], inner);
        if (other.low >= 0 && other.high >= own.high && other.high <= own.high + own.low)
            all = (tw_bounds){tw_min(all.low, other.low), tw_max(all.high, other.high)};
    }
    return all.high + 1 + all.low;
}

static int64_t bytes_reached(const array *a, int d) {
    tw_bounds bytes = reach(a, d);
    return bytes.high - tw_min(bytes.low, 0);
}

/* The bytes of what the subscripts from `d` inwards index. */
static int64_t length_from(const array *a, int d) {
    const use *first = a->uses;
    int64_t length = bytes_reached(a, d);
    if (d >= first->reference->rank)
        return length;
    double items = items_in(a, first->reference->rank - 1 - d);
    return tw_max(length, checked_bytes(a->splitter, items * first->placement->strides[d]));
}

/* A few long rows, such as the fields of a model, have each been allocated on their own. */
static bool lie_apart(const array *a, int d, int64_t length) {
    const tw_reference *first = a->uses->reference;
    return first->subscripts[d].spacing == TW_BUFFERS ||
           (length >= LARGE_BLOCK && items_in(a, first->rank - 1 - d) <= FEW_ROWS);
}

static void space_pointed_rows(const array *a, int64_t pitch) {
    const tw_reference *first = a->uses->reference;
    for (int d = first->rank - 1; d >= 0; d--) {
        if (first->subscripts[d].spacing == TW_STRIDED)
            continue;
        int64_t stride = length_from(a, d + 1);
        if (pitch && d == tw_row_subscript(first)) {
            if (pitch < bytes_reached(a, d + 1))
                a->splitter->refusal = "it uses more of an array's rows than their given pitch";
            stride = pitch;
        } else if (lie_apart(a, d, stride)) {
            stride = allocated_bytes(stride);
        }
        for (int u = 0; u < a->use_count; u++)
            a->uses[u].placement->strides[d] = stride;
    }
}

static void pad(tw_splitter *splitter, const use *u, int64_t bytes) {
    int64_t *strides = u->placement->strides;
    int rank = u->reference->rank;
    int64_t inner = rank ? strides[rank - 1] : 0;
    for (int d = rank - 2; d >= 0 && inner > 0; d--) {
        int64_t items = tw_divide_up(strides[d], inner);
        bool buffers = u->reference->subscripts[d].spacing == TW_BUFFERS;
        if (!buffers && strides[d] % TW_ROUND_STRIDE == 0)
            items += tw_divide_up(bytes, strides[d + 1]);
        inner = strides[d];
        strides[d] = checked_bytes(splitter, (double)items * strides[d + 1]);
        if (buffers)
            strides[d] = tw_round_up(strides[d], TW_PAGE_BYTES);
        if (strides[d] <= 0)
            return;
    }
}

static void shift_buffers(const use *u, int64_t bytes) {
    for (int d = 0; d < u->reference->rank; d++)
        if (u->reference->subscripts[d].spacing == TW_BUFFERS)
            u->placement->strides[d] += bytes;
}

/* Gives the end of the array. */
static int64_t place(const array *a, const tw_variable *variable, int64_t free, int64_t shift) {
    tw_bounds bytes = reach(a, 0);
    int64_t start = tw_round_up(free - tw_min(bytes.low, 0), TW_PAGE_BYTES) + shift;
    for (int u = 0; u < a->use_count; u++)
        a->uses[u].placement->start = start + a->uses[u].reference->offset;
    int64_t size = variable->bytes ? tw_max(bytes.high, size_value(a->splitter, variable->bytes))
                                   : allocated_bytes(length_from(a, 0));
    return checked_bytes(a->splitter, (double)start + size);
}

const tw_placement *tw_lay_out(tw_splitter *splitter, tw_padding padding) {
    const tw_nest *nest = splitter->nest;
    tw_placement *placements = TW_NEW(splitter->arena, tw_placement, nest->reference_count);
    array *arrays = TW_NEW(splitter->arena, array, nest->variable_count);
    for (int v = 0; v < nest->variable_count; v++)
        arrays[v] = (array){.splitter = splitter, .all = arrays};
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++) {
            const tw_reference *reference = &statement->references[r];
            if (!nest->variables[reference->variable].is_scalar)
                add_use(&arrays[reference->variable], nest->statements[s], reference,
                        &placements[reference->number]);
        }
    }
    int64_t free = TW_PAGE_BYTES, shift = 0;
    for (int v = 0; v < nest->variable_count && !splitter->refusal; v++) {
        const array *a = &arrays[v];
        if (a->use_count == 0)
            continue;
        space_pointed_rows(a, nest->variables[v].pitch);
        for (int u = 0; u < a->use_count; u++) {
            if (padding.variables && padding.variables[v])
                pad(splitter, &a->uses[u], padding.row_bytes);
            shift_buffers(&a->uses[u], padding.shift_bytes);
        }
        free = place(a, &nest->variables[v], free, shift % TW_PAGE_BYTES);
        shift += padding.shift_bytes;
    }
    return placements;
}
