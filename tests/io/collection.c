/* Real files, from the folder that TILEWRIGHT_TEST_DATA names. */
#include "files.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static tw_matrix_file read_as_stored(const char *path) {
    tw_matrix_file file;
    assert_ok(tw_matrix_file_read(path, &(tw_read_options){.as_stored = true}, &file));
    return file;
}

TEST(collection_matrices_match_strtod) {
    glob_t found;
    assert_int_equal(glob("matrices/*.mtx.gz", 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        char *text = get_unpacked(*path);
        if (strncmp(text, COORDINATE "complex", strlen(COORDINATE "complex")) == 0) {
            assert_file_refused(*path, 1, "complex");
        } else {
            tw_matrix_file file = read_as_stored(*path);
            assert_matches_strtod(&file, text);
            tw_matrix_file_free(&file);
        }
        free(text);
    }
    globfree(&found);
}

/* The sums weigh each value of the whole matrix by row + 2 * column, both from 1. They come from
 * SciPy's reader, and for Harwell-Boeing from a Fortran program's formatted reads. */
static const struct {
    const char *path;
    int rows, cols;
    double sum;
} spellings[] = {
    {"formats/3by0.mtx", 3, 0, 0},
    {"formats/arc130.rua", 130, 130, -802582772.611568},
    {"formats/array_symmetric.mtx", 3, 3, 1296},
    {"formats/bcsstk01.rb", 48, 48, 3689553393502.85},
    {"formats/bcsstk01.rsa", 48, 48, 3689553393502.85},
    {"formats/can_24.psa", 24, 24, 5907},
    {"formats/coordinate_pattern_symmetric_row.mtx", 3, 3, 27},
    {"formats/coordinate_symmetric_row_general_dup.mtx", 3, 3, 960},
    {"formats/empty.mtx", 3, 4, 0},
    {"formats/full.mtx", 3, 3, 25.143},
    {"formats/lp_afiro.rra", 27, 51, 3250.908},
    {"formats/mahindas.rua", 1258, 1258, -6114635827.76536},
    {"formats/nist_ex1_more_freeformat.mtx", 5, 5, -589.385},
    {"formats/permissive_banner_one_percent_eye3.mtx", 3, 3, 18},
    {"formats/skew_int32.mtx", 6, 6, -120000218},
    {"formats/test.mtx.gz", 11, 12, 54},
    {"formats/windows_lineendings_nist_ex1_more_freeformat.mtx", 5, 5, -589.385},
};

static double weighted_sum(const tw_matrix_file *file) {
    const int32_t *rows = file->sparse.row_index, *cols = file->sparse.col_index;
    const double *values = file->sparse.values;
    double sum = 0;
    for (int64_t k = 0; k < file->sparse.entries; k++)
        sum += values[k] * (rows[k] + 2 * cols[k] + 3);
    for (int64_t col = 0; file->is_dense && col < file->cols; col++)
        for (int64_t row = 0; row < file->rows; row++)
            sum += file->dense[row + col * file->rows] * (double)(row + 2 * col + 3);
    return sum;
}

TEST(every_spelling_is_read) {
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        tw_matrix_file file;
        assert_ok(tw_matrix_file_read(spellings[i].path, NULL, &file));
        assert_int_equal(file.rows, spellings[i].rows);
        assert_int_equal(file.cols, spellings[i].cols);
        if (!(fabs(weighted_sum(&file) - spellings[i].sum) <= 1e-12 * fabs(spellings[i].sum)))
            fail_msg("%s sums to %.17g", spellings[i].path, weighted_sum(&file));
        tw_matrix_file_free(&file);
    }
    assert_file_holds("formats/vector_coordinate.mtx", 4, 1, VALUES(101, 202, 0, 404));
    assert_file_refused("formats/array_hermitian.mtx", 1, "complex");
    assert_file_refused("formats/coordinate_hermitian_row.mtx", 1, "complex");
}

TEST(infinite_integers_are_read) {
    char *text = get_bytes("formats/matrix_fp64.mtx", NULL);
    tw_matrix_file file = read_as_stored("formats/matrix_fp64.mtx");
    assert_matches_strtod(&file, text);
    tw_matrix_file_free(&file);
    free(text);
}

int main(void) {
    const char *folder = getenv("TILEWRIGHT_TEST_DATA");
    if (!folder)
        return EXIT_SKIPPED;
    if (chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collection_matrices_match_strtod),
        cmocka_unit_test(every_spelling_is_read),
        cmocka_unit_test(infinite_integers_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
