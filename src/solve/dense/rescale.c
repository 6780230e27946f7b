/* The second try: (s A P) Y = B D, and X = s P Y D^-1, with a scalar s, a diagonal D and a
 * permutation P. Scales are kept as exponents of two, which cannot overflow. */
#include "solve/dense/direct.h"

#include "base/random.h"
#include "dense/arguments.h"
#include "solve/dense/trial.h"

#include <math.h>

typedef struct rescaling {
    const tw_dense_system *given;
    void *a, *b; /* column-major; Y overwrites b */
    int a_exponent, *b_exponents;
    int32_t *place_of_column;
} rescaling;

static rescaling lay_out(tw_room *room, const tw_dense_system *s) {
    rescaling r = {.given = s};
    r.a = tw_room_take(room, s->n * s->n, tw_precision_bytes(s->precision));
    r.b = tw_room_take(room, s->n * s->count, tw_precision_bytes(s->precision));
    r.b_exponents = tw_room_take(room, s->count, sizeof(int));
    r.place_of_column = tw_room_take(room, s->n, sizeof(int32_t));
    return r;
}

static void shuffle(int32_t *places, int64_t n) {
    uint64_t state = 0;
    for (int64_t j = 0; j < n; j++) {
        const int64_t other = tw_random_below(&state, j + 1);
        places[j] = (int32_t)j;
        places[j] = places[other], places[other] = (int32_t)j;
    }
}

/* Of the largest magnitude in columns [first, end). */
static int exponent_of(const tw_dense_system *s, const void *matrix, int64_t ld, int64_t first,
                       int64_t end) {
    double largest = 0;
    for (int64_t j = first; j < end; j++) {
        for (int64_t i = 0; i < s->n; i++) {
            const double magnitude = fabs(tw_dense_element(s, matrix, ld, i, j));
            /* With fmax here, GCC 12 for AArch64 crashes. */
            largest = magnitude > largest ? magnitude : largest;
        }
    }
    return largest > 0 ? ilogb(largest) : 0;
}

static void scale_column(const tw_dense_system *s, const void *matrix, int64_t ld, int64_t j,
                         int exponent, void *to, int64_t place) {
    for (int64_t i = 0; i < s->n; i++)
        tw_store_real(to, s->precision, i + place * s->n,
                      ldexp(tw_dense_element(s, matrix, ld, i, j), -exponent));
}

static void scale_system(rescaling *r) {
    const tw_dense_system *s = r->given;
    shuffle(r->place_of_column, s->n);
    r->a_exponent = exponent_of(s, s->a, s->lda, 0, s->n);
    for (int64_t j = 0; j < s->n; j++)
        scale_column(s, s->a, s->lda, j, r->a_exponent, r->a, r->place_of_column[j]);
    for (int64_t j = 0; j < s->count; j++) {
        r->b_exponents[j] = exponent_of(s, s->b, s->ldb, j, j + 1);
        scale_column(s, s->b, s->ldb, j, r->b_exponents[j], r->b, j);
    }
}

static double solution_at(const rescaling *r, int64_t i, int64_t j) {
    const tw_dense_system *s = r->given;
    const double y = tw_load_real(r->b, s->precision, r->place_of_column[i] + j * s->n);
    return ldexp(y, r->b_exponents[j] - r->a_exponent);
}

/* Unless it would overflow. */
static bool write_solution(const rescaling *r) {
    const tw_dense_system *s = r->given;
    const double largest = s->precision == TW_SINGLE ? FLT_MAX : DBL_MAX;
    for (int64_t j = 0; j < s->count; j++)
        for (int64_t i = 0; i < s->n; i++)
            if (fabs(solution_at(r, i, j)) > largest)
                return false;
    for (int64_t j = 0; j < s->count; j++)
        for (int64_t i = 0; i < s->n; i++)
            tw_store_real(s->x, s->precision, tw_dense_index(s, s->ldx, i, j),
                          solution_at(r, i, j));
    return true;
}

tw_direct_outcome tw_solve_rescaled(const tw_dense_system *s, bool full_report,
                                    tw_dense_solve_report *report) {
    tw_room room = {0};
    (void)lay_out(&room, s);
    room = (tw_room){tw_allocate(room.used, 1), 0};
    if (!room.start)
        return TW_DIRECT_NO_MEMORY;
    rescaling r = lay_out(&room, s);
    scale_system(&r);
    const tw_dense_system scaled = {
        s->precision, TW_COLUMN_MAJOR, s->n, s->count, r.a, r.b, r.b, s->n, s->n, s->n};
    tw_direct_outcome outcome = tw_solve_as_given(&scaled, full_report, report);
    /* With A and B near 1, only the condition can overflow. And a pivot's position among the
     * shuffled columns would mean nothing to the caller. */
    if (outcome == TW_DIRECT_NOT_FINITE || outcome == TW_DIRECT_ZERO_PIVOT)
        outcome = TW_DIRECT_ILL_CONDITIONED, report->zero_pivot = 0;
    if (outcome == TW_DIRECT_SOLVED && !write_solution(&r))
        outcome = TW_DIRECT_NOT_FINITE;
    tw_free(room.start);
    return outcome;
}
