/* The miss model against a plain simulation of every access. */
#include "testing.h"

#include "loops/misses/misses.h"
#include "misses_random_nest.h"

#include <math.h>

typedef struct lru {
    tw_cache cache;
    int64_t *lines; /* each set's, the latest first */
} lru;

static lru empty_cache(tw_arena *arena, tw_cache cache) {
    return (lru){cache, TW_NEW(arena, int64_t, cache.bytes / cache.line_bytes)};
}

static bool misses_in(const lru *c, int64_t address) {
    int64_t line = address / c->cache.line_bytes, ways = c->cache.ways;
    int64_t *set = c->lines + line % (c->cache.bytes / c->cache.line_bytes / ways) * ways;
    int way = 0;
    while (way < ways - 1 && set[way] != line)
        way++;
    bool missed = set[way] != line;
    memmove(set + 1, set, way * sizeof *set);
    set[0] = line;
    return missed;
}

typedef struct simulation {
    const tw_placement *placements;
    lru levels[2], associative;
    bool *seen;
    int64_t counters[TW_MAX_LOOP_DEPTH];
    int threads, thread; /* that share out the outermost loop, and the one to follow */
    double misses[2], compulsory, conflicts, *by_reference, *runs;
} simulation;

static int64_t value_of(const simulation *s, const tw_expr *e) {
    int64_t value = 1;
    assert_true(!e || tw_expr_evaluate(e, NULL, s->counters, &value));
    return value;
}

static void simulate_access(simulation *s, const tw_reference *reference) {
    const tw_placement *placement = &s->placements[reference->number];
    int64_t address = placement->start, line_bytes = s->levels[0].cache.line_bytes;
    for (int d = 0; d < reference->rank; d++)
        address += value_of(s, reference->subscripts[d].index) * placement->strides[d];
    for (int64_t line = address / line_bytes; line * line_bytes < address + reference->bytes;
         line++) {
        bool too_far = misses_in(&s->associative, line * line_bytes);
        if (!misses_in(&s->levels[0], line * line_bytes))
            continue;
        s->misses[0]++;
        s->misses[1] += misses_in(&s->levels[1], line * line_bytes);
        s->by_reference[reference->number]++;
        s->conflicts += !too_far;
        s->compulsory += !s->seen[line];
        s->seen[line] = true;
    }
}

static void simulate(simulation *s, const tw_node *node) {
    if (!value_of(s, node->guard))
        return;
    for (int r = 0; r < node->statement.reference_count; r++) {
        const tw_reference *reference = &node->statement.references[r];
        if (value_of(s, reference->guard)) {
            s->runs[reference->number]++;
            simulate_access(s, reference);
        }
    }
    if (!node->is_loop)
        return;
    const tw_loop *loop = &node->loop;
    int64_t step = value_of(s, loop->step) * (loop->descends ? -1 : 1);
    int64_t last = value_of(s, loop->last), *counter = &s->counters[node->depth];
    int64_t first = value_of(s, loop->first), chunk = (last - first) / step / s->threads + 1;
    chunk = loop->chunk ? value_of(s, loop->chunk) : chunk;
    for (*counter = first; (last - *counter) * step >= 0; *counter += step)
        if (node->parent || (*counter - first) / step / chunk % s->threads == s->thread)
            for (int k = 0; k < loop->child_count; k++)
                simulate(s, loop->children[k]);
}

typedef struct experiment {
    uint64_t seed;
    int trips, threads;
    int64_t allowance;
    tw_arena arena;
    tw_nest nest;
    int64_t work;
    tw_splitter splitter;
    tw_prediction predicted;
    simulation simulated;
    void (*check)(struct experiment *);
} experiment;

static tw_status run(void *context) {
    experiment *x = context;
    x->nest = random_nest(&x->arena, x->seed, x->trips);
    x->nest.root->loop.parallel_loops = 1;
    x->nest.root->loop.chunk = x->seed % 2 ? tw_expr_number(&x->arena, 1 + x->seed % 3) : NULL;
    x->splitter = (tw_splitter){&x->arena, &x->nest, &x->work, NULL};
    int line = 16 << x->seed % 3, ways = 1 << x->seed / 3 % 4, sets = 2 + x->seed / 12 % 7;
    tw_cache caches[] = {{(int64_t)sets * ways * line, line, ways, 1},
                         {(int64_t)4 * sets * 8 * line, line << (x->seed % 5 == 0), 4, 1}};
    tw_trial trial = {.placements = tw_lay_out(&x->splitter, (tw_padding){0}),
                      .order = {.threads = x->threads, .sharers = 1},
                      .levels = 2,
                      .caches = caches,
                      .allowance = x->allowance,
                      .detailed = true};
    x->predicted = tw_predict_misses(&x->splitter, &trial);
    assert_null(x->splitter.refusal);
    tw_cache associative = {caches[0].bytes, line, sets * ways, 1};
    x->simulated = (simulation){.placements = trial.placements,
                                .threads = x->threads,
                                .by_reference = TW_NEW(&x->arena, double, x->nest.reference_count),
                                .runs = TW_NEW(&x->arena, double, x->nest.reference_count)};
    for (simulation *s = &x->simulated; s->thread < x->threads; s->thread++) {
        s->levels[0] = empty_cache(&x->arena, caches[0]);
        s->levels[1] = empty_cache(&x->arena, caches[1]);
        s->associative = empty_cache(&x->arena, associative);
        s->seen = TW_NEW(&x->arena, bool, 1 << 20);
        simulate(s, x->nest.root);
    }
    x->check(x);
    return TW_OK;
}

/* The second level and the kinds of miss are estimates even on small nests, and now and then far
 * off, so it is their mean errors that are checked. */
static void for_seeds(int count, experiment pattern) {
    double second = 0, conflicts = 0;
    for (int seed = 1; seed <= rounds(count); seed++) {
        experiment x = pattern;
        x.seed = seed;
        assert_ok(tw_arena_run(&x.arena, run, &x));
        const simulation *s = &x.simulated;
        second += fabs(x.predicted.misses[1].total - s->misses[1]) / (s->misses[1] + 1);
        conflicts += fabs(x.predicted.misses[0].conflict - s->conflicts) / (s->misses[0] + 1);
        tw_arena_free(&x.arena);
    }
    if (!(second < 0.03 * rounds(count) && conflicts < 0.03 * rounds(count)))
        fail_msg("seeds' mean errors: %g in L2, %g in conflicts", second / rounds(count),
                 conflicts / rounds(count));
}

static void expect(const experiment *x, const char *what, double predicted, double simulated,
                   double slack) {
    if (!(fabs(predicted - simulated) <= slack))
        fail_msg("seed %d, %s: predicted %.1f, simulated %.0f", (int)x->seed, what, predicted,
                 simulated);
}

static void check_exactly(experiment *x) {
    const simulation *s = &x->simulated;
    tw_misses first = x->predicted.misses[0];
    expect(x, "first touches", first.compulsory, s->compulsory, 0);
    for (int k = 0; k < x->nest.statement_count; k++) {
        const tw_node *node = x->nest.statements[k];
        for (int r = 0; r < node->statement.reference_count; r++) {
            const tw_reference *reference = &node->statement.references[r];
            int n = reference->number;
            expect(x, "L1", x->predicted.by_reference[n][0].total, s->by_reference[n], 0);
            expect(x, "runs", tw_count_at(&x->splitter, node, reference->guard), s->runs[n], 0);
        }
    }
}

TEST(small_nests_are_counted_exactly) {
    for_seeds(80, (experiment){
                      .trips = 10, .threads = 1, .allowance = 100000000, .check = check_exactly});
}

TEST(so_are_the_private_caches_of_threads) {
    for_seeds(30, (experiment){
                      .trips = 10, .threads = 3, .allowance = 100000000, .check = check_exactly});
}

static void check_closely(experiment *x) {
    double simulated = x->simulated.misses[0];
    expect(x, "L1", x->predicted.misses[0].total, simulated,
           (0.03 + 3 * x->predicted.errors[0]) * simulated + 5);
}

TEST(samples_of_larger_nests_come_close) {
    for_seeds(
        20, (experiment){.trips = 40, .threads = 1, .allowance = 1000000, .check = check_closely});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(small_nests_are_counted_exactly),
                                       cmocka_unit_test(so_are_the_private_caches_of_threads),
                                       cmocka_unit_test(samples_of_larger_nests_come_close)};
    return RUN_TESTS(tests);
}
