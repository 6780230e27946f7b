#include "sparse/numbering.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <string.h>

/* Rows are sorted in quadratic time, and a longer one is no mesh's anyway. */
enum { LONGEST_ROW = 1024 };
/* A band this share of the rows wide, or this share of the entries outside it, gains too little. */
enum { WIDEST_SHARE = 6, STRAY_SHARE = 16 };
/* Rows lie all over memory, so they are asked for this many turns before they are needed. */
enum { ROWS_AHEAD = 8, UNNUMBERED = -1 };

typedef struct search {
    const tw_csr *csr;
    tw_numbering *numbering;
    int64_t widest;
    int64_t numbered, strays;
    int32_t next_root;
} search;

/* For the rows after `row`, of the `known` that have their numbers. */
TW_PREFETCHER read_rows_ahead(const tw_csr *csr, const int32_t *outer, int64_t row, int64_t known,
                              bool values) {
    if (row + ROWS_AHEAD + ROWS_AHEAD >= known)
        return;
    __builtin_prefetch(csr->starts + outer[row + ROWS_AHEAD + ROWS_AHEAD]);
    const int64_t *range = csr->starts + outer[row + ROWS_AHEAD];
    for (int64_t at = range[0]; at < range[1] + 7; at += 8) {
        __builtin_prefetch(csr->columns + tw_min(at, range[1]));
        if (values)
            __builtin_prefetch((const char *)csr->values +
                               tw_min(at, range[1]) * tw_precision_bytes(csr->precision));
    }
}

static void start_component(search *s) {
    tw_numbering *n = s->numbering;
    while (n->inner[s->next_root] != UNNUMBERED)
        s->next_root++;
    n->inner[s->next_root] = (int32_t)s->numbered;
    n->outer[s->numbered++] = s->next_root;
}

/* Without branches, as whether a neighbour is new cannot be predicted. So `outer` has a spare cell.
 */
static void number_neighbours(search *s, int64_t row, const int32_t *columns, int64_t length) {
    int32_t *inner = s->numbering->inner, *outer = s->numbering->outer;
    const int64_t first_new = s->numbered, least_near = row - s->widest;
    int64_t numbered = first_new, strays = 0;
    for (int64_t i = 0; i < length; i++) {
        int32_t known = inner[columns[i]];
        outer[numbered] = columns[i];
        numbered += known == UNNUMBERED;
        strays += (known != UNNUMBERED) & (known < least_near);
    }
    for (int64_t i = first_new; i < numbered; i++)
        inner[outer[i]] = (int32_t)i;
    s->numbered = numbered;
    s->strays += strays;
}

static bool number_rows(const tw_csr *csr, bool forced, tw_numbering *n) {
    search s = {csr, n, .widest = forced ? csr->rows : csr->rows / WIDEST_SHARE};
    memset(n->inner, UNNUMBERED, csr->rows * sizeof *n->inner);
    n->starts[0] = 0;
    for (int64_t row = 0; row < csr->rows; row++) {
        if (row == s.numbered)
            start_component(&s);
        read_rows_ahead(csr, n->outer, row, s.numbered, false);
        int64_t begin = csr->starts[n->outer[row]], length = csr->starts[n->outer[row] + 1] - begin;
        if (length > LONGEST_ROW)
            return false;
        n->starts[row + 1] = n->starts[row] + length;
        if (length > 0)
            number_neighbours(&s, row, csr->columns + begin, length);
        n->reach = tw_max(n->reach, s.numbered - row);
        if (n->reach > s.widest || s.strays > tw_csr_entries(csr) / STRAY_SHARE)
            return false;
    }
    return true;
}

tw_status tw_numbering_find(const tw_csr *csr, bool forced, tw_numbering **numbering) {
    *numbering = NULL;
    if (csr->rows != csr->cols || csr->rows == 0)
        return TW_OK;
    tw_numbering *n = tw_allocate_zeroed(1, sizeof *n);
    if (n) {
        n->outer = tw_allocate(csr->rows + 1, sizeof *n->outer);
        n->inner = tw_allocate(csr->rows, sizeof *n->inner);
        n->starts = tw_allocate(csr->rows + 1, sizeof *n->starts);
    }
    bool has_memory = n && n->outer && n->inner && n->starts;
    if (has_memory && number_rows(csr, forced, n))
        *numbering = n;
    else
        tw_numbering_free(n);
    return has_memory ? TW_OK : tw_fail_memory("renumbering the matrix");
}

void tw_numbering_free(tw_numbering *numbering) {
    if (!numbering)
        return;
    tw_free(numbering->outer);
    tw_free(numbering->inner);
    tw_free(numbering->starts);
    tw_free(numbering);
}

/* An entry's place is the number of smaller columns. Counting them vectorises and never
 * mispredicts, so it beats sorting. */
static void copy_row(const int32_t *inner, const tw_csr *csr, int64_t from, int64_t length,
                     const tw_csr *band, int64_t to) {
    enum { CHUNK = 8 };
    int32_t columns[LONGEST_ROW + CHUNK];
    for (int64_t i = 0; i < length; i++)
        columns[i] = inner[csr->columns[from + i]];
    for (int64_t i = 0; i < CHUNK; i++)
        columns[length + i] = INT32_MAX;
    for (int64_t first = 0; first < length; first += CHUNK) {
        int32_t places[CHUNK] = {0};
        for (int64_t j = 0; j < length; j++)
#pragma omp simd
            for (int64_t i = 0; i < CHUNK; i++)
                places[i] += columns[j] < columns[first + i];
        for (int64_t i = 0; i < CHUNK && first + i < length; i++) {
            ((int32_t *)band->own_columns)[to + places[i]] = columns[first + i];
            tw_store_real(band->own_values, csr->precision, to + places[i],
                          tw_csr_value(csr, from + first + i));
        }
    }
}

void tw_numbering_copy_rows(const tw_numbering *numbering, const tw_csr *csr, int64_t first_row,
                            const tw_csr *band) {
    const int64_t *starts = numbering->starts + first_row;
    band->starts[0] = 0;
    for (int64_t i = 0; i < band->rows; i++) {
        read_rows_ahead(csr, numbering->outer, first_row + i, csr->rows, true);
        band->starts[i + 1] = starts[i + 1] - starts[0];
        copy_row(numbering->inner, csr, csr->starts[numbering->outer[first_row + i]],
                 starts[i + 1] - starts[i], band, band->starts[i]);
    }
}
