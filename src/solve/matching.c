/* A maximum matching of rows to columns, by depth-first searches for augmenting paths. The searches
 * of one phase share their marks, so a phase reads the matrix at most once (Pothen and Fan). */
#include "solve/matching.h"

#include "base/memory.h"

enum { NONE = -1 };

typedef struct matcher {
    const tw_csr *csr;
    int32_t *row_of;   /* each column */
    int32_t *phase_of; /* each column's latest visit */
    int32_t *waiting;  /* rows without a column */
    int32_t *path;     /* rows */
    int64_t *taken;    /* the entry by which each row on the path was left */
} matcher;

/* The first nonzero of the row from `at` on whose column is free or, given a phase, unvisited. */
static int64_t next_entry(const matcher *m, int32_t row, int64_t at, int32_t phase) {
    for (; at < m->csr->starts[row + 1]; at++) {
        int32_t column = m->csr->columns[at];
        if ((phase ? m->phase_of[column] != phase : m->row_of[column] == NONE) &&
            tw_csr_value(m->csr, at) != 0)
            return at;
    }
    return NONE;
}

static bool augment(const matcher *m, int32_t root, int32_t phase) {
    const tw_csr *csr = m->csr;
    int64_t depth = 0;
    m->path[0] = root;
    m->taken[0] = NONE;
    while (depth >= 0) {
        int32_t row = m->path[depth];
        bool is_new = m->taken[depth] == NONE;
        int64_t at = is_new ? next_entry(m, row, csr->starts[row], 0) : NONE;
        if (at != NONE) {
            for (m->taken[depth] = at; depth >= 0; depth--)
                m->row_of[csr->columns[m->taken[depth]]] = m->path[depth];
            return true;
        }
        at = next_entry(m, row, is_new ? csr->starts[row] : m->taken[depth] + 1, phase);
        if (at == NONE) {
            depth--;
            continue;
        }
        m->phase_of[csr->columns[at]] = phase;
        m->taken[depth++] = at;
        m->path[depth] = m->row_of[csr->columns[at]];
        m->taken[depth] = NONE;
    }
    return false;
}

/* Returns how many rows are left waiting. */
static int32_t keep_diagonal(const matcher *m) {
    int32_t waiting = 0;
    for (int32_t row = 0; row < m->csr->rows; row++) {
        m->row_of[row] = NONE;
        m->phase_of[row] = 0;
        for (int64_t at = m->csr->starts[row]; at < m->csr->starts[row + 1]; at++)
            if (m->csr->columns[at] == row && tw_csr_value(m->csr, at) != 0)
                m->row_of[row] = row;
        if (m->row_of[row] == NONE)
            m->waiting[waiting++] = row;
    }
    return waiting;
}

static void match(const matcher *m) {
    int32_t waiting = keep_diagonal(m);
    for (int32_t phase = 1, before = NONE; waiting != before; phase++) {
        before = waiting;
        waiting = 0;
        for (int32_t i = 0; i < before; i++)
            if (!augment(m, m->waiting[i], phase))
                m->waiting[waiting++] = m->waiting[i];
    }
    /* What is left over is paired off in order. */
    for (int32_t column = 0, next = 0; next < waiting; column++)
        if (m->row_of[column] == NONE)
            m->row_of[column] = m->waiting[next++];
}

tw_status tw_match_diagonal(const tw_csr *csr, int32_t *places) {
    int64_t size = csr->rows + 1;
    int64_t *block = tw_allocate(size, sizeof(int64_t) + 3 * sizeof(int32_t));
    if (!block)
        return tw_fail_memory("ordering the columns");
    int32_t *integers = (int32_t *)(block + size);
    match(&(matcher){csr, places, integers, integers + size, integers + 2 * size, block});
    tw_free(block);
    return TW_OK;
}
