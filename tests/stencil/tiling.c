/* Any tiling of any scheme, on any threads, gives the bits of the plain sweep. */
#include "schemes.h"
#include "testing.h"

#include "base/random.h"

#include <stdlib.h>

TEST(random_schemes_match_the_plain_sweep) {
    const uint64_t seeds = rounds(300);
    int in_parts = 0, leaning = 0, whole = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        uint64_t draws = seed;
        random_scheme tiled, plain;
        scheme_make(&tiled, seed), scheme_make(&plain, seed);
        tw_set_threads(1 + (int)tw_random_below(&draws, 6));
        const tw_stencil_options options = random_tiling(&draws);
        tw_stencil *plan;
        if (tw_stencil_create(&tiled.scheme, &options, &plan) != TW_OK)
            fail_msg("seed %d: %s", (int)seed, tw_last_error());
        for (int turn = 0; turn < 2; turn++) {
            const int64_t steps = tw_random_below(&draws, turn ? 4 : 14);
            assert_ok(tw_stencil_advance(plan, steps));
            sweep_plainly(&plain, steps);
        }
        const char *description = tw_stencil_describe(plan);
        if (!have_same_bits(&tiled, &plain))
            fail_msg("seed %d differs:\n%s", (int)seed, description);
        in_parts += strstr(description, "side by side") != NULL;
        leaning += strstr(description, "leaning") != NULL;
        whole += strstr(description, "needs all of it") != NULL;
        tw_stencil_free(plan);
        scheme_free(&tiled), scheme_free(&plain);
    }
    assert_true(in_parts > 60 && leaning > 100 && whole > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_schemes_match_the_plain_sweep)};
    return RUN_TESTS(tests);
}
