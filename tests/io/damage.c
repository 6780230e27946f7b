/* Damaged files and failing allocations. The sanitizers make these tests bite. */
#include "files.h"

#include "base/random.h"

#include <stdlib.h>

static const char *const samples[] = {
    COORDINATE "real symmetric\n% note\n3 3 4\n1 1 1.5e3\n1 2 -.25\n3 2 1D-2\n3 3 7\n",
    ARRAY "integer skew-symmetric\n3 3\n10\n-20\n30\n",
    ("title\n 3 1 1 1 0\nRSA 3 3 3 0\n(4I2) (3I1) (1P,2(1X,D8.2))\n 1 3 4 4\n133\n"
     " 1.00D+00 -2.5-100\n 3.00E 01\n"),
};
enum { SAMPLES = sizeof samples / sizeof *samples };

static void assert_sound_or_refused(const char *path) {
    tw_matrix_file file;
    if (tw_matrix_file_read(path, NULL, &file) != TW_OK) {
        assert_memory_equal(tw_last_error(), path, strlen(path));
        return;
    }
    for (int64_t k = 0; k < file.sparse.entries; k++) {
        assert_in_range(((const int32_t *)file.sparse.row_index)[k], 0, file.rows - 1);
        assert_in_range(((const int32_t *)file.sparse.col_index)[k], 0, file.cols - 1);
    }
    tw_matrix_file_free(&file);
}

TEST(damaged_text_gives_a_sound_matrix_or_an_error) {
    static const char letters[] = "0199 \n\r.,-+eEDPXI()%\xff";
    uint64_t seed = 1;
    for (int trial = 0; trial < 3000; trial++) {
        char *text = strdup(samples[trial % SAMPLES]);
        int64_t length = (int64_t)strlen(text);
        for (int change = 0; change <= trial % 2; change++) {
            char letter = letters[tw_random_below(&seed, sizeof letters)];
            text[tw_random_below(&seed, length)] = letter;
        }
        assert_sound_or_refused(
            put_bytes("a", text, trial % 5 ? length : tw_random_below(&seed, length)));
        free(text);
    }
}

TEST(damaged_gzip_never_gives_other_values) {
    size_t count;
    char *bytes = get_bytes(put_gzip("a.gz", samples[1]), &count);
    for (size_t at = 1; at < count; at++) {
        assert_file_refused(put_bytes("cut", bytes, at), 0, "");
        bytes[at] ^= 4;
        tw_matrix_file file;
        if (tw_matrix_file_read(put_bytes("changed", bytes, count), NULL, &file) == TW_OK)
            assert_file_holds("changed", 3, 3, VALUES(0, -10, 20, 10, 0, -30, -20, 30, 0));
        tw_matrix_file_free(&file);
        bytes[at] ^= 4;
    }
    free(bytes);
}

TEST(survives_the_failure_of_each_allocation) {
    for (int sample = 0; sample < SAMPLES; sample++)
        assert_survives_failing_allocations(put_text("a", samples[sample]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_text_gives_a_sound_matrix_or_an_error),
        cmocka_unit_test(damaged_gzip_never_gives_other_values),
        cmocka_unit_test(survives_the_failure_of_each_allocation),
    };
    return RUN_FILE_TESTS(tests);
}
