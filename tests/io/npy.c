/* .npy files that NumPy's own writer would not make. tests/cli has those that it does. */
#include "files.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

#define BYTES "{'descr': '|u1', 'fortran_order': False, 'shape': "

static const uint8_t six[] = {1, 2, 3, 4, 5, 6};

static const char *put_npy(const char *dictionary, const void *data, size_t bytes) {
    FILE *file = fopen("a.npy", "wb");
    assert_non_null(file);
    fprintf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(dictionary), 0, dictionary);
    fwrite(data, 1, bytes, file);
    assert_int_equal(fclose(file), 0);
    return "a.npy";
}

TEST(reads_the_headers_of_other_writers) {
    static const char *const dictionaries[] = {
        BYTES "(2L, 3L), }   \n",
        "{\"shape\":(2,3,),\"descr\":\"<u1\",\"fortran_order\":False}",
        " { 'fortran_order' : False ,\n\t'descr' : 'u1' , 'shape' : ( 2 , 3 ) }\r\n",
    };
    for (size_t i = 0; i < sizeof dictionaries / sizeof *dictionaries; i++)
        assert_file_holds(put_npy(dictionaries[i], six, 6), 2, 3, VALUES(1, 2, 3, 4, 5, 6));
}

TEST(explains_a_wrong_header) {
    static const char *const cases[][2] = {
        {"{'descr': '|u1', 'shape': (6,)}", "lacks 'fortran_order'"},
        {"{'fortran_order': 0}", "expected True or False, but found '0}'"},
        {BYTES "(6,), 'unit': 'm'}", "but found ''unit'"},
        {BYTES "(-2, 3)}", "expected a size"},
        {BYTES "(2 3)}", "expected ',' or ')'"},
        {BYTES "(6,)} x", "expected its end"},
        {BYTES "(99999999999999999999,)}", "below 2^63"},
        {BYTES "(4294967296, 4294967296)}", "too large"},
        {BYTES "(2000000000, 2000000000)}", "too many"},
        {BYTES "(0, 2000000000)}", "too large"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_file_refused(put_npy(cases[i][0], six, 6), 0, cases[i][1]);
    assert_file_refused(put_bytes("a", "\x93NUMPY\4\0\0\0", 10), 0, "version is 4.0");
    assert_file_refused(put_bytes("a", "\x93NUMPY\2\0\xff\xff\xff\xff", 12), 0, "4294967295 bytes");
}

TEST(a_false_shape_causes_no_large_allocation) {
    /* The stream, the header and one chunk. */
    tw_fail_allocation_after(3);
    assert_file_refused(put_npy(BYTES "(9000, 9000)}", six, 6), 0, "after 6 of the 9000 x 9000");
    assert_int_equal(tw_fail_allocation_after(-1), 0);
}

TEST(transposes_rows_that_are_longer_than_a_chunk) {
    enum { COLS = 1100000, COUNT = 2 * COLS };
    uint8_t *bytes = malloc(COUNT);
    for (int k = 0; k < COUNT; k++)
        bytes[k] = k % 251;
    tw_matrix_file file;
    put_npy(BYTES "(2, 1100000)}", bytes, COUNT);
    assert_int_equal(tw_matrix_file_read("a.npy", NULL, &file), TW_OK);
    int wrong = 0;
    for (int k = 0; k < COUNT; k++)
        wrong += file.dense[k / COLS + 2 * (k % COLS)] != bytes[k];
    assert_int_equal(wrong, 0);
    tw_matrix_file_free(&file);
    free(bytes);
}

TEST(damage_gives_a_matrix_or_an_error) {
    size_t count;
    char *bytes = get_bytes(put_npy(BYTES "(2, 3), }\n", six, 6), &count);
    for (size_t length = 1; length < count; length++)
        assert_file_refused(put_bytes("cut", bytes, length), 0, "");
    static const char letters[] = "0129 \n,:'\"(){}[<>Lfiu\xff";
    uint64_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        int64_t at = tw_random_below(&seed, (int64_t)count);
        char before = bytes[at];
        bytes[at] = letters[tw_random_below(&seed, sizeof letters)];
        tw_matrix_file file;
        if (tw_matrix_file_read(put_bytes("a", bytes, count), NULL, &file) == TW_OK)
            assert_int_equal(file.rows * file.cols, 6);
        tw_matrix_file_free(&file);
        bytes[at] = before;
    }
    free(bytes);
}

TEST(survives_the_failure_of_each_allocation) {
    assert_survives_failing_allocations(put_npy(BYTES "(2, 3)}", six, 6));
}

static bool cancel(void *context, double share) {
    (void)context;
    return share < 0;
}

TEST(can_be_cancelled) {
    tw_matrix_file file;
    tw_read_options options = {.progress = cancel};
    assert_int_equal(tw_matrix_file_read(put_npy(BYTES "(6,)}", six, 6), &options, &file),
                     TW_CANCELLED);
}

TEST(writes_by_the_name_and_only_a_column_as_a_vector) {
    assert_int_equal(tw_matrix_file_write_dense("a.NPY", 2, 2, VALUES(1, 3, 2, 4)), TW_OK);
    char *bytes = get_bytes("a.NPY", NULL);
    assert_memory_equal(bytes, "\x93NUMPY", 6);
    free(bytes);
    assert_int_equal(tw_matrix_file_write_array("a.NPY", TW_DOUBLE, 1, 2, true, VALUES(1, 2)),
                     TW_BAD_INPUT);
    assert_file_holds("a.NPY", 2, 2, VALUES(1, 2, 3, 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_headers_of_other_writers),
        cmocka_unit_test(explains_a_wrong_header),
        cmocka_unit_test(a_false_shape_causes_no_large_allocation),
        cmocka_unit_test(transposes_rows_that_are_longer_than_a_chunk),
        cmocka_unit_test(damage_gives_a_matrix_or_an_error),
        cmocka_unit_test(survives_the_failure_of_each_allocation),
        cmocka_unit_test(can_be_cancelled),
        cmocka_unit_test(writes_by_the_name_and_only_a_column_as_a_vector),
    };
    return RUN_FILE_TESTS(tests);
}
