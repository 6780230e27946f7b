/* Products with a column-major A and at most FEW_COLS columns, such as a matrix times a vector.
 * Here it is B that stays in registers, a few rows at a time, so that A is read as a few long
 * streams, which the processor prefetches best. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"

enum { MOST_STREAMS = 8, SPARE_REGISTERS = 4 };

/* The new terms are added up apart, which rounds the long sum less often. */
TW_INLINE void add_rows(int streams, int cols, const real *a, int64_t lda, int rows,
                        vec b[MOST_STREAMS][FEW_COLS], real *sums, int64_t ld) {
    EACH(j, cols) {
        vec terms = vec_zero();
        EACH(s, streams) {
            const vec column =
                rows == VEC_LANES ? vec_load(a + s * lda) : vec_load_first(a + s * lda, rows);
            terms = vec_fma(column, b[s][j], terms);
        }
        vec_store(sums + j * ld, vec_load(sums + j * ld) + terms);
    }
}

/* Adds A[:, first : first + streams] B[first : first + streams, :] to sums, whose columns are ld
 * apart. */
TW_INLINE void add_columns(int streams, int cols, const tw_product *p, int64_t first, real *sums,
                           int64_t ld) {
    vec b[MOST_STREAMS][FEW_COLS];
    EACH(s, streams) EACH(j, cols) b[s][j] = vec_set(*view_at(p->b, first + s, j));
    const real *a = view_at(p->a, 0, first);
    const int64_t lda = p->a.across, m = p->m;
    int64_t i = 0;
    for (; i + VEC_LANES <= m; i += VEC_LANES)
        add_rows(streams, cols, a + i, lda, VEC_LANES, b, sums + i, ld);
    if (i < m)
        add_rows(streams, cols, a + i, lda, (int)(m - i) & (VEC_LANES - 1), b, sums + i, ld);
}

TW_INLINE void add_all_columns(int cols, const tw_product *p, real *restrict sums, int64_t ld) {
    const int streams = (int)tw_min(MOST_STREAMS, (VEC_REGISTERS - SPARE_REGISTERS) / cols);
    int64_t first = 0;
    for (; first + streams <= p->k; first += streams)
        add_columns(streams, cols, p, first, sums, ld);
    for (; first < p->k; first++)
        add_columns(1, cols, p, first, sums, ld);
}

/* The sums are kept apart from C, which may lie next to another thread's. */
void multiply_by_columns(const tw_product *p, int64_t depth) {
    (void)depth;
    _Alignas(LINE_BYTES) real local[STACK_REALS];
    real *sums = near_room(tw_round_up(p->m, LINE_REALS) * p->n, local);
    const int64_t room = sums ? 8 * STACK_REALS : STACK_REALS;
    sums = sums ? sums : local;
    const int64_t rows = even_part(p->m, room / p->n / LINE_REALS * LINE_REALS, LINE_REALS);
    const int64_t ld = tw_round_up(rows, VEC_LANES);
    for (int64_t first = 0; first < p->m; first += rows) {
        const tw_product part = product_part(p, first, 0, tw_min(rows, p->m - first), p->n);
        memset(sums, 0, ld * p->n * sizeof(real));
        EACH(cols, FEW_COLS + 1) {
            if (cols && cols == p->n)
                add_all_columns(cols, &part, sums, ld);
        }
        add_to_c(&part, view_of_columns(sums, ld), (real)p->alpha, (real)p->beta);
    }
}
