/* The files that commands read and write, and dense arrays in either precision. */
#ifndef TW_CLI_FILES_H
#define TW_CLI_FILES_H

#include "cli/command.h"
#include "tilewright/io.h"

/* tw_matrix_file_read, with progress on the terminal. "-" is standard input. */
tw_status cli_read_file(const char *path, tw_read_options options, tw_matrix_file *file);

/* Refuses, before any work is done, an output that cannot be written or that is also one of the
 * job's inputs. *path may be null. "-" becomes standard output, and the job's text then moves to
 * standard error. */
tw_status cli_prepare_output(const char **path, cli_job *job);

/* The same check against an input that is not an operand. Either path may be null. */
tw_status cli_check_not_input(const char *output, const char *input);

/* Whether two paths name one file, which need not exist yet. False if either is null. */
bool cli_are_one_file(const char *path, const char *other);

typedef struct cli_dense {
    int64_t rows, cols;
    bool is_vector; /* a .npy file of it has one dimension */
    tw_precision precision;
    void *values; /* column by column; release them with tw_free */
} cli_dense;

/* Filled with zeros. `what` names the file or array, for messages. */
tw_status cli_dense_create(const char *what, int64_t rows, int64_t cols, tw_precision precision,
                           cli_dense *dense);

/* Reads a dense, coordinate or vector file, which must have `rows` rows. */
tw_status cli_dense_read(const char *path, tw_read_options options, int64_t rows, cli_dense *dense);

/* Makes a copy in another precision. Refuses a finite value that would become infinite. */
tw_status cli_dense_convert(const char *what, const cli_dense *from, tw_precision precision,
                            cli_dense *to);

/* Like cli_prepare_output, for a file that cli_dense_write will make. */
tw_status cli_dense_prepare_output(const char **path, cli_job *job);

tw_status cli_dense_write(const char *path, const cli_dense *dense);

void *cli_dense_column(const cli_dense *dense, int64_t col);

/* The leading dimension, which the library wants to be positive even for an empty array. */
int64_t cli_dense_stride(const cli_dense *dense);

/* `at` counts through all the columns. */
double cli_dense_get(const cli_dense *dense, int64_t at);
void cli_dense_set(const cli_dense *dense, int64_t at, double value);

#endif
