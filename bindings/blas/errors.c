#include "blas/errors.h"

#include "blas/blas.h"

#include <stdio.h>

/* Handlers written in Fortran 77 take six characters, whatever length they are given. */
enum { NAME_LENGTH = 6 };

int tw_blas_reject(tw_precision precision, const char *routine, int position) {
    char name[NAME_LENGTH + 1];
    (void)snprintf(name, sizeof name, "%c%-*s", precision == TW_SINGLE ? 'S' : 'D', NAME_LENGTH - 1,
                   routine);
    xerbla_(name, &position, NAME_LENGTH);
    return -position;
}

int tw_blas_pass_on_refusal(tw_precision precision, const char *routine, int position) {
    (void)fprintf(stderr, "tilewright: %s\n", tw_last_error());
    return tw_blas_reject(precision, routine, position);
}
