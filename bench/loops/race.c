#include "loops/race.h"

#include "base/clock.h"
#include "io/output.h"
#include "report/progress.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 15 };
/* Rounds past the least are run while a kernel has not yet used this time. */
static const double seconds_for_rounds = 1.5;
/* A runner that takes this many times as long as another on its side is unlikely to decide the
 * ratio. One turn may have been unlucky, and so gets more leeway. */
static const double hopeless_after_one_round = 1.25, hopeless_later = 1.05;

static bool is_in_race(const tw_runner *runner) { return !*runner->fault.text; }

static void note_failure(tw_runner *runner, tw_status status) {
    if (status != TW_OK)
        runner->fault = tw_text_of("%s", tw_last_error());
}

static uint64_t hash_file(const char *path) {
    uint64_t hash = tw_hash_text(0, path);
    FILE *file = fopen(path, "re");
    if (!file)
        return hash;
    hash = 0;
    for (int byte; (byte = getc(file)) != EOF;)
        hash = tw_mix(hash + byte + 1);
    fclose(file);
    return hash;
}

static void build(const tw_race *race, tw_runner *runner) {
    tw_path program;
    note_failure(runner, tw_race_program(race, runner, false, &program));
    runner->is_built = is_in_race(runner);
    runner->code = hash_file(program.text);
}

/* Exact programs run side by side, so their threads must neither spin nor be bound. */
static tw_status run(const tw_race *race, const tw_runner *runner, bool is_exact,
                     tw_kernel_run *result) {
    const tw_text threads = tw_text_of("OMP_NUM_THREADS=%d", runner->threads);
    const char *const timed[] = {threads.text, "OMP_WAIT_POLICY=active", "OMP_PROC_BIND=spread",
                                 NULL};
    const char *const exact[] = {threads.text, "OMP_WAIT_POLICY=passive", NULL};
    tw_path program;
    const tw_status status = tw_race_program(race, runner, is_exact, &program);
    return status == TW_OK
               ? tw_workshop_run(race->workshop, &program, is_exact ? exact : timed, result)
               : status;
}

/* An OpenMP reduction in the source lets threads round a sum in other ways. */
static bool has_fixed_bits(const tw_race *race, const tw_runner *runner) {
    return runner->threads == 1 || !strstr(race->kernel.text, "reduction");
}

static bool needs_check(const tw_race *race, const tw_runner *runner) {
    return is_in_race(runner) && !runner->is_checked && has_fixed_bits(race, runner);
}

static uint64_t exact_hash(const tw_race *race, tw_runner *runner) {
    tw_kernel_run result = {0};
    note_failure(runner, run(race, runner, true, &result));
    return result.hash;
}

static void judge(const tw_race *race, tw_runner *runner, uint64_t hash) {
    runner->is_checked = is_in_race(runner);
    runner->is_wrong = runner->is_checked && hash != race->right_hash;
    if (runner->is_wrong)
        runner->fault = tw_text_of("its bits differ from the original's");
}

/* Nothing is being timed yet, so all cores can help. */
static tw_status build_and_check_ours(tw_race *race) {
    const tw_runner *first = race->runners;
    tw_runner reference = tw_race_reference(race);
    uint64_t hashes[TW_MAX_RUNNERS] = {0};
#pragma omp parallel num_threads(omp_get_num_procs())
    {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < race->runner_count; i++)
            build(race, &race->runners[i]);
#pragma omp for schedule(dynamic)
        for (int i = -1; i < race->runner_count; i++)
            if (i < 0)
                race->right_hash = exact_hash(race, &reference);
            else if (first[i].recipe->is_ours && needs_check(race, &first[i]))
                hashes[i] = exact_hash(race, &race->runners[i]);
    }
    if (!is_in_race(&reference))
        return tw_fail(TW_UNAVAILABLE, "%s", reference.fault.text);
    for (int i = 0; i < race->runner_count; i++)
        if (first[i].recipe->is_ours && needs_check(race, &first[i]))
            judge(race, &race->runners[i], hashes[i]);
        else
            race->runners[i].is_checked = first[i].recipe == reference.recipe;
    return TW_OK;
}

/* The serial recipes stand for one thread. */
static void add_fewer_threads(tw_race *race) {
    for (int i = 0, count = race->runner_count; i < count; i++)
        for (tw_runner fewer = race->runners[i];
             !fewer.recipe->is_ours && is_in_race(&fewer) && (fewer.threads /= 2) > 1;)
            race->runners[race->runner_count++] = fewer;
}

static void find_twins(tw_race *race) {
    for (tw_runner *runner = race->runners; runner < race->runners + race->runner_count; runner++)
        for (const tw_runner *other = race->runners; other < runner && !runner->twin; other++)
            if (is_in_race(other) && other->code == runner->code &&
                (other->threads == runner->threads || !other->recipe->is_threaded))
                runner->twin = other;
}

const tw_runner *tw_race_fastest(const tw_race *race, bool ours, tw_toolchain toolchain,
                                 int threads) {
    const tw_runner *best = NULL;
    for (const tw_runner *r = race->runners; r < race->runners + race->runner_count; r++)
        if (r->recipe->is_ours == ours && is_in_race(r) && r->turns > 0 &&
            (toolchain == TW_TOOLCHAINS || r->recipe->toolchain == toolchain) &&
            (ours ? r->threads == threads : r->threads <= threads) &&
            (!best || r->seconds < best->seconds))
            best = r;
    return best;
}

static bool is_wanted(const tw_race *race, const tw_runner *runner) {
    for (const tw_runner *r = runner; r < race->runners + race->runner_count; r++)
        if ((r == runner || r->twin == runner) && is_in_race(r) && !r->is_outpaced)
            return true;
    return false;
}

static void take_turn(tw_race *race, tw_runner *runner) {
    tw_kernel_run result = {0};
    const tw_status status = run(race, runner, false, &result);
    for (tw_runner *r = runner; r < race->runners + race->runner_count; r++)
        if (r == runner || r->twin == runner) {
            note_failure(r, status);
            r->hash = result.hash;
            r->seconds = r->turns++ ? fmin(r->seconds, result.seconds) : result.seconds;
        }
}

static void mark_outpaced(tw_race *race, double hopeless_ratio) {
    for (tw_runner *r = race->runners; r < race->runners + race->runner_count; r++) {
        const int threads = r->threads > 1 ? race->settings->threads : 1;
        const tw_runner *best = tw_race_fastest(race, r->recipe->is_ours, TW_TOOLCHAINS, threads);
        r->is_outpaced = best && r->seconds > hopeless_ratio * best->seconds;
    }
}

static bool has_another_round(const tw_race *race, int rounds, double start) {
    if (race->settings->quick)
        return rounds < 1;
    return rounds < LEAST_ROUNDS ||
           (rounds < MOST_ROUNDS && tw_seconds() - start < seconds_for_rounds);
}

static void time_in_turns(tw_race *race) {
    const double start = tw_seconds();
    for (int round = 0; has_another_round(race, round, start); round++) {
        tw_progress_show("%s, round %d", tw_kernel_name(&race->kernel).text, round + 1);
        for (tw_runner *r = race->runners; r < race->runners + race->runner_count; r++)
            if (!r->twin && is_wanted(race, r))
                take_turn(race, r);
        mark_outpaced(race, round ? hopeless_later : hopeless_after_one_round);
    }
}

static bool agrees_with_a_checked_one(const tw_race *race, const tw_runner *runner) {
    for (const tw_runner *r = race->runners; r < race->runners + race->runner_count; r++)
        if (r->is_checked && is_in_race(r) && r->hash == runner->hash)
            return true;
    return false;
}

/* Only a peer that counts is worth its check, as Polly can take seconds to compile. */
static void check_fastest_peer(tw_race *race, int threads) {
    for (const tw_runner *best; (best = tw_race_fastest(race, false, TW_TOOLCHAINS, threads)) &&
                                needs_check(race, best);) {
        tw_runner *runner = &race->runners[best - race->runners];
        if (agrees_with_a_checked_one(race, runner))
            runner->is_checked = true;
        else
            judge(race, runner, exact_hash(race, runner));
    }
}

static tw_status write_sources(tw_race *race) {
    tw_status status = tw_workshop_prepare(race->workshop, &race->kernel, &race->original_path);
    for (int i = 0; i < 2 && race->rewritten[i] && status == TW_OK; i++) {
        race->rewritten_paths[i] =
            tw_workshop_path(race->workshop, i ? "rewritten-openmp.c" : "rewritten.c");
        status = tw_output_save(race->rewritten_paths[i].text, race->rewritten[i],
                                strlen(race->rewritten[i]));
    }
    return status;
}

tw_status tw_race_run(tw_race *race) {
    tw_progress_show("%s, compiling", tw_kernel_name(&race->kernel).text);
    tw_race_enter(race);
    tw_status status = write_sources(race);
    if (status == TW_OK)
        status = build_and_check_ours(race);
    if (status != TW_OK)
        return status;
    add_fewer_threads(race);
    find_twins(race);
    time_in_turns(race);
    check_fastest_peer(race, 1);
    check_fastest_peer(race, race->settings->threads);
    return TW_OK;
}
