/* The core is a typical one: in a cycle it does two loads, a store and two floating-point
 * operations, all on whole vectors, and it keeps about a hundred operations in flight. */
#include "loops/rewrite/plan/cycles.h"

#include "loops/rewrite/plan/traits.h"

#include <math.h>
#include <string.h>

static const double SUM_LATENCY = 4, DIVISION_LATENCY = 14, FORWARDING = 4;
static const double DIVISION = 4.5, CALL = 20, IN_FLIGHT = 100;
/* Vectors seldom start on their own boundary, and then some touch two lines. */
static const double UNALIGNED = 1.25;
/* The share of the lesser demands that the greatest does not hide. */
static const double UNHIDDEN = 0.25;
/* What a stream may lose in each iteration if there are more than a set has ways. */
static const double CONFLICT = 0.5;
enum { STREAMS_THAT_FIT = 8, PAGE_BYTES = 4096, COMPILERS_OVERLAP_CHECKS = 10 };

typedef struct tw_known_body {
    tw_settings settings;
    int block;
    tw_loop_cycles cycles;
    struct tw_known_body *next;
} tw_known_body;

typedef struct tally {
    const tw_planner *planner;
    const tw_block *block;
    const tw_body *body;
    bool stores_sums, is_unrolled;
    double loads, stores, shuffles, busy;
    int still, streams, written_streams, pages;
    int rivals; /* streams that may all fall in one set of the first cache */
} tally;

/* Most products share an instruction with a sum. */
static double arithmetic_of(const tw_block *block) {
    double others = fmax(block->operations - block->flops, 0);
    return fmax(block->flops > 2 ? 0.75 * block->flops : fmin(block->flops, 1), 0) / 2 +
           others / 3 + DIVISION * block->divisions + CALL * block->calls;
}

double tw_scalar_cycles(const tw_block *block) {
    return 1 + 0.5 * block->use_count + arithmetic_of(block);
}

static bool is_in_stream_of(const tally *t, const tw_value *value, const tw_value *earlier) {
    const tw_use *a = &t->block->uses[value->use], *b = &t->block->uses[earlier->use];
    const tw_use_traits *traits = t->planner->traits[t->body->block].uses;
    int rank = t->planner->region->arrays[a->array].rank;
    if (a->array != b->array || earlier->pace == TW_STILL ||
        (traits[value->use].family != traits[earlier->use].family && a->offset == b->offset))
        return false;
    /* The last subscript of a packed array is no longer the contiguous one. */
    for (int s = 0;
         s < rank - (!value->is_packed && !t->planner->region->arrays[a->array].is_expanded); s++)
        if (value->shift[s] != earlier->shift[s])
            return false;
    return true;
}

/* Rows do so if their length is a power of two, as an unknown one often is. Our buffers never do.
 */
static bool may_share_sets(const tally *t, const tw_value *value) {
    const tw_array *array = &t->planner->region->arrays[t->block->uses[value->use].array];
    if (value->is_packed || array->is_expanded || array->rank < 2)
        return false;
    return t->planner->guesses_sizes || array->strides[array->rank - 2] % (PAGE_BYTES / 2) == 0;
}

/* The lanes of a vector that gathers from far apart have streams of their own. */
static void count_stream(tally *t, const tw_value *value, int lanes) {
    for (const tw_value *earlier = t->body->values; earlier < value; earlier++)
        if (is_in_stream_of(t, value, earlier))
            return;
    t->streams +=
        fabs(value->stride) > t->planner->target->caches[0].line_bytes ? (lanes + 1) / 2 : 1;
    t->written_streams += value->is_written;
    t->rivals += may_share_sets(t, value);
    t->pages += fabs(value->stride) >= PAGE_BYTES;
}

static void count_value(tally *t, const tw_value *value, int lanes) {
    const tw_use *use = &t->block->uses[value->use];
    if (value->pace == TW_STILL && (value->may_be_held || !value->is_written)) {
        t->still += !use->is_hidden;
        return;
    }
    count_stream(t, value, lanes);
    double moves = lanes == 1 ? 1 : UNALIGNED;
    if (lanes > 1 && value->pace == TW_STRIDING && !t->is_unrolled) {
        double apart = fabs(value->stride) / (double)use->bytes;
        moves = apart <= 4 ? 2 : lanes;
        t->shuffles += moves * (value->is_loaded + value->is_written);
    }
    /* A new page at each step is more than the first TLB holds. */
    if (fabs(value->stride) >= PAGE_BYTES)
        t->loads += lanes / 2.0;
    moves *= t->body->is_tangled[use->array] ? value->touches : 1;
    t->loads += value->is_loaded ? moves : 0;
    t->stores += value->is_written ? moves : 0;
}

/* The most copies of which each needs what the one before has written, anywhere or to a still cell.
 */
static int longest_chain(const tally *t, bool only_still) {
    int uses = t->block->use_count, longest = 0;
    int *ready = TW_NEW(t->planner->arena, int, t->body->value_count);
    for (int copy = 0; copy < t->body->copy_count; copy++) {
        const int *values = &t->body->value_of[(size_t)copy * uses];
        int chain = 1;
        for (int u = 0; u < uses; u++)
            if (t->block->uses[u].reads && ready[values[u]] >= chain)
                chain = ready[values[u]] + 1;
        for (int u = 0; u < uses; u++)
            if (t->block->uses[u].writes &&
                (!only_still || t->body->values[values[u]].pace == TW_STILL))
                ready[values[u]] = chain;
        longest = chain > longest ? chain : longest;
    }
    return longest;
}

/* Still cells that feed each other, as a filter's do, make a longer path than one sum. */
static double step_latency(const tally *t) {
    const tw_block *block = t->block;
    int sums = 0;
    bool are_integers = block->flops == 0;
    for (int u = 0; u < block->use_count; u++) {
        sums += block->uses[u].writes && t->body->values[t->body->value_of[u]].pace == TW_STILL;
        are_integers &= !block->uses[u].writes || block->uses[u].is_integer;
    }
    return (sums > 1 && block->flops > 2 * sums ? 1.5 : 1) * (are_integers ? 1 : SUM_LATENCY);
}

/* About half of the operations lie on the path from one iteration to the next. */
static double whole_latency(const tw_block *block) {
    return 1 + 0.45 * SUM_LATENCY * block->flops + 0.25 * (block->operations - block->flops) +
           DIVISION_LATENCY * fmin(block->divisions, 1) + CALL * block->calls;
}

static double waiting_of(const tally *t, double operations, bool has_lanes) {
    const tw_body *body = t->body;
    int chain = longest_chain(t, false);
    if (body->recurs)
        return (whole_latency(t->block) + (body->copy_count > 1) * FORWARDING) *
               fmax(1, chain / fmax(1, IN_FLIGHT / operations));
    double within = chain * step_latency(t) / fmax(1, IN_FLIGHT / operations);
    if (!body->accumulates)
        return within;
    bool is_in_memory = body->has_tangle || t->stores_sums;
    double step = step_latency(t) / (has_lanes ? 4 : 1) + is_in_memory * FORWARDING;
    return fmax(within, longest_chain(t, true) * step);
}

static double iteration_cycles(tally *t, int lanes) {
    const tw_body *body = t->body;
    *t = (tally){t->planner, t->block, body, .stores_sums = t->stores_sums,
                 .is_unrolled = t->is_unrolled};
    for (int v = 0; v < body->value_count; v++)
        count_value(t, &body->values[v], lanes);
    int registers = t->planner->target->vector_bytes == 32 ? 16 : 32;
    double spilled = fmax(0, t->still + fmin(t->streams, 6) - registers);
    double crowded = fmax(0, t->streams - STREAMS_THAT_FIT);
    double loading = (t->loads + spilled) / 2, storing = t->stores;
    double arithmetic = body->copy_count * arithmetic_of(t->block) + t->shuffles / 2;
    double most = fmax(fmax(loading, storing), arithmetic);
    double busy = most + UNHIDDEN * (loading + storing + arithmetic - most) + 0.3 +
                  crowded * (0.4 + crowded / 30) * (lanes > 1 ? 1 : 0.5);
    double operations = t->loads + t->stores + body->copy_count * t->block->operations + 2;
    int ways = t->planner->target->caches[0].ways;
    if (t->rivals > (ways > 0 ? ways : STREAMS_THAT_FIT))
        busy += CONFLICT * t->rivals;
    t->busy = busy / lanes;
    return fmax(busy, waiting_of(t, operations, lanes > 1)) / lanes;
}

static int lanes_of(const tw_planner *planner, const tw_block *block) {
    int64_t widest = 4;
    for (int u = 0; u < block->use_count; u++)
        if (!block->uses[u].is_hidden && block->uses[u].bytes > widest)
            widest = block->uses[u].bytes;
    return block->resists_lanes || widest > 8 ? 1 : (int)(planner->target->vector_bytes / widest);
}

/* Compilers see for themselves that a later store cannot harm an earlier load. */
static bool only_reads_ahead(const tw_body *body) {
    return body->copy_count == 1 && !body->recurs && !body->has_tangle && !body->accumulates;
}

/* Compilers vectorise sums of integers of their own accord. */
static bool sums_integers(const tw_block *block, const tw_body *body) {
    for (const tw_value *v = body->values; v < body->values + body->value_count; v++)
        if (v->pace == TW_STILL && v->is_written && !block->uses[v->use].is_integer)
            return false;
    return !body->has_tangle && !body->is_carried && block->flops == 0;
}

/* They have single instructions for those of products or differences of bytes and shorts. */
static bool sums_narrow_integers(const tw_block *block, const tw_body *body) {
    for (const tw_value *v = body->values; v < body->values + body->value_count; v++)
        if (block->uses[v->use].bytes > (v->pace == TW_STILL ? 4 : 2) || v->pace == TW_STRIDING)
            return false;
    return body->accumulates && sums_integers(block, body);
}

/* One sum is stored at each step, in case a pointer leads to it. A second must be loaded again. */
static bool compiler_stores_sums(const tally *t) {
    const tw_region *region = t->planner->region;
    int exposed = 0;
    for (int u = 0; u < t->block->use_count; u++) {
        const tw_array *array = &region->arrays[t->block->uses[u].array];
        exposed += t->block->uses[u].writes && !array->is_expanded &&
                   !region->script->variables[array->variable].is_distinct;
    }
    return exposed > 1;
}

/* The block that stores a temporary's last values is ours, and not the user's. */
static bool has_one_body(const tw_region *region, tw_bits blocks) {
    int count = 0;
    TW_EACH (b, blocks) {
        const tw_use *uses = region->blocks[b].uses;
        count += region->blocks[b].use_count != 2 || uses[0].array == uses[1].array ||
                 region->arrays[uses[0].array].variable != region->arrays[uses[1].array].variable;
    }
    return count <= 1;
}

/* Without our checks, a compiler must make its own. */
static bool compiler_vectorises(const tally *t, const tw_plan *kernel) {
    const tw_region *region = t->planner->region;
    bool are_distinct = true;
    for (int u = 0; u < t->block->use_count; u++) {
        const tw_use *use = &t->block->uses[u];
        const tw_array *array = &region->arrays[use->array];
        are_distinct &=
            array->is_expanded || region->script->variables[array->variable].is_distinct;
        for (int w = 0; w < t->block->use_count; w++)
            if (t->block->uses[w].writes && tw_share_bytes(use, &t->block->uses[w]) &&
                (kernel->motions[t->body->block][u].moves ^
                 kernel->motions[t->body->block][w].moves))
                return false;
    }
    return has_one_body(region, kernel->blocks) &&
           (are_distinct || t->written_streams * (t->streams - 1) <= 2 * COMPILERS_OVERLAP_CHECKS);
}

static tw_loop_cycles estimate(const tw_planner *planner, const tw_plan *kernel,
                               const tw_body *body) {
    tally t = {.planner = planner, .block = &planner->region->blocks[body->block], .body = body};
    t.is_unrolled = kernel->is_source && kernel->axes.items[body->inner]->is_short;
    t.stores_sums = kernel->is_source && compiler_stores_sums(&t);
    double scalar = iteration_cycles(&t, 1), direction = 0;
    tw_loop_cycles cycles = {.iteration = scalar,
                             .busy = t.busy,
                             .start = kernel->is_source ? 3 : 8 + t.still + 2 * t.streams,
                             .lanes = 1,
                             .pages = t.pages,
                             .size =
                                 body->copy_count * (t.block->operations + 1) + body->value_count};
    bool is_free = tw_body_is_independent(body) || only_reads_ahead(body) ||
                   sums_integers(t.block, body) || (tw_body_has_lanes(body) && !kernel->is_source);
    int lanes = is_free && (!kernel->is_source || compiler_vectorises(&t, kernel))
                    ? lanes_of(planner, t.block)
                    : 1;
    double vector = iteration_cycles(&t, lanes);
    vector /= kernel->is_source && sums_narrow_integers(t.block, body) ? 6 : 1;
    if (vector < scalar) {
        cycles.iteration = cycles.busy = vector;
        cycles.lanes = lanes;
        cycles.start += (kernel->is_source ? 10 : 30 + 2 * t.streams) +
                        fmin(lanes / 2.0, 2.5) * scalar + body->accumulates * 60;
    }
    if (t.is_unrolled)
        cycles.start = 0.5 + t.still / 2.0;
    for (const tw_value *v = body->values; v < body->values + body->value_count; v++) {
        cycles.packed |= v->is_packed && v->use < TW_MAX_BLOCKS ? tw_bit(v->use) : 0;
        direction += v->pace == TW_CONTIGUOUS ? v->stride * (1 + v->is_written) : 0;
    }
    cycles.is_reversed = direction < 0;
    return cycles;
}

static bool give_one_body(const tw_settings *a, const tw_settings *b, int count) {
    return a->order[count - 1] == b->order[count - 1] && a->packs == b->packs &&
           !memcmp(a->steps, b->steps, count * sizeof *a->steps);
}

const tw_loop_cycles *tw_cycles_of(const tw_planner *planner, tw_plan *kernel,
                                   const tw_settings *settings, int block) {
    tw_known_body **link = &kernel->bodies, *known;
    while ((known = *link) && (known->block != block ||
                               !give_one_body(&known->settings, settings, kernel->axes.count)))
        link = &known->next;
    if (known) {
        *link = known->next;
    } else {
        tw_body body = tw_body_of(planner, kernel, settings, block);
        known = TW_NEW(planner->arena, tw_known_body, 1);
        *known = (tw_known_body){*settings, block, estimate(planner, kernel, &body), NULL};
    }
    known->next = kernel->bodies;
    kernel->bodies = known;
    return &known->cycles;
}
