/* From the caller's arrays, in any format, to checked and sorted CSR. */
#include "sparse/csr.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"

#include <inttypes.h>
#include <string.h>

/* One index array. Its elements either start the rows (or columns), or name one for each entry. */
typedef struct axis {
    const void *index;
    bool is_wide, is_starts;
    int base;
    int64_t size;
    const char *array_name, *unit;
} axis;

typedef struct source {
    axis rows, cols;
    const void *values;
    int64_t entries;
} source;

/* In unsigned arithmetic, so that no index can overflow and a negative one is just too large. */
static inline uint64_t index_at(const axis *a, int64_t at) {
    int64_t index = a->is_wide ? ((const int64_t *)a->index)[at] : ((const int32_t *)a->index)[at];
    return (uint64_t)index - a->base;
}

static tw_status check_fields(const tw_sparse_arrays *arrays) {
    if (!arrays)
        return tw_fail(TW_BAD_INPUT, "the arrays are null");
    if ((unsigned)arrays->format > TW_COO || (unsigned)arrays->index_type > TW_INT64 ||
        (unsigned)arrays->precision > TW_SINGLE)
        return tw_fail(TW_BAD_INPUT, "format, index_type or precision is not one of its names");
    if (arrays->index_base != 0 && arrays->index_base != 1)
        return tw_fail(TW_BAD_INPUT, "index_base is %d, not 0 or 1", arrays->index_base);
    if (tw_min(arrays->rows, arrays->cols) < 0 ||
        tw_max(arrays->rows, arrays->cols) > TW_SPARSE_MAX_SIDE)
        return tw_fail(TW_BAD_INPUT,
                       "the matrix is %" PRId64 " x %" PRId64 ", but a side must be 0 to %" PRId64,
                       arrays->rows, arrays->cols, TW_SPARSE_MAX_SIDE);
    if (arrays->entries < 0)
        return tw_fail(TW_BAD_INPUT, "entries is negative: %" PRId64, arrays->entries);
    return TW_OK;
}

/* `entries` holds the arrays' length or 0, and becomes the count that the starts give. */
static tw_status check_starts(const axis *a, int64_t *entries) {
    if (!a->index)
        return tw_fail(TW_BAD_INPUT, "%s is null", a->array_name);
    if (index_at(a, 0) != 0)
        return tw_fail(TW_BAD_INPUT, "%s[0] is %" PRId64 ", but index_base is %d", a->array_name,
                       (int64_t)(index_at(a, 0) + a->base), a->base);
    for (int64_t i = 1; i <= a->size; i++)
        if ((int64_t)index_at(a, i) < (int64_t)index_at(a, i - 1))
            return tw_fail(TW_BAD_INPUT, "%s[%" PRId64 "] is less than the start before it%s",
                           a->array_name, i,
                           a->is_wide ? "" : " (past 2^31 entries, use 64-bit indices)");
    int64_t used = (int64_t)index_at(a, a->size);
    if (*entries > 0 && used > *entries)
        return tw_fail(TW_BAD_INPUT, "%s counts %" PRId64 " entries, but there are only %" PRId64,
                       a->array_name, used, *entries);
    *entries = used;
    return TW_OK;
}

static tw_status check_range(const axis *a, int64_t entries) {
    for (int64_t at = 0; !a->is_starts && at < entries; at++)
        if (index_at(a, at) >= (uint64_t)a->size)
            return tw_fail(
                TW_BAD_INPUT,
                "%s[%" PRId64 "] is %" PRId64 ", but the %" PRId64 " %s are numbered from %d",
                a->array_name, at, (int64_t)(index_at(a, at) + a->base), a->size, a->unit, a->base);
    return TW_OK;
}

static tw_status read_source(const tw_sparse_arrays *arrays, tw_transpose transpose, source *s) {
    bool wide = arrays->index_type == TW_INT64;
    axis rows = {
        arrays->row_index, wide,  arrays->format == TW_CSR, arrays->index_base, arrays->rows,
        "row_index",       "rows"};
    axis cols = {arrays->col_index,  wide,         arrays->format == TW_CSC,
                 arrays->index_base, arrays->cols, "col_index",
                 "columns"};
    *s =
        (source){transpose ? cols : rows, transpose ? rows : cols, arrays->values, arrays->entries};
    tw_status status = arrays->format == TW_COO
                           ? TW_OK
                           : check_starts(rows.is_starts ? &rows : &cols, &s->entries);
    if (status == TW_OK && s->entries > 0 && !(rows.index && cols.index && arrays->values))
        return tw_fail(TW_BAD_INPUT, "row_index, col_index or values is null");
    return status;
}

static tw_status copy_rows(const source *s, tw_csr *csr) {
    for (int64_t row = 0; row <= csr->rows; row++)
        csr->starts[row] = (int64_t)index_at(&s->rows, row);
    csr->values = s->values;
    csr->columns = s->cols.index;
    if (!s->cols.is_wide && s->cols.base == 0)
        return TW_OK;
    int32_t *columns = tw_allocate(s->entries, sizeof *columns);
    csr->columns = csr->own_columns = columns;
    if (!columns)
        return tw_fail_memory("the matrix's columns");
    for (int64_t at = 0; at < s->entries; at++) {
        uint64_t col = index_at(&s->cols, at);
        columns[at] = col < (uint64_t)csr->cols ? (int32_t)col : -1;
    }
    return TW_OK;
}

static inline void copy_value(const tw_csr *csr, int64_t to, const void *values, int64_t from) {
    if (csr->precision == TW_SINGLE)
        ((float *)csr->own_values)[to] = ((const float *)values)[from];
    else
        ((double *)csr->own_values)[to] = ((const double *)values)[from];
}

/* A counting sort, which keeps the order of the entries within each row. */
static tw_status gather_rows(const source *s, tw_csr *csr) {
    tw_status status = check_range(&s->rows, s->entries);
    if (status == TW_OK)
        status = check_range(&s->cols, s->entries);
    if (status == TW_OK)
        status = tw_csr_allocate_entries(csr, s->entries);
    if (status != TW_OK)
        return status;
    int64_t *next = csr->starts + 1;
    memset(csr->starts, 0, (csr->rows + 1) * sizeof *next);
    for (int64_t at = 0; at < s->entries; at++)
        next[index_at(&s->rows, at)]++;
    tw_counts_to_starts(next, csr->rows);
    for (int64_t at = 0, col = 0; at < s->entries; at++) {
        while (s->cols.is_starts && (int64_t)index_at(&s->cols, col + 1) <= at)
            col++;
        int64_t to = next[index_at(&s->rows, at)]++;
        ((int32_t *)csr->own_columns)[to] =
            (int32_t)(s->cols.is_starts ? (uint64_t)col : index_at(&s->cols, at));
        copy_value(csr, to, s->values, at);
    }
    return TW_OK;
}

typedef struct order_check {
    const tw_csr *csr;
    _Atomic bool failed;
} order_check;

/* Counts the places where the columns fail to rise, in one loop that vectorises. In sorted rows
 * that happens only from one row to the next. */
static void check_order(void *context, int thread, int team) {
    order_check *check = context;
    const tw_csr *csr = check->csr;
    const int32_t *columns = csr->columns;
    int64_t first = csr->rows * thread / team, last = csr->rows * (thread + 1) / team;
    int64_t begin = csr->starts[first], end = csr->starts[last], drops = 0;
    for (int64_t at = begin + 1; at < end;) {
        int32_t some = 0; /* narrow, so that more go in a vector */
        for (int64_t stop = tw_min(end, at + INT32_MAX); at < stop; at++)
            some += columns[at] <= columns[at - 1];
        drops += some;
    }
    bool outside = false;
    for (int64_t row = first; row < last; row++) {
        int64_t at = csr->starts[row], next = csr->starts[row + 1];
        if (at < next) {
            drops -= at > begin && columns[at] <= columns[at - 1];
            outside |= columns[at] < 0 || columns[next - 1] >= csr->cols;
        }
    }
    if (drops || outside)
        check->failed = true;
}

static bool is_sorted_and_in_range(const tw_csr *csr) {
    order_check check = {.csr = csr};
    tw_run_team(tw_threads_for(tw_csr_entries(csr), 50000), check_order, &check);
    return !check.failed;
}

static tw_status own_entries(tw_csr *csr) {
    if (csr->own_values)
        return TW_OK;
    tw_csr borrowed = *csr;
    int64_t entries = tw_csr_entries(csr);
    tw_status status = tw_csr_allocate_entries(csr, entries);
    if (status == TW_OK) {
        memcpy(csr->own_columns, borrowed.columns, entries * sizeof(int32_t));
        memcpy(csr->own_values, borrowed.values, entries * tw_precision_bytes(csr->precision));
    }
    tw_free(borrowed.own_columns);
    return status;
}

static void sum_duplicates(tw_csr *csr) {
    int32_t *columns = csr->own_columns;
    int64_t to = 0;
    for (int64_t row = 0, at = 0; row < csr->rows; row++) {
        int64_t end = csr->starts[row + 1];
        for (; at < end; to++) {
            double sum = tw_csr_value(csr, at);
            columns[to] = columns[at++];
            for (; at < end && columns[at] == columns[to]; at++)
                sum += tw_csr_value(csr, at);
            tw_store_real(csr->own_values, csr->precision, to, sum);
        }
        csr->starts[row + 1] = to;
    }
}

static tw_status convert(const source *s, tw_csr *csr) {
    tw_status status = s->rows.is_starts ? copy_rows(s, csr) : gather_rows(s, csr);
    if (status != TW_OK || is_sorted_and_in_range(csr))
        return status;
    status = check_range(&s->cols, s->entries);
    if (status == TW_OK)
        status = own_entries(csr);
    if (status == TW_OK)
        status = tw_csr_sort_rows(csr);
    if (status == TW_OK)
        sum_duplicates(csr);
    return status;
}

tw_status tw_csr_from_arrays(const tw_sparse_arrays *arrays, tw_transpose transpose, tw_csr *csr) {
    *csr = (tw_csr){0};
    source s;
    tw_status status = check_fields(arrays);
    if (status == TW_OK)
        status = read_source(arrays, transpose, &s);
    if (status != TW_OK)
        return status;
    *csr = (tw_csr){.rows = s.rows.size, .cols = s.cols.size, .precision = arrays->precision};
    csr->starts = tw_allocate(csr->rows + 1, sizeof *csr->starts);
    status = csr->starts ? convert(&s, csr) : tw_fail_memory("the matrix's rows");
    if (status != TW_OK)
        tw_csr_free(csr);
    return status;
}

tw_status tw_csr_allocate_entries(tw_csr *csr, int64_t entries) {
    csr->columns = csr->own_columns = tw_allocate(entries, sizeof(int32_t));
    csr->values = csr->own_values = tw_allocate(entries, tw_precision_bytes(csr->precision));
    return csr->columns && csr->values ? TW_OK : tw_fail_memory("the matrix's entries");
}

static void discard_elements(void *array, size_t size, int64_t begin, int64_t end) {
    if (array)
        tw_discard((char *)array + begin * size, (end - begin) * size);
}

void tw_csr_discard_rows(const tw_csr *csr, int64_t begin, int64_t end) {
    enum { LEAST_ENTRIES = 1 << 20 };
    if (tw_csr_entries(csr) < LEAST_ENTRIES)
        return;
    discard_elements(csr->own_columns, sizeof(int32_t), csr->starts[begin], csr->starts[end]);
    discard_elements(csr->own_values, tw_precision_bytes(csr->precision), csr->starts[begin],
                     csr->starts[end]);
}

void tw_csr_free(tw_csr *csr) {
    tw_free(csr->starts);
    tw_free(csr->own_columns);
    tw_free(csr->own_values);
    *csr = (tw_csr){0};
}
