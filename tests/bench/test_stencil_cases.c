#include "testing.h"

#include "base/memory.h"
#include "base/real.h"
#include "stencil/trial.h"

#include <float.h>
#include <math.h>

static tw_grid grid_of(const char *name) {
    tw_grid grid;
    assert_ok(tw_grid_parse(name, &grid));
    return grid;
}

/* Returns room for a result. */
static char *begin(tw_trial *trial, const char *name) {
    const tw_grid grid = grid_of(name);
    assert_ok(tw_trial_create(trial, &grid, 5));
    char *result = tw_allocate(trial->result_bytes, 1);
    assert_non_null(result);
    return result;
}

static void finish(tw_trial *trial, char *result) {
    tw_trial_free(trial);
    tw_free(result);
}

TEST(names_are_read_and_written) {
    static const char *const names[][2] = {
        {"heat2d/30x20", "heat2d/30x20"},
        {"wave/12x12x12", "wave/12"},
        {"heat3d/9x10x11/steps3/periodic", "heat3d/9x10x11/periodic/steps3"},
        {"fdtd/20/steps200", "fdtd/20"},
        {"fdtd/200/steps200", "fdtd/200/steps200"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const tw_grid grid = grid_of(names[i][0]);
        assert_string_equal(tw_grid_name(&grid).text, names[i][1]);
    }
}

TEST(bad_names_are_refused) {
    static const char *const names[] = {
        "",         "heat/20",  "wave",           "wave/",
        "wave/8",   "wave/-20", "wave/20x20",     "heat2d/9x9x9",
        "wave/20/", "wave/20x", "wave/20/steps0", "wave/99999999999999999999"};
    tw_grid grid;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_fails(tw_grid_parse(names[i], &grid), TW_BAD_INPUT, "is not a grid");
    assert_fails(tw_grid_parse("wave/20/periodic", &grid), TW_BAD_INPUT, "no periodic");
}

TEST(every_scheme_has_the_bits_of_its_plain_loop) {
    static const char *const names[] = {
        "heat2d/131x77/steps37", "heat3d/37x21x19/steps21",    "wave/43x19x18/steps67",
        "fdtd/37x17x14/steps19", "transport/35x19x32/steps23", "heat3d/35x18x13/periodic/steps20"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        tw_trial trial;
        char *result = begin(&trial, names[i]);
        for (int packed = 0; packed <= 1; packed++) {
            simulation *s = packed ? &trial.packed : &trial.padded;
            tw_trial_reset(&trial, s);
            assert_ok(tw_trial_run(&trial, s));
            tw_trial_store(&trial, s, result);
            assert_ok(tw_trial_check(&trial, result, true));
            assert_memory_equal(result, trial.expected, trial.result_bytes);
        }
        finish(&trial, result);
    }
}

TEST(the_check_sees_one_wrong_value_and_forgives_only_rounding) {
    tw_trial trial;
    char *result = begin(&trial, "fdtd/9x10x11/steps4");
    memcpy(result, trial.expected, trial.result_bytes);
    float *value = (float *)result + ((5 * 11 + 3) * 10 + 2) * 9 + 1;
    const float right = *value, wrong[] = {right + 1e-3f, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        *value = wrong[i];
        assert_fails(tw_trial_check(&trial, result, false), TW_NOT_CONVERGED,
                     "field 5 at (1, 2, 3)");
    }
    *value = nextafterf(right, 9);
    assert_ok(tw_trial_check(&trial, result, false));
    assert_int_equal(tw_trial_check(&trial, result, true), TW_NOT_CONVERGED);
    finish(&trial, result);
}

/* A fixed rim pushes steadily, so values may grow in proportion to the steps, but no faster. */
TEST(long_runs_neither_overflow_nor_fade) {
    static const char *const names[] = {"heat2d/10/steps3000", "heat3d/9/steps1000",
                                        "wave/12/steps2000", "fdtd/9/steps1000",
                                        "transport/10x10x10/steps3000"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        tw_trial trial;
        char *result = begin(&trial, names[i]);
        const model *m = trial.padded.model;
        for (int64_t at = 0; at < trial.result_bytes / model_real_bytes(m); at++) {
            const double size = fabs(tw_load_real(trial.expected, m->precision, at));
            if (!(size > FLT_MIN && size < 2 * (double)trial.grid.steps))
                fail_msg("%s reaches %g", names[i], size);
        }
        finish(&trial, result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_read_and_written),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(every_scheme_has_the_bits_of_its_plain_loop),
        cmocka_unit_test(the_check_sees_one_wrong_value_and_forgives_only_rounding),
        cmocka_unit_test(long_runs_neither_overflow_nor_fade),
    };
    return RUN_TESTS(tests);
}
