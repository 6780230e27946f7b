/* Adding to C what was summed elsewhere. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"

static void add_to_column(int64_t m, const real *terms, real alpha, real beta, real *c) {
    for (int64_t i = 0; i < m; i += VEC_LANES) {
        const int count = (int)tw_min(VEC_LANES, m - i);
        vec sum = terms ? alpha * vec_load_first(terms + i, count) : vec_zero();
        if (beta != 0)
            sum = terms ? sum + beta * vec_load_first(c + i, count)
                        : beta * vec_load_first(c + i, count);
        vec_store_first(c + i, sum, count);
    }
}

void add_to_c(const tw_product *p, tw_view terms, real alpha, real beta) {
    real *c = p->c;
    if (!terms.data && beta == 1)
        return;
    if (!terms.data || terms.down == 1) {
        for (int64_t j = 0; j < p->n; j++)
            add_to_column(p->m, terms.data ? view_at(terms, 0, j) : NULL, alpha, beta,
                          c + j * p->ldc);
        return;
    }
    for (int64_t j = 0; j < p->n; j++, c += p->ldc)
        for (int64_t i = 0; i < p->m; i++)
            c[i] = beta == 0 ? alpha * *view_at(terms, i, j)
                             : alpha * *view_at(terms, i, j) + beta * c[i];
}
