/* Boundaries of one's own, whole rows and columns, callbacks, and the allocator. */
#include "stages.h"

#include "base/memory.h"

#include <sys/wait.h>
#include <unistd.h>

enum { NX = 41, NY = 30, NZ = 6, STEPS = 13 };
enum { Q, COLUMN_SUM, BY_LEVEL };
typedef double grid[NZ][NY][NX];
static grid q[2], plain[2];
static double column_sums[NY][NX], by_level[NZ];

TW_STAGE(sum_column, double) {
    double sum = 0;
    for (int z = 0; z < NZ; z++)
        sum += TW_NOW(Q, 0, 0, z);
    TW_OUT(COLUMN_SUM) = sum;
}

/* Each product is by a power of two, so it does not matter whether it is fused with a sum. */
TW_STAGE(mix, double) {
    const double around = TW_NOW(Q, -1) + TW_NOW(Q, 1) + TW_NOW(Q, 0, -1) + TW_NOW(Q, 0, 1);
    TW_OUT(Q) = around / 8 + TW_NOW(BY_LEVEL) * TW_NEXT(COLUMN_SUM);
}

/* One point sets a whole row. */
TW_STAGE(polar_cap, double) {
    double sum = 0;
    for (int x = 0; x < NX; x++)
        sum += TW_NEXT(Q, x, 1);
    for (int x = 0; x < NX; x++)
        TW_OUT(Q, x) = sum / 64;
}

TW_STAGE(extrapolate, double) { TW_OUT(Q) = 2 * TW_NEXT(Q, 0, -1) - TW_NEXT(Q, 0, -2); }

static tw_scheme globe(void) {
    fill(&q[0][0][0][0], NX * NY * NZ, 1);
    memcpy(plain[0], q[0], sizeof(grid));
    for (int z = 0; z < NZ; z++)
        by_level[z] = 0.125 / (1 << z);
    return (tw_scheme){.size = {NX, NY, NZ},
                       .boundaries = {TW_PERIODIC},
                       .fields = {[Q] = {.levels = {q[0], q[1]}},
                                  [COLUMN_SUM] = {{column_sums}, {1, NX, 0}},
                                  [BY_LEVEL] = {{by_level}, {0, 0, 1}}},
                       .stages = {{sum_column, .ranges[2] = {0, 1}},
                                  {.update = mix},
                                  {polar_cap, .ranges = {{0, 1}, {0, 1}}},
                                  {extrapolate, .ranges[1] = {-1, 1}}}};
}

static void step_plainly(grid now, grid next) {
    for (int z = 0; z < NZ; z++) {
        double cap = 0;
        for (int y = 1; y < NY - 1; y++) {
            for (int x = 0; x < NX; x++) {
                double sum = 0;
                for (int level = 0; level < NZ; level++)
                    sum += now[level][y][x];
                const double around = now[z][y][(x + NX - 1) % NX] + now[z][y][(x + 1) % NX] +
                                      now[z][y - 1][x] + now[z][y + 1][x];
                next[z][y][x] = around / 8 + by_level[z] * sum;
                cap += y == 1 ? next[z][y][x] : 0;
            }
        }
        for (int x = 0; x < NX; x++)
            next[z][0][x] = cap / 64,
            next[z][NY - 1][x] = 2 * next[z][NY - 2][x] - next[z][NY - 3][x];
    }
}

static bool matches_plain_steps(const tw_scheme *scheme, int first, int end) {
    for (int step = first; step < end; step++)
        step_plainly(plain[step % 2], plain[1 - step % 2]);
    // NOLINTNEXTLINE: bits are meant.
    const int order = memcmp(scheme->fields[Q].levels[0], plain[end % 2], sizeof(grid));
    return scheme->step == end && !order;
}

TEST(caps_sums_and_own_boundaries_survive_time_tiling) {
    for (int threads = 1; threads <= 3; threads++) {
        tw_scheme scheme = globe();
        tw_set_threads(threads);
        assert_described(&scheme, "z: whole, as a stage needs all of it");
        assert_ok(tw_stencil_run(
            &scheme, STEPS, &(tw_stencil_options){.tile_steps = threads + 1, .tile = {9, 4, 2}}));
        assert_true(matches_plain_steps(&scheme, 0, STEPS));
    }
}

/* Sees whole steps, and changes a value that the next ones must see. */
static bool check_and_disturb(void *calls, tw_scheme *scheme) {
    assert_true(matches_plain_steps(scheme, (int)scheme->step - 4, (int)scheme->step));
    (*(grid *)scheme->fields[Q].levels[0])[2][9][9] = plain[0][2][9][9] = 5;
    return ++*(int *)calls < 3;
}

TEST(a_callback_sees_changes_and_ends_the_run) {
    tw_scheme scheme = globe();
    int calls = 0;
    tw_stencil_options options = {check_and_disturb, &calls, .every = 4, .tile_steps = 3};
    assert_ok(tw_stencil_run(&scheme, 6, &options));
    assert_int_equal(calls, 1);
    assert_fails(tw_stencil_run(&scheme, 100, &options), TW_CANCELLED, "at step 12");
    options.every = 0;
    assert_fails(tw_stencil_run(&scheme, 1, &options), TW_BAD_INPUT, "every");
}

TEST(each_allocation_may_fail_and_a_run_makes_none) {
    tw_scheme scheme = globe();
    tw_stencil *plan;
    int64_t successes = 0;
    for (; tw_fail_allocation_after(successes), tw_stencil_create(&scheme, NULL, &plan) != TW_OK;
         successes++)
        assert_true(!plan && strstr(tw_last_error(), "memory"));
    assert_true(successes > 3);
    assert_ok(tw_stencil_advance(plan, STEPS));
    assert_int_equal(tw_fail_allocation_after(-1), 0);
    assert_true(matches_plain_steps(&scheme, 0, STEPS));
    tw_stencil_free(plan);
}

TEST(a_forked_child_runs_a_plan_made_for_threads) {
    tw_scheme scheme = globe();
    tw_stencil *plan;
    tw_set_threads(2);
    assert_ok(tw_stencil_create(&scheme, &(tw_stencil_options){.tile_steps = 1}, &plan));
    assert_ok(tw_stencil_advance(plan, 2));
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(tw_stencil_advance(plan, 2) != TW_OK || !matches_plain_steps(&scheme, 0, 4));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    tw_stencil_free(plan);
}

TEST(allocated_fields_are_zeroed_aligned_and_padded) {
    tw_field field;
    assert_ok(tw_field_allocate(&field, TW_SINGLE, (int64_t[]){256, 16, 4}, 3));
    assert_true(field.strides[0] == 1 && field.strides[1] % 32 == 16 &&
                field.strides[2] % 32 == 16);
    for (int level = 0; level < 3; level++) {
        const float *values = field.levels[level];
        assert_true((uintptr_t)values % 64 == 0 &&
                    values[255 + 15 * field.strides[1] + 3 * field.strides[2]] == 0);
    }
    tw_field_free(&field);
    tw_fail_allocation_after(1);
    assert_fails(tw_field_allocate(&field, TW_DOUBLE, (int64_t[]){9, 0, 0}, 2), TW_NO_MEMORY,
                 "field");
    assert_fails(tw_field_allocate(&field, TW_DOUBLE, (int64_t[]){0, 0, 0}, 2), TW_BAD_INPUT,
                 "0 x 0 x 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caps_sums_and_own_boundaries_survive_time_tiling),
        cmocka_unit_test(a_callback_sees_changes_and_ends_the_run),
        cmocka_unit_test(each_allocation_may_fail_and_a_run_makes_none),
        cmocka_unit_test(a_forked_child_runs_a_plan_made_for_threads),
        cmocka_unit_test(allocated_fields_are_zeroed_aligned_and_padded),
    };
    return RUN_TESTS(tests);
}
