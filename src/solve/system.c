#include "solve/system.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "solve/rounding.h"
#include "sparse/fused.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>

/* Writes (b - A x) / unit to r, and returns the relative residual. */
static double find_residual(const tw_system *system, const void *x) {
    const tw_space *space = &system->space;
    tw_operands o = {.x = system->r,
                     .a = system->b,
                     .b = system->r,
                     .alpha = 1 / system->unit,
                     .beta = -1 / system->unit};
    return sqrt(tw_space_multiply(space, x, system->r, space->passes->combine, &o)[0]) /
           system->b_norm;
}

/* The same, but a residual that meets the tolerance is no accident of rounding. Three ever dearer
 * tests show that: a bound, an estimate, and accurate sums. */
static double find_trusted_residual(tw_system *system, const void *x, double x_norm) {
    const tw_space *space = &system->space;
    const double harmless_scale =
        0.1 * system->tolerance * system->b_norm / tw_space_epsilon(space);
    double residual = find_residual(system, x);
    system->r_is_current = residual > system->tolerance;
    if (!(residual <= system->tolerance))
        return residual;
    /* Above any estimate, so its last bits decide nothing. Zero means that squares underflowed. */
    double bound = 4 * system->a_norm * (x_norm / system->unit);
    if ((isnormal(bound) && bound <= harmless_scale) ||
        tw_rounding_scale(space, x, system->unit, system->scratch, system->r) <= harmless_scale)
        return residual;
    if (tw_operator_need_csr(space->a) != TW_OK) {
        system->out_of_memory = true;
        return INFINITY;
    }
    system->r_is_current = true;
    return tw_accurate_residual(&space->a->csr, system->b, x, system->unit, system->r) /
           system->b_norm;
}

/* Writes b / unit to r, and returns its norm. */
static double scale_b(const tw_system *system) {
    tw_operands o = {.x = system->r, .a = system->b, .b = system->b, .alpha = 1 / system->unit};
    return sqrt(tw_space_run(&system->space, system->space.passes->combine, &o)[0]);
}

typedef struct finite_check {
    const tw_space *space;
    const char *numbers;
    int64_t count;
    _Atomic bool failed;
    _Atomic double squares;
} finite_check;

/* A sum of squares is the quickest test, but it can overflow. */
static void check_share(void *context, int thread, int team) {
    finite_check *check = context;
    const tw_passes *passes = check->space->passes;
    int64_t begin = check->count * thread / team,
            count = check->count * (thread + 1) / team - begin;
    const char *share = check->numbers + begin * tw_precision_bytes(check->space->a->precision);
    double sums[TW_PASS_SUMS];
    passes->dots(&(tw_operands){.a = share, .b = share}, 0, count, sums);
    if (!isfinite(sums[0]) && !isfinite(passes->largest(share, count)))
        check->failed = true;
    for (double known = check->squares;
         !atomic_compare_exchange_weak(&check->squares, &known, known + sums[0]);) {
    }
}

static bool is_finite(const tw_space *space, const void *numbers, int64_t count, double *norm) {
    enum { NUMBERS_PER_THREAD = 20000 };
    finite_check check = {.space = space, .numbers = numbers, .count = count};
    if (count > 0)
        tw_run_team(tw_threads_for(count, NUMBERS_PER_THREAD), check_share, &check);
    *norm = sqrt(check.squares);
    return !check.failed;
}

/* Both the unit and its inverse must be normal numbers. */
static double unit_near(double value, tw_precision precision) {
    int limit = (precision == TW_SINGLE ? FLT_MAX_EXP : DBL_MAX_EXP) - 2;
    return ldexp(1, (int)tw_clamp(ilogb(value), -limit, limit));
}

static void start_from_zero(tw_system *system) {
    tw_space_zero(&system->space, system->x);
    system->residual = system->b_norm > 0;
    system->x_is_zero = true;
    system->r_is_current = false;
}

static void start(tw_system *system, double largest_b, bool start_from_x) {
    if (largest_b > 0) {
        system->unit = unit_near(largest_b, system->space.a->precision);
        system->b_norm = scale_b(system);
    }
    if (largest_b > 0 && start_from_x) {
        system->residual = find_trusted_residual(system, system->x, INFINITY);
        /* A guess that is farther off would leave nothing of the correction after rounding. */
        if (system->residual * tw_space_epsilon(&system->space) < 1)
            return;
    }
    start_from_zero(system);
    system->r_is_current = !start_from_x;
}

tw_status tw_system_create_bare(tw_operator *a, int most_sums, tw_system *system) {
    *system = (tw_system){0};
    tw_status status = tw_space_create(a, most_sums, &system->space);
    if (status != TW_OK)
        return status;
    system->r = tw_space_allocate(&system->space, 3);
    if (!system->r)
        return tw_fail_memory("the solver's vectors");
    system->correction = tw_space_vector(&system->space, system->r, 1);
    system->scratch = tw_space_vector(&system->space, system->r, 2);
    return TW_OK;
}

tw_status tw_system_create(tw_operator *a, const void *b, void *x, const tw_solve_options *options,
                           tw_system *system) {
    const tw_space *space = &system->space;
    const bool start_from_x = options->start_from_x;
    tw_status status = tw_system_create_bare(a, options->restart + 1, system);
    system->tolerance = options->tolerance;
    system->b = b;
    system->x = x;
    if (status != TW_OK || space->a->rows == 0)
        return status;
    if (a->tiled ? !tw_sparse_is_finite(a->tiled)
                 : !is_finite(space, a->csr.values, a->entries, &system->a_norm))
        return tw_fail(TW_BAD_INPUT, "the matrix holds NaN or Inf");
    double largest_b = space->passes->largest(b, space->a->rows);
    if (!isfinite(largest_b))
        return tw_fail(TW_BAD_INPUT, "the right-hand side holds NaN or Inf");
    if (start_from_x && !is_finite(space, x, a->rows, &(double){0}))
        return tw_fail(TW_BAD_INPUT, "the first guess holds NaN or Inf");
    start(system, largest_b, start_from_x);
    return TW_OK;
}

void tw_system_free(tw_system *system) {
    tw_free(system->diagonal);
    tw_free(system->r);
    tw_space_free(&system->space);
}

void tw_system_begin_round(tw_system *system) {
    if (!system->r_is_current && system->x_is_zero)
        scale_b(system);
    else if (!system->r_is_current)
        find_residual(system, system->x);
    system->r_is_current = false;
    tw_space_zero(&system->space, system->correction);
}

static void accept(tw_system *system, const void *x, double residual) {
    tw_space_copy(&system->space, x, system->x);
    system->residual = residual;
    system->x_is_zero = false;
}

void tw_system_end_round(tw_system *system) {
    const tw_space *space = &system->space;
    void *trial = system->correction;
    tw_operands o = {.x = trial, .a = trial, .b = system->x, .alpha = system->unit, .beta = 1};
    double squares = tw_space_run(space, space->passes->combine, &o)[0];
    /* The residual does not show an element whose column is empty. */
    if (!isfinite(squares) && !isfinite(space->passes->largest(trial, space->a->rows)))
        return;
    double residual = find_trusted_residual(system, trial, sqrt(squares));
    if (residual < system->residual)
        accept(system, trial, residual);
    else
        system->r_is_current = false;
}

tw_status tw_system_fork(const tw_system *system, tw_system *fork) {
    *fork = *system;
    fork->x = tw_space_allocate(&system->space, 1);
    if (!fork->x)
        return tw_fail_memory("the solver's vectors");
    start_from_zero(fork);
    return TW_OK;
}

void tw_system_join(tw_system *system, tw_system *fork) {
    if (fork->residual < system->residual)
        accept(system, fork->x, fork->residual);
    system->r_is_current = false;
    system->out_of_memory |= fork->out_of_memory;
    tw_free(fork->x);
}

tw_status tw_system_survey_diagonal(tw_system *system, tw_survey *survey) {
    const tw_space *space = &system->space;
    if (!system->diagonal) {
        system->diagonal = tw_space_allocate(space, 1);
        if (!system->diagonal)
            return tw_fail_memory("the diagonal");
        tw_operator_diagonal(space->a, system->diagonal);
    }
    *survey = space->passes->survey(system->diagonal, space->a->rows);
    return TW_OK;
}

tw_status tw_system_rounding_level(tw_system *system, double *level) {
    const tw_csr *csr = &system->space.a->csr;
    tw_status status = tw_operator_need_csr(system->space.a);
    if (status != TW_OK)
        return status;
    double squares = 0;
    for (int64_t row = 0; row < csr->rows; row++) {
        double sum = 0;
        for (int64_t at = csr->starts[row]; at < csr->starts[row + 1]; at++)
            sum += fabs(tw_csr_value(csr, at) *
                        tw_load_real(system->x, csr->precision, csr->columns[at]));
        squares += (sum / system->unit) * (sum / system->unit);
    }
    *level = tw_space_epsilon(&system->space) * sqrt(squares) / system->b_norm;
    return TW_OK;
}
