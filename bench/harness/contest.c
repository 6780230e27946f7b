/* First each rival qualifies alone: it sets up, has its result checked and gets a rough time. Then
 * they take turns, so that the machine's slow spells fall on all alike. Peers that are clearly
 * behind another leave on the way, which saves time and memory. */
#include "harness/contest.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "report/progress.h"
#include "tilewright/machine.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double turn_seconds = 0.005;
/* A run this long is its own warm-up. */
static const double long_run_seconds = 0.1;
/* How far behind a peer must be to leave. Qualifying times are taken at different moments, and a
 * slow spell can double one of them. */
static const double qualifying_margin = 2.5, turn_margin = 1.15;
enum { QUALIFYING_TURNS = 2, ROUNDS_FOR_ALL = 2, STORE_COMMAND = 0 };
/* A worker holds its input and a converted copy, and the workers get half of the memory. */
enum { MEMORY_PER_INPUT_BYTE = 4, LEAST_WORKERS = 3 };

/* Past the least rounds, one starts only while there is time left. */
typedef struct schedule {
    int least_long_rounds; /* if anyone's runs are long */
    int least_rounds, most_rounds;
    double seconds;
} schedule;
static const schedule full_schedule = {3, 6, 15, 2.0}, quick_schedule = {1, 3, 7, 0.5};

static void add_rival(tw_contest *contest, const char *peer, const char *variant, int threads,
                      bool is_aside) {
    tw_rival *rivals = reallocarray(contest->rivals, contest->rival_count + 1, sizeof *rivals);
    if (!rivals) {
        contest->job.status = tw_fail_memory("the list of rivals");
        return;
    }
    contest->rivals = rivals;
    rivals[contest->rival_count++] = (tw_rival){.peer = peer,
                                                .variant = tw_text_of("%s", variant),
                                                .threads = threads,
                                                .is_aside = is_aside};
}

void tw_contest_enter(tw_contest *contest, const char *peer, const char *variant, bool threaded) {
    if (!tw_is_selected(contest->settings->peers, peer))
        return;
    for (int threads = threaded ? contest->settings->threads : 1; threads >= 1; threads /= 2)
        add_rival(contest, peer, variant, threads, false);
}

static void enter_ours(tw_contest *contest, const char *variant, bool is_aside) {
    add_rival(contest, NULL, variant, 1, is_aside);
    if (contest->settings->threads > 1)
        add_rival(contest, NULL, variant, contest->settings->threads, is_aside);
}

void tw_contest_enter_aside(tw_contest *contest, const char *peer, const char *variant) {
    if (!peer)
        enter_ours(contest, variant, true);
    else if (tw_is_selected(contest->settings->peers, peer))
        add_rival(contest, peer, variant, 1, true);
}

static tw_status time_runs(const tw_contest *contest, tw_rival *rival, int64_t runs, double *each) {
    tw_status status = TW_OK;
    double seconds = 0;
    if (rival->peer) {
        status = tw_worker_ask(&rival->worker, runs, &seconds);
    } else if (contest->time) {
        status = contest->time(contest->context, rival, runs, &seconds);
    } else {
        double start = tw_seconds();
        for (int64_t run = 0; run < runs && status == TW_OK; run++)
            status = contest->run(contest->context);
        seconds = tw_seconds() - start;
    }
    *each = fmax(seconds / (double)runs, 1e-10);
    return status;
}

static tw_status store_result(const tw_contest *contest, tw_rival *rival) {
    tw_job_spoil_outputs(&contest->job);
    if (!rival->peer)
        return contest->store(contest->context, &rival->steps);
    double steps = 0;
    tw_status status = tw_worker_ask(&rival->worker, STORE_COMMAND, &steps);
    rival->steps = llround(steps);
    return status;
}

/* Our idle threads would spin on through the start of a peer's turn. */
static void release_our_threads(void) { omp_pause_resource_all(omp_pause_soft); }

static void wake(const tw_rival *rival) {
    if (rival->peer)
        release_our_threads();
    else
        tw_set_threads(rival->threads);
    tw_worker_resume(&rival->worker);
}

static void dismiss(tw_rival *rival, tw_rival_state state) {
    rival->state = state;
    if (state != TW_RIVAL_OUTPACED)
        rival->fault = tw_text_of("%s", tw_last_error());
    tw_worker_stop(&rival->worker);
}

static void add_sample(tw_rival *rival, double seconds) {
    rival->samples[rival->sample_count++] = seconds;
    rival->repeats = seconds < long_run_seconds ? (int64_t)ceil(turn_seconds / seconds) : 0;
}

/* Cores of a shared machine differ in speed for minutes on end, and a worker would always wake on
 * another than ours. So turns on one thread all take the first that is allowed. */
static void move_to_first_core(const tw_rival *rival, const cpu_set_t *allowed) {
    int core = 0;
    while (core < CPU_SETSIZE - 1 && !CPU_ISSET(core, allowed))
        core++;
    cpu_set_t first;
    CPU_ZERO(&first);
    CPU_SET(core, &first);
    sched_setaffinity(rival->worker.process, sizeof first, &first);
}

/* The warm-up puts the rival's own data in the caches, whoever went before. */
static void take_turn(const tw_contest *contest, tw_rival *rival) {
    double seconds;
    cpu_set_t allowed;
    const bool pinned = rival->threads == 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    if (pinned)
        move_to_first_core(rival, &allowed);
    wake(rival);
    /* Work of many steps passes over its data often enough in one run. */
    int64_t warm_up = rival->repeats + (rival->repeats && !rival->steps);
    tw_status status = warm_up ? time_runs(contest, rival, warm_up, &seconds) : TW_OK;
    if (status == TW_OK)
        status = time_runs(contest, rival, rival->repeats ? rival->repeats : 1, &seconds);
    if (status == TW_OK)
        add_sample(rival, seconds);
    else
        dismiss(rival, TW_RIVAL_FAILED);
    tw_worker_pause(&rival->worker);
    if (pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

/* Returns the state that the rival has earned. */
static tw_rival_state start_and_check(const tw_contest *contest, tw_rival *rival) {
    wake(rival);
    if (rival->peer) {
        char program[PATH_MAX];
        snprintf(program, sizeof program, "%s/%s", contest->settings->peers_folder, rival->peer);
        if (access(program, F_OK) != 0) {
            tw_set_error("not installed");
            return TW_RIVAL_MISSING;
        }
        if (tw_worker_start(&rival->worker, program, rival->variant.text, rival->threads,
                            &contest->job, contest->settings->patience, &rival->version) != TW_OK)
            return TW_RIVAL_FAILED;
    }
    double seconds;
    if (time_runs(contest, rival, 1, &seconds) != TW_OK || store_result(contest, rival) != TW_OK)
        return TW_RIVAL_FAILED;
    add_sample(rival, seconds);
    tw_worker_pause(&rival->worker);
    rival->error = contest->error ? contest->error(contest->context) : 0;
    return contest->check(contest->context) == TW_OK ? TW_RIVAL_TIMED : TW_RIVAL_WRONG;
}

static void qualify(const tw_contest *contest, tw_rival *rival) {
    tw_progress_show("%s: %s %s on %d", contest->name, rival->peer ? rival->peer : "tilewright",
                     rival->variant.text, rival->threads);
    double start = tw_seconds();
    rival->state = start_and_check(contest, rival);
    rival->entry_seconds = tw_seconds() - start;
    if (rival->state != TW_RIVAL_TIMED)
        dismiss(rival, rival->state);
    for (int turn = 0; turn < QUALIFYING_TURNS; turn++)
        if (rival->state == TW_RIVAL_TIMED && rival->repeats)
            take_turn(contest, rival);
}

static double best_sample(const tw_rival *rival) {
    double best = INFINITY;
    for (int i = 0; i < rival->sample_count; i++)
        best = fmin(best, rival->samples[i]);
    return best;
}

/* Which peers' rivals count. A null pointer sets no condition. */
typedef struct filter {
    int most_threads;
    const char *peer, *lacked_word;
    bool must_remain;
} filter;

static bool passes(const tw_rival *rival, filter f) {
    return rival->peer && !rival->is_aside && rival->threads <= f.most_threads &&
           (f.must_remain ? rival->state == TW_RIVAL_TIMED : tw_rival_is_correct(rival)) &&
           !(f.peer && strcmp(rival->peer, f.peer) != 0) &&
           !(f.lacked_word && strstr(rival->variant.text, f.lacked_word));
}

static const tw_rival *find_fastest(const tw_contest *contest, filter f) {
    const tw_rival *fastest = NULL;
    for (int i = 0; i < contest->rival_count; i++) {
        const tw_rival *rival = &contest->rivals[i];
        if (passes(rival, f) &&
            (!fastest || tw_rival_seconds(rival).median < tw_rival_seconds(fastest).median))
            fastest = rival;
    }
    return fastest;
}

/* The rival's best time over the median of the fastest peer that counts wherever it does. It is 0
 * for those that cannot be outpaced. One that has left outpaces nobody, or none might remain. */
static double lag(const tw_contest *contest, const tw_rival *rival) {
    if (!rival->peer || rival->is_aside || rival->state != TW_RIVAL_TIMED)
        return 0;
    const tw_rival *leader = find_fastest(
        contest, (filter){rival->threads == 1 ? 1 : contest->settings->threads,
                          contest->keeps_each_peer ? rival->peer : NULL, .must_remain = true});
    return rival == leader ? 0 : best_sample(rival) / tw_rival_seconds(leader).median;
}

static int64_t most_workers(const tw_contest *contest) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    int64_t bytes = 1 + contest->unshared_bytes;
    for (int i = 0; i < contest->job.count; i++)
        bytes += (int64_t)contest->job.items[i].bytes;
    return tw_max(machine.memory_bytes / (MEMORY_PER_INPUT_BYTE * bytes), LEAST_WORKERS);
}

/* Dismisses the hindmost while it is beyond the margin, or memory is short. */
static void thin_out(const tw_contest *contest, double margin) {
    for (;;) {
        tw_rival *hindmost = contest->rivals;
        int workers = 0;
        for (int i = 0; i < contest->rival_count; i++) {
            workers += contest->rivals[i].worker.process != 0;
            if (lag(contest, &contest->rivals[i]) > lag(contest, hindmost))
                hindmost = &contest->rivals[i];
        }
        if (lag(contest, hindmost) <= (workers < most_workers(contest) ? margin : 0))
            return;
        dismiss(hindmost, TW_RIVAL_OUTPACED);
    }
}

static void take_rounds(const tw_contest *contest) {
    schedule plan = contest->settings->quick ? quick_schedule : full_schedule;
    for (int i = 0; i < contest->rival_count; i++) {
        tw_rival *rival = &contest->rivals[i];
        if (rival->state != TW_RIVAL_TIMED)
            continue;
        /* A long run is too dear to throw away, so its qualifying time stands as its first turn. */
        rival->sample_count = rival->repeats ? 0 : 1;
        if (!rival->repeats)
            plan.least_rounds = plan.least_long_rounds;
    }
    double deadline = tw_seconds() + plan.seconds;
    for (int round = 0; round < plan.most_rounds; round++) {
        if (round >= plan.least_rounds && tw_seconds() > deadline)
            break;
        if (round >= ROUNDS_FOR_ALL)
            thin_out(contest, turn_margin);
        tw_progress_show("%s: round %d", contest->name, round + 1);
        for (int i = 0; i < contest->rival_count; i++) {
            /* Each round starts one place later, so that nobody is always first. */
            tw_rival *rival = &contest->rivals[(i + round) % contest->rival_count];
            if (rival->state == TW_RIVAL_TIMED && rival->sample_count <= round)
                take_turn(contest, rival);
        }
    }
}

tw_status tw_contest_run(tw_contest *contest) {
    enter_ours(contest, "", false);
    if (contest->job.status != TW_OK)
        return contest->job.status;
    for (int i = 0; i < contest->rival_count; i++) {
        qualify(contest, &contest->rivals[i]);
        thin_out(contest, qualifying_margin);
    }
    take_rounds(contest);
    for (int i = 0; i < contest->rival_count; i++)
        tw_worker_stop(&contest->rivals[i].worker);
    tw_set_threads(contest->settings->threads);
    return TW_OK;
}

const tw_rival *tw_contest_ours(const tw_contest *contest, int threads) {
    return &contest->rivals[contest->rival_count - 1 - (threads < contest->settings->threads)];
}

const tw_rival *tw_contest_fastest_peer(const tw_contest *contest, int threads) {
    return find_fastest(contest, (filter){.most_threads = threads});
}

const tw_rival *tw_contest_fastest_of(const tw_contest *contest, const char *peer, int threads) {
    return find_fastest(contest, (filter){threads, .peer = peer});
}

const tw_rival *tw_contest_fastest_without(const tw_contest *contest, int threads,
                                           const char *word) {
    return find_fastest(contest, (filter){threads, .lacked_word = word});
}

const tw_rival *tw_contest_aside(const tw_contest *contest, const char *peer, int threads) {
    for (int i = contest->rival_count - 1; i >= 0; i--) {
        const tw_rival *rival = &contest->rivals[i];
        bool is_named = peer && rival->peer ? strcmp(peer, rival->peer) == 0 : peer == rival->peer;
        if (rival->is_aside && is_named && rival->threads <= threads)
            return tw_rival_is_correct(rival) ? rival : NULL;
    }
    return NULL;
}

void tw_contest_free(tw_contest *contest) {
    tw_job_free(&contest->job);
    free(contest->rivals);
    contest->rivals = NULL;
    contest->rival_count = 0;
}
