/* A program that was written for another BLAS calls from wherever it likes. */
#include "blas/blas.h"
#include "blas/systems.h"
#include "testing.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Large enough for threads and packed blocks. */
enum { N = 400, COUNT = 3, CALLERS = 4 };

/* Makes B = A X with dgemm, and finds X again with dgesv. */
static bool solves(uint64_t seed) {
    double *a = random_values(N * N, seed), *factors = random_values(N * N, seed);
    double *x = random_values(N * N, ~seed), *b = random_values(N * N, 0);
    int pivots[N], info;
    dgemm_("N", "N", INT(N), INT(N), INT(N), REAL(1), a, INT(N), x, INT(N), REAL(0), b, INT(N));
    bool right = backward_error(N, COUNT, a, N, b, N, x, N) < N;
    memcpy(x, b, sizeof *x * N * COUNT);
    dgesv_(INT(N), INT(COUNT), factors, INT(N), pivots, x, INT(N), &info);
    right &= info == 0 && backward_error(N, COUNT, a, N, b, N, x, N) < N;
    free(a);
    free(factors);
    free(x);
    free(b);
    return right;
}

TEST(from_a_child_forked_after_threads_ran) {
    assert_true(solves(1));
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        (void)alarm(60);
        _exit(!solves(2));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void *solve_in_thread(void *seed) { return solves(*(uint64_t *)seed) ? seed : NULL; }

TEST(from_many_threads_with_small_stacks) {
    pthread_attr_t small;
    pthread_t threads[CALLERS];
    uint64_t seeds[CALLERS];
    assert_int_equal(pthread_attr_init(&small), 0);
    assert_int_equal(pthread_attr_setstacksize(&small, (size_t)128 << 10), 0);
    for (int i = 0; i < CALLERS; i++) {
        seeds[i] = 10 + i;
        assert_int_equal(pthread_create(&threads[i], &small, solve_in_thread, &seeds[i]), 0);
    }
    int right = 0;
    for (int i = 0; i < CALLERS; i++) {
        void *result = NULL;
        right += pthread_join(threads[i], &result) == 0 && result;
    }
    (void)pthread_attr_destroy(&small);
    assert_int_equal(right, CALLERS);
}

TEST(from_a_parallel_region) {
    int right = 0;
#pragma omp parallel for num_threads(2) reduction(+ : right)
    for (int i = 0; i < 3; i++)
        right += solves(20 + i);
    assert_int_equal(right, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_a_child_forked_after_threads_ran),
        cmocka_unit_test(from_many_threads_with_small_stacks),
        cmocka_unit_test(from_a_parallel_region),
    };
    return RUN_TESTS(tests);
}
