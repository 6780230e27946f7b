/* Matrix Market: its forms, its spellings, and what is refused. */
#include "files.h"

#include <math.h>
#include <stdlib.h>

enum { MANY = 60000 }; /* entries that fill several chunks */

TEST(reads_coordinates_of_each_field) {
    assert_text_holds(GENERAL "2 3 3\n2 3 -1.5\n1 1 2\n2 3 .25\n", 2, 3,
                      VALUES(2, 0, 0, 0, 0, -1.25));
    assert_text_holds(COORDINATE "integer general\n1 2 2\n1 1 -7\n1 2 inf\n", 1, 2,
                      VALUES(-7, INFINITY));
    assert_text_holds(COORDINATE "pattern general\n1 2 1\n1 2\n", 1, 2, VALUES(0, 1));
    assert_text_holds(GENERAL "1 2 0\n", 1, 2, VALUES(0, 0));
}

TEST(reads_arrays_by_columns) {
    assert_text_holds(ARRAY "real general\n2 2\n1\n2\n3\n4\n", 2, 2, VALUES(1, 3, 2, 4));
    assert_text_holds(ARRAY "integer symmetric\n2 2\n1\n2\n3\n", 2, 2, VALUES(1, 2, 2, 3));
    assert_text_holds(ARRAY "real skew-symmetric\n3 3\n1\n2\n3\n", 3, 3,
                      VALUES(0, -1, -2, 1, 0, -3, 2, 3, 0));
    assert_text_holds(ARRAY "real general\n3 0\n", 3, 0, NULL);
}

TEST(reads_vectors_as_one_column) {
    assert_text_holds("%%MatrixMarket vector coordinate real general\n3 1\n2 5\n", 3, 1,
                      VALUES(0, 5, 0));
    assert_text_holds("%%MatrixMarket vector array real general\n2\n4\n5\n", 2, 1, VALUES(4, 5));
}

TEST(mirrors_entries_from_either_triangle) {
    const double *whole = VALUES(1, 2, 0, 2, 0, 3, 0, 3, 0);
    assert_text_holds(COORDINATE "real symmetric\n3 3 3\n1 1 1\n2 1 2\n3 2 3\n", 3, 3, whole);
    assert_text_holds(COORDINATE "real hermitian\n3 3 3\n1 1 1\n1 2 2\n2 3 3\n", 3, 3, whole);
    assert_text_holds(COORDINATE "real symmetric\n3 3 3\n1 1 1\n1 2 2\n3 2 3\n", 3, 3, whole);
    assert_text_holds(COORDINATE "real skew-symmetric\n2 2 2\n1 2 4\n2 2 0\n", 2, 2,
                      VALUES(0, 4, -4, 0));
}

TEST(refuses_entries_that_contradict_the_symmetry) {
    assert_text_refused(COORDINATE "real symmetric\n3 3 3\n1 2 5\n1 3 1\n2 1 5\n", 1,
                        "both (2, 1) and (1, 2)");
    assert_text_refused(COORDINATE "real skew-symmetric\n2 2 2\n2 1 1\n2 2 1\n", 4, "diagonal");
    assert_text_refused(COORDINATE "real symmetric\n2 3 0\n", 2, "square");
}

TEST(can_leave_the_stored_triangle_alone) {
    const char *text = COORDINATE "pattern symmetric\n3 3 2\n2 1\n3 3\n";
    tw_matrix_file file;
    assert_ok(
        tw_matrix_file_read(put_text("a", text), &(tw_read_options){.as_stored = true}, &file));
    assert_true(file.is_pattern && file.symmetry == TW_SYMMETRIC);
    assert_matches_strtod(&file, text);
    tw_matrix_file_free(&file);
}

TEST(accepts_the_spellings_of_other_programs) {
    static const char *const texts[] = {
        "%MatrixMarket  MATRIX\tCoordinate Real General\n1 2 2\n1 1 1.5\n1 2 -2e-300",
        "\xef\xbb\xbf\r\n" COORDINATE "real general\r\n1 2 2\r\n1 1 1.5\r\n1 2 -2e-300\r\n\r\n",
        GENERAL "\n% caf\xe9\n\n  1 2 2 \n\n\t1\t1\t+1.5 % note\n% more\n 1  2  -2E-300  \n\n",
        GENERAL "1 2 2\n1 1 0.15D+01\n1 2 -0.2-299\n",
        GENERAL "1 2 2\n1.0 1.0 1.5\n1.000e+00 2.000e+00 -2.0000000000000000000000e-300\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_text_holds(texts[i], 1, 2, VALUES(1.5, -2e-300));
}

TEST(refuses_nan_and_inf_only_on_request) {
    const char *path = put_text("a", ARRAY "real general\n3 1\n1\nNaN\n-Infinity\n");
    tw_matrix_file file;
    assert_ok(tw_matrix_file_read(path, NULL, &file));
    assert_true(isnan(file.dense[1]) && file.dense[2] == -INFINITY);
    tw_matrix_file_free(&file);
    assert_fails(tw_matrix_file_read(path, &(tw_read_options){.finite_only = true}, &file),
                 TW_BAD_INPUT, "a:4: the value 'NaN' is not finite");
}

TEST(names_the_fault_in_a_header) {
    assert_text_refused("", 0, "empty");
    assert_text_refused("2 2 1\n1 1 1\n", 1, "banner");
    assert_text_refused(COORDINATE "complex general\n1 1 1\n1 1 1 0\n", 1, "complex");
    assert_text_refused(COORDINATE "real\n1 1 0\n", 1, "four words");
    assert_text_refused(COORDINATE "real symetric\n1 1 0\n", 1, "'symetric'");
    assert_text_refused(COORDINATE "real general\r1 1 0\r", 1, "CR alone");
    assert_text_refused(ARRAY "pattern general\n1 1\n", 1, "coordinate");
    assert_text_refused(GENERAL "% nothing else\n", 2, "ends before");
    assert_text_refused(GENERAL "2 2\n", 2, "ROWS COLUMNS ENTRIES");
    assert_text_refused(GENERAL "2 -2 0\n", 2, "number of columns '-2'");
}

TEST(names_the_fault_in_an_entry) {
    static const char *const cases[][2] = {
        {GENERAL "2 2 1\n0 1 1\n", "row 0 is out of range"},
        {GENERAL "2 2 1\n1 3 1\n", "column 3 is out of range"},
        {GENERAL "2 2 1\n18446744073709551617 1 1\n", "out of range"},
        {GENERAL "2 2 1\n1 1.5 1\n", "not a whole number"},
        {GENERAL "2 2 1\n1 1.5\n", "ROW COLUMN VALUE"},
        {GENERAL "2 2 1\n1 1 1 0\n", "ROW COLUMN VALUE"},
        {GENERAL "2 2 1\n1 1 1,5\n", "decimal point"},
        {GENERAL "2 2 1\n1 1 1e\n", "not a number"},
        {GENERAL "2 2 1\n1 1 1.5-2\n", "not a number"},
        {GENERAL "2 2 1\n1 1 1e309\n", "range of a double"},
        {GENERAL "2 2 1\n1 1 \x1b[2J\n", "'\\x1b[2J'"},
        {COORDINATE "pattern general\n2 2 1\n1 1 5\n", "no value"},
        {ARRAY "real general\n2 2\n1 2\n3 4\n", "VALUE on each line"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_text_refused(cases[i][0], 3, cases[i][1]);
}

TEST(refuses_absurd_sizes_on_their_own_line) {
    assert_text_refused(GENERAL "3000000000 1 1\n1 1 1\n", 2, "a side may be at most");
    assert_text_refused(GENERAL "2000000000 2000000000 1\n1 1 1\n", 2,
                        "too large for an entry count of 1");
    assert_text_refused(GENERAL "9 9 999999999999999\n1 1 1\n", 2, "GiB");
    assert_text_refused(GENERAL "9 9 99999999999999999999999\n1 1 1\n", 2, "too large");
    assert_text_refused(ARRAY "real general\n2000000000 2000000000\n1\n", 2, "GiB");
    assert_text_refused(GENERAL "9 9 20000000\n1 1 1\n", 3, "ends after 1 of the 20000000");
}

TEST(refuses_endless_input) {
    assert_file_refused("/dev/zero", 0, "no matrix");
    static char text[1 << 20];
    memset(stpcpy(text, GENERAL "1 1 1\n\n"), '1', sizeof text / 2);
    assert_text_refused(text, 4, "longer than 256 KiB");
}

TEST(gives_the_same_entries_on_any_number_of_threads) {
    char *text = random_market(MANY, MANY);
    put_text("a", text);
    for (int threads = 1; threads <= 5; threads += 2) {
        tw_set_threads(threads);
        tw_matrix_file file;
        assert_ok(tw_matrix_file_read("a", NULL, &file));
        assert_matches_strtod(&file, text);
        tw_matrix_file_free(&file);
    }
    free(text);
}

TEST(finds_the_first_faulty_line_among_many_chunks) {
    tw_set_threads(4);
    char *text = random_market(MANY - 9000, MANY);
    assert_text_refused(text, MANY - 9000 + 3, "more entries than the 51000 that line 2 declares");
    free(text);
    text = random_market(MANY + 1, MANY);
    assert_text_refused(text, MANY + 2, "ends after 60000 of the 60001");
    char *at = text;
    for (int line = 1; line < MANY; line++, at = (char *)rawmemchr(at, '\n') + 1)
        if (line >= 30000 && line % 5000 == 0)
            *at = 'x';
    assert_text_refused(text, 30000, "the row 'x");
    free(text);
}

static bool follow_to_half(void *context, double share) {
    double *latest = context;
    assert_true(share >= *latest && share <= 1);
    *latest = share;
    return share < 0.5;
}

TEST(reports_progress_and_can_be_cancelled) {
    tw_set_threads(1);
    char *text = random_market(MANY, MANY);
    double latest = 0;
    tw_read_options options = {.progress = follow_to_half, .context = &latest};
    tw_matrix_file file;
    assert_fails(tw_matrix_file_read(put_text("a", text), &options, &file), TW_CANCELLED, "cancel");
    assert_true(latest >= 0.5 && latest < 1);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_coordinates_of_each_field),
        cmocka_unit_test(reads_arrays_by_columns),
        cmocka_unit_test(reads_vectors_as_one_column),
        cmocka_unit_test(mirrors_entries_from_either_triangle),
        cmocka_unit_test(refuses_entries_that_contradict_the_symmetry),
        cmocka_unit_test(can_leave_the_stored_triangle_alone),
        cmocka_unit_test(accepts_the_spellings_of_other_programs),
        cmocka_unit_test(refuses_nan_and_inf_only_on_request),
        cmocka_unit_test(names_the_fault_in_a_header),
        cmocka_unit_test(names_the_fault_in_an_entry),
        cmocka_unit_test(refuses_absurd_sizes_on_their_own_line),
        cmocka_unit_test(refuses_endless_input),
        cmocka_unit_test(gives_the_same_entries_on_any_number_of_threads),
        cmocka_unit_test(finds_the_first_faulty_line_among_many_chunks),
        cmocka_unit_test(reports_progress_and_can_be_cancelled),
    };
    return RUN_FILE_TESTS(tests);
}
