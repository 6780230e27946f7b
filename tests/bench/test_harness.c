#include "testing.h"

#include "harness/groups.h"

#include <errno.h>
#include <sys/wait.h>

static void assert_near(double value, double expected) {
    if (!(fabs(value - expected) <= 1e-4 * fabs(expected)))
        fail_msg("%g is not %g", value, expected);
}

/* The ranks and their confidence are those of the tables for the sign test. */
TEST(intervals_match_the_sign_test) {
    static const struct {
        int count, low_rank;
        double confidence;
    } known[] = {{2, 1, 0.5},      {3, 1, 0.75},     {6, 1, 0.96875},  {9, 2, 0.96094},
                 {10, 2, 0.97852}, {15, 4, 0.96484}, {20, 6, 0.95861}, {30, 10, 0.95723}};
    for (size_t k = 0; k < sizeof known / sizeof *known; k++) {
        int count = known[k].count;
        double samples[TW_MAX_SAMPLES];
        for (int i = 0; i < count; i++)
            samples[i] = 1 + i * 7 % count;
        tw_summary summary = tw_summarise(samples, count);
        assert_near(summary.median, (count + 1) / 2.0);
        assert_near(summary.low, known[k].low_rank);
        assert_near(summary.high, count + 1 - known[k].low_rank);
        assert_near(summary.confidence, known[k].confidence);
    }
    tw_summary one = tw_summarise((double[]){5}, 1);
    assert_true(one.low == 5 && one.median == 5 && one.high == 5 && one.confidence == 0);
}

TEST(lists_select_by_whole_names_and_patterns) {
    assert_true(tw_is_selected(NULL, "mesh"));
    assert_true(tw_is_selected("grid7,mesh", "mesh"));
    assert_true(tw_is_selected("mesh*,graph", "mesh/cg+ic"));
    assert_false(tw_is_selected("mesh,", "mesh-flow"));
}

/* Our side of the mock worker's task. */
typedef struct squaring {
    tw_settings settings;
    tw_contest contest;
    double square, error, *result;
    unsigned thread_counts; /* a bit for each that we ran on */
} squaring;

static const double number = 3;

static tw_status run(void *context) {
    squaring *s = context;
    s->square = number * number + s->error;
    s->thread_counts |= 1U << tw_threads();
    return TW_OK;
}

static tw_status store(void *context, int64_t *steps) {
    squaring *s = context;
    *s->result = s->square;
    *steps = 0;
    return TW_OK;
}

static tw_status check(void *context) {
    double result = *((squaring *)context)->result;
    return result == 9 ? TW_OK : tw_fail(TW_NOT_CONVERGED, "got %g", result);
}

static void begin(squaring *s, int threads) {
    *s = (squaring){
        .settings = {
            .threads = threads, .quick = true, .peers_folder = MOCK_FOLDER, .patience = 60}};
    s->contest = (tw_contest){.settings = &s->settings,
                              .name = "square",
                              .context = s,
                              .run = run,
                              .store = store,
                              .check = check};
    tw_job_add_input(&s->contest.job, "number", &number, sizeof number);
    s->result = tw_job_add_output(&s->contest.job, "result", sizeof *s->result);
}

static void finish(squaring *s) {
    tw_contest_free(&s->contest);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

TEST(each_kind_of_fault_is_named_and_spares_the_others) {
    static const struct {
        const char *peer, *variant;
        tw_rival_state state;
        const char *fault;
    } entries[] = {{"mock", "sleep=100", TW_RIVAL_TIMED, ""},
                   {"mock", "idle", TW_RIVAL_WRONG, "nan"},
                   {"mock", "wrong", TW_RIVAL_WRONG, "got 10"},
                   {"mock", "crash=1", TW_RIVAL_FAILED, "crashed (Killed)"},
                   {"mock", "crash=3", TW_RIVAL_FAILED, "crashed (Killed)"},
                   {"mock", "refuse", TW_RIVAL_FAILED, "exit status 1: no licence"},
                   {"mock", "babble", TW_RIVAL_FAILED, "'and more of it' instead of a number"},
                   {".", "", TW_RIVAL_FAILED, "cannot start"},
                   {"absent", "", TW_RIVAL_MISSING, "not installed"}};
    int count = sizeof entries / sizeof *entries;
    squaring s;
    begin(&s, 1);
    for (int i = 0; i < count; i++)
        tw_contest_enter(&s.contest, entries[i].peer, entries[i].variant, true);
    assert_ok(tw_contest_run(&s.contest));
    for (int i = 0; i < count; i++) {
        assert_int_equal(s.contest.rivals[i].state, entries[i].state);
        if (!strstr(s.contest.rivals[i].fault.text, entries[i].fault))
            fail_msg("%s: %s", entries[i].variant, s.contest.rivals[i].fault.text);
    }
    const tw_rival *fastest = tw_contest_fastest_peer(&s.contest, 1);
    assert_ptr_equal(fastest, &s.contest.rivals[0]);
    assert_string_equal(fastest->version.text, "Mock 1.0");
    assert_int_equal(fastest->steps, 7);
    finish(&s);
}

TEST(a_worker_that_hangs_is_given_up) {
    squaring s;
    begin(&s, 1);
    s.settings.patience = 0.2;
    tw_contest_enter(&s.contest, "mock", "hang", false);
    assert_ok(tw_contest_run(&s.contest));
    assert_non_null(strstr(s.contest.rivals[0].fault.text, "no answer"));
    assert_null(tw_contest_fastest_peer(&s.contest, 1));
    assert_int_equal(tw_contest_ours(&s.contest, 1)->state, TW_RIVAL_TIMED);
    finish(&s);
}

TEST(a_paused_worker_is_stopped_until_it_is_resumed) {
    squaring s;
    begin(&s, 1);
    tw_worker worker;
    assert_ok(
        tw_worker_start(&worker, MOCK_FOLDER "/mock", "", 1, &s.contest.job, 60, &(tw_text){""}));
    tw_worker_pause(&worker);
    int how;
    assert_int_equal(waitpid(worker.process, &how, WUNTRACED | WNOHANG), worker.process);
    assert_true(WIFSTOPPED(how));
    tw_worker_resume(&worker);
    assert_ok(tw_worker_ask(&worker, 1, &(double){0}));
    tw_worker_stop(&worker);
    finish(&s);
}

TEST(peers_try_each_thread_count_and_we_only_one_and_all) {
    squaring s;
    begin(&s, 6);
    s.settings.peers = "mock";
    tw_contest_enter(&s.contest, "mock", "threaded", true);
    tw_contest_enter(&s.contest, "mock", "serial", false);
    tw_contest_enter(&s.contest, "unwanted", "", true);
    assert_ok(tw_contest_run(&s.contest));
    static const int threads[] = {6, 3, 1, 1, 1, 6};
    assert_int_equal(s.contest.rival_count, 6);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(s.contest.rivals[i].threads, threads[i]);
        assert_true(tw_rival_is_correct(&s.contest.rivals[i]));
    }
    assert_int_equal(s.thread_counts, 1 << 1 | 1 << 6);
    assert_int_equal(tw_contest_ours(&s.contest, 1)->threads, 1);
    assert_int_equal(tw_contest_ours(&s.contest, 6)->threads, 6);
    finish(&s);
}

static tw_rival timed(const char *peer, int threads, double median) {
    return (tw_rival){.peer = peer,
                      .threads = threads,
                      .state = TW_RIVAL_TIMED,
                      .samples = {2 * median, median, median / 2},
                      .sample_count = 3};
}

TEST(the_ratio_is_to_the_fastest_correct_peer_within_the_thread_limit) {
    tw_rival rivals[] = {timed("a", 1, 8), timed("b", 2, 3),  timed("c", 1, 6),
                         timed("d", 1, 1), timed(NULL, 1, 2), timed(NULL, 2, 1.5)};
    rivals[3].state = TW_RIVAL_WRONG;
    tw_settings settings = {.threads = 2};
    tw_contest contest = {.settings = &settings, .name = "x", .rivals = rivals, .rival_count = 6};
    tw_board board = {.settings = &settings, .cases = json_array()};
    json_t *runs;
    assert_ok(tw_record_contest(&board, &contest, (const char *[]){"g", NULL},
                                (tw_work){1, 4096, 1}, &runs));
    const json_t *one = json_array_get(runs, 0), *all = json_array_get(runs, 1);
    assert_string_equal(tw_text_at(json_object_get(one, "fastest_peer"), "name"), "c");
    assert_near(tw_number_at(one, "ratio"), 3);
    assert_near(tw_number_at(one, "ratio_low"), 0.75);
    assert_near(tw_number_at(one, "ratio_high"), 12);
    assert_near(tw_number_at(all, "ratio"), 2);
    rivals[1] = timed("b", 2, 7);
    assert_string_equal(tw_contest_fastest_peer(&contest, 2)->peer, "c");
    json_decref(board.cases);
}

TEST(a_rival_entered_aside_is_on_neither_side_of_the_ratio) {
    squaring s;
    begin(&s, 2);
    tw_contest_enter(&s.contest, "mock", "sleep=1000", false);
    tw_contest_enter_aside(&s.contest, "mock", "");
    tw_contest_enter_aside(&s.contest, NULL, "again");
    assert_ok(tw_contest_run(&s.contest));
    const tw_rival *rivals = s.contest.rivals;
    assert_int_equal(rivals[0].state, TW_RIVAL_TIMED);
    assert_ptr_equal(tw_contest_fastest_peer(&s.contest, 2), &rivals[0]);
    assert_ptr_equal(tw_contest_aside(&s.contest, "mock", 2), &rivals[1]);
    assert_int_equal(tw_contest_aside(&s.contest, NULL, 1)->threads, 1);
    assert_int_equal(tw_contest_aside(&s.contest, NULL, 2)->threads, 2);
    assert_null(tw_contest_aside(&s.contest, "absent", 2));
    assert_false(tw_contest_ours(&s.contest, 1)->is_aside);
    finish(&s);
}

static json_t *case_of(const char *name, const char *group, double ratio) {
    return json_pack("{ss s[s] s[{si sf}]}", "name", name, "groups", group, "runs", "threads", 1,
                     "ratio", ratio);
}

static void assert_group(const json_t *group, const char *name, double mean, const char *worst,
                         bool target_met, bool floor_met) {
    assert_string_equal(tw_text_at(group, "group"), name);
    assert_near(tw_number_at(group, "geometric_mean"), mean);
    assert_string_equal(tw_text_at(group, "worst_case"), worst);
    assert_int_equal(json_is_true(json_object_get(group, "target_met")), target_met);
    assert_int_equal(json_is_true(json_object_get(group, "floor_met")), floor_met);
}

TEST(groups_have_a_geometric_mean_and_a_worst_case) {
    json_t *cases = json_pack("[oooo]", case_of("p", "even", 8), case_of("q", "odd", 0.5),
                              case_of("r", "even", 2), case_of("s", "odd", 2));
    json_t *groups = json_array();
    tw_suite suite = {.target = 1.9, .floor = 1};
    tw_sum_up_groups(&suite, cases, 1, groups);
    assert_int_equal(json_array_size(groups), 3);
    assert_group(json_array_get(groups, 0), "all", 2, "q", true, false);
    assert_group(json_array_get(groups, 1), "even", 4, "r", true, true);
    assert_group(json_array_get(groups, 2), "odd", 1, "q", false, false);

    json_array_append_new(cases, json_pack("{s[s] ss}", "groups", "even", "fault", "wrong"));
    json_array_clear(groups);
    tw_sum_up_groups(&suite, cases, 1, groups);
    assert_group(json_array_get(groups, 1), "even", 4, "r", false, false);
    json_decref(cases);
    json_decref(groups);
}

static json_t *waived(json_t *item) {
    tw_json_set_flag(json_array_get(json_object_get(item, "runs"), 0), "ratio_waived", true);
    return item;
}

TEST(a_waiver_counts_as_the_target_and_leaves_the_floor) {
    json_t *cases =
        json_pack("[oooo]", waived(case_of("p", "near", 0.5)), waived(case_of("q", "near", 0.72)),
                  waived(case_of("r", "far", 0.9)), case_of("s", "far", 1));
    json_t *groups = json_array();
    tw_sum_up_groups(&(tw_suite){.target = 1.05, .floor = 0.8}, cases, 1, groups);
    assert_group(json_array_get(groups, 1), "near", 0.6, "p", true, false);
    assert_group(json_array_get(groups, 2), "far", sqrt(0.9), "r", false, true);
    json_decref(cases);
    json_decref(groups);
}

static tw_status run_wrongly(tw_board *board) {
    squaring s;
    begin(&s, 1);
    s.error = 1;
    tw_contest_enter(&s.contest, "absent", "", false);
    tw_contest_enter(&s.contest, "mock", "refuse", false);
    assert_ok(tw_contest_run(&s.contest));
    json_t *runs;
    assert_ok(
        tw_record_contest(board, &s.contest, (const char *[]){"g", NULL}, (tw_work){0}, &runs));
    assert_int_equal(json_array_size(runs), 0);
    finish(&s);
    return TW_OK;
}

TEST(a_wrong_result_of_our_own_fails_the_run_and_the_text_names_every_fault) {
    const tw_suite suite = {.name = "squares", .title = "Squares", .target = 2, .run = run_wrongly};
    tw_benchmark benchmark = {"mock", (const tw_suite *[]){&suite, NULL},
                              (const char *[]){"mock", "absent", NULL}};
    json_t *result = json_object();
    char text[4096] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_fails(tw_benchmark_run(&benchmark, &(tw_settings){.threads = 1}, result, stream),
                 TW_NOT_CONVERGED, "got 10");
    fclose(stream);
    assert_non_null(strstr(text, "tilewright, on 1: got 10"));
    assert_non_null(strstr(text, "mock refuse, on 1: exit status 1: no licence"));
    assert_non_null(strstr(text, "absent  not installed"));
    json_decref(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_match_the_sign_test),
        cmocka_unit_test(lists_select_by_whole_names_and_patterns),
        cmocka_unit_test(each_kind_of_fault_is_named_and_spares_the_others),
        cmocka_unit_test(a_worker_that_hangs_is_given_up),
        cmocka_unit_test(a_paused_worker_is_stopped_until_it_is_resumed),
        cmocka_unit_test(peers_try_each_thread_count_and_we_only_one_and_all),
        cmocka_unit_test(the_ratio_is_to_the_fastest_correct_peer_within_the_thread_limit),
        cmocka_unit_test(a_rival_entered_aside_is_on_neither_side_of_the_ratio),
        cmocka_unit_test(a_waiver_counts_as_the_target_and_leaves_the_floor),
        cmocka_unit_test(groups_have_a_geometric_mean_and_a_worst_case),
        cmocka_unit_test(a_wrong_result_of_our_own_fails_the_run_and_the_text_names_every_fault),
    };
    return RUN_TESTS(tests);
}
