/* The direct solve: scales the matrix and has the SuperLU module factor it, in double precision. */
#ifndef TW_SOLVE_DIRECT_H
#define TW_SOLVE_DIRECT_H

#include "sparse/csr.h"

typedef struct tw_direct tw_direct;

/* Ways to factor, from the fastest to the safest. Pivots that stay on the diagonal keep the factors
 * as sparse as the order promised, but may be too small. A perturbed diagonal gives factors that
 * still solve a singular system, if that has solutions. Refinement makes up for both. */
typedef enum tw_pivoting {
    TW_PIVOT_ON_DIAGONAL,
    TW_PIVOT_ON_PERTURBED_DIAGONAL,
    TW_PIVOT_PARTIALLY,
    TW_PIVOT_PARTIALLY_PERTURBED,
    TW_PIVOTING_COUNT
} tw_pivoting;

/* TW_UNAVAILABLE if the module is missing. `csr` must outlive the result. */
tw_status tw_direct_create(const tw_csr *csr, tw_direct **result);
void tw_direct_free(tw_direct *direct);

/* The fastest way that suits the matrix's pattern. */
tw_pivoting tw_direct_first_pivoting(const tw_direct *direct);

/* TW_SINGULAR if a pivot is zero, and TW_UNAVAILABLE if the factors would be too large. */
tw_status tw_direct_factor(tw_direct *direct, tw_pivoting pivoting);

/* Orders the matrix to count the work of its elimination, in the unit of fill.h. Gives `guess` if
 * the count is higher, or cannot be made. */
double tw_direct_count_work(const tw_csr *csr, double guess);

/* x = A^-1 b, both in the matrix's precision. */
tw_status tw_direct_solve(tw_direct *direct, const void *b, void *x);

#endif
