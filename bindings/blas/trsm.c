/* ?trsm. */
#include "blas/errors.h"
#include "blas/options.h"
#include "tilewright/dense.h"

enum { A_POSITION = 8 };

typedef struct triangle {
    int side, part, transpose, diagonal;
} triangle;

static triangle decode_triangle_letters(const char *side, const char *part, const char *transpose,
                                        const char *diagonal) {
    return (triangle){decode_letter(side, 'L', 'R'), decode_letter(part, 'L', 'U'),
                      decode_transpose_letter(transpose), decode_letter(diagonal, 'N', 'U')};
}

static int find_illegal(triangle form, int m, int n, int lda, int ldb) {
    if (form.side == ILLEGAL_OPTION)
        return 1;
    if (form.part == ILLEGAL_OPTION)
        return 2;
    if (form.transpose == ILLEGAL_OPTION)
        return 3;
    if (form.diagonal == ILLEGAL_OPTION)
        return 4;
    if (m < 0)
        return 5;
    if (n < 0)
        return 6;
    if (is_too_short(lda, form.side == TW_LEFT ? m : n))
        return 9;
    return is_too_short(ldb, m) ? 11 : 0;
}

static void solve(tw_precision precision, triangle form, int m, int n, double alpha, const void *a,
                  int lda, void *b, int ldb) {
    int illegal = find_illegal(form, m, n, lda, ldb);
    if (illegal) {
        tw_blas_reject(precision, "TRSM", illegal);
        return;
    }
    if (m == 0 || n == 0)
        return;
    if (tw_trsm(precision, TW_COLUMN_MAJOR, form.side, form.part, form.transpose, form.diagonal, m,
                n, alpha, a, lda, b, ldb) != TW_OK)
        tw_blas_pass_on_refusal(precision, "TRSM", A_POSITION);
}

static int opposite(int option) { return option == ILLEGAL_OPTION ? option : !option; }

/* Read by columns, a row-major system has the other triangle on the other side. */
static void solve_in_layout(tw_precision precision, int layout, int side, int part, int transpose,
                            int diagonal, int m, int n, double alpha, const void *a, int lda,
                            void *b, int ldb) {
    triangle form = {decode(side, CBLAS_LEFT, CBLAS_RIGHT), decode(part, CBLAS_LOWER, CBLAS_UPPER),
                     decode_transpose(transpose),
                     decode(diagonal, CBLAS_STORED_DIAGONAL, CBLAS_UNIT_DIAGONAL)};
    triangle turned = {opposite(form.side), opposite(form.part), form.transpose, form.diagonal};
    if (layout == CBLAS_COLUMN_MAJOR)
        solve(precision, form, m, n, alpha, a, lda, b, ldb);
    else if (layout == CBLAS_ROW_MAJOR)
        solve(precision, turned, n, m, alpha, a, lda, b, ldb);
    else
        tw_blas_reject(precision, "TRSM", LAYOUT_POSITION);
}

void strsm_(const char *side, const char *part, const char *transpose, const char *diagonal,
            const int *m, const int *n, const float *alpha, const float *a, const int *lda,
            float *b, const int *ldb) {
    solve(TW_SINGLE, decode_triangle_letters(side, part, transpose, diagonal), *m, *n, *alpha, a,
          *lda, b, *ldb);
}

void dtrsm_(const char *side, const char *part, const char *transpose, const char *diagonal,
            const int *m, const int *n, const double *alpha, const double *a, const int *lda,
            double *b, const int *ldb) {
    solve(TW_DOUBLE, decode_triangle_letters(side, part, transpose, diagonal), *m, *n, *alpha, a,
          *lda, b, *ldb);
}

void cblas_strsm(int layout, int side, int part, int transpose, int diagonal, int m, int n,
                 float alpha, const float *a, int lda, float *b, int ldb) {
    solve_in_layout(TW_SINGLE, layout, side, part, transpose, diagonal, m, n, alpha, a, lda, b,
                    ldb);
}

void cblas_dtrsm(int layout, int side, int part, int transpose, int diagonal, int m, int n,
                 double alpha, const double *a, int lda, double *b, int ldb) {
    solve_in_layout(TW_DOUBLE, layout, side, part, transpose, diagonal, m, n, alpha, a, lda, b,
                    ldb);
}
