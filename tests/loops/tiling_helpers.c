/* The helpers that rewritten files carry, against plain definitions. */
#include "testing.h"

#include "loops/rewrite/frame/helpers/basics.h"

#include "loops/rewrite/frame/helpers/floor.h"
#include "loops/rewrite/frame/helpers/scratch.h"
#include "loops/rewrite/frame/helpers/spans.h"
#include "loops/rewrite/frame/helpers/threads.h"
#include "loops/rewrite/frame/helpers/worthwhile.h"

#include "loops/rewrite/frame/helpers/if.h"
#include "loops/rewrite/frame/helpers/rows.h"

#include <math.h>

enum { MOST_SPANS = 1500, SLOT = 8 };

static int draw(int count) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % count);
}

static bool are_apart_byte_by_byte(int count, const struct tiled_span *spans) {
    static int users[(MOST_SPANS + 2) * SLOT];
    memset(users, 0, sizeof users);
    for (int k = 0; k < count; k++)
        for (size_t at = spans[k].begin; at < spans[k].end; at++)
            users[at]++;
    for (int k = 0; k < count; k++)
        for (size_t at = spans[k].begin; at < spans[k].end; at++)
            if (spans[k].is_written && users[at] > 1)
                return false;
    return true;
}

/* Full slots in rising, falling, interleaved or random order, and then a few are disturbed. */
static void lay_out(int count, struct tiled_span *spans) {
    int order = draw(4);
    for (int k = 0; k < count; k++) {
        int half = (count + 1) / 2, interleaved = k < half ? 2 * k : 2 * (k - half) + 1;
        int slot = order == 1 ? count - 1 - k : order == 2 ? interleaved : k;
        int other = order == 3 ? draw(k + 1) : k;
        spans[k] = spans[other];
        spans[other] = tiled_span_at(SLOT, SLOT * slot, SLOT * (slot + 1), draw(2));
    }
    for (int changes = draw(3); changes > 0 && count; changes--) {
        struct tiled_span *span = &spans[draw(count)];
        if (draw(2))
            span->begin = draw((int)span->begin + 1);
        else
            *span = spans[draw(count)];
    }
}

TEST(overlap_is_found_in_any_order) {
    static struct tiled_span spans[MOST_SPANS];
    int outcomes[2] = {0};
    for (int round = 0; round < 3000; round++) {
        int count = draw(round % 100 ? 20 : MOST_SPANS);
        lay_out(count, spans);
        bool expected = are_apart_byte_by_byte(count, spans);
        outcomes[expected]++;
        assert_int_equal(tiled_apart(count, spans), expected);
        struct tiled_rows rows = {0};
        for (int k = 0; k < count; k++)
            tiled_add(&rows, spans[k]);
        assert_int_equal(tiled_rows_apart(rows), expected);
    }
    assert_true(outcomes[false] > 500 && outcomes[true] > 500);
}

TEST(a_span_that_wraps_round_meets_everything) {
    static double array[4];
    assert_false(
        tiled_apart(2, (struct tiled_span[]){TILED_READS(0, -8, 8), TILED_WRITES(array, 0, 32)}));
    assert_true(tiled_apart(2, (struct tiled_span[]){TILED_IF(0, TILED_READS(array, 0, 8)),
                                                     TILED_WRITES(array, 0, 32)}));
}

TEST(a_list_that_lost_a_span_proves_nothing) {
    struct tiled_rows rows = {.count = 1};
    tiled_add(&rows, TILED_READS(0, 0, 8));
    assert_false(tiled_rows_apart(rows));
}

TEST(scratch_is_aligned_or_refused) {
    assert_null(tiled_allocate(1e19));
    assert_null(tiled_allocate(-1));
    assert_null(tiled_allocate(NAN));
    char *memory = tiled_allocate(100), *aligned = tiled_align(memory);
    bool fits = aligned >= memory && aligned < memory + 64 && (uintptr_t)aligned % 64 == 0;
    free(memory);
    assert_true(fits);
}

TEST(quotients_round_down) {
    for (int a = -20; a <= 20; a++)
        for (int b = 1; b < 8; b++)
            assert_int_equal(tiled_floor(a, b), (long long)floor((double)a / b));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_is_found_in_any_order),
        cmocka_unit_test(a_span_that_wraps_round_meets_everything),
        cmocka_unit_test(a_list_that_lost_a_span_proves_nothing),
        cmocka_unit_test(scratch_is_aligned_or_refused),
        cmocka_unit_test(quotients_round_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
