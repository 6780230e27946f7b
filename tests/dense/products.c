/* tw_gemm and tw_gemm_batch. */
#include "matrices.h"

#include <stdlib.h>

typedef struct problem {
    matrix a, b, c; /* as stored */
    bool transpose_a, transpose_b;
    double alpha, beta;
} problem;

static problem problem_make(int64_t m, int64_t n, int64_t k, unsigned kind, uint64_t *seed) {
    static const double scalars[] = {0, 1, -1, 2, -0.5};
    const tw_precision precision = kind & 1;
    const tw_layout layout = kind >> 1 & 1;
    const bool ta = kind >> 2 & 1, tb = kind >> 3 & 1;
    const int64_t gap = coin(seed) ? 0 : tw_random_below(seed, 9);
    problem p = {.transpose_a = ta, .transpose_b = tb};
    p.a = matrix_random(precision, layout, ta ? k : m, ta ? m : k, gap, seed);
    p.b = matrix_random(precision, layout, tb ? n : k, tb ? k : n, gap, seed);
    p.c = matrix_random(precision, layout, m, n, gap, seed);
    p.alpha = scalars[1 + tw_random_below(seed, 4)];
    p.beta = scalars[tw_random_below(seed, 5)];
    return p;
}

static void problem_free(problem p) { matrix_free(p.a), matrix_free(p.b), matrix_free(p.c); }

static void multiply_into(matrix c, const problem *p) {
    const int64_t k = p->transpose_a ? p->a.rows : p->a.cols;
    assert_ok(tw_gemm(c.precision, c.layout, p->transpose_a, p->transpose_b, c.rows, c.cols, k,
                      p->alpha, p->a.data, p->a.ld, p->b.data, p->b.ld, p->beta, c.data, c.ld));
}

/* Small whole numbers make every sum exact, in any order. */
static void make_whole(matrix m) { EACH_ELEMENT(m, i, j) set(m, i, j, (int)(5 * get(m, i, j))); }

/* Compares C v with alpha A (B v) + beta C0 v, for random whole v. */
static void assert_exact(problem p, uint64_t *seed) {
    make_whole(p.a), make_whole(p.b), make_whole(p.c);
    const matrix a = matrix_turned(p.a, p.transpose_a), b = matrix_turned(p.b, p.transpose_b),
                 c = matrix_copy(p.c);
    if (p.beta == 0)
        EACH_ELEMENT(c, i, j) set(c, i, j, NAN);
    multiply_into(c, &p);
    double *v = calloc(b.cols + b.rows + c.rows + 1, sizeof *v), *bv = v + b.cols,
           *difference = bv + b.rows;
    for (int64_t j = 0; j < b.cols; j++)
        v[j] = (double)(1 + tw_random_below(seed, 100000));
    EACH_ELEMENT(b, i, j) bv[i] += get(b, i, j) * v[j];
    EACH_ELEMENT(a, i, j) difference[i] += p.alpha * get(a, i, j) * bv[j];
    EACH_ELEMENT(c, i, j) difference[i] += (p.beta * get(p.c, i, j) - get(c, i, j)) * v[j];
    for (int64_t i = 0; i < c.rows; i++)
        if (difference[i] != 0)
            fail_msg("row %d of %d x %d x %d, precision %d, layout %d, transposes %d %d", (int)i,
                     (int)c.rows, (int)c.cols, (int)a.cols, c.precision, c.layout, p.transpose_a,
                     p.transpose_b);
    assert_gaps_untouched(c);
    free(v), matrix_free(c), problem_free(p);
}

TEST(every_tile_shape_is_exact) {
    uint64_t seed = 1;
    for (int64_t m = 0; m <= 50; m++)
        for (int64_t n = 0; n <= 9; n++)
            for (unsigned precision = 0; precision < 2; precision++)
                assert_exact(problem_make(m, n, tw_random_below(&seed, 7),
                                          precision | (tw_random(&seed) & 12), &seed),
                             &seed);
}

TEST(random_shapes_are_exact) {
    uint64_t seed = 2;
    for (int round = 0; round < rounds(300); round++) {
        int64_t m, n, k;
        do
            m = random_side(&seed, 3000), n = random_side(&seed, 3000),
            k = random_side(&seed, 3000);
        while (m * n * k > 3000000 || m * n + (m + n) * k > 100000);
        assert_exact(problem_make(m, n, k, round, &seed), &seed);
    }
}

/* One for each way to compute or share a product. 128 rows make the columns share cache sets. */
static const int64_t large_shapes[][3] = {{203, 131, 290}, {128, 96, 128}, {1500, 7, 90},
                                          {9, 1400, 110},  {13, 10, 9000}, {5000, 12, 9},
                                          {700, 1, 300},   {2, 2, 30000},  {50, 1700, 260}};

TEST(large_shapes_are_exact) {
    uint64_t seed = 3;
    for (size_t shape = 0; shape < sizeof large_shapes / sizeof *large_shapes; shape++) {
        const int64_t *side = large_shapes[shape];
        for (unsigned transposes = 0; transposes < 4; transposes++)
            assert_exact(problem_make(side[0], side[1], side[2],
                                      transposes << 2 | ((transposes / 2 + shape) & 1), &seed),
                         &seed);
    }
}

TEST(threads_change_no_bits) {
    uint64_t seed = 4;
    for (size_t shape = 0; shape < sizeof large_shapes / sizeof *large_shapes; shape++) {
        const int64_t *side = large_shapes[shape];
        problem p = problem_make(side[0], side[1], side[2], tw_random(&seed), &seed);
        p.alpha = 0.3, p.beta = 0.7;
        const matrix serial = matrix_copy(p.c);
        tw_set_threads(1);
        multiply_into(serial, &p);
        for (int threads = 2; threads <= 6; threads += 4) {
            const matrix threaded = matrix_copy(p.c);
            tw_set_threads(threads);
            multiply_into(threaded, &p);
            assert_same_bits(serial, threaded);
            matrix_free(threaded);
        }
        matrix_free(serial), problem_free(p);
    }
    tw_set_threads(0);
}

TEST(alpha_of_zero_reads_neither_operand) {
    double c[] = {1, 2, NAN, 4};
    assert_ok(tw_gemm(TW_DOUBLE, TW_COLUMN_MAJOR, TW_NO_TRANSPOSE, TW_TRANSPOSE, 2, 1, 3, 0, NULL,
                      2, NULL, 1, 3, c, 2));
    assert_ok(tw_gemm(TW_DOUBLE, TW_ROW_MAJOR, TW_NO_TRANSPOSE, TW_TRANSPOSE, 1, 1, 3, 0, NULL, 3,
                      NULL, 3, 0, c + 2, 1));
    assert_memory_equal(c, ((double[]){3, 6, 0, 4}), sizeof c);
}

TEST(an_infinity_reaches_only_its_row_and_column) {
    uint64_t seed = 5;
    for (int round = 0; round < 60; round++) {
        const int64_t m = random_side(&seed, 150), n = random_side(&seed, 150),
                      k = 1 + random_side(&seed, 150);
        const problem p = problem_make(m, n, k, round, &seed);
        set(matrix_turned(p.a, p.transpose_a), m - 1, k - 1, INFINITY);
        set(matrix_turned(p.b, p.transpose_b), 0, 0, INFINITY);
        multiply_into(p.c, &p);
        EACH_ELEMENT(p.c, i, j) {
            if (i < m - 1 || j > 0)
                assert_true(i == m - 1 || j == 0 ? isinf(get(p.c, i, j))
                                                 : isfinite(get(p.c, i, j)));
        }
        problem_free(p);
    }
}

TEST(a_batch_equals_its_products) {
    enum { M = 5, N = 7, K = 3, SIDE = 7, STRIDE = SIDE * SIDE + 2, BATCH = 900 };
    uint64_t seed = 6;
    for (unsigned kind = 0; kind < 16; kind++) {
        const tw_precision precision = kind & 1;
        const int64_t bytes = precision == TW_SINGLE ? 4 : 8, stride_b = kind % 3 ? STRIDE : 0;
        const matrix in = matrix_random(precision, TW_COLUMN_MAJOR, STRIDE, BATCH + 1, 0, &seed);
        const matrix together = matrix_copy(in), apart = matrix_copy(in);
        const char *a = in.data, *b = a + 9 * bytes;
        assert_ok(tw_gemm_batch(precision, kind >> 1 & 1, kind >> 2 & 1, kind >> 3, M, N, K, 2, a,
                                SIDE, STRIDE, b, SIDE, stride_b, 3, together.data, SIDE, STRIDE,
                                BATCH));
        for (int64_t item = 0; item < BATCH; item++)
            assert_ok(tw_gemm(precision, kind >> 1 & 1, kind >> 2 & 1, kind >> 3, M, N, K, 2,
                              a + item * STRIDE * bytes, SIDE, b + item * stride_b * bytes, SIDE, 3,
                              (char *)apart.data + item * STRIDE * bytes, SIDE));
        assert_same_bits(together, apart);
        matrix_free(in), matrix_free(together), matrix_free(apart);
    }
}

TEST(bad_arguments_are_named) {
    double x[16] = {0};
    assert_fails(tw_gemm(TW_DOUBLE, 0, 0, 0, 2, -1, 2, 1, x, 2, x, 2, 0, x, 2), TW_BAD_INPUT,
                 "n is -1");
    assert_fails(tw_gemm(TW_DOUBLE, 0, 1, 0, 2, 2, 3, 1, x, 2, x, 3, 0, x, 2), TW_BAD_INPUT,
                 "lda is 2");
    assert_fails(tw_gemm(TW_DOUBLE, 1, 0, 0, 2, 3, 2, 1, x, 2, x, 3, 0, x, 2), TW_BAD_INPUT,
                 "ldc is 2");
    assert_fails(tw_gemm(TW_DOUBLE, 0, 0, 0, 2, 2, 2, 1, x, 2, NULL, 2, 0, x, 2), TW_BAD_INPUT,
                 "b is null");
    assert_fails(tw_gemm(TW_DOUBLE, 101, 0, 0, 2, 2, 2, 1, x, 2, x, 2, 0, x, 2), TW_BAD_INPUT,
                 "layout is 101");
    assert_fails(tw_gemm_batch(TW_DOUBLE, 0, 0, 0, 2, 2, 2, 1, x, 2, 0, x, 2, 0, 0, x + 4, 2, 0, 2),
                 TW_BAD_INPUT, "stride_c is 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tile_shape_is_exact),
        cmocka_unit_test(random_shapes_are_exact),
        cmocka_unit_test(large_shapes_are_exact),
        cmocka_unit_test(threads_change_no_bits),
        cmocka_unit_test(alpha_of_zero_reads_neither_operand),
        cmocka_unit_test(an_infinity_reaches_only_its_row_and_column),
        cmocka_unit_test(a_batch_equals_its_products),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return RUN_TESTS(tests);
}
