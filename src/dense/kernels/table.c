/* What the rest of the library sees of one build of the dense kernels. */
#include "dense/kernels/lu.h"
#include "dense/kernels/product.h"
#include "dense/kernels/substitute.h"
#include "dense/kernels/survey.h"
#include "dense/kernels/swap.h"

static void substitute(const tw_substitution *s) { solve_triangle(s, false); }

static void copy(int64_t rows, int64_t cols, tw_view from, void *to, int64_t ld) {
    copy_block(rows, cols, from, to, ld);
}

static void transpose(int64_t n, void *a, int64_t lda) { transpose_square(n, a, lda); }

const tw_dense_kernels TW_VARIANT(tw_dense_kernels) = {
    compute_product, substitute, factor_matrix, permute_rows, copy, transpose, survey_columns};
