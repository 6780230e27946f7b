/* Compressed files, archives and pipes. */
#include "files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIVE (GENERAL "1 1 1\n1 1 5\n")
#define OTHER (ARRAY "real general\n1 1\n9\n")
#define MEMBERS(...) ((const char *[]){__VA_ARGS__, NULL})

enum { MANY = 40000 };

static const char *put_tar(const char *const *members) {
    return put_archive("a.tar.gz", "pax", "gzip", members);
}

TEST(tells_the_compression_from_the_content) {
    static const char *const filters[] = {"gzip", "bzip2", "xz", "zstd"};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        assert_file_holds(put_archive("a", "raw", filters[i], MEMBERS("a", FIVE)), 1, 1, VALUES(5));
    assert_file_holds(put_text("plain.gz", FIVE), 1, 1, VALUES(5));
}

TEST(finds_the_matrix_among_its_companions) {
    const char *members[] = {"m_1/m_1_b.mtx",
                             OTHER,
                             "m_1/._m_1.mtx",
                             "junk",
                             "m_1/README.txt",
                             "notes",
                             "m_1/m_1_coord.mtx",
                             OTHER,
                             "m_1/m_1.mtx",
                             FIVE,
                             NULL};
    assert_file_holds(put_tar(members), 1, 1, VALUES(5));
    assert_file_holds(put_tar(MEMBERS("./m/m.mtx", FIVE, "./m/m_b.mtx", OTHER)), 1, 1, VALUES(5));
    assert_file_holds(
        put_tar(MEMBERS("m/m_b.mtx", OTHER, "m/m.rb",
                        "m\n3 1 1 1\nira 1 1 1 0\n(2I2) (1I2) (1I2)\n 1 2\n 1\n 5\n")),
        1, 1, VALUES(5));
    assert_file_holds(put_archive("a", "zip", NULL, MEMBERS("readme.html", "<p>", "m.mtx", FIVE)),
                      1, 1, VALUES(5));
}

TEST(does_not_guess_in_an_archive) {
    assert_file_refused(put_tar(MEMBERS("m/m_b.mtx", OTHER)), 0, "no matrix in it");
    assert_file_refused(put_tar(MEMBERS("a.mtx", FIVE, "b.mtx", OTHER)), 0, "both a.mtx and b.mtx");
    assert_file_refused(put_tar(MEMBERS("m/m.mtx", (GENERAL "1 1 0\n\n1 1 1\n"))), 0,
                        "a.tar.gz(m/m.mtx):4: ");
}

TEST(refuses_a_wrong_checksum_even_after_an_archive_has_ended) {
    const char *paths[] = {put_gzip("a.gz", FIVE), put_tar(MEMBERS("m/m.mtx", FIVE))};
    for (int i = 0; i < 2; i++) {
        size_t count;
        char *bytes = get_bytes(paths[i], &count);
        bytes[count - 8] ^= 1;
        assert_file_refused(put_bytes("damaged", bytes, count), 0, "checksum");
        free(bytes);
    }
}

TEST(names_the_line_where_gzip_data_is_cut) {
    char *text = random_market(MANY, MANY);
    size_t count;
    char *bytes = get_bytes(put_gzip("a.gz", text), &count);
    for (int threads = 1; threads <= 3; threads++) {
        tw_set_threads(threads);
        assert_file_refused(put_bytes("cut", bytes, count - 1), MANY + 3, "cut short");
    }
    free(bytes);
    free(text);
}

/* A stored name of growing length moves the seam of two members across the end of a read. */
TEST(joins_gzip_members_at_any_place_and_ignores_padding) {
    enum { READ_BYTES = 64 << 10, HEADER_BYTES = 10, FLAGS_AT = 3, HAS_NAME = 8 };
    size_t first_count, second_count;
    char *first = get_bytes(put_gzip("a.gz", GENERAL "1 1 1\n1 1 1"), &first_count);
    char *second = get_bytes(put_gzip("a.gz", "25\n"), &second_count);
    first[FLAGS_AT] |= HAS_NAME;
    static char joined[2 * READ_BYTES];
    for (size_t seam = READ_BYTES - 40; seam < READ_BYTES + 100; seam++) {
        size_t name_bytes = seam - first_count;
        char *at = mempcpy(joined, first, HEADER_BYTES);
        memset(at, 'n', name_bytes);
        at[name_bytes - 1] = 0;
        at = mempcpy(at + name_bytes, first + HEADER_BYTES, first_count - HEADER_BYTES);
        memcpy(at, second, second_count);
        assert_file_holds(put_bytes("a.gz", joined, sizeof joined), 1, 1, VALUES(125));
    }
    free(first);
    free(second);
}

TEST(reads_a_pipe) {
    char *text = random_market(MANY, MANY);
    size_t count;
    char *bytes = get_bytes(put_tar(MEMBERS("m/m_b.mtx", OTHER, "m/m.mtx", text)), &count);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0)
        _exit(close(ends[0]) != 0 || write(ends[1], bytes, count) != (ssize_t)count);
    close(ends[1]);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    tw_matrix_file file;
    assert_ok(tw_matrix_file_read("/dev/stdin", NULL, &file));
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_matches_strtod(&file, text);
    tw_matrix_file_free(&file);
    free(bytes);
    free(text);
}

TEST(says_why_a_file_cannot_be_read) {
    tw_matrix_file file;
    assert_fails(tw_matrix_file_read("absent", NULL, &file), TW_IO_ERROR, "absent: cannot read");
    assert_fails(tw_matrix_file_read(".", NULL, &file), TW_IO_ERROR, "directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_the_compression_from_the_content),
        cmocka_unit_test(finds_the_matrix_among_its_companions),
        cmocka_unit_test(does_not_guess_in_an_archive),
        cmocka_unit_test(refuses_a_wrong_checksum_even_after_an_archive_has_ended),
        cmocka_unit_test(names_the_line_where_gzip_data_is_cut),
        cmocka_unit_test(joins_gzip_members_at_any_place_and_ignores_padding),
        cmocka_unit_test(reads_a_pipe),
        cmocka_unit_test(says_why_a_file_cannot_be_read),
    };
    return RUN_FILE_TESTS(tests);
}
