#include "sparse/problem.h"

#include "base/memory.h"
#include "base/random.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

/* One element of A x, and the sum of its terms' sizes. */
static double row_times(const tw_sparse_arrays *a, int64_t row, const void *x, double *sizes) {
    const int32_t *starts = a->row_index, *columns = a->col_index;
    double sum = *sizes = 0;
    for (int32_t at = starts[row]; at < starts[row + 1]; at++) {
        double term =
            tw_real_at(a->values, a->precision, at) * tw_real_at(x, a->precision, columns[at]);
        sum += term;
        *sizes += fabs(term);
    }
    return sum;
}

/* In any order, a sum of n products is off by at most n/2 epsilons of its terms' sizes, and by what
 * underflows. The reference may be off as far the other way. */
static void fill_vectors(tw_problem *problem, uint64_t seed) {
    const tw_sparse_arrays *a = &problem->matrix;
    const int32_t *starts = a->row_index;
    bool single = a->precision == TW_SINGLE;
    for (int64_t column = 0; column < a->cols; column++)
        tw_set_real(problem->x, a->precision, column, 2 * tw_random_unit(&seed) - 1);
    for (int64_t row = 0; row < a->rows; row++) {
        double sizes;
        tw_set_real(problem->y, a->precision, row, row_times(a, row, problem->x, &sizes));
        problem->slack[row] =
            (starts[row + 1] - starts[row] + 2) *
            (single ? FLT_EPSILON * sizes + FLT_MIN : DBL_EPSILON * sizes + DBL_MIN);
    }
}

static tw_status prepare(tw_problem *problem, uint64_t seed) {
    size_t real_bytes = tw_precision_bytes(problem->matrix.precision);
    problem->x = tw_allocate(problem->matrix.cols, real_bytes);
    problem->y = tw_allocate(problem->matrix.rows, real_bytes);
    problem->own = tw_allocate_zeroed(problem->matrix.rows, real_bytes);
    problem->slack = tw_allocate(problem->matrix.rows, sizeof(double));
    if (!problem->x || !problem->y || !problem->own || !problem->slack)
        return tw_fail_memory("the benchmark's vectors");
    fill_vectors(problem, seed);
    return tw_find_structure(&problem->matrix, &problem->structure);
}

tw_status tw_with_problem(tw_board *board, const tw_input *input, tw_precision precision,
                          tw_problem_user *use) {
    tw_problem problem = {.input = input};
    tw_status status = tw_input_load(board, input, precision, &problem.matrix);
    if (status != TW_OK || problem.matrix.entries == 0)
        return status;
    status = prepare(&problem, board->settings->seed);
    if (status == TW_OK)
        status = use(board, &problem);
    tw_generated_free(&problem.matrix);
    tw_free(problem.x);
    tw_free(problem.y);
    tw_free(problem.own);
    tw_free(problem.slack);
    return status;
}

static size_t result_bytes(const tw_problem *problem) {
    return problem->matrix.rows * tw_precision_bytes(problem->matrix.precision);
}

void tw_problem_share_vectors(tw_problem *problem, const char *task, const void *vector,
                              tw_job *job) {
    const tw_sparse_arrays *a = &problem->matrix;
    tw_job_add(job, "task=%s", task);
    tw_job_add(job, "precision=%s", a->precision == TW_SINGLE ? "single" : "double");
    tw_job_add_input(job, "vector", vector, a->cols * tw_precision_bytes(a->precision));
    problem->result = tw_job_add_output(job, "result", result_bytes(problem));
}

void tw_problem_share_matrix(const tw_problem *problem, tw_job *job) {
    const tw_sparse_arrays *a = &problem->matrix;
    tw_job_add(job, "rows=%" PRId64, a->rows);
    tw_job_add(job, "cols=%" PRId64, a->cols);
    tw_job_add_input(job, "starts", a->row_index, (a->rows + 1) * sizeof(int32_t));
    tw_job_add_input(job, "columns", a->col_index, a->entries * sizeof(int32_t));
    tw_job_add_input(job, "values", a->values, a->entries * tw_precision_bytes(a->precision));
}

/* Spoiling our array keeps one thread count from passing on the result of another. */
void tw_problem_store(const tw_problem *problem) {
    memcpy(problem->result, problem->own, result_bytes(problem));
    memset(problem->own, 0xff, result_bytes(problem));
}

tw_status tw_problem_check_product(const tw_problem *problem) {
    for (int64_t row = 0; row < problem->matrix.rows; row++) {
        double found = tw_real_at(problem->result, problem->matrix.precision, row);
        double expected = tw_real_at(problem->y, problem->matrix.precision, row);
        if (!(fabs(found - expected) <= problem->slack[row]))
            return tw_fail(TW_NOT_CONVERGED, "row %" PRId64 " of the product is %.17g, not %.17g",
                           row + 1, found, expected);
    }
    return TW_OK;
}

tw_status tw_problem_check_solution(const tw_problem *problem, double tolerance) {
    double residual = 0, size = 0, unused;
    for (int64_t row = 0; row < problem->matrix.rows; row++) {
        double wanted = tw_real_at(problem->y, problem->matrix.precision, row);
        residual =
            hypot(residual, wanted - row_times(&problem->matrix, row, problem->result, &unused));
        size = hypot(size, wanted);
    }
    if (residual <= tolerance * size)
        return TW_OK;
    return tw_fail(TW_NOT_CONVERGED, "the true residual is %.1e", residual / size);
}

int64_t tw_problem_bytes(const tw_problem *problem, const tw_sparse_info *info, int vectors) {
    const tw_sparse_arrays *a = &problem->matrix;
    return info->bytes + vectors * (a->rows + a->cols) * tw_precision_bytes(a->precision);
}

tw_status tw_problem_record(tw_board *board, const tw_problem *problem, const tw_contest *contest,
                            const char *group, tw_work work, json_t **runs) {
    const char *groups[] = {group, problem->input->half, NULL};
    tw_status status = tw_record_contest(board, contest, groups, work, runs);
    json_t *record = json_array_get(board->cases, json_array_size(board->cases) - 1);
    tw_json_set_count(record, "rows", problem->matrix.rows);
    tw_json_set_count(record, "cols", problem->matrix.cols);
    tw_json_set_count(record, "entries", problem->matrix.entries);
    return status;
}
