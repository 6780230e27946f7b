/* Multiplies a sparse matrix, and its transpose, by a vector.
 *
 *     cc multiply.c -ltilewright
 */
#include <stdio.h>
#include <tilewright.h>

int main(void) {
    /* 1 0 2
     * 0 3 0
     * 4 0 5 */
    const int32_t row_starts[] = {0, 2, 3, 5}, columns[] = {0, 2, 1, 0, 2};
    const double values[] = {1, 2, 3, 4, 5}, x[] = {1, 2, 3};
    tw_sparse_arrays csr = {
        .rows = 3, .cols = 3, .row_index = row_starts, .col_index = columns, .values = values};

    tw_sparse *a = NULL;
    double y[3], z[3];
    bool done = tw_sparse_create(&csr, NULL, &a) == TW_OK &&
                tw_sparse_multiply(a, TW_NO_TRANSPOSE, 1, x, 0, y) == TW_OK &&
                tw_sparse_multiply(a, TW_TRANSPOSE, 1, x, 0, z) == TW_OK;
    tw_sparse_free(a);
    if (!done) {
        fprintf(stderr, "%s\n", tw_last_error());
        return 1;
    }
    printf("A x = %g %g %g\n", y[0], y[1], y[2]);
    printf("A' x = %g %g %g\n", z[0], z[1], z[2]);
    return 0;
}
