/* A stable sort of each row by column: merges of short runs sorted by insertion. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "sparse/csr.h"

enum { INSERTION_RUN = 24, TASK_ROWS = 512 };

typedef struct entry {
    int32_t col;
    double value;
} entry;

typedef struct sorting {
    const tw_csr *csr;
    _Atomic bool short_of_memory;
} sorting;

static void insert(entry *entries, int64_t length) {
    for (int64_t i = 1; i < length; i++) {
        entry moving = entries[i];
        int64_t to = i;
        for (; to > 0 && entries[to - 1].col > moving.col; to--)
            entries[to] = entries[to - 1];
        entries[to] = moving;
    }
}

static void merge(const entry *from, int64_t middle, int64_t end, entry *to) {
    for (int64_t left = 0, right = middle, at = 0; at < end; at++) {
        bool take_left = right == end || (left < middle && from[left].col <= from[right].col);
        to[at] = from[take_left ? left++ : right++];
    }
}

/* Returns whichever of the two arrays ends up with the result. */
static const entry *sort_entries(entry *entries, entry *spare, int64_t length) {
    for (int64_t at = 0; at < length; at += INSERTION_RUN)
        insert(entries + at, tw_min(INSERTION_RUN, length - at));
    for (int64_t run = INSERTION_RUN; run < length; run *= 2) {
        for (int64_t at = 0; at < length; at += 2 * run)
            merge(entries + at, tw_min(run, length - at), tw_min(2 * run, length - at), spare + at);
        entry *merged = spare;
        spare = entries;
        entries = merged;
    }
    return entries;
}

static bool is_sorted(const int32_t *columns, int64_t length) {
    int drops = 0;
    for (int64_t i = 1; i < length; i++)
        drops |= columns[i] < columns[i - 1];
    return !drops;
}

static void sort_row(const tw_csr *csr, int64_t start, int64_t length, entry *scratch) {
    for (int64_t i = 0; i < length; i++)
        scratch[i] = (entry){csr->columns[start + i], tw_csr_value(csr, start + i)};
    const entry *sorted = sort_entries(scratch, scratch + length, length);
    for (int64_t i = 0; i < length; i++) {
        ((int32_t *)csr->own_columns)[start + i] = sorted[i].col;
        tw_store_real(csr->own_values, csr->precision, start + i, sorted[i].value);
    }
}

static void sort_rows(void *context, int64_t task, int thread) {
    (void)thread;
    sorting *s = context;
    const tw_csr *csr = s->csr;
    entry *scratch = NULL;
    int64_t capacity = 0;
    for (int64_t row = task * TASK_ROWS; row < tw_min(csr->rows, (task + 1) * TASK_ROWS); row++) {
        int64_t start = csr->starts[row], length = csr->starts[row + 1] - start;
        if (length < 2 || is_sorted(csr->columns + start, length))
            continue;
        if (length > capacity) {
            tw_free(scratch);
            capacity = tw_max(length, 256);
            scratch = tw_allocate(2 * capacity, sizeof *scratch);
        }
        if (!scratch) {
            s->short_of_memory = true;
            return;
        }
        sort_row(csr, start, length, scratch);
    }
    tw_free(scratch);
}

tw_status tw_csr_sort_rows(const tw_csr *csr) {
    sorting s = {.csr = csr};
    tw_run_tasks(tw_threads_for(tw_csr_entries(csr), 10000), tw_divide_up(csr->rows, TASK_ROWS),
                 sort_rows, &s);
    return s.short_of_memory ? tw_fail_memory("sorting the matrix's rows") : TW_OK;
}
