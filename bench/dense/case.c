#include "dense/case.h"

#include "base/memory.h"
#include "dense/blas.h"
#include "dense/check.h"
#include "dense/ours.h"
#include "tilewright/machine.h"

#include <string.h>

/* Our arrays, the shared inputs and result, and the arrays of at least a few workers. */
enum { LEAST_COPIES = 5 };

typedef struct dense_case {
    const tw_family *family;
    tw_call call;
    void *blas_routine; /* in our own BLAS library */
    char *result;
} dense_case;

static tw_status time_runs(void *context, const tw_rival *rival, int64_t runs, double *seconds) {
    const dense_case *c = context;
    if (rival->state == TW_RIVAL_WAITING)
        tw_call_reset(&c->call);
    *seconds = rival->is_aside ? tw_blas_time(&c->call, c->blas_routine, runs)
                               : tw_our_time(&c->call, runs);
    if (!isnan(*seconds))
        return TW_OK;
    return rival->is_aside ? tw_fail(TW_NOT_CONVERGED, "%s failed", tw_blas_name(&c->call.shape))
                           : TW_NOT_CONVERGED;
}

static tw_status store(void *context, int64_t *steps) {
    const dense_case *c = context;
    memcpy(c->result, c->call.memory + c->call.pivots, c->call.result_bytes);
    *steps = 0;
    return TW_OK;
}

static tw_status check(void *context) {
    const dense_case *c = context;
    return tw_check_result(&c->call, c->result);
}

/* The shape comes first, which is how MKL's launcher tells a dense job from a sparse one. */
static void share(dense_case *c, tw_job *job) {
    tw_job_add_input(job, "shape", &c->call.shape, sizeof c->call.shape);
    tw_job_add_input(job, "inputs", c->call.memory, c->call.input_bytes);
    c->result = tw_job_add_output(job, "result", c->call.result_bytes);
}

static void enter_rivals(tw_board *board, dense_case *c, tw_contest *contest) {
    const tw_shape *shape = &c->call.shape;
    tw_contest_enter(contest, "openblas", "as-intel", true);
    tw_contest_enter(contest, "openblas", "", true);
    tw_contest_enter(contest, "mkl", "as-intel", true);
    tw_contest_enter(contest, "mkl", "", true);
    if (shape->routine == TW_GEMM) {
        tw_contest_enter(contest, "blis", "as-intel", true);
        /* Only its AVX2 kernels have a path for small and skinny shapes. */
        tw_contest_enter(contest, "blis", "avx2 as-intel", true);
        tw_contest_enter(contest, "blis", "", true);
    }
    /* libxsmm generates no kernel for a transposed A. */
    if (c->family->enters_libxsmm && !shape->transpose_a)
        tw_contest_enter_aside(contest, "libxsmm", "");
    tw_text origin;
    c->blas_routine = tw_our_blas_routine(shape, &origin);
    tw_json_set_text(board->peers, "by BLAS", origin.text);
    if (c->blas_routine)
        tw_contest_enter_aside(contest, NULL, "by BLAS");
}

/* A solve can do its operations in single precision, at twice the rate. */
static tw_work least_work(const tw_shape *s) {
    int64_t m = s->m, n = s->n, elements = m * n + (m + n) * s->k;
    return (tw_work){1, elements * (int64_t)tw_precision_bytes(s->precision),
                     tw_shape_operations(s) / (tw_shape_is_solve(s) ? 2 : 1)};
}

/* NaN for a rival that is absent, and so for each figure that comes from it. */
static double seconds_of(const tw_rival *rival) {
    return rival ? tw_rival_seconds(rival).median : NAN;
}

static void set_if_known(json_t *run, const char *key, double value) {
    if (!isnan(value))
        tw_json_set_number(run, key, value);
}

static bool may_be_waived(const dense_case *c) {
    return c->family->enough_from && tw_shape_least_side(&c->call.shape) >= c->family->enough_from;
}

static void record_figures(const dense_case *c, const tw_contest *contest, json_t *run) {
    int threads = (int)tw_number_at(run, "threads");
    double ours = tw_number_at(run, "seconds"), operations = tw_shape_operations(&c->call.shape);
    double peer = seconds_of(tw_contest_fastest_peer(contest, threads));
    double by_blas = seconds_of(tw_contest_aside(contest, NULL, threads));
    double libxsmm = seconds_of(tw_contest_aside(contest, "libxsmm", threads));
    set_if_known(run, "flops", operations / ours);
    set_if_known(run, "peer_flops", operations / peer);
    set_if_known(run, "blas_ratio", peer / by_blas);
    set_if_known(run, "libxsmm_ratio", libxsmm / ours);
    tw_record_stock_ratio(contest, run);
    if (!may_be_waived(c))
        return;
    double longest = ours * tw_number_at(run, "limit_share") / c->family->enough_share;
    tw_json_set_flag(run, "ratio_waived", ours <= longest);
    tw_json_set_flag(run, "blas_ratio_waived", by_blas <= longest);
}

static tw_status compete(tw_board *board, dense_case *c, const char *const *groups) {
    tw_text name = tw_shape_name(&c->call.shape);
    tw_contest contest = {.settings = board->settings,
                          .name = name.text,
                          .context = c,
                          .time = time_runs,
                          .store = store,
                          .check = check};
    share(c, &contest.job);
    enter_rivals(board, c, &contest);
    if (may_be_waived(c))
        tw_record_peaks(board);
    json_t *runs = NULL;
    tw_status status = tw_contest_run(&contest);
    if (status == TW_OK)
        status = tw_record_contest(board, &contest, groups, least_work(&c->call.shape), &runs);
    for (size_t i = 0; i < json_array_size(runs); i++)
        record_figures(c, &contest, json_array_get(runs, i));
    tw_contest_free(&contest);
    return status;
}

tw_status tw_run_case(tw_board *board, const tw_family *family, const tw_shape *shape,
                      const char *const *groups) {
    dense_case c = {.family = family, .call = tw_call_lay_out(shape)};
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    /* An allocation may succeed beyond the memory there is, and filling it would get us killed. */
    if ((int64_t)c.call.bytes <= machine.memory_bytes / LEAST_COPIES)
        c.call.memory = tw_allocate((int64_t)c.call.bytes, 1);
    if (!c.call.memory)
        return tw_fail_memory(tw_shape_name(shape).text);
    tw_fill_inputs(&c.call, board->settings->seed);
    tw_status status = compete(board, &c, groups);
    tw_free(c.call.memory);
    return status;
}
