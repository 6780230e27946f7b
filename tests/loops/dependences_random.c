/* Verdicts on random nests, against a list of every access in the old order and in the new. */
#include "testing.h"

#include "dependences_nests.h"
#include "loops/dependences/band.h"
#include "loops/dependences/conflicts.h"

/* isl loses a few bytes where some of its functions fail. A set or a map that is not freed still
 * shows, as it keeps the context alive. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define IGNORING_LEAKS(statement) (__lsan_disable(), (statement), __lsan_enable())
#else
#define IGNORING_LEAKS(statement) (statement)
#endif

enum { KEY_LENGTH = 3 * DEEPEST };

typedef struct event {
    const tw_node *statement;
    const tw_reference *reference;
    int64_t counters[DEEPEST];
    int64_t address;
    int instance; /* its statement's rank in the old order */
    bool moves;
    int64_t key[KEY_LENGTH]; /* orders the instances that move */
} event;

typedef struct trace {
    maker maker;
    event *events;
    int event_count, instance_count;
} trace;

static int64_t value_of(const trace *t, const tw_expr *e, const int64_t *counters) {
    int64_t value = 1;
    assert_true(!e || tw_expr_evaluate(e, t->maker.nest.sizes, counters, &value));
    return value;
}

static void record(trace *t, const tw_node *node, const tw_reference *r, const int64_t *counters) {
    event *e = TW_APPEND(t->maker.arena, t->events, t->event_count);
    *e = (event){node, r, .address = r->offset, .instance = t->instance_count};
    memcpy(e->counters, counters, sizeof e->counters);
    for (int s = 0; s < r->rank; s++)
        e->address +=
            value_of(t, r->subscripts[s].index, counters) * r->subscripts[s].stride->value;
    /* Each iteration of the outermost loop has its own. */
    if (r->variable == LOCAL_ARRAY)
        e->address += 1000 * counters[0];
}

static void run(trace *t, const tw_node *node, int64_t *counters) {
    if (!value_of(t, node->guard, counters))
        return;
    if (!node->is_loop) {
        for (int k = 0; k < node->statement.reference_count; k++)
            if (value_of(t, node->statement.references[k].guard, counters))
                record(t, node, &node->statement.references[k], counters);
        t->instance_count++;
        return;
    }
    const tw_loop *loop = &node->loop;
    int64_t sign = loop->descends ? -1 : 1, last = value_of(t, loop->last, counters);
    for (int64_t i = value_of(t, loop->first, counters); sign * i <= sign * last;
         i += sign * loop->step->value) {
        counters[node->depth] = i;
        for (int k = 0; k < loop->child_count; k++)
            run(t, loop->children[k], counters);
    }
}

static int64_t coordinate(const event *e, int depth) {
    bool descends = tw_node_ancestor(e->statement, depth)->loop.descends;
    return descends ? -e->counters[depth] : e->counters[depth];
}

static void find_key(event *e, tw_band band, const tw_reordering *r) {
    int64_t *key = memset(e->key, 0, sizeof e->key);
    e->moves = tw_node_is_within(e->statement, tw_node_ancestor(band.innermost, band.from));
    for (int k = 0; e->moves && k < band.from; k++)
        *key++ = coordinate(e, k);
    if (!tw_node_is_within(e->statement, band.innermost)) {
        *key = tw_node_precedes(e->statement, band.innermost) ? -1 : 1;
        return;
    }
    key++;
    for (int k = band.from; k <= band.innermost->depth; k++)
        if (r->tile[r->order[k]])
            *key++ = tw_floor_divide(coordinate(e, r->order[k]), r->tile[r->order[k]]);
    for (int k = band.from; k <= band.innermost->depth; k++)
        *key++ = coordinate(e, r->order[k]);
}

static bool now_precedes(const event *a, const event *b) {
    for (int k = 0; a->moves && b->moves && k < KEY_LENGTH; k++)
        if (a->key[k] != b->key[k])
            return a->key[k] < b->key[k];
    return a < b;
}

static bool overlap(const event *a, const event *b) {
    return a->reference->variable == b->reference->variable &&
           a->address < b->address + b->reference->bytes &&
           b->address < a->address + a->reference->bytes;
}

/* What the new order does. */
typedef struct damage {
    bool arrays;      /* two accesses to a shared array change places */
    bool reduction;   /* two terms do */
    bool temporaries; /* two accesses to a temporary do */
    bool flow;        /* a temporary is read before the write whose value it had */
    bool overwritten; /* or another write comes between the two */
} damage;

static void check_value(const trace *t, const event *read, damage *d) {
    const event *source = NULL, *now = NULL;
    for (const event *e = t->events; e < t->events + t->event_count; e++) {
        if (!e->reference->writes || !overlap(e, read) || e->instance == read->instance)
            continue;
        if (e < read)
            source = e;
        if (now_precedes(e, read) && (!now || now_precedes(now, e)))
            now = e;
    }
    d->flow |= source && !now_precedes(source, read);
    /* An element of the local array that nothing has written has no value to keep. */
    d->overwritten |= now != source && (source || read->reference->variable == SCALAR);
}

static damage damage_of(trace *t, tw_band band, const tw_reordering *reordering) {
    damage d = {0};
    for (int k = 0; k < t->event_count; k++)
        find_key(&t->events[k], band, reordering);
    for (const event *b = t->events; b < t->events + t->event_count; b++) {
        bool temporary = b->reference->variable >= SCALAR;
        if (temporary && b->reference->reads)
            check_value(t, b, &d);
        for (const event *a = t->events; a < b; a++) {
            if (!overlap(a, b) || !(a->reference->writes || b->reference->writes) ||
                now_precedes(a, b))
                continue;
            bool terms = a->reference->reduces && b->reference->reduces;
            *(temporary ? &d.temporaries : terms ? &d.reduction : &d.arrays) = true;
        }
    }
    return d;
}

static struct { int legal, illegal, split, expanded, reordered, privatised; } seen;

static void check_verdict(trace *t, tw_dependences *dependences, tw_band band,
                          const tw_reordering *reordering, bool tiled) {
    tw_verdict verdict = tw_judge_reordering(dependences, band, reordering);
    damage d = damage_of(t, band, reordering);
    if (!verdict.legal) {
        /* Tiles of another size may be to blame. */
        assert_true(tiled || d.arrays || d.temporaries);
        seen.illegal++;
        return;
    }
    assert_false(d.arrays || d.flow);
    assert_true(!d.overwritten || verdict.expanded);
    assert_true(d.reduction ? verdict.reordered != NULL : tiled || !verdict.reordered);
    seen.legal++;
    seen.split += verdict.splits;
    seen.expanded += d.overwritten;
    seen.reordered += d.reduction;
    seen.privatised += d.temporaries && !verdict.expanded;
}

static void check_random_verdict(trace *t, tw_dependences *dependences) {
    maker *m = &t->maker;
    tw_band band = {m->nest.loops[1 + below(m, m->nest.loop_count - 1)], 0};
    band.from = below(m, band.innermost->depth);
    tw_reordering reordering = {0};
    bool tiled = one_in(m, 3);
    for (int k = band.from; k <= band.innermost->depth; k++) {
        int other = band.from + below(m, k - band.from + 1);
        reordering.order[k] = reordering.order[other];
        reordering.order[other] = k;
        reordering.tile[k] = tiled ? below(m, 4) : 0;
    }
    check_verdict(t, dependences, band, &reordering, tiled);
}

static tw_status check_nest(void *context) {
    trace *t = context;
    make_nest(&t->maker);
    run(t, t->maker.nest.root, (int64_t[DEEPEST]){0});
    tw_dependences *dependences = tw_dependences_create(&t->maker.nest);
    assert_non_null(dependences);
    for (int k = 0; k < 4; k++)
        check_random_verdict(t, dependences);
    tw_dependences_free(dependences);
    return TW_OK;
}

static void for_seeds(int count, tw_status (*work)(void *)) {
    for (int seed = 0; seed < rounds(count); seed++) {
        tw_arena arena = {0};
        trace t = {.maker = {.arena = &arena, .state = seed}};
        assert_ok(tw_arena_run(&arena, work, &t));
        tw_arena_free(&arena);
    }
}

TEST(verdicts_agree_with_the_order_of_instances) {
    for_seeds(300, check_nest);
    print_message("%d illegal; %d legal: %d split, %d expand, %d privatise, %d reorder terms\n",
                  seen.illegal, seen.legal, seen.split, seen.expanded, seen.privatised,
                  seen.reordered);
    assert_true(seen.illegal && seen.split && seen.expanded && seen.privatised && seen.reordered);
}

/* Whether the first statement's write conflicts with itself in a later outermost iteration. */
static isl_bool ask_within(const tw_nest *nest, unsigned long allowance, bool *failed) {
    tw_conflicts conflicts;
    assert_true(tw_conflicts_open(&conflicts, nest));
    tw_allow_work(&conflicts.polyhedra, allowance);
    tw_access *write =
        &conflicts.polyhedra.accesses[nest->statements[0]->statement.reference_count - 1];
    isl_bool answer;
    IGNORING_LEAKS(answer = tw_conflict_has(&conflicts, write, write, (tw_signs){.positive = 1}));
    *failed = tw_work_failed(&conflicts.polyhedra);
    tw_conflicts_close(&conflicts);
    return answer;
}

static tw_status starve_nest(void *context) {
    maker *m = &((trace *)context)->maker;
    make_nest(m);
    bool failed;
    isl_bool truth = ask_within(&m->nest, 0, &failed), answer;
    assert_false(failed);
    unsigned long allowance = 1;
    do {
        answer = ask_within(&m->nest, allowance, &failed);
        assert_true(failed || allowance > 1);
        allowance += 1 + allowance / 4;
    } while (failed);
    assert_int_equal(answer, truth);
    return TW_OK;
}

TEST(running_out_of_work_anywhere_is_noticed) { for_seeds(8, starve_nest); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_agree_with_the_order_of_instances),
        cmocka_unit_test(running_out_of_work_anywhere_is_noticed),
    };
    return RUN_TESTS(tests);
}
