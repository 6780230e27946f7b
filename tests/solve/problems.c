#include "problems.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

static problem allocate(int32_t size, int64_t entries, tw_precision precision) {
    problem p = {.size = size,
                 .starts = calloc(size + 1, sizeof(int32_t)),
                 .columns = calloc(entries + 1, sizeof(int32_t)),
                 .precision = precision,
                 .values = calloc(entries + 1, sizeof(double)),
                 .b = calloc(size + 1, sizeof(double)),
                 .x = calloc(size + 1, sizeof(double))};
    if (!p.starts || !p.columns || !p.values || !p.b || !p.x)
        abort();
    uint64_t seed = size;
    for (int32_t i = 0; i < size; i++) {
        tw_store_real(p.b, precision, i, tw_random_unit(&seed) - 0.5);
        tw_store_real(p.x, precision, i, NAN);
    }
    return p;
}

static int32_t append(problem *p, int32_t row, int32_t column, double value) {
    int32_t at = p->starts[row + 1]++;
    p->columns[at] = column;
    tw_store_real(p->values, p->precision, at, value);
    return at;
}

/* The node at one of the 27 offsets, or -1. */
static int32_t neighbour(const box *s, int32_t node, int offset) {
    int dx = offset % 3 - 1, dy = offset / 3 % 3 - 1, dz = offset / 9 - 1;
    int x = node % s->x + dx, y = node / s->x % s->y + dy, z = node / s->x / s->y + dz;
    bool inside = x >= 0 && x < s->x && y >= 0 && y < s->y && z >= 0 && z < s->z;
    bool coupled = s->corners || abs(dx) + abs(dy) + abs(dz) <= 1;
    return inside && coupled ? (z * s->y + y) * s->x + x : -1;
}

static void add_box_row(problem *p, const box *s, int32_t row) {
    int32_t diagonal = 0;
    double sum = 0.1;
    for (int i = 0; i < 27 * s->unknowns; i++) {
        int32_t node = neighbour(s, row / s->unknowns, i / s->unknowns);
        int32_t column = node * s->unknowns + i % s->unknowns;
        uint64_t seed = tw_mix((uint64_t)tw_min(row, column) << 32 ^ (uint32_t)tw_max(row, column));
        if (column == row) {
            diagonal = append(p, row, column, 0);
        } else if (node >= 0 && tw_random_unit(&seed) >= s->dropped) {
            double coupling =
                (0.2 + tw_random_unit(&seed)) * (1 + (column < row ? s->wind : -s->wind));
            append(p, row, column, -coupling);
            sum += coupling;
        }
    }
    tw_store_real(p->values, p->precision, diagonal, sum * (1.02 - s->shift));
}

problem problem_from_box(box s) {
    s.unknowns = s.unknowns ? s.unknowns : 1;
    int32_t size = s.x * s.y * s.z * s.unknowns;
    problem p = allocate(size, (int64_t)size * s.unknowns * (s.corners ? 27 : 7), s.precision);
    for (int32_t row = 0; row < size; row++) {
        p.starts[row + 1] = p.starts[row];
        add_box_row(&p, &s, row);
    }
    return p;
}

problem problem_from_dense(int32_t size, const double *entries, tw_precision precision) {
    problem p = allocate(size, size * size, precision);
    for (int32_t row = 0; row < size; row++) {
        p.starts[row + 1] = p.starts[row];
        for (int32_t column = 0; column < size; column++)
            if (entries[row * size + column] != 0)
                append(&p, row, column, entries[row * size + column]);
    }
    return p;
}

problem problem_from_arrays(const tw_sparse_arrays *arrays) {
    tw_sparse *a;
    tw_sparse_info info;
    assert_ok(tw_sparse_create(arrays, NULL, &a));
    tw_sparse_describe(a, &info);
    problem p = allocate((int32_t)info.rows, info.entries, info.precision);
    int64_t *starts = test_calloc(info.rows + 1, sizeof *starts);
    assert_ok(tw_sparse_export(a, starts, p.columns, p.values));
    for (int32_t row = 0; row <= p.size; row++)
        p.starts[row] = (int32_t)starts[row];
    test_free(starts);
    tw_sparse_free(a);
    return p;
}

void problem_free(problem *p) {
    free(p->starts);
    free(p->columns);
    free(p->values);
    free(p->b);
    free(p->x);
}

tw_sparse_arrays problem_arrays(const problem *p) {
    return (tw_sparse_arrays){.precision = p->precision,
                              .rows = p->size,
                              .cols = p->size,
                              .row_index = p->starts,
                              .col_index = p->columns,
                              .values = p->values};
}

size_t problem_vector_bytes(const problem *p) { return p->size * tw_precision_bytes(p->precision); }

void problem_set_b(problem *p, const double *b) {
    for (int32_t i = 0; i < p->size; i++)
        tw_store_real(p->b, p->precision, i, b[i]);
}

void problem_set_b_to_row_sums(problem *p) {
    for (int32_t row = 0; row < p->size; row++) {
        double sum = 0;
        for (int32_t at = p->starts[row]; at < p->starts[row + 1]; at++)
            sum += tw_load_real(p->values, p->precision, at);
        tw_store_real(p->b, p->precision, row, sum);
    }
}

tw_status problem_solve(problem *p, tw_solve_options options) {
    tw_sparse_arrays arrays = problem_arrays(p);
    if (!p->is_tiled)
        return tw_sparse_solve_arrays(&arrays, p->b, p->x, &options, &p->report);
    tw_sparse *a = NULL;
    tw_status status = tw_sparse_create(&arrays, NULL, &a);
    if (status == TW_OK)
        status = tw_sparse_solve(a, p->b, p->x, &options, &p->report);
    tw_sparse_free(a);
    return status;
}

double problem_residual(const problem *p) {
    long double rr = 0, bb = 0;
    for (int32_t row = 0; row < p->size; row++) {
        long double r = tw_load_real(p->b, p->precision, row);
        bb += r * r;
        for (int32_t at = p->starts[row]; at < p->starts[row + 1]; at++)
            r -= (long double)tw_load_real(p->values, p->precision, at) *
                 tw_load_real(p->x, p->precision, p->columns[at]);
        rr += r * r;
    }
    return rr == 0 ? 0 : (double)sqrtl(rr / bb);
}

void assert_solves(problem *p, tw_solve_options options) {
    double tolerance = options.tolerance           ? options.tolerance
                       : p->precision == TW_SINGLE ? 1e-5
                                                   : 1e-8;
    tw_status status = problem_solve(p, options);
    /* The solver's own sums round differently from these. */
    double residual = problem_residual(p), slack = 0.1 * tolerance;
    if (status != TW_OK || !(residual <= tolerance + slack) || p->report.residual > tolerance)
        fail_msg("%s with %s on %d rows of precision %d: status %d, residual %g, reported %g: %s",
                 tw_method_name(options.method), tw_preconditioner_name(options.preconditioner),
                 p->size, p->precision, status, residual, p->report.residual,
                 status ? tw_last_error() : "");
    int64_t iterations = 0;
    for (int i = 0; i < p->report.attempt_count; i++)
        iterations += p->report.attempts[i].iterations;
    assert_int_equal(iterations, p->report.iterations);
}

void assert_same_bits(problem *p, tw_solve_options options) {
    void *first = test_malloc(problem_vector_bytes(p));
    int64_t iterations = 0;
    for (int threads = 1; threads <= 3; threads++) {
        tw_set_threads(threads);
        assert_solves(p, options);
        if (threads == 1) {
            memcpy(first, p->x, problem_vector_bytes(p));
            iterations = p->report.iterations;
        }
        assert_int_equal(p->report.iterations, iterations);
        assert_true(memcmp(p->x, first, problem_vector_bytes(p)) == 0);
    }
    test_free(first);
}

void assert_survives_allocation_failures(problem *p, tw_solve_options options) {
    for (int64_t successes = 0;; successes++) {
        tw_fail_allocation_after(successes);
        tw_status status = problem_solve(p, options);
        if (tw_fail_allocation_after(-1) >= 0) {
            assert_int_equal(status, TW_OK);
            assert_true(successes > 3);
            return;
        }
        if (status == TW_OK)
            assert_true(problem_residual(p) < 2e-8);
        else
            assert_fails(status, TW_NO_MEMORY, "memory");
    }
}
