/* y = A x, with the size of our matrix and the time to build it. */
#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include "sparse/problem.h"
#include "sparse/suites.h"

#include <string.h>

enum { BUILD_TRIALS = 3, PLAIN_PRODUCTS = 5, ROWS_IN_TASK = 1024 };

typedef struct variant {
    const char *peer, *words;
    int block_choice;  /* 1 for the matrix's best size of block, 2 for the next */
    bool is_favourite; /* quick runs enter only these */
    bool is_serial;
} variant;

/* Likely winners come first, so that the others can leave as soon as they are timed. MKL's
 * optimiser restores the missing triangle, so only "unoptimised" multiplies with half a matrix. */
static const variant variants[] = {{"mkl", "as-intel", .block_choice = 1, .is_favourite = true},
                                   {"mkl", "csr as-intel", .is_favourite = true},
                                   {"mkl", "as-intel", .block_choice = 2},
                                   {"mkl", "symmetric as-intel", .is_favourite = false},
                                   {"mkl", "csr unoptimised as-intel", .is_favourite = false},
                                   {"mkl", "symmetric unoptimised as-intel", .is_favourite = false},
                                   {"mkl", "", .block_choice = 1},
                                   {"mkl", "symmetric unoptimised", .block_choice = 1},
                                   {"mkl", "csr", .is_favourite = false},
                                   {"mkl", "csr unoptimised", .is_favourite = true},
                                   {"mkl", "symmetric unoptimised", .is_favourite = false},
                                   {"librsb", "symmetric lower", .is_favourite = true},
                                   {"librsb", "general", .is_favourite = false},
                                   {"eigen", "symmetric", .is_favourite = true, .is_serial = true},
                                   {"eigen", "csr", .is_favourite = true},
                                   {"scipy", "", .block_choice = 1, .is_serial = true},
                                   {"scipy", "csr", .is_favourite = true, .is_serial = true},
                                   {0}};

typedef struct product {
    tw_problem *problem;
    tw_sparse *matrix;
} product;

static tw_status multiply(void *context) {
    const product *p = context;
    return tw_sparse_multiply(p->matrix, TW_NO_TRANSPOSE, 1, p->problem->x, 0, p->problem->own);
}

static tw_status store(void *context, int64_t *steps) {
    *steps = 0;
    tw_problem_store(((const product *)context)->problem);
    return TW_OK;
}

static tw_status check(void *context) {
    return tw_problem_check_product(((const product *)context)->problem);
}

static void enter_peers(tw_contest *contest, const tw_structure *structure) {
    for (const variant *v = variants; v->peer; v++) {
        int side = v->block_choice ? structure->blocks[v->block_choice - 1] : 0;
        if ((strstr(v->words, "symmetric") && !structure->symmetric) ||
            (v->block_choice && !side) || (contest->settings->quick && !v->is_favourite))
            continue;
        tw_text words = side ? tw_text_of("blocks=%d%s%s", side, *v->words ? " " : "", v->words)
                             : tw_text_of("%s", v->words);
        tw_contest_enter(contest, v->peer, words.text, !v->is_serial);
    }
}

static void multiply_rows_plainly(void *context, int64_t task, int thread) {
    (void)thread;
    const tw_problem *p = context;
    const tw_sparse_arrays a = p->matrix;
    const int32_t *starts = a.row_index, *columns = a.col_index;
    for (int64_t row = task * ROWS_IN_TASK; row < tw_min((task + 1) * ROWS_IN_TASK, a.rows);
         row++) {
        double sum = 0;
        for (int32_t at = starts[row]; at < starts[row + 1]; at++)
            sum +=
                tw_real_at(a.values, a.precision, at) * tw_real_at(p->x, a.precision, columns[at]);
        tw_set_real(p->own, a.precision, row, sum);
    }
}

/* The unit of building time: a plain loop over CSR, on tw_threads() threads. */
static double time_plain_product(tw_problem *problem) {
    double samples[PLAIN_PRODUCTS];
    int64_t tasks = problem->matrix.rows / ROWS_IN_TASK + 1;
    for (int i = 0; i < PLAIN_PRODUCTS; i++) {
        double start = tw_seconds();
        tw_run_tasks(tw_threads(), tasks, multiply_rows_plainly, problem);
        samples[i] = tw_seconds() - start;
    }
    return tw_summarise(samples, PLAIN_PRODUCTS).median;
}

static tw_status record_building(const tw_settings *settings, tw_problem *problem, json_t *run) {
    double samples[BUILD_TRIALS];
    int trials = settings->quick ? 1 : BUILD_TRIALS;
    tw_status status = TW_OK;
    tw_set_threads((int)tw_number_at(run, "threads"));
    double plain = time_plain_product(problem);
    for (int i = 0; i < trials; i++) {
        tw_sparse *matrix = NULL;
        double start = tw_seconds();
        if (status == TW_OK)
            status = tw_sparse_create(&problem->matrix, settings->tuning, &matrix);
        samples[i] = tw_seconds() - start;
        tw_sparse_free(matrix);
    }
    tw_set_threads(settings->threads);
    double building = tw_summarise(samples, trials).median;
    tw_json_set_number(run, "build_seconds", building);
    tw_json_set_number(run, "build_products", building / plain);
    return status;
}

static void record_encoding(const product *p, const tw_sparse_info *info, json_t *run) {
    double threads = tw_number_at(run, "threads"), seconds = tw_number_at(run, "seconds");
    int64_t csr_bytes = (info->rows + 1 + info->entries) * sizeof(int32_t) +
                        info->entries * tw_precision_bytes(info->precision);
    tw_sparse_balance balance;
    tw_sparse_get_balance(p->matrix, &balance);
    tw_json_set_number(run, "flops", 2 * (double)info->entries / seconds);
    tw_json_set_count(run, "bytes", info->bytes);
    tw_json_set_number(run, "size_share", (double)info->bytes / (double)csr_bytes);
    tw_json_set_number(run, "idle_share",
                       threads > 1 && balance.threads > 1 ? balance.idle_share : NAN);
    tw_json_set_number(run, "block_seconds",
                       threads * seconds / (double)info->encodings[TW_ENCODING_AUTO].blocks);
}

static tw_status record(tw_board *board, const tw_contest *contest, const product *p) {
    tw_sparse_info info;
    tw_sparse_describe(p->matrix, &info);
    tw_work work = {1, tw_problem_bytes(p->problem, &info, 1), 2 * (double)info.entries};
    json_t *runs;
    tw_status status =
        tw_problem_record(board, p->problem, contest, p->problem->structure.group, work, &runs);
    for (size_t i = 0; i < json_array_size(runs) && status == TW_OK; i++) {
        tw_record_stock_ratio(contest, json_array_get(runs, i));
        record_encoding(p, &info, json_array_get(runs, i));
        status = record_building(board->settings, p->problem, json_array_get(runs, i));
    }
    return status;
}

static tw_status time_product(tw_board *board, tw_problem *problem) {
    product p = {.problem = problem};
    tw_status status = tw_sparse_create(&problem->matrix, board->settings->tuning, &p.matrix);
    if (status != TW_OK)
        return status;
    tw_contest contest = {.settings = board->settings,
                          .name = problem->input->name.text,
                          .context = &p,
                          .run = multiply,
                          .store = store,
                          .check = check};
    tw_problem_share_vectors(problem, "multiply", problem->x, &contest.job);
    tw_problem_share_matrix(problem, &contest.job);
    enter_peers(&contest, &problem->structure);
    status = tw_contest_run(&contest);
    if (status == TW_OK)
        status = record(board, &contest, &p);
    tw_contest_free(&contest);
    tw_sparse_free(p.matrix);
    return status;
}

static tw_status visit(tw_board *board, const tw_input *input) {
    if (!tw_input_is_selected(board, input, input->name.text))
        return TW_OK;
    return tw_with_problem(board, input, board->settings->precision, time_product);
}

static tw_status run_files(tw_board *board) { return tw_visit_files(board, visit); }
static tw_status run_generated(tw_board *board) { return tw_visit_generated(board, 1, visit); }

static tw_text format_products(double products) { return tw_text_of("%.1f", products); }

static const tw_figure figures[] = {
    {"stock_ratio", "vs stock", tw_format_ratio, .target = 2},
    {.key = "flops", .heading = "GFLOP/s", .format = tw_format_billions},
    {"size_share", "size", tw_text_percent, .target = 0.5, .floor = 1, .lower_is_better = true,
     .ignores_threads = true},
    {"build_products", "build", format_products, .target = 30, .lower_is_better = true},
    {.key = "idle_share", .heading = "idle", .format = tw_text_percent},
    {.key = "block_seconds", .heading = "a block", .format = tw_text_seconds},
    {0}};

const tw_suite tw_files_suite = {
    .name = "files",
    .title = "The product on files (size against CSR; build in CSR products)",
    .target = 2,
    .floor = 1,
    .figures = figures,
    .run = run_files,
};

const tw_suite tw_generated_suite = {
    .name = "generated",
    .title = "The product on generated matrices (size against CSR; build in CSR products)",
    .target = 2,
    .floor = 1.15,
    .figures = figures,
    .run = run_generated,
};
