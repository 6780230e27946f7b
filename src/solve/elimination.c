/* The incomplete factorisations, row by row, in a dense work row w that starts as row i of A:
 *
 *     for each k < i in the pattern:  l_ik = w_k / d_k;  w_j -= w_k u_kj for each j in row k of U
 *     d_i = w_i;  u_ij = w_j / d_i
 *
 * Updates that fall outside the pattern are made too, and never read: that is cheaper than testing
 * for them. Cholesky appends l_ik to row k of U as it goes, so it does half of the updates.
 *
 * Up to four neighbouring rows with similar patterns form a node. They share the work row, one lane
 * each, and so share each pass over a row of U. */
#include "solve/incomplete.h"

#include "simd/quad.h"

#include <math.h>
#include <stdlib.h>

enum {
    LANES = TW_NODE_ROWS,
    LEAST_NODE_LENGTH = 6,
    SEARCH_COST = 16, /* of finding a column in a row, in updates */
};

/* A pivot that has shrunk to this share of its diagonal entry is mostly rounding error. */
static const real LEAST_PIVOT = TW_REAL_BYTES == 8 ? 1e-13 : 1e-6;

typedef struct matrix {
    int64_t rows;
    const int64_t *starts;
    const int32_t *columns, *lower_lengths, *upper_lengths;
    const real *entries;
    real *values, *inverse_pivots, *w, *node_w;
    int64_t *upper_ends;
    real growth;
} matrix;

TW_INLINE matrix view(const tw_elimination *e) {
    const tw_factors *f = e->factors;
    real *work = e->work;
    return (matrix){.rows = f->csr->rows,
                    .starts = f->csr->starts,
                    .columns = f->csr->columns,
                    .lower_lengths = f->lower_lengths,
                    .upper_lengths = f->upper_lengths,
                    .entries = f->csr->values,
                    .values = f->values,
                    .inverse_pivots = f->inverse_pivots,
                    .w = e->has_nodes ? work + LANES * f->csr->rows : work,
                    .node_w = e->has_nodes ? work : NULL,
                    .upper_ends = e->upper_ends,
                    .growth = (real)(1 + e->shift)};
}

TW_INLINE int64_t lower_end(const matrix *m, int64_t row) {
    return m->starts[row] + m->lower_lengths[row];
}

TW_INLINE int64_t upper_begin(const matrix *m, int64_t row) {
    return m->starts[row + 1] - m->upper_lengths[row];
}

/* `w` points at the row's own lane, and has `stride` lanes. */
TW_INLINE void load_row(const matrix *m, int64_t row, int64_t end, real *w, int64_t stride) {
    for (int64_t at = m->starts[row]; at < end; at++)
        w[m->columns[at] * stride] = m->entries[at];
}

typedef struct span {
    int64_t begin, end;
} span;

TW_INLINE void subtract_from_column(const matrix *m, span upper, int64_t column, real factor) {
    int64_t at = tw_find_column(m->columns, upper.begin, upper.end, column);
    if (at < upper.end && m->columns[at] == column)
        m->w[column] -= factor * m->values[at];
}

/* Subtracts a row of U from the work row, whose entries `own` are still to be read. Returns true if
 * it has updated only those: a hub's row would make the work grow with the square of its length. */
TW_INLINE bool subtract_from_row(const matrix *m, span upper, span own, real factor) {
    if (upper.end - upper.begin > SEARCH_COST * (own.end - own.begin + 2)) {
        for (int64_t at = own.begin; at < own.end; at++)
            subtract_from_column(m, upper, m->columns[at], factor);
        return true;
    }
    for (int64_t at = upper.begin; at < upper.end; at++)
        m->w[m->columns[at]] -= factor * m->values[at];
    return false;
}

/* Whether the row has the column of the head's entry at `at`. */
TW_INLINE bool shares_column(const matrix *m, int64_t row, int64_t at) {
    int64_t end = lower_end(m, row);
    int64_t found = tw_find_column(m->columns, m->starts[row], end, m->columns[at]);
    return found < end && m->columns[found] == m->columns[at];
}

/* Rows of similar length are most likely alike if they start near each other and meet half-way. */
TW_INLINE bool is_alike(const matrix *m, int64_t head, int64_t row) {
    int32_t length = m->lower_lengths[head];
    int64_t middle = m->starts[head] + length / 2;
    return m->lower_lengths[row] > length / 2 &&
           abs(m->columns[m->starts[row]] - m->columns[m->starts[head]]) <= LANES &&
           (shares_column(m, row, middle) || shares_column(m, row, middle - 1));
}

TW_INLINE int node_height(const matrix *m, int64_t first) {
    int height = 1;
    if (m->node_w && m->lower_lengths[first] >= LEAST_NODE_LENGTH)
        while (height < LANES && first + height < m->rows && is_alike(m, first, first + height))
            height++;
    return height;
}

/* Walks through the columns that any row of a node has left of the diagonal, in order. */
typedef struct merger {
    const int32_t *at[LANES], *end[LANES];
} merger;

TW_INLINE merger start_merging(const matrix *m, int64_t first, int height) {
    merger s;
    TW_UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        int64_t row = first + (lane < height ? lane : 0);
        s.at[lane] = m->columns + m->starts[row];
        s.end[lane] = m->columns + lower_end(m, row);
    }
    return s;
}

/* Takes the next column if it is below `limit`, and gives the lanes that have it. */
TW_INLINE bool take_column(merger *s, int64_t limit, int64_t *column, unsigned *lanes) {
    int32_t heads[LANES], least = INT32_MAX;
    TW_UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        heads[lane] = s->at[lane] < s->end[lane] ? *s->at[lane] : INT32_MAX;
        least = heads[lane] < least ? heads[lane] : least;
    }
    if (least >= limit)
        return false;
    *column = least;
    *lanes = 0;
    TW_UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        *lanes |= (unsigned)(heads[lane] == least) << lane;
        s->at[lane] += heads[lane] == least;
    }
    return true;
}

/* Clears the lanes that lack column k, and eliminates it with row k of U up to `end`. */
TW_INLINE void subtract_from_node(const matrix *m, int64_t k, unsigned lanes, int64_t end) {
    quad entries = quad_keep(quad_load(m->node_w + LANES * k, LANES), lanes);
    quad_store(m->node_w + LANES * k, entries, LANES);
    quad factors = quad_mul(entries, quad_set(-1));
    for (int64_t at = upper_begin(m, k); at < end; at++) {
        real *w = m->node_w + LANES * (int64_t)m->columns[at];
        quad_store(w, quad_fma(factors, quad_set(m->values[at]), quad_load(w, LANES)), LANES);
    }
}

/* The size of the row stands in for a pivot that has vanished, which leaves the row harmless. */
static real stand_in_pivot(const real *entries, int64_t count) {
    real largest = 0;
    for (int64_t at = 0; at < count; at++)
        largest = (real)fmax(largest, fabs(entries[at]));
    return isnormal(largest) ? largest : 1;
}

TW_INLINE void finish_lu_row(const matrix *m, int64_t row, const real *w, int64_t stride) {
    int64_t start = m->starts[row], middle = lower_end(m, row), end = m->starts[row + 1];
    real pivot = w[row * stride], diagonal = middle < upper_begin(m, row) ? m->entries[middle] : 0;
    if (!(isnormal(pivot) && fabs(pivot) > LEAST_PIVOT * fabs(diagonal)))
        pivot = stand_in_pivot(m->entries + start, end - start);
    real inverse = m->inverse_pivots[row] = 1 / pivot;
    for (int64_t at = upper_begin(m, row); at < end; at++)
        m->values[at] = w[m->columns[at] * stride] * inverse;
}

TW_INLINE void lu_row(const matrix *m, int64_t row) {
    bool lacks_diagonal = lower_end(m, row) == upper_begin(m, row);
    m->w[row] = 0;
    load_row(m, row, m->starts[row + 1], m->w, 1);
    for (int64_t at = m->starts[row], end = lower_end(m, row); at < end; at++) {
        int64_t k = m->columns[at];
        m->values[at] = m->w[k] * m->inverse_pivots[k];
        span upper = {upper_begin(m, k), m->starts[k + 1]};
        if (subtract_from_row(m, upper, (span){at + 1, m->starts[row + 1]}, m->w[k]) &&
            lacks_diagonal)
            subtract_from_column(m, upper, row, m->w[k]);
    }
    finish_lu_row(m, row, m->w, 1);
}

TW_INLINE void lu_node(const matrix *m, int64_t first, int height) {
    for (int lane = 0; lane < height; lane++) {
        m->node_w[LANES * (first + lane) + lane] = 0;
        load_row(m, first + lane, m->starts[first + lane + 1], m->node_w + lane, LANES);
    }
    merger s = start_merging(m, first, height);
    for (int lane = 0; lane < height; lane++) {
        int64_t row = first + lane, k;
        for (unsigned lanes; take_column(&s, row, &k, &lanes);)
            subtract_from_node(m, k, lanes, m->starts[k + 1]);
        const real *w = m->node_w + lane;
        for (int64_t at = m->starts[row], end = lower_end(m, row); at < end; at++)
            m->values[at] = w[LANES * (int64_t)m->columns[at]] * m->inverse_pivots[m->columns[at]];
        finish_lu_row(m, row, w, LANES);
    }
}

static void lu(const tw_elimination *e) {
    const matrix m = view(e);
    for (int64_t row = 0, height; row < m.rows; row += height) {
        height = node_height(&m, row);
        if (height > 1)
            lu_node(&m, row, (int)height);
        else
            lu_row(&m, row);
    }
}

/* Stores l_ik in both triangles. False if A has no entry at the mirror image. */
TW_INLINE bool store_multiplier(const matrix *m, int64_t row, int64_t at, int64_t k, real value) {
    int64_t mirror = m->upper_ends[k]++;
    if (mirror >= m->starts[k + 1] || m->columns[mirror] != row)
        return false;
    m->values[at] = m->values[mirror] = value;
    return true;
}

TW_INLINE tw_elimination_end store_pivot(const matrix *m, int64_t row, real subtracted) {
    real diagonal = m->entries[lower_end(m, row)], pivot = diagonal * m->growth - subtracted;
    m->inverse_pivots[row] = 1 / pivot;
    m->upper_ends[row] = upper_begin(m, row);
    bool sound = (diagonal < 0 ? -pivot : pivot) > LEAST_PIVOT * fabs(diagonal);
    return sound ? TW_ELIMINATED : TW_PIVOT_VANISHED;
}

TW_INLINE tw_elimination_end cholesky_row(const matrix *m, int64_t row) {
    int64_t end = lower_end(m, row);
    load_row(m, row, end, m->w, 1);
    real subtracted = 0;
    for (int64_t at = m->starts[row]; at < end; at++) {
        int64_t k = m->columns[at];
        real entry = m->w[k], multiplier = entry * m->inverse_pivots[k];
        subtract_from_row(m, (span){upper_begin(m, k), m->upper_ends[k]}, (span){at + 1, end},
                          entry);
        if (!store_multiplier(m, row, at, k, multiplier))
            return TW_PATTERN_UNSYMMETRIC;
        subtracted += entry * multiplier;
    }
    return store_pivot(m, row, subtracted);
}

/* The rows of U do not yet reach into the node, so each of its rows, once finished, updates its own
 * column for the lanes after it. */
TW_INLINE tw_elimination_end cholesky_node(const matrix *m, int64_t first, int height) {
    for (int lane = 0; lane < height; lane++)
        load_row(m, first + lane, lower_end(m, first + lane), m->node_w + lane, LANES);
    merger s = start_merging(m, first, height);
    tw_elimination_end result = TW_ELIMINATED;
    for (int lane = 0; lane < height && result == TW_ELIMINATED; lane++) {
        int64_t row = first + lane, k;
        for (unsigned lanes; take_column(&s, row, &k, &lanes);)
            subtract_from_node(m, k, lanes, m->upper_ends[k]);
        quad sums = quad_zero();
        for (int64_t at = m->starts[row], end = lower_end(m, row); at < end; at++) {
            k = m->columns[at];
            const real *w = m->node_w + LANES * k;
            real multiplier = w[lane] * m->inverse_pivots[k];
            if (!store_multiplier(m, row, at, k, multiplier))
                return TW_PATTERN_UNSYMMETRIC;
            sums = quad_fma(quad_set(multiplier), quad_load(w, LANES), sums);
        }
        real *own = m->node_w + LANES * row, by_lane[LANES];
        quad_store(own, quad_fma(sums, quad_set(-1), quad_load(own, LANES)), LANES);
        quad_store(by_lane, sums, LANES);
        result = store_pivot(m, row, by_lane[lane]);
    }
    return result;
}

static tw_elimination_end cholesky(const tw_elimination *e) {
    const matrix m = view(e);
    tw_elimination_end result = TW_ELIMINATED;
    for (int64_t row = 0, height; row < m.rows && result == TW_ELIMINATED; row += height) {
        height = node_height(&m, row);
        result = height > 1 ? cholesky_node(&m, row, (int)height) : cholesky_row(&m, row);
    }
    for (int64_t row = 0; row < m.rows && result == TW_ELIMINATED; row++) {
        m.inverse_pivots[row] = (real)fabs(m.inverse_pivots[row]);
        if (m.upper_ends[row] != m.starts[row + 1])
            result = TW_PATTERN_UNSYMMETRIC;
    }
    return result;
}

const tw_elimination_kernels TW_VARIANT(tw_elimination_kernels) = {lu, cholesky};
