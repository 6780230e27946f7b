/* Multiplies, solves once, and then factors once to solve often. */
#include <tilewright.h>

#include <stdio.h>

enum { N = 3 };

static int fail(void) {
    fprintf(stderr, "%s\n", tw_last_error());
    return 1;
}

int main(void) {
    double a[N][N] = {{2, 1, 0}, {4, 1, 1}, {0, 3, 5}}, wanted[N] = {1, 2, 3}, b[N], x[N];

    /* A vector is a matrix of one column, whose rows lie 1 apart. */
    if (tw_gemm(TW_DOUBLE, TW_ROW_MAJOR, TW_NO_TRANSPOSE, TW_NO_TRANSPOSE, N, 1, N, 1, a, N, wanted,
                1, 0, b, 1) != TW_OK ||
        tw_dense_solve(TW_DOUBLE, TW_ROW_MAJOR, N, 1, a, N, b, 1, x, 1, NULL) != TW_OK)
        return fail();
    printf("x = %.6g %.6g %.6g\n", x[0], x[1], x[2]);

    /* The norm has to be taken first, because the factors overwrite A. */
    double norm, reciprocal_condition, y[N] = {6, 5, 6};
    int32_t pivots[N];
    if (tw_dense_norm(TW_DOUBLE, TW_ROW_MAJOR, N, N, a, N, &norm) != TW_OK ||
        tw_lu_factor(TW_DOUBLE, TW_ROW_MAJOR, N, N, a, N, pivots, NULL) != TW_OK ||
        tw_lu_reciprocal_condition(TW_DOUBLE, TW_ROW_MAJOR, N, a, N, norm, &reciprocal_condition) !=
            TW_OK ||
        tw_lu_solve(TW_DOUBLE, TW_ROW_MAJOR, TW_TRANSPOSE, N, 1, a, N, pivots, y, 1) != TW_OK)
        return fail();
    printf("A' y = (6, 5, 6) for y = %.6g %.6g %.6g\n", y[0], y[1], y[2]);
    printf("Condition: %.6g\n", 1 / reciprocal_condition);
    return 0;
}
