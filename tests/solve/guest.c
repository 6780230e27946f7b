/* Threads and memory. */
#include "problems.h"

#include <math.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

/* This must be the first test. */
TEST(small_systems_start_no_threads) {
    problem p = problem_from_box((box){.x = 10, .y = 10, .z = 10});
    tw_set_threads(4);
    bool before = __libc_single_threaded;
    for (tw_preconditioner kind = 0; kind < TW_PRECONDITIONER_USER; kind++)
        assert_solves(&p, (tw_solve_options){.preconditioner = kind});
    assert_int_equal(__libc_single_threaded, before);
    problem_free(&p);
}

static tw_solve_options roughly(tw_method method, tw_preconditioner kind) {
    return (tw_solve_options){.method = method, .preconditioner = kind, .tolerance = 1e-5};
}

TEST(methods_give_the_same_bits_on_any_threads) {
    for (int variant = 0; variant < 2; variant++) {
        problem p = problem_from_box((box){.x = 25, .y = 24, .z = 23, .precision = variant});
        p.is_tiled = variant;
        for (tw_method method = TW_METHOD_CG; method <= TW_METHOD_GMRES; method++)
            assert_same_bits(&p, roughly(method, TW_PRECONDITIONER_JACOBI));
        problem_free(&p);
    }
}

TEST(pipelined_sweeps_give_the_same_bits_on_any_threads) {
    problem p = problem_from_box((box){.x = 53, .y = 49, .z = 9, .corners = true});
    assert_same_bits(&p, roughly(TW_METHOD_CG, TW_PRECONDITIONER_IC));
    problem_free(&p);
    p = problem_from_box((box){.x = 31, .y = 30, .z = 11, .unknowns = 3, .wind = 0.1});
    assert_same_bits(&p, roughly(TW_METHOD_BICGSTAB, TW_PRECONDITIONER_ILU));
    problem_free(&p);
}

TEST(many_threads_can_solve_with_one_matrix) {
    enum { CALLERS = 4 };
    problem p = problem_from_box((box){.x = 12, .y = 11, .z = 10});
    tw_solve_options options = {.preconditioner = TW_PRECONDITIONER_IC};
    p.is_tiled = true;
    assert_solves(&p, options);
    tw_sparse_arrays arrays = problem_arrays(&p);
    tw_sparse *a;
    assert_ok(tw_sparse_create(&arrays, NULL, &a));
    double *x = test_calloc(CALLERS, problem_vector_bytes(&p));
    tw_status statuses[CALLERS];
#pragma omp parallel for num_threads(CALLERS)
    for (int i = 0; i < CALLERS; i++)
        statuses[i] = tw_sparse_solve(a, p.b, x + i * p.size, &options, NULL);
    for (int i = 0; i < CALLERS; i++) {
        assert_int_equal(statuses[i], TW_OK);
        assert_memory_equal(x + i * p.size, p.x, problem_vector_bytes(&p));
    }
    test_free(x);
    tw_sparse_free(a);
    problem_free(&p);
}

TEST(any_allocation_may_fail) {
    tw_set_threads(1);
    problem p = problem_from_box((box){.x = 8, .y = 7, .z = 3, .unknowns = 4});
    for (int tiled = 0; tiled < 2; tiled++) {
        p.is_tiled = tiled;
        assert_survives_allocation_failures(&p, (tw_solve_options){0});
        assert_survives_allocation_failures(
            &p,
            (tw_solve_options){.method = TW_METHOD_GMRES, .preconditioner = TW_PRECONDITIONER_ILU});
        assert_survives_allocation_failures(
            &p, (tw_solve_options){.preconditioner = TW_PRECONDITIONER_IC});
    }
    problem_free(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_systems_start_no_threads),
        cmocka_unit_test(methods_give_the_same_bits_on_any_threads),
        cmocka_unit_test(pipelined_sweeps_give_the_same_bits_on_any_threads),
        cmocka_unit_test(many_threads_can_solve_with_one_matrix),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return RUN_TESTS(tests);
}
