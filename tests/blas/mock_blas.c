/* Another BLAS: one routine that the overlay lacks, and a handler of errors. */
#include "blas/blas.h"

static int last_position;

void xerbla_(const char *routine, const int *position, size_t length) {
    (void)routine;
    (void)length;
    last_position = *position;
}

TW_API void mock_fail(int position) { xerbla_("MOCKED", &position, 6); }

/* Of the error that the handler has had since the last call, or else 0. */
TW_API int mock_take_position(void) {
    int position = last_position;
    last_position = 0;
    return position;
}
