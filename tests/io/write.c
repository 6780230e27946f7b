/* Writing: exact, and never at the cost of an earlier file. */
#include "files.h"

#include "base/random.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MANY = 50000 };

#define ONE_VALUE ARRAY "real general\n1 1\n2.5\n"

static tw_status write_one_value(const char *path) {
    return tw_matrix_file_write_dense(path, 1, 1, VALUES(2.5));
}

static void assert_content(const char *path, const char *expected) {
    char *text = get_bytes(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

TEST(dense_values_read_back_to_the_same_bits) {
    static double values[MANY] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-1074};
    uint64_t seed = 1;
    for (int k = 6; k < MANY; k++)
        values[k] = ldexp(tw_random_unit(&seed) - 0.5, k % 2090 - 1070);
    tw_set_threads(3);
    assert_ok(tw_matrix_file_write_dense("a.mtx.gz", MANY / 5, 5, values));
    tw_matrix_file file;
    assert_ok(tw_matrix_file_read("a.mtx.gz", NULL, &file));
    assert_true(file.is_dense && file.rows == MANY / 5 && file.cols == 5);
    assert_memory_equal(file.dense, values, sizeof values);
    tw_matrix_file_free(&file);

    tw_set_threads(1);
    assert_ok(tw_matrix_file_write_dense("a.mtx", MANY / 5, 5, values));
    char *text = get_unpacked("a.mtx.gz");
    assert_content("a.mtx", text);
    free(text);
}

TEST(sparse_entries_are_written_by_rows_across_chunks) {
    static int32_t rows[MANY], cols[MANY];
    static double values[MANY];
    for (int k = 0; k < MANY; k++) {
        rows[k] = k / 7 * 3;
        cols[k] = k % 7;
        values[k] = 1.0 / (k + 1);
    }
    tw_matrix_file file = {.sparse = {.format = TW_COO,
                                      .rows = MANY,
                                      .cols = 7,
                                      .entries = MANY,
                                      .row_index = rows,
                                      .col_index = cols,
                                      .values = values}};
    tw_set_threads(3);
    assert_ok(tw_matrix_file_write_sparse("a.mtx", &file.sparse));
    char *text = get_bytes("a.mtx", NULL);
    assert_matches_strtod(&file, text);
    free(text);
}

TEST(takes_any_sparse_arrays_and_checks_them) {
    tw_sparse_arrays csc = {.format = TW_CSC,
                            .index_type = TW_INT64,
                            .precision = TW_SINGLE,
                            .index_base = 1,
                            .rows = 3,
                            .cols = 2,
                            .col_index = (int64_t[]){1, 2, 3},
                            .row_index = (int64_t[]){3, 1},
                            .values = (float[]){0.1F, -2}};
    assert_ok(tw_matrix_file_write_sparse("a.mtx", &csc));
    csc.rows = 2;
    assert_int_equal(tw_matrix_file_write_sparse("a.mtx", &csc), TW_BAD_INPUT);
    assert_file_holds("a.mtx", 3, 2, VALUES(0, -2, 0, 0, 0.1F, 0));
}

TEST(writes_an_empty_matrix) {
    assert_ok(tw_matrix_file_write_dense("a.gz", 3, 0, NULL));
    assert_file_holds("a.gz", 3, 0, NULL);
    assert_fails(tw_matrix_file_write_dense("a.gz", -1, 1, NULL), TW_BAD_INPUT, "-1 x 1");
}

TEST(a_failed_write_leaves_the_earlier_file_and_nothing_else) {
    put_text("kept", "earlier");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    tw_status status = write_one_value("kept");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(status, TW_IO_ERROR, "kept: cannot write it");
    assert_content("kept", "earlier");
    glob_t leftovers;
    assert_int_equal(glob(".tilewright*", 0, NULL, &leftovers), GLOB_NOMATCH);
    globfree(&leftovers);
}

TEST(says_why_a_file_cannot_be_written) {
    assert_fails(write_one_value("/dev/full"), TW_IO_ERROR, "No space left");
    assert_fails(write_one_value("absent/a.mtx"), TW_IO_ERROR, "absent/a.mtx: cannot write it");
    assert_fails(write_one_value("."), TW_IO_ERROR, "directory");
}

TEST(keeps_links_and_permissions) {
    assert_int_equal(chmod(put_text("private", ""), 0660), 0);
    assert_int_equal(symlink("private", "link"), 0);
    assert_ok(write_one_value("link"));
    assert_content("private", ONE_VALUE);
    struct stat facts;
    assert_int_equal(stat("private", &facts), 0);
    assert_int_equal(facts.st_mode & ACCESSPERMS, 0660);
}

TEST(appends_to_a_redirected_standard_output) {
    int usual = dup(STDOUT_FILENO), log = open(put_text("log", "earlier\n"), O_WRONLY | O_APPEND);
    dup2(log, STDOUT_FILENO);
    tw_status status = write_one_value("/dev/stdout");
    dup2(usual, STDOUT_FILENO);
    assert_ok(status);
    assert_content("log", "earlier\n" ONE_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_values_read_back_to_the_same_bits),
        cmocka_unit_test(sparse_entries_are_written_by_rows_across_chunks),
        cmocka_unit_test(takes_any_sparse_arrays_and_checks_them),
        cmocka_unit_test(writes_an_empty_matrix),
        cmocka_unit_test(a_failed_write_leaves_the_earlier_file_and_nothing_else),
        cmocka_unit_test(says_why_a_file_cannot_be_written),
        cmocka_unit_test(keeps_links_and_permissions),
        cmocka_unit_test(appends_to_a_redirected_standard_output),
    };
    return RUN_FILE_TESTS(tests);
}
