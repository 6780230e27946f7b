#include "cli/files.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "report/progress.h"
#include "report/text.h"
#include "tilewright/machine.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char STANDARD_OUTPUT[] = "/dev/stdout";

static bool show_reading(void *path, double share) {
    if (tw_progress_due())
        tw_progress_show("Reading %3.0f%%  %s", 100 * share, (const char *)path);
    return true;
}

tw_status cli_read_file(const char *path, tw_read_options options, tw_matrix_file *file) {
    options.progress = show_reading;
    options.context = (void *)path;
    return tw_matrix_file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &options, file);
}

static tw_status refuse_output(const char *path, int cause) {
    return tw_fail(TW_IO_ERROR, "%s: cannot write it: %s", path, strerror(cause));
}

static tw_status check_folder_of(const char *path) {
    char copy[PATH_MAX];
    if (snprintf(copy, sizeof copy, "%s", path) >= PATH_MAX)
        return refuse_output(path, ENAMETOOLONG);
    return access(dirname(copy), W_OK) == 0 ? TW_OK : refuse_output(path, errno);
}

static bool is_same_file(const char *path, const struct stat *file) {
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool stat_folder_of(const char *path, struct stat *folder) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return stat(dirname(copy), folder) == 0;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool cli_are_one_file(const char *path, const char *other) {
    struct stat a, b;
    if (!path || !other)
        return false;
    if (stat(path, &a) == 0)
        return is_same_file(other, &a);
    return strcmp(last_part(path), last_part(other)) == 0 && stat_folder_of(path, &a) &&
           stat_folder_of(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

tw_status cli_check_not_input(const char *output, const char *input) {
    if (cli_are_one_file(input, output))
        return tw_fail(TW_BAD_INPUT, "%s is an input too; give the output another name", output);
    return TW_OK;
}

static tw_status give_up_standard_output(cli_job *job) {
    job->text = stderr;
    return job->json ? tw_fail(TW_BAD_INPUT, "standard output cannot take both a file and --json")
                     : TW_OK;
}

tw_status cli_prepare_output(const char **path, cli_job *job) {
    if (!*path)
        return TW_OK;
    if (strcmp(*path, "-") == 0)
        *path = STANDARD_OUTPUT;
    struct stat output;
    if (stat(*path, &output) != 0)
        return errno == ENOENT ? check_folder_of(*path) : refuse_output(*path, errno);
    if (S_ISDIR(output.st_mode))
        return refuse_output(*path, EISDIR);
    for (int i = 0; i < job->operand_count && S_ISREG(output.st_mode); i++)
        if (cli_check_not_input(*path, job->operands[i]) != TW_OK)
            return TW_BAD_INPUT;
    if (!S_ISCHR(output.st_mode) && is_same_file(STANDARD_OUTPUT, &output))
        return give_up_standard_output(job);
    return access(*path, W_OK) == 0 ? TW_OK : refuse_output(*path, errno);
}

/* The system may grant more than it has, and then kill the process for using it. */
static tw_status check_memory(const char *what, int64_t rows, int64_t cols, double bytes) {
    tw_machine machine;
    tw_status status = tw_machine_describe(&machine);
    if (status != TW_OK || machine.memory_bytes <= 0 || bytes <= (double)machine.memory_bytes)
        return status;
    return tw_fail(TW_BAD_INPUT, "%s: %s x %s needs more than this machine's %s of memory", what,
                   tw_text_count(rows).text, tw_text_count(cols).text,
                   tw_text_bytes(machine.memory_bytes).text);
}

tw_status cli_dense_create(const char *what, int64_t rows, int64_t cols, tw_precision precision,
                           cli_dense *dense) {
    *dense = (cli_dense){.rows = rows, .cols = cols, .precision = precision};
    size_t element_bytes = tw_precision_bytes(precision);
    tw_status status =
        check_memory(what, rows, cols, (double)rows * (double)cols * (double)element_bytes);
    if (status != TW_OK)
        return status;
    dense->values = tw_allocate_zeroed(rows * cols, element_bytes);
    return dense->values ? TW_OK : tw_fail_memory(what);
}

static tw_status take_values(const char *path, tw_matrix_file *file, cli_dense *dense) {
    if (file->is_dense) {
        *dense = (cli_dense){.rows = file->rows, .cols = file->cols, .values = file->dense};
        file->dense = NULL;
        return TW_OK;
    }
    tw_status status = cli_dense_create(path, file->rows, file->cols, TW_DOUBLE, dense);
    const int32_t *rows = file->sparse.row_index, *cols = file->sparse.col_index;
    const double *values = file->sparse.values;
    double *column_major = dense->values;
    for (int64_t at = 0; status == TW_OK && at < file->sparse.entries; at++)
        column_major[cols[at] * file->rows + rows[at]] += values[at];
    return status;
}

tw_status cli_dense_read(const char *path, tw_read_options options, int64_t rows,
                         cli_dense *dense) {
    tw_matrix_file file;
    tw_status status = cli_read_file(path, options, &file);
    if (status != TW_OK)
        return status;
    if (file.rows == rows)
        status = take_values(path, &file, dense);
    else
        status = tw_fail(TW_BAD_INPUT, "%s is %s x %s, but it must have %s to fit the matrix", path,
                         tw_text_count(file.rows).text, tw_text_count(file.cols).text,
                         tw_text_counted(rows, "row", "rows").text);
    dense->is_vector = file.is_vector;
    tw_matrix_file_free(&file);
    return status;
}

tw_status cli_dense_convert(const char *what, const cli_dense *from, tw_precision precision,
                            cli_dense *to) {
    tw_status status = cli_dense_create(what, from->rows, from->cols, precision, to);
    to->is_vector = from->is_vector;
    double largest = 0;
    for (int64_t at = 0; status == TW_OK && at < from->rows * from->cols; at++) {
        double value = cli_dense_get(from, at);
        cli_dense_set(to, at, value);
        if (isfinite(value) && !isfinite(cli_dense_get(to, at)))
            status = tw_fail(TW_BAD_INPUT, "%s: %g is too large for single precision", what, value);
        largest = fmax(largest, fabs(value));
    }
    if (status == TW_OK && precision == TW_SINGLE && largest > 0 && (float)largest == 0)
        return tw_fail(TW_BAD_INPUT,
                       "%s: every value is too small for single precision; the largest is %g", what,
                       largest);
    return status;
}

tw_status cli_dense_prepare_output(const char **path, cli_job *job) {
    if (*path && fnmatch("*.npz", *path, FNM_CASEFOLD) == 0)
        return tw_fail(TW_BAD_INPUT, "%s: .npz cannot be written; end the name in .npy", *path);
    return cli_prepare_output(path, job);
}

tw_status cli_dense_write(const char *path, const cli_dense *dense) {
    if (strcmp(path, STANDARD_OUTPUT) == 0)
        tw_progress_clear();
    else
        tw_progress_show("Writing %s", path);
    return tw_matrix_file_write_array(path, dense->precision, dense->rows, dense->cols,
                                      dense->is_vector, dense->values);
}

void *cli_dense_column(const cli_dense *dense, int64_t col) {
    return (char *)dense->values + col * dense->rows * tw_precision_bytes(dense->precision);
}

int64_t cli_dense_stride(const cli_dense *dense) { return tw_max(dense->rows, 1); }

double cli_dense_get(const cli_dense *dense, int64_t at) {
    return dense->precision == TW_SINGLE ? ((const float *)dense->values)[at]
                                         : ((const double *)dense->values)[at];
}

void cli_dense_set(const cli_dense *dense, int64_t at, double value) {
    if (dense->precision == TW_SINGLE)
        ((float *)dense->values)[at] = (float)value;
    else
        ((double *)dense->values)[at] = value;
}
