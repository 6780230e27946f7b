/* The dense kernels as guests: short of memory or stack, called from many threads, forked. */
#include "matrices.h"

#include "base/memory.h"

#include <fenv.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 230, CALLERS = 4, SMALL_STACK = 128 << 10 };

/* One call of everything. `x` should come back as it went in. */
typedef struct job {
    matrix a, x, b, lu;
    tw_status status;
} job;

static job job_make(int64_t n) {
    uint64_t seed = 1;
    job j = {.a = matrix_random(TW_DOUBLE, TW_ROW_MAJOR, n, n, 0, &seed),
             .x = matrix_random(TW_DOUBLE, TW_ROW_MAJOR, n, 2, 0, &seed)};
    j.b = matrix_copy(j.x), j.lu = matrix_copy(j.a);
    return j;
}

static void job_free(job j) {
    matrix_free(j.a), matrix_free(j.x), matrix_free(j.b), matrix_free(j.lu);
}

static void *run_job(void *context) {
    job *j = context;
    const int64_t n = j->a.rows;
    int32_t pivots[N];
    tw_gemm(TW_DOUBLE, TW_ROW_MAJOR, TW_TRANSPOSE, TW_TRANSPOSE, n, n, n, 1, j->a.data, n,
            j->a.data, n, 0, j->lu.data, n);
    tw_gemm(TW_DOUBLE, TW_ROW_MAJOR, TW_TRANSPOSE, TW_NO_TRANSPOSE, n, 2, n, 1, j->lu.data, n,
            j->x.data, 2, 0, j->b.data, 2);
    /* b = A A x, so two solves undo it. */
    memcpy(j->lu.data, j->a.data, n * n * sizeof(double));
    tw_lu_factor(TW_DOUBLE, TW_ROW_MAJOR, n, n, j->lu.data, n, pivots, NULL);
    tw_lu_solve(TW_DOUBLE, TW_ROW_MAJOR, TW_NO_TRANSPOSE, n, 2, j->lu.data, n, pivots, j->b.data,
                2);
    j->status = solve_into(j->b, j->a, j->b, NULL);
    return NULL;
}

static bool is_right(const job *j) {
    bool right = j->status == TW_OK;
    EACH_ELEMENT(j->x, row, col) right &= fabs(get(j->b, row, col) - get(j->x, row, col)) < 1e-6;
    return right;
}

static pthread_t start_with_small_stack(job *j) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_job, j), 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

TEST(small_work_allocates_nothing) {
    job j = job_make(32);
    tw_fail_allocation_after(0);
    pthread_join(start_with_small_stack(&j), NULL);
    assert_int_equal(tw_fail_allocation_after(-1), 0);
    assert_true(is_right(&j));
    job_free(j);
}

/* A new thread has no workspace yet. Only the one-call solve may give up. */
TEST(each_allocation_may_fail) {
    job j = job_make(N);
    tw_set_threads(1);
    int64_t successes = 0;
    for (bool failed = true; failed; successes++) {
        tw_fail_allocation_after(successes);
        pthread_join(start_with_small_stack(&j), NULL);
        failed = tw_fail_allocation_after(-1) < 0;
        assert_true(is_right(&j));
    }
    assert_true(successes > 3);
    tw_fail_allocation_after(0);
    assert_fails(tw_dense_solve(TW_DOUBLE, 0, 100, 1, j.a.data, N, j.x.data, N, j.b.data, N, NULL),
                 TW_NO_MEMORY, "memory");
    tw_set_threads(0);
    job_free(j);
}

TEST(concurrent_callers_share_nothing) {
    job jobs[CALLERS + 1];
    pthread_t threads[CALLERS];
    tw_set_threads(2);
    for (int caller = 0; caller <= CALLERS; caller++)
        jobs[caller] = job_make(N);
    for (int caller = 0; caller < CALLERS; caller++)
        threads[caller] = start_with_small_stack(&jobs[caller]);
    run_job(&jobs[CALLERS]);
    for (int caller = 0; caller < CALLERS; caller++)
        pthread_join(threads[caller], NULL);
#pragma omp parallel for num_threads(2)
    for (int caller = 0; caller < 2; caller++)
        run_job(&jobs[caller]);
    for (int caller = 0; caller <= CALLERS; caller++) {
        assert_true(is_right(&jobs[caller]));
        assert_same_bits(jobs[caller].b, jobs[CALLERS].b);
        job_free(jobs[caller]);
    }
}

TEST(threads_round_as_the_caller_does) {
    job serial = job_make(200), threaded = job_make(200);
    fesetround(FE_UPWARD);
    tw_set_threads(1), run_job(&serial);
    tw_set_threads(2), run_job(&threaded);
    fesetround(FE_TONEAREST);
    assert_same_bits(serial.b, threaded.b);
    job_free(serial), job_free(threaded);
}

TEST(only_real_exceptions_are_raised) {
    const int faults = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    const job j = job_make(N);
    tw_set_threads(2);
    EACH_ELEMENT(j.a, row, col) set(j.a, row, col, 1e40 * get(j.a, row, col)), set(j.lu, row, 3, 0);
    EACH_ELEMENT(j.b, row, col) set(j.b, row, col, 0);
    int32_t pivots[N];
    feclearexcept(faults);
    assert_ok(solve_into(j.x, j.a, j.b, NULL));
    assert_int_equal(tw_lu_factor(TW_DOUBLE, TW_ROW_MAJOR, N, N, j.lu.data, N, pivots, NULL),
                     TW_SINGULAR);
    assert_int_equal(fetestexcept(faults), 0);
    set(j.a, N - 1, N - 1, 1e200);
    assert_ok(tw_gemm(TW_DOUBLE, 0, 0, 0, N, N, N, 1, j.a.data, N, j.a.data, N, 0, j.lu.data, N));
#ifdef __x86_64__
    assert_int_equal(fetestexcept(faults), FE_OVERFLOW);
#endif
    job_free(j);
}

TEST(a_forked_child_does_not_hang) {
    job j = job_make(N);
    tw_set_threads(2);
    run_job(&j);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        run_job(&j);
        _exit(!is_right(&j));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    job_free(j);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_work_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(concurrent_callers_share_nothing),
        cmocka_unit_test(threads_round_as_the_caller_does),
        cmocka_unit_test(only_real_exceptions_are_raised),
        cmocka_unit_test(a_forked_child_does_not_hang),
    };
    return RUN_TESTS(tests);
}
