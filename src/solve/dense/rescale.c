/* The second try: (R A C) Y = R B D, and X = C Y D^-1. R and D are diagonal, and C is a diagonal
 * matrix times a permutation. Scales are kept as exponents of two, which cannot overflow. */
#include "solve/dense/direct.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "base/real.h"
#include "dense/arguments.h"
#include "solve/dense/trial.h"

#include <math.h>

/* Below that of any number, however it is scaled. */
enum { ZERO_EXPONENT = -(1 << 20) };

typedef struct rescaling {
    const tw_dense_system *given;
    void *a, *b; /* column-major; Y overwrites b */
    int *row_exponents, *column_exponents, *side_exponents;
    int32_t *place_of_column;
} rescaling;

static rescaling lay_out(tw_room *room, const tw_dense_system *s) {
    rescaling r = {.given = s};
    r.a = tw_room_take(room, s->n * s->n, tw_precision_bytes(s->precision));
    r.b = tw_room_take(room, s->n * s->count, tw_precision_bytes(s->precision));
    r.row_exponents = tw_room_take(room, s->n, sizeof(int));
    r.column_exponents = tw_room_take(room, s->n, sizeof(int));
    r.side_exponents = tw_room_take(room, s->count, sizeof(int));
    r.place_of_column = tw_room_take(room, s->n, sizeof(int32_t));
    return r;
}

static int exponent_of(double value) { return value == 0 ? ZERO_EXPONENT : ilogb(value); }

static void shuffle(int32_t *places, int64_t n) {
    uint64_t state = 0;
    for (int64_t j = 0; j < n; j++) {
        const int64_t other = tw_random_below(&state, j + 1);
        places[j] = (int32_t)j;
        places[j] = places[other], places[other] = (int32_t)j;
    }
}

/* Copies a column with its rows scaled, and its largest magnitude in [1, 2). Returns the exponent
 * that this took away. */
static int scale_column(const rescaling *r, const void *matrix, int64_t ld, int64_t j, void *to,
                        int64_t place) {
    const tw_dense_system *s = r->given;
    int exponent = ZERO_EXPONENT;
    for (int64_t i = 0; i < s->n; i++)
        exponent = (int)tw_max(exponent, exponent_of(tw_dense_element(s, matrix, ld, i, j)) -
                                             r->row_exponents[i]);
    for (int64_t i = 0; i < s->n; i++)
        tw_store_real(
            to, s->precision, i + place * s->n,
            ldexp(tw_dense_element(s, matrix, ld, i, j), -r->row_exponents[i] - exponent));
    return exponent;
}

static void scale_system(const rescaling *r) {
    const tw_dense_system *s = r->given;
    for (int64_t i = 0; i < s->n; i++) {
        double largest = 0;
        for (int64_t j = 0; j < s->n; j++)
            largest = fmax(largest, fabs(tw_dense_element(s, s->a, s->lda, i, j)));
        r->row_exponents[i] = largest > 0 ? ilogb(largest) : 0;
    }
    shuffle(r->place_of_column, s->n);
    for (int64_t j = 0; j < s->n; j++)
        r->column_exponents[j] = scale_column(r, s->a, s->lda, j, r->a, r->place_of_column[j]);
    for (int64_t j = 0; j < s->count; j++)
        r->side_exponents[j] = scale_column(r, s->b, s->ldb, j, r->b, j);
}

static double solution_at(const rescaling *r, int64_t i, int64_t j) {
    const tw_dense_system *s = r->given;
    const double y = tw_load_real(r->b, s->precision, r->place_of_column[i] + j * s->n);
    return ldexp(y, r->side_exponents[j] - r->column_exponents[i]);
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

tw_direct_outcome tw_solve_rescaled(const tw_dense_system *s, tw_direct_request request,
                                    tw_dense_solve_report *report) {
    tw_room room = {0};
    (void)lay_out(&room, s);
    room = (tw_room){tw_allocate(room.used, 1), 0};
    if (!room.start)
        return TW_DIRECT_NO_MEMORY;
    const rescaling r = lay_out(&room, s);
    scale_system(&r);
    const tw_dense_system scaled = {
        s->precision, TW_COLUMN_MAJOR, s->n, s->count, r.a, r.b, r.b, s->n, s->n, s->n};
    tw_direct_outcome outcome = tw_solve_as_given(&scaled, request, report);
    if (outcome == TW_DIRECT_SOLVED && !write_solution(&r))
        outcome = TW_DIRECT_NOT_FINITE;
    tw_free(room.start);
    return outcome;
}
