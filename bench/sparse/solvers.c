/* The time to solve A x = b to a tolerance. Ours starts from CSR and includes any tiling, whereas a
 * peer starts from its own format. Everyone's includes making the preconditioner. */
#include "sparse/problem.h"
#include "sparse/suites.h"
#include "tilewright/solve.h"

/* Many files are beyond these methods, and each rival spends the whole limit to find that out. */
enum { FILE_ITERATIONS = 1000, GENERATED_ITERATIONS = 10000 };
/* The peers stop on a recurrence, which drifts a little from the true residual. */
static const double allowed_drift = 2;

typedef struct recipe {
    tw_method method;
    tw_preconditioner preconditioner;
    const char *generated; /* the generated matrices that it runs on */
} recipe;

static const recipe recipes[] = {
    {TW_METHOD_CG, TW_PRECONDITIONER_JACOBI, "mesh,mesh-elastic,grid7,grid27-varying"},
    {TW_METHOD_CG, TW_PRECONDITIONER_IC, "mesh"},
    {TW_METHOD_BICGSTAB, TW_PRECONDITIONER_JACOBI, "mesh-flow"},
    {TW_METHOD_BICGSTAB, TW_PRECONDITIONER_ILU, "mesh-flow"},
    {0}};

typedef struct solving {
    tw_problem *problem;
    const tw_sparse_options *tuning;
    tw_solve_options options;
    tw_solve_report report;
} solving;

static bool asks_for_tiling(const tw_sparse_options *tuning) {
    return tuning &&
           (tuning->encoding || tuning->one_triangle || tuning->share_values || tuning->renumber);
}

static tw_status solve(void *context) {
    solving *s = context;
    const tw_problem *p = s->problem;
    if (!asks_for_tiling(s->tuning))
        return tw_sparse_solve_arrays(&p->matrix, p->y, p->own, &s->options, &s->report);
    tw_sparse *matrix;
    tw_status status = tw_sparse_create(&p->matrix, s->tuning, &matrix);
    if (status != TW_OK)
        return status;
    status = tw_sparse_solve(matrix, p->y, p->own, &s->options, &s->report);
    tw_sparse_free(matrix);
    return status;
}

/* The machine's limit is reckoned for the tiled matrix, whether or not the solve builds it. */
static tw_status describe_tiled(const solving *s, tw_sparse_info *info) {
    tw_sparse *matrix;
    tw_status status = tw_sparse_create(&s->problem->matrix, s->tuning, &matrix);
    if (status != TW_OK)
        return status;
    tw_sparse_describe(matrix, info);
    tw_sparse_free(matrix);
    return TW_OK;
}

static tw_status store(void *context, int64_t *steps) {
    const solving *s = context;
    *steps = s->report.iterations;
    tw_problem_store(s->problem);
    return TW_OK;
}

static tw_status check(void *context) {
    const solving *s = context;
    return tw_problem_check_solution(s->problem, allowed_drift * s->options.tolerance);
}

static tw_text recipe_name(const recipe *r) {
    return tw_text_of("%s+%s", tw_method_name(r->method),
                      tw_preconditioner_name(r->preconditioner));
}

static tw_text case_name(const tw_input *input, const recipe *r) {
    return tw_text_of("%s/%s", input->name.text, recipe_name(r).text);
}

static bool is_wanted(const tw_board *board, const tw_input *input, const recipe *r) {
    return (input->path || tw_is_selected(r->generated, input->name.text)) &&
           tw_input_is_selected(board, input, case_name(input, r).text);
}

static void enter_peers(tw_contest *contest, const tw_structure *structure, const recipe *r) {
    bool symmetric = r->method == TW_METHOD_CG;
    if (structure->blocks[0]) {
        const char *form = symmetric ? "symmetric " : "";
        tw_contest_enter(contest, "petsc",
                         tw_text_of("%sblocks=%d", form, structure->blocks[0]).text, true);
    }
    if (symmetric)
        tw_contest_enter(contest, "petsc", "symmetric", true);
    tw_contest_enter(contest, "petsc", "csr", true);
    /* The incomplete factorisations of the other two drop entries by size, not by place. */
    if (r->preconditioner != TW_PRECONDITIONER_JACOBI)
        return;
    if (symmetric)
        tw_contest_enter(contest, "eigen", "symmetric", false);
    tw_contest_enter(contest, "eigen", "csr", true);
    tw_contest_enter(contest, "scipy", "csr", false);
}

static tw_status record(tw_board *board, const tw_contest *contest, const solving *s,
                        const recipe *r) {
    int threads = board->settings->threads;
    const tw_rival *ours = tw_contest_ours(contest, threads);
    if (s->problem->input->path && ours->state == TW_RIVAL_FAILED &&
        !tw_contest_fastest_peer(contest, threads)) {
        tw_record_skip(board, contest->name,
                       tw_text_of("no rival solved it in %d iterations", FILE_ITERATIONS).text);
        return TW_OK;
    }
    tw_sparse_info info;
    tw_status status = describe_tiled(s, &info);
    if (status != TW_OK)
        return status;
    /* With each product, an iteration passes over four vectors at the least. */
    tw_work work = {r->method == TW_METHOD_CG ? 1 : 2, tw_problem_bytes(s->problem, &info, 2),
                    2 * (double)info.entries};
    json_t *runs;
    return tw_problem_record(board, s->problem, contest, recipe_name(r).text, work, &runs);
}

static tw_status time_recipe(tw_board *board, tw_problem *problem, const recipe *r) {
    solving s = {.problem = problem, .tuning = board->settings->tuning};
    s.options = (tw_solve_options){
        .method = r->method,
        .preconditioner = r->preconditioner,
        .tolerance = problem->matrix.precision == TW_SINGLE ? 1e-5 : 1e-8,
        .max_iterations = problem->input->path ? FILE_ITERATIONS : GENERATED_ITERATIONS};
    tw_text name = case_name(problem->input, r);
    tw_contest contest = {.settings = board->settings,
                          .name = name.text,
                          .context = &s,
                          .run = solve,
                          .store = store,
                          .check = check};
    tw_problem_share_vectors(problem, "solve", problem->y, &contest.job);
    tw_problem_share_matrix(problem, &contest.job);
    tw_job_add(&contest.job, "method=%s", tw_method_name(r->method));
    tw_job_add(&contest.job, "preconditioner=%s", tw_preconditioner_name(r->preconditioner));
    tw_job_add(&contest.job, "tolerance=%g", s.options.tolerance);
    tw_job_add(&contest.job, "max_iterations=%d", (int)s.options.max_iterations);
    enter_peers(&contest, &problem->structure, r);
    tw_status status = tw_contest_run(&contest);
    if (status == TW_OK)
        status = record(board, &contest, &s, r);
    tw_contest_free(&contest);
    return status;
}

static tw_status time_recipes(tw_board *board, tw_problem *problem) {
    const tw_structure *structure = &problem->structure;
    if (!structure->full_diagonal) {
        tw_record_skip(board, problem->input->name.text,
                       "not square, or has zeros on its diagonal");
        return TW_OK;
    }
    bool suits_cg = structure->symmetric && structure->positive_diagonal;
    tw_status status = TW_OK;
    for (const recipe *r = recipes; r->generated && status == TW_OK; r++)
        if (suits_cg == (r->method == TW_METHOD_CG) && is_wanted(board, problem->input, r))
            status = time_recipe(board, problem, r);
    return status;
}

static tw_status visit(tw_board *board, const tw_input *input) {
    for (const recipe *r = recipes; r->generated; r++)
        if (is_wanted(board, input, r))
            return tw_with_problem(board, input, board->settings->precision, time_recipes);
    return TW_OK;
}

static tw_status run(tw_board *board) {
    tw_status status = tw_visit_files(board, visit);
    return status == TW_OK ? tw_visit_generated(board, 3, visit) : status;
}

const tw_suite tw_solvers_suite = {
    .name = "solvers",
    .title = "Time to solution, with set-up (iterations in brackets)",
    .target = 2,
    .floor = 1,
    .run = run,
};
