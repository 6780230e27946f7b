#include "stencil/rivals.h"

#include "tilewright/machine.h"

void tw_enter_loops(tw_contest *contest) {
    tw_contest_enter(contest, "plain", "", true);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        tw_contest_enter(contest, "plain", "512-bit", true);
#endif
    tw_contest_enter(contest, "devito", "", true);
}

void tw_record_loop_ratios(const tw_contest *contest, json_t *run) {
    const int threads = (int)tw_number_at(run, "threads");
    tw_record_time_of(run, "plain_ratio", tw_contest_fastest_of(contest, "plain", threads));
    tw_record_time_of(run, "devito_ratio", tw_contest_fastest_of(contest, "devito", threads));
}

bool tw_fits_in_cache(int64_t bytes) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    return bytes <= machine.caches[machine.cache_levels - 1].bytes;
}

/* Enough for several time tiles. Small grids can afford more, and their users take more. */
int64_t tw_usual_steps(int64_t bytes) { return bytes <= 16 << 20 ? 200 : 40; }
