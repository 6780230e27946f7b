/* Turning Fortran's letters and CBLAS's constants into the values of tilewright/dense.h. */
#ifndef TW_BLAS_OPTIONS_H
#define TW_BLAS_OPTIONS_H

#include "blas/blas.h"

enum { ILLEGAL_OPTION = -1 };

/* Each of the library's options is 0 or 1. `zero` and `one` are the caller's codes for them. */
static inline int decode(int code, int zero, int one) {
    return code == zero ? 0 : code == one ? 1 : ILLEGAL_OPTION;
}

/* Exact for ASCII letters, and makes no other character into one. toupper follows the locale. */
static inline int capital(const char *letter) { return *letter & ~('a' - 'A'); }

static inline int decode_letter(const char *letter, char zero, char one) {
    return decode(capital(letter), zero, one);
}

/* Conjugation leaves real numbers as they are. */
static inline int decode_transpose_letter(const char *letter) {
    return capital(letter) == 'C' ? TW_TRANSPOSE : decode_letter(letter, 'N', 'T');
}

static inline int decode_transpose(int code) {
    if (code == CBLAS_CONJUGATE_TRANSPOSE)
        return TW_TRANSPOSE;
    return code == CBLAS_CONJUGATE ? TW_NO_TRANSPOSE
                                   : decode(code, CBLAS_NO_TRANSPOSE, CBLAS_TRANSPOSE);
}

#endif
