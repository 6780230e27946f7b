/* Scratch files and checks that the tests of matrix files share. */
#ifndef TW_TESTS_IO_FILES_H
#define TW_TESTS_IO_FILES_H

#include "testing.h"

#define COORDINATE "%%MatrixMarket matrix coordinate "
#define ARRAY "%%MatrixMarket matrix array "
#define GENERAL COORDINATE "real general\n"

/* A row-major matrix for the checks below. */
#define VALUES(...) ((const double[]){__VA_ARGS__})

/* Runs the tests in a folder of their own, which is removed afterwards. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define RUN_FILE_TESTS(tests)                                                                      \
    cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder)

/* These return `path`. */
const char *put_bytes(const char *path, const void *bytes, size_t count);
const char *put_text(const char *path, const char *text);

/* `members` alternates names and texts, and ends in null. The format and the filter have
 * libarchive's names; the format "raw" is a compressed file with no archive in it. */
const char *put_archive(const char *path, const char *format, const char *filter,
                        const char *const *members);
const char *put_gzip(const char *path, const char *text);

/* The file's content, with a terminator, to be freed. `count` may be null. */
char *get_bytes(const char *path, size_t *count);

/* The same, decompressed by libarchive. */
char *get_unpacked(const char *path);

/* A coordinate file of random entries on lines 3 and up, to be freed. */
char *random_market(int declared, int entries);

void assert_file_holds(const char *path, int rows, int cols, const double *row_major);
void assert_text_holds(const char *text, int rows, int cols, const double *row_major);

/* The message must start with the file's name and the line, unless that is 0, and have `words`. */
void assert_file_refused(const char *path, int line, const char *words);
void assert_text_refused(const char *text, int line, const char *words);

/* Reads the file again and again, failing each allocation in turn. */
void assert_survives_failing_allocations(const char *path);

/* Compares a general or unmirrored coordinate file, bit by bit, with what strtod makes of `text`.
 */
void assert_matches_strtod(const tw_matrix_file *file, const char *text);

#endif
