/* Reporting a call that cannot be carried out. */
#ifndef TW_BLAS_ERRORS_H
#define TW_BLAS_ERRORS_H

#include "tilewright/base.h"

/* Positions are those of the Fortran routine. CBLAS puts the layout before them all. */
enum { LAYOUT_POSITION = 0 };

/* BLAS wants a leading dimension of at least 1, even for an empty matrix. */
static inline bool is_too_short(int leading_dimension, int rows) {
    return leading_dimension < rows || leading_dimension < 1;
}

/* Tells xerbla_ that an argument is illegal, and returns LAPACK's INFO for that. `routine` lacks
 * the letter of the precision: "GEMM". */
__attribute__((cold)) int tw_blas_reject(tw_precision precision, const char *routine, int position);

/* The same where the library has refused what BLAS never checks, such as a null array. The reason
 * is printed, since xerbla_ cannot carry it. */
__attribute__((cold)) int tw_blas_pass_on_refusal(tw_precision precision, const char *routine,
                                                  int position);

#endif
