/* The matrix as a guest in a program: short of memory, called from many threads, forked. */
#include "samples.h"

#include "base/memory.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 6000, CALLERS = 4 };

static const recipe threaded = {NODES, SIDE, SIDE, 24, 500, .seed = 5};

/* Every call that allocates. The sanitizer build checks that a failure leaks nothing. */
static tw_status use_everything(const sample *s, const sample *changed, tw_choice renumber,
                                double *x, double *y) {
    tw_sparse *matrix;
    tw_status status =
        tw_sparse_create(&s->arrays, &(tw_sparse_options){.renumber = renumber}, &matrix);
    if (status == TW_OK)
        status = tw_sparse_update(matrix, &changed->arrays);
    if (status == TW_OK)
        status = tw_sparse_multiply_many(matrix, TW_TRANSPOSE, TW_ROW_MAJOR, 2, 1, x, 2, 0, y, 2);
    if (status == TW_OK)
        status = tw_sparse_update(matrix, &s->arrays);
    if (tw_fail_allocation_after(-1) >= 0 || status == TW_OK) {
        assert_int_equal(status, TW_OK);
        assert_products_match(matrix, &s->arrays, 1);
    }
    tw_sparse_free(matrix);
    return status;
}

TEST(each_allocation_may_fail) {
    recipe r = {NODES, 900, 900, 12, 2, .symmetric = true, .seed = 3};
    sample s = sample_make(r), changed = sample_make(r);
    for (int64_t at = 0; at < changed.arrays.entries; at++)
        ((double *)changed.values)[at] = (double)at;
    double *x = vector_make(TW_DOUBLE, 1800, 0), *y = vector_make(TW_DOUBLE, 1800, 0);
    int failures = 0;
    for (int64_t turn = 0; turn < 400; turn++) {
        tw_fail_allocation_after(turn / 2);
        tw_status status = use_everything(&s, &changed, turn % 2 ? TW_ALWAYS : TW_AUTO, x, y);
        assert_true(status == TW_OK ||
                    (status == TW_NO_MEMORY && strstr(tw_last_error(), "memory")));
        failures += status != TW_OK;
    }
    assert_in_range(failures, 40, 380);
    free(x), free(y);
    sample_free(&s);
    sample_free(&changed);
}

TEST(products_allocate_nothing) {
    sample s = sample_make(threaded);
    tw_sparse *matrix = matrix_make(&s, (tw_sparse_options){0});
    double *x = vector_make(TW_DOUBLE, SIDE, 0), *y = vector_make(TW_DOUBLE, SIDE, 0);
    tw_fail_allocation_after(0);
    assert_ok(tw_sparse_multiply(matrix, TW_NO_TRANSPOSE, 1, x, 0, y));
    assert_int_equal(tw_fail_allocation_after(-1), 0);
    free(x), free(y);
    tw_sparse_free(matrix);
    sample_free(&s);
}

typedef struct fixture {
    sample sample;
    tw_sparse *matrix;
    double *x, *expected;
} fixture;

static int set_up(void **state) {
    fixture *f = *state = malloc(sizeof *f);
    tw_set_threads(3);
    f->sample = sample_make(threaded);
    f->matrix = matrix_make(&f->sample, (tw_sparse_options){0});
    f->x = vector_make(TW_DOUBLE, SIDE, 1);
    f->expected = vector_make(TW_DOUBLE, SIDE, 0);
    plain_product(&f->sample.arrays, TW_TRANSPOSE, 1, f->x, 0, f->expected);
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    tw_set_threads(0);
    tw_sparse_free(f->matrix);
    sample_free(&f->sample);
    free(f->x), free(f->expected), free(f);
    return 0;
}

/* Transposed, so that callers also race to encode the transpose. Returns null if it is wrong. */
static void *multiply_often(void *context) {
    const fixture *f = context;
    double *y = vector_make(TW_DOUBLE, SIDE, 0);
    bool right = true;
    for (int call = 0; call < 20; call++) {
        right &= tw_sparse_multiply(f->matrix, TW_TRANSPOSE, 1, f->x, 0, y) == TW_OK;
        for (int i = 0; i < SIDE; i++)
            right &= y[i] == f->expected[i];
    }
    free(y);
    return right ? context : NULL;
}

static void many_threads_on_small_stacks_may_share_a_matrix(void **state) {
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 128 << 10);
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], &small_stack, multiply_often, *state), 0);
    for (int i = 0; i < CALLERS; i++) {
        void *result;
        pthread_join(callers[i], &result);
        assert_non_null(result);
    }
    pthread_attr_destroy(&small_stack);
}

static void it_is_serial_inside_a_parallel_region(void **state) {
    int right = 0, callers = 0;
#pragma omp parallel num_threads(2) reduction(+ : right, callers)
    {
        callers = 1;
        right = multiply_often(*state) && (tw_threads() == 1 || !omp_in_parallel());
    }
    assert_int_equal(right, callers);
}

static void a_forked_child_does_not_hang(void **state) {
    assert_non_null(multiply_often(*state));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(multiply_often(*state) && tw_threads() == 1 ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 0);
}

static void the_balance_is_reported(void **state) {
    const fixture *f = *state;
    tw_sparse_balance balance;
    tw_sparse_get_balance(f->matrix, &balance);
    assert_int_equal(balance.threads, 1);
    assert_ok(tw_sparse_multiply(f->matrix, TW_NO_TRANSPOSE, 1, f->x, 0, f->expected));
    tw_sparse_get_balance(f->matrix, &balance);
    assert_int_equal(balance.threads, 3);
    assert_true(balance.idle_share > 0 && balance.idle_share < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(products_allocate_nothing),
        cmocka_unit_test_setup_teardown(many_threads_on_small_stacks_may_share_a_matrix, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(it_is_serial_inside_a_parallel_region, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_forked_child_does_not_hang, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_balance_is_reported, set_up, tear_down),
    };
    return RUN_TESTS(tests);
}
