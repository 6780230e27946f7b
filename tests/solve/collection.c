/* Real matrices, from the folder that TILEWRIGHT_TEST_DATA names, solved with no options. */
#include "problems.h"

#include "tilewright/io.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void solve_file(const char *path, bool for_random_b) {
    tw_matrix_file file;
    assert_ok(tw_matrix_file_read(path, NULL, &file));
    problem p = problem_from_arrays(&file.sparse);
    tw_matrix_file_free(&file);
    print_message("%s\n", path);
    if (for_random_b)
        assert_solves(&p, (tw_solve_options){0});
    problem_set_b_to_row_sums(&p);
    p.is_tiled = true;
    assert_solves(&p, (tw_solve_options){0});
    /* A direct solve of any of them costs less than this. */
    assert_in_range(p.report.iterations, 1, 3000);
    problem_free(&p);
}

TEST(nonsingular_matrices_are_solved) {
    const char *const names[] = {
        "GT01R",   "Trefethen_20000", "bcsstk16",   "bcsstk38",       "crystm01", "ex40",
        "memplus", "nasa2910",        "poisson3Da", "shallow_water1", "wang4"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[64];
        snprintf(path, sizeof path, "matrices/%s.mtx.gz", names[i]);
        solve_file(path, true);
    }
    solve_file("formats/bcsstk01.rsa", true);
    solve_file("formats/can_24.psa", true);
}

/* For a random b, rounding alone leaves these a residual near the tolerance or above it. */
TEST(nearly_singular_matrices_are_solved_for_their_row_sums) {
    const char *const paths[] = {"matrices/bayer10.mtx.gz",
                                 "matrices/cvxbqp1.mtx.gz",
                                 "matrices/pwt.mtx.gz",
                                 "matrices/vibrobox_pattern.mtx.gz",
                                 "matrices/finan512_pattern.mtx.gz",
                                 "matrices/ex15.mtx.gz",
                                 "matrices/mhd4800a.mtx.gz",
                                 "matrices/s3rmt3m3.mtx.gz",
                                 "matrices/pkustk02.mtx.gz",
                                 "formats/arc130.rua",
                                 "formats/mahindas.rua"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        solve_file(paths[i], false);
}

int main(void) {
    const char *folder = getenv("TILEWRIGHT_TEST_DATA");
    if (!folder || chdir(folder) != 0)
        return folder ? EXIT_FAILURE : EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nonsingular_matrices_are_solved),
        cmocka_unit_test(nearly_singular_matrices_are_solved_for_their_row_sums),
    };
    return RUN_TESTS(tests);
}
