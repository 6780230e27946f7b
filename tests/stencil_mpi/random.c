/* Any shares of any scheme, with any halo, tiling and threads, give the bits of the plain sweep.
 * Each rank sweeps the whole grid plainly for itself, and compares its own planes. */
#include "ranks.h"
#include "stencil/schemes.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"
#include "stencil/mpi/messages.h"

#include <stdlib.h>

enum { MOST_RANKS = 16 };

typedef struct trial {
    uint64_t seed, common, own; /* draws that all ranks make alike, and those that they do not */
    random_scheme plain, local;
    tw_share share;
    int bytes;
} trial;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_ARRAY(r, field, array)                                                                \
    for (int field = 0; (field) < (r)->field_count; (field)++)                                     \
        for (int array = 0; (array) < (r)->level_counts[field]; (array)++)
// NOLINTEND(bugprone-macro-parentheses)

static int below(uint64_t *state, int64_t bound) { return (int)tw_random_below(state, bound); }

/* -1 if none will do. */
static int choose_axis(trial *t) {
    const int start = below(&t->common, 3);
    for (int turn = 0; turn < 3; turn++) {
        const int axis = (start + turn) % 3;
        bool fits = t->plain.size[axis] >= tw_max(ranks, 2);
        for (int stage = 0; stage < t->plain.stage_count; stage++)
            fits &= t->plain.recipes[stage].summed_axis != axis;
        if (fits)
            return axis;
    }
    return -1;
}

/* Often of a plane or two, and in any order of the ranks. */
static void choose_share(trial *t) {
    int order[MOST_RANKS] = {0};
    for (int at = 0; at < ranks; at++) {
        const int other = below(&t->common, at + 1);
        order[at] = order[other], order[other] = at;
    }
    const int64_t size = t->plain.size[t->share.axis];
    for (int64_t at = 0, first = 0; at < ranks; at++) {
        const int64_t most = size - first - (ranks - 1 - at),
                      bound = below(&t->common, 3) ? most : tw_min(most, 2),
                      count = at + 1 < ranks ? 1 + below(&t->common, bound) : most;
        if (order[at] == rank)
            t->share.first = first, t->share.count = count;
        first += count;
    }
}

/* Some of the fields that no stage writes become the same along an axis. */
static void flatten_fields(trial *t) {
    for (int field = 0; field < t->plain.field_count; field++) {
        bool written = false;
        for (int stage = 0; stage < t->plain.stage_count; stage++)
            written |= t->plain.recipes[stage].out == field;
        if (!written && below(&t->common, 2))
            t->plain.scheme.fields[field].strides[below(&t->common, 3)] = 0;
    }
}

/* In a layout of this rank's own, with no room to spare at the ends, and filled with NaN. */
static void make_local_field(trial *t, int number) {
    tw_field *field = &t->local.scheme.fields[number];
    int64_t stored[3];
    tw_mpi_stored_size(&t->local.scheme, &t->share, stored);
    const bool odd = below(&t->own, 3) == 0;
    const int turn = odd ? below(&t->own, 3) : 0;
    int64_t stride = 1 + (odd && below(&t->own, 2)), start = 0, cells = 1;
    for (int place = 0; place < 3; place++) {
        const int axis = (place + turn) % 3;
        const bool varies = t->plain.scheme.fields[number].strides[axis],
                   reversed = odd && below(&t->own, 3) == 0;
        const int64_t size = varies ? tw_max(stored[axis], 1) : 1;
        field->strides[axis] = !varies ? 0 : reversed ? -stride : stride;
        start += reversed * stride * (size - 1), cells += stride * (size - 1);
        stride *= size + below(&t->own, 2);
    }
    for (int array = 0; array < t->local.level_counts[number]; array++) {
        free(t->local.blocks[number][array]);
        char *block = t->local.blocks[number][array] = malloc(cells * t->bytes);
        field->levels[array] = (char *)memset(block, 0xff, cells * t->bytes) + start * t->bytes;
    }
}

static void place_of(const int64_t sizes[3], int64_t number, int64_t at[3]) {
    for (int axis = 0; axis < 3; axis++)
        at[axis] = number % sizes[axis], number /= sizes[axis];
}

/* Compares this rank's planes of an array with the plain sweep's, after copying them if `fill`. */
static bool array_matches(const trial *t, int field, int array, bool fill) {
    const int axis = t->share.axis;
    int64_t sizes[3] = {t->plain.size[0], t->plain.size[1], t->plain.size[2]}, at[3];
    sizes[axis] = t->share.count;
    bool same = true;
    for (int64_t number = 0; number < sizes[0] * sizes[1] * sizes[2]; number++) {
        place_of(sizes, number, at);
        at[axis] += t->share.halo;
        void *local = cell_of(&t->local, field, array, at);
        at[axis] += t->share.first - t->share.halo;
        const void *plain = cell_of(&t->plain, field, array, at);
        if (fill)
            memcpy(local, plain, t->bytes);
        same &= !memcmp(local, plain, t->bytes);
    }
    return same;
}

static void assert_matches(const trial *t) {
    assert_int_equal(t->local.scheme.step, t->plain.scheme.step);
    EACH_ARRAY(&t->plain, field, array) {
        if (!array_matches(t, field, array, false))
            fail_msg("seed %d, rank %d of %d: levels[%d] of field %d differs", (int)t->seed, rank,
                     ranks, array, field);
    }
}

/* Changes every field, also those that are only read, so that stale halos would show. */
static bool compare_and_change(void *context, tw_scheme *scheme) {
    trial *t = context;
    sweep_plainly(&t->plain, scheme->step - t->plain.scheme.step);
    assert_matches(t);
    for (int field = 0; field < t->plain.field_count; field++) {
        int64_t at[3];
        place_of(t->plain.size, below(&t->common, INT32_MAX), at);
        memset(cell_of(&t->plain, field, 0, at), 0x3f, t->bytes);
        array_matches(t, field, 0, true);
    }
    return true;
}

/* A halo that is too narrow is widened to just what the message asks for. */
static tw_stencil *make_plan(trial *t, const tw_stencil_options *options) {
    for (int field = 0; field < t->plain.field_count; field++)
        make_local_field(t, field);
    EACH_ARRAY(&t->plain, field, array) array_matches(t, field, array, true);
    tw_stencil *plan;
    if (tw_mpi_stencil_create(&t->local.scheme, &t->share, options, &plan) == TW_OK)
        return plan;
    const char *needs = strstr(tw_last_error(), "one step needs ");
    const int64_t halo = needs ? strtoll(needs + strlen("one step needs "), NULL, 10) : 0;
    if (halo <= t->share.halo)
        fail_msg("seed %d: %s", (int)t->seed, tw_last_error());
    t->share.halo = halo;
    return make_plan(t, options);
}

/* Gathers an array, and scatters it back over one that has been wiped. */
static void check_gather_and_scatter(trial *t) {
    const int field = below(&t->common, t->plain.field_count), root = below(&t->common, ranks),
              level = below(&t->common, t->plain.level_counts[field]);
    const int64_t *strides = t->plain.scheme.fields[field].strides;
    if (!strides[t->share.axis])
        return;
    int64_t sizes[3], at[3], cells = 1;
    for (int axis = 0; axis < 3; axis++)
        cells *= sizes[axis] = strides[axis] ? t->plain.size[axis] : 1;
    char *whole = rank == root ? malloc(cells * t->bytes) : NULL;
    assert_ok(tw_mpi_gather(&t->local.scheme, &t->share, field, level, root, whole));
    for (int64_t number = 0; whole && number < cells; number++) {
        place_of(sizes, number, at);
        assert_memory_equal(whole + number * t->bytes, cell_of(&t->plain, field, level, at),
                            t->bytes);
    }
    make_local_field(t, field);
    assert_ok(tw_mpi_scatter(&t->local.scheme, &t->share, field, level, root, whole));
    assert_true(array_matches(t, field, level, false));
    free(whole);
}

static void run_trial(trial *t) {
    choose_share(t);
    flatten_fields(t);
    t->share.halo = below(&t->common, below(&t->common, 2) ? 8 : 40);
    tw_piece_bytes = below(&t->common, 4) ? 1 << 30 : 301 + below(&t->common, 3000);
    tw_set_threads(1 + below(&t->own, 4));
    tw_stencil_options options = random_tiling(below(&t->common, 4) ? &t->common : &t->own);
    if (below(&t->common, 3) == 0)
        options.callback = compare_and_change, options.context = t,
        options.every = 1 + below(&t->common, 7);
    tw_stencil *plan = make_plan(t, &options);
    for (int turn = 0; turn < 2; turn++) {
        const int64_t steps = below(&t->common, turn ? 4 : 14), end = t->plain.scheme.step + steps;
        assert_ok(tw_stencil_advance(plan, steps));
        sweep_plainly(&t->plain, end - t->plain.scheme.step);
        assert_matches(t);
    }
    tw_stencil_free(plan);
    check_gather_and_scatter(t);
}

TEST(random_shares_match_the_plain_sweep) {
    assert_true(ranks <= MOST_RANKS);
    /* Fewer would not meet the rare kinds of share that are counted below. */
    const uint64_t seeds = rounds(60) > 60 ? rounds(60) : 60;
    int thin = 0, round_the_axis = 0;
    for (uint64_t number = 0; number < seeds; number++) {
        const uint64_t seed = number * MOST_RANKS + ranks;
        trial t = {seed, seed, tw_mix(seed) + rank, .share.comm = MPI_COMM_WORLD};
        scheme_make(&t.plain, seed), scheme_make(&t.local, seed);
        t.bytes = (int)tw_precision_bytes(t.plain.precision);
        if ((t.share.axis = choose_axis(&t)) >= 0) {
            run_trial(&t);
            thin += t.share.count < t.share.halo;
            round_the_axis += t.plain.scheme.boundaries[t.share.axis] == TW_PERIODIC;
        }
        scheme_free(&t.plain), scheme_free(&t.local);
    }
    assert_true(thin > 3 && round_the_axis > 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_shares_match_the_plain_sweep)};
    start_ranks();
    return finish_ranks(RUN_TESTS(tests));
}
