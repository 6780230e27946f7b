#include "loops/misses/polytope.h"

#include <math.h>
#include <stdlib.h>

/* Constraints that contradict each other in a ring shrink a box by one value a round. */
enum { MOST_ROUNDS = 16, MOST_TRIALS = 2000 };

static inline tw_bounds sum_bounds(const tw_term *terms, int count, const tw_box *box) {
    tw_bounds sum = {0, 0};
    for (int k = 0; k < count; k++) {
        tw_bounds range = box->of[terms[k].unknown];
        int64_t a = terms[k].factor * range.low, b = terms[k].factor * range.high;
        sum.low += tw_min(a, b);
        sum.high += tw_max(a, b);
    }
    return sum;
}

tw_bounds tw_sum_bounds(const tw_term *terms, int count, const tw_box *box) {
    return sum_bounds(terms, count, box);
}

tw_constraint *tw_polytope_add(tw_polytope *polytope, tw_constraint constraint) {
    for (int t = 0; t < constraint.term_count; t++) {
        constraint.unknowns |= tw_bit(constraint.terms[t].unknown);
        polytope->concerns[constraint.terms[t].unknown] |= tw_bit(polytope->constraint_count);
    }
    polytope->constraints[polytope->constraint_count] = constraint;
    return &polytope->constraints[polytope->constraint_count++];
}

static inline int64_t steps_within(int64_t room, int64_t step) {
    return room < step ? 0 : step == 1 ? room : room / step;
}

/* A term can rise above its least value by no more than the whole sum can, and so for falling.
 * Adds to `pending` the constraints that may then say more: this one too, if it had to round. */
static inline bool apply(const tw_polytope *polytope, int c, tw_box *box, uint64_t *pending) {
    const tw_constraint *constraint = &polytope->constraints[c];
    tw_bounds sum = sum_bounds(constraint->terms, constraint->term_count, box);
    int64_t rise = constraint->range.high - sum.low, fall = sum.high - constraint->range.low;
    if (rise < 0 || fall < 0)
        return false;
    int64_t tightest = tw_min(rise, fall);
    for (int k = 0; k < constraint->term_count; k++) {
        tw_term term = constraint->terms[k];
        tw_bounds *range = &box->of[term.unknown];
        int64_t step = llabs(term.factor), span = step * (range->high - range->low);
        if (span <= tightest)
            continue;
        int64_t up = term.factor > 0 ? rise : fall, down = term.factor > 0 ? fall : rise;
        *range = (tw_bounds){span > down ? range->high - steps_within(down, step) : range->low,
                             span > up ? range->low + steps_within(up, step) : range->high};
        if (range->low > range->high)
            return false;
        *pending |= polytope->concerns[term.unknown] & ~(step == 1 ? tw_bit(c) : 0);
    }
    return true;
}

bool tw_box_narrow(const tw_polytope *polytope, tw_box *box) {
    uint64_t pending = 0;
    for (; box->changed; box->changed &= box->changed - 1)
        pending |= polytope->concerns[__builtin_ctzll(box->changed)];
    int steps = 1;
    bool possible = true;
    for (int round = 0; possible && pending && round < MOST_ROUNDS; round++)
        for (uint64_t due = pending; possible && due; steps++) {
            int c = __builtin_ctzll(due);
            pending &= ~tw_bit(c);
            possible = apply(polytope, c, box, &pending);
            due = pending & (~UINT64_C(1) << c);
        }
    for (; pending; pending &= pending - 1)
        box->changed |= polytope->constraints[__builtin_ctzll(pending)].unknowns;
    *polytope->work += steps;
    return possible;
}

typedef struct search {
    const tw_polytope *polytope;
    const int *order;
    bool last;
    int trials;
} search;

static bool find_from(search *s, tw_box *box, int k);

/* The extreme value is nearly always right. Where it is not, bisection finds the one that is. */
static bool find_among(search *s, tw_box *box, int k) {
    int unknown = s->order[k];
    tw_bounds all = box->of[unknown];
    int64_t rest = all.high - all.low, half = rest / 2;
    /* As distances from the end at which the search starts. */
    const tw_bounds parts[] = {{0, 0}, {1, half}, {half + 1, rest}};
    for (int p = 0; p < 3 && s->trials++ < MOST_TRIALS; p++) {
        tw_bounds part = s->last ? (tw_bounds){all.high - parts[p].high, all.high - parts[p].low}
                                 : (tw_bounds){all.low + parts[p].low, all.low + parts[p].high};
        tw_box slice;
        if (tw_box_slice(s->polytope, &slice, box, unknown, part.low, part.high) &&
            find_from(s, &slice, k)) {
            tw_box_copy(s->polytope, box, &slice);
            return true;
        }
    }
    return false;
}

static bool find_from(search *s, tw_box *box, int k) {
    for (; k < s->polytope->unknown_count; k++)
        if (box->of[s->order[k]].low < box->of[s->order[k]].high)
            return find_among(s, box, k);
    return !box->changed || tw_box_narrow(s->polytope, box);
}

bool tw_box_find(const tw_polytope *polytope, tw_box *box, const int *order, bool last) {
    return find_from(&(search){polytope, order, last, 0}, box, 0);
}

/* The bit of T in c <= x + B T < c + |B|, or 0 for any other constraint. */
static uint64_t tile_number(const tw_constraint *constraint) {
    for (int k = 0; k < 2 && constraint->term_count == 2; k++)
        if (llabs(constraint->terms[1 - k].factor) == 1 &&
            llabs(constraint->terms[k].factor) == tw_bounds_size(constraint->range))
            return tw_bit(constraint->terms[k].unknown);
    return 0;
}

uint64_t tw_box_tangles(const tw_polytope *polytope, int count, const tw_box *box, uint64_t wanted,
                        uint64_t *tiles) {
    uint64_t tangled = 0, tiled = 0;
    *tiles = 0;
    for (int c = 0; c < count; c++) {
        const tw_constraint *constraint = &polytope->constraints[c];
        tw_bounds sum = sum_bounds(constraint->terms, constraint->term_count, box);
        if (sum.low >= constraint->range.low && sum.high <= constraint->range.high)
            continue;
        uint64_t tile = box->changed ? 0 : tile_number(constraint) & ~(wanted | *tiles);
        *tiles |= tile;
        *(tile ? &tiled : &tangled) |= constraint->unknowns;
    }
    if (!(tangled & *tiles))
        return tangled;
    *tiles = 0;
    return tangled | tiled;
}

int tw_box_leader(const tw_polytope *polytope, const tw_box *box, int unknown) {
    for (uint64_t left = polytope->concerns[unknown]; left; left &= left - 1) {
        const tw_constraint *constraint = &polytope->constraints[__builtin_ctzll(left)];
        tw_term longest = {0, unknown};
        double room = tw_bounds_size(constraint->range), own = 0;
        for (const tw_term *t = constraint->terms; t < constraint->terms + constraint->term_count;
             t++) {
            int64_t steps = tw_bounds_size(box->of[t->unknown]) - 1;
            if (t->unknown == unknown)
                own = llabs(t->factor);
            else
                room += (double)llabs(t->factor) * steps;
            if (steps && t->unknown != unknown && llabs(t->factor) > llabs(longest.factor))
                longest = *t;
        }
        double stride = llabs(longest.factor);
        room -= stride * (tw_bounds_size(box->of[longest.unknown]) - 1);
        if (stride > 2 * fmax(room, own))
            return longest.unknown;
    }
    return unknown;
}

/* The midpoint rule, over one tangled unknown after another. */
static double count_points(const tw_polytope *polytope, const tw_box *box, double allowance) {
    uint64_t tiles, tangled = tw_box_tangles(polytope, polytope->constraint_count, box, 0, &tiles);
    double points = 1;
    int first = -1, open = 0;
    for (int u = polytope->unknown_count - 1; u >= 0; u--) {
        if (!(tiles & tw_bit(u)))
            points *= tw_bounds_size(box->of[u]);
        if (tangled & tw_bit(u) && box->of[u].low < box->of[u].high) {
            first = u;
            open++;
        }
    }
    if (first < 0)
        return tangled ? 0 : points;
    first = tw_box_leader(polytope, box, first);
    int64_t size = tw_bounds_size(box->of[first]);
    double fair = pow(allowance, 1.0 / tw_max(open - 1, 1));
    int64_t parts = tw_clamp(fmax(fair, fmin(allowance, 16)), 2, size);
    points = 0;
    for (int64_t part = 0; part < parts; part++) {
        int64_t start = (__int128)size * part / parts, end = (__int128)size * (part + 1) / parts;
        /* Off the middle by turns, so as not to meet only even values, say. */
        int64_t value = box->of[first].low + start + (end - start - __builtin_parityll(part)) / 2;
        tw_box slice;
        if (tw_box_slice(polytope, &slice, box, first, value, value))
            points += (end - start) * count_points(polytope, &slice, allowance / parts);
    }
    return points;
}

double tw_box_count(const tw_polytope *polytope, const tw_box *box) {
    return count_points(polytope, box, 4096);
}
