/* Transport on shared rows has the bits of one process. */
#include "stencil_mpi/ranks.h"
#include "transport/weather.h"

#include "tilewright/transport_mpi.h"

TEST(ranks_change_no_bit) {
    for (int seed = 1; seed <= rounds(24); seed++) {
        problem *p = draw_problem(seed);
        tw_transport *alone, *shared;
        assert_ok(tw_transport_create(&p->setup, &alone));
        assert_ok(tw_mpi_transport_create(&p->setup, MPI_COMM_WORLD, &shared));
        set_patches(p, alone), set_patches(p, shared);
        for (int stop = 0; stop < STOPS; stop++) {
            assert_ok(tw_transport_advance(alone, p->stops[stop]));
            assert_ok(tw_transport_advance(shared, p->stops[stop]));
        }
        assert_same_bits(p, alone, shared);
        tw_transport_free(alone), tw_transport_free(shared), free_problem(p);
    }
}

static void too_fast_in_the_north(const weather *w, spot at, double *u, double *v) {
    (void)w;
    *u = at.y > 19 ? 1e20 : 1, *v = 0;
}

TEST(one_ranks_bad_winds_fail_all) {
    weather *w =
        make_weather(TW_GRID_LON_LAT, 8, 21, 2, (double[]){0, 0, 7, 20}, too_fast_in_the_north);
    tw_transport *run;
    assert_fails(tw_mpi_transport_create(&(tw_transport_setup){.winds = &w->winds, .steps = 1},
                                         MPI_COMM_WORLD, &run),
                 TW_BAD_INPUT, "at 0, 20");
    free(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranks_change_no_bit),
                                       cmocka_unit_test(one_ranks_bad_winds_fail_all)};
    start_ranks();
    return finish_ranks(RUN_TESTS(tests));
}
