/* From a Matrix Market file, which the system has cached, to its entries in memory. */
#include "report/progress.h"
#include "sparse/problem.h"
#include "sparse/suites.h"
#include "tilewright/io.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Long values, and a file of little but indices. */
static const char generated[] = "mesh-flow,graph";

typedef struct reading {
    tw_problem *problem;
    const char *path;
    tw_matrix_file file;
} reading;

static tw_status read_once(void *context) {
    reading *r = context;
    tw_matrix_file_free(&r->file);
    return tw_matrix_file_read(r->path, NULL, &r->file);
}

/* What was read is checked through its product with x, which no order of entries changes. */
static tw_status store(void *context, int64_t *steps) {
    const reading *r = context;
    const tw_sparse_arrays *a = &r->file.sparse;
    const int32_t *rows = a->row_index, *columns = a->col_index;
    const double *values = a->values, *x = r->problem->x;
    double *y = memset(r->problem->result, 0, a->rows * sizeof *y);
    for (int64_t i = 0; i < a->entries; i++)
        y[rows[i]] += values[i] * x[columns[i]];
    *steps = 0;
    return TW_OK;
}

static tw_status check(void *context) {
    return tw_problem_check_product(((const reading *)context)->problem);
}

static tw_status time_file(tw_board *board, tw_problem *problem, const char *path) {
    reading r = {.problem = problem, .path = path};
    tw_contest contest = {.settings = board->settings,
                          .name = basename(path),
                          .context = &r,
                          .run = read_once,
                          .store = store,
                          .check = check};
    tw_problem_share_vectors(problem, "read", problem->x, &contest.job);
    tw_job_add(&contest.job, "path=%s", path);
    tw_contest_enter(&contest, "scipy", "mmread", true);
    tw_status status = tw_contest_run(&contest);
    struct stat file = {0};
    stat(path, &file);
    int64_t entry_bytes = 2 * sizeof(int32_t) + sizeof(double);
    tw_work work = {1, file.st_size + problem->matrix.entries * entry_bytes, 0};
    const char *group = tw_is_selected("*.gz", path) ? "gzipped" : "plain";
    json_t *runs;
    if (status == TW_OK)
        status = tw_problem_record(board, problem, &contest, group, work, &runs);
    tw_contest_free(&contest);
    tw_matrix_file_free(&r.file);
    return status;
}

static tw_status time_given(tw_board *board, tw_problem *problem) {
    return time_file(board, problem, problem->input->path);
}

static tw_status time_written(tw_board *board, tw_problem *problem) {
    char folder[PATH_MAX], path[PATH_MAX + sizeof(tw_text) + sizeof "/.mtx.gz"];
    const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
    snprintf(folder, sizeof folder, "%s/tilewright-XXXXXX", parent);
    if (!mkdtemp(folder))
        return tw_fail(TW_IO_ERROR, "cannot make a folder in %s: %s", parent, strerror(errno));
    tw_status status = TW_OK;
    for (int gzipped = 0; gzipped <= 1 && status == TW_OK; gzipped++) {
        snprintf(path, sizeof path, "%s/%s.mtx%s", folder, problem->input->name.text,
                 gzipped ? ".gz" : "");
        tw_progress_show("Writing %s", path);
        status = tw_matrix_file_write_sparse(path, &problem->matrix);
        if (status == TW_OK)
            status = time_file(board, problem, path);
        unlink(path);
    }
    rmdir(folder);
    return status;
}

static tw_status visit(tw_board *board, const tw_input *input) {
    if (!tw_input_is_selected(board, input, input->name.text))
        return TW_OK;
    if (!input->path)
        return tw_is_selected(generated, input->name.text)
                   ? tw_with_problem(board, input, TW_DOUBLE, time_written)
                   : TW_OK;
    if (tw_is_selected("*.mtx,*.mtx.gz", input->path))
        return tw_with_problem(board, input, TW_DOUBLE, time_given);
    tw_record_skip(board, input->name.text, "SciPy reads only .mtx and .mtx.gz");
    return TW_OK;
}

static tw_status run(tw_board *board) {
    tw_status status = tw_visit_files(board, visit);
    return status == TW_OK ? tw_visit_generated(board, 8, visit) : status;
}

const tw_suite tw_reading_suite = {
    .name = "reading",
    .title = "Reading Matrix Market",
    .target = 1,
    .run = run,
};
