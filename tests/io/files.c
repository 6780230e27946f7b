#include "files.h"

#include "base/memory.h"
#include "base/random.h"

#include <archive.h>
#include <archive_entry.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "files-XXXXXX";

int enter_scratch_folder(void **state) {
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    (void)state;
    return chdir("..") == 0 ? nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS) : -1;
}

const char *put_bytes(const char *path, const void *bytes, size_t count) {
    /* Some file systems flush a file that is truncated and written again. */
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *put_text(const char *path, const char *text) {
    return put_bytes(path, text, strlen(text));
}

const char *put_archive(const char *path, const char *format, const char *filter,
                        const char *const *members) {
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_set_format_by_name(archive, format), ARCHIVE_OK);
    if (filter)
        assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    assert_int_equal(archive_write_open_filename(archive, path), ARCHIVE_OK);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        size_t bytes = strlen(members[1]);
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)bytes);
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        assert_int_equal(archive_write_data(archive, members[1], bytes), bytes);
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    return path;
}

const char *put_gzip(const char *path, const char *text) {
    return put_archive(path, "raw", "gzip", (const char *[]){"data", text, NULL});
}

char *get_bytes(const char *path, size_t *count) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    char *bytes = calloc(facts.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, facts.st_size, file), facts.st_size);
    fclose(file);
    if (count)
        *count = facts.st_size;
    return bytes;
}

char *get_unpacked(const char *path) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_raw(archive);
    struct archive_entry *entry;
    assert_int_equal(archive_read_open_filename(archive, path, BUFSIZ), ARCHIVE_OK);
    assert_int_equal(archive_read_next_header(archive, &entry), ARCHIVE_OK);
    char *text, block[BUFSIZ];
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (la_ssize_t bytes; (bytes = archive_read_data(archive, block, sizeof block)) > 0;)
        fwrite(block, 1, bytes, out);
    fclose(out);
    archive_read_free(archive);
    return text;
}

char *random_market(int declared, int entries) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fprintf(out, "%s9999 777 %d\n", GENERAL, declared);
    uint64_t seed = 1;
    for (int k = 0; k < entries; k++) {
        int row = (int)tw_random_below(&seed, 9999), col = (int)tw_random_below(&seed, 777);
        double value = ldexp(tw_random_unit(&seed) - 0.5, k % 200 - 100);
        fprintf(out, "%d %d %.*g\n", row + 1, col + 1, 1 + k % 23, value);
    }
    fclose(out);
    return text;
}

static double entry_of(const tw_matrix_file *file, int row, int col) {
    if (file->is_dense)
        return file->dense[row + col * file->rows];
    const int32_t *rows = file->sparse.row_index, *cols = file->sparse.col_index;
    double sum = 0;
    for (int64_t k = 0; k < file->sparse.entries; k++)
        if (rows[k] == row && cols[k] == col)
            sum += ((const double *)file->sparse.values)[k];
    return sum;
}

void assert_file_holds(const char *path, int rows, int cols, const double *row_major) {
    tw_matrix_file file;
    assert_ok(tw_matrix_file_read(path, NULL, &file));
    assert_int_equal(file.rows, rows);
    assert_int_equal(file.cols, cols);
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            if (entry_of(&file, row, col) != row_major[row * cols + col])
                fail_msg("%s: (%d, %d) is %.17g, not %.17g", path, row + 1, col + 1,
                         entry_of(&file, row, col), row_major[row * cols + col]);
    tw_matrix_file_free(&file);
}

void assert_text_holds(const char *text, int rows, int cols, const double *row_major) {
    assert_file_holds(put_text("matrix", text), rows, cols, row_major);
}

void assert_file_refused(const char *path, int line, const char *words) {
    tw_matrix_file file;
    assert_fails(tw_matrix_file_read(path, NULL, &file), TW_BAD_INPUT, words);
    assert_null(file.dense);
    assert_null(file.sparse.values);
    char place[BUFSIZ];
    snprintf(place, sizeof place, line ? "%s:%d: " : "%s", path, line);
    if (strncmp(tw_last_error(), place, strlen(place)) != 0)
        fail_msg("expected '%s' to start: %s", place, tw_last_error());
}

void assert_text_refused(const char *text, int line, const char *words) {
    assert_file_refused(put_text("matrix", text), line, words);
}

/* The sanitizers' strtol measures the whole string on each call. */
static int64_t next_whole(char **at) { return (int64_t)strtod(*at, at); }

void assert_matches_strtod(const tw_matrix_file *file, const char *text) {
    char *at = (char *)text;
    while (*at == '%')
        at = (char *)rawmemchr(at, '\n') + 1;
    assert_int_equal(file->sparse.rows, next_whole(&at));
    assert_int_equal(file->sparse.cols, next_whole(&at));
    assert_int_equal(file->sparse.entries, next_whole(&at));
    for (int64_t k = 0; k < file->sparse.entries; k++) {
        assert_int_equal(((const int32_t *)file->sparse.row_index)[k] + 1, next_whole(&at));
        assert_int_equal(((const int32_t *)file->sparse.col_index)[k] + 1, next_whole(&at));
        double value = file->is_pattern ? 1 : strtod(at, &at);
        assert_memory_equal((const double *)file->sparse.values + k, &value, sizeof value);
    }
}

void assert_survives_failing_allocations(const char *path) {
    bool failed = true;
    for (int successes = 0; failed; successes++) {
        tw_matrix_file file;
        tw_fail_allocation_after(successes);
        tw_status status = tw_matrix_file_read(path, NULL, &file);
        failed = tw_fail_allocation_after(-1) < 0;
        assert_int_equal(status, failed ? TW_NO_MEMORY : TW_OK);
        tw_matrix_file_free(&file);
    }
}
