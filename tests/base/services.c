/* Messages, memory and threads. */
#include "testing.h"

#include "base/memory.h"
#include "base/threads.h"

#include <pthread.h>
#include <stdatomic.h>

static void *fail_on_another_thread(void *unused) {
    tw_set_error("theirs");
    return unused;
}

TEST(each_thread_has_its_own_message) {
    tw_set_error("mine");
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_on_another_thread, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_string_equal(tw_last_error(), "mine");
}

TEST(a_message_can_be_prefixed_and_is_cut_when_long) {
    tw_set_error("cause");
    tw_set_error("file:%d: %s", 7, tw_last_error());
    assert_string_equal(tw_last_error(), "file:7: cause");
    tw_set_error("%5000d", 1);
    assert_in_range(strlen(tw_last_error()), 500, 4999);
}

TEST(blocks_are_aligned_and_impossible_sizes_fail) {
    for (int64_t count = 0; count < 5000000; count = 7 * count + 1) {
        char *block = tw_allocate_zeroed(count, 1);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % TW_ALIGNMENT, 0);
        assert_true(count == 0 || (block[0] == 0 && block[count - 1] == 0));
        tw_free(block);
    }
    assert_null(tw_allocate(-1, 1));
    assert_null(tw_allocate(INT64_MAX / 4, 8));
}

TEST(small_work_gets_few_threads) {
    int usual = tw_threads();
    tw_set_threads(5);
    assert_int_equal(tw_threads_for(199, 100), 1);
    assert_int_equal(tw_threads_for(300, 100), 3);
    assert_int_equal(tw_threads_for(INT64_MAX, 100), 5);
    tw_set_threads(0);
    assert_int_equal(tw_threads(), usual);
}

static void count_task(void *context, int64_t task, int thread) {
    (void)thread;
    atomic_fetch_add((_Atomic int *)context + task, 1);
}

TEST(every_task_runs_once) {
    enum { TASKS = 1000 };
    _Atomic int counts[TASKS] = {0};
    for (int threads = 1; threads <= 5; threads++) {
        tw_run_tasks(threads, 0, count_task, NULL);
        tw_run_tasks(threads, TASKS, count_task, counts);
        for (int task = 0; task < TASKS; task++)
            assert_int_equal(counts[task], threads);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(a_message_can_be_prefixed_and_is_cut_when_long),
        cmocka_unit_test(blocks_are_aligned_and_impossible_sizes_fail),
        cmocka_unit_test(small_work_gets_few_threads),
        cmocka_unit_test(every_task_runs_once),
    };
    return RUN_TESTS(tests);
}
