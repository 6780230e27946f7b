/* The matrix A of a command: from a file to the form that the kernels take, and its summary. */
#ifndef TW_CLI_MATRIX_H
#define TW_CLI_MATRIX_H

#include "cli/files.h"
#include "report/table.h"

/* The options that say how to build it. */
typedef struct cli_matrix_settings {
    int precision; /* tw_precision */
    int encoding;  /* tw_encoding */
} cli_matrix_settings;

cli_choice_name cli_precision_name, cli_encoding_name;

#define CLI_PRECISION_OPTION(settings)                                                             \
    "precision", 0, "NAME", "of values and arithmetic (default: double)",                          \
        .choice = &(settings).precision, .choice_name = cli_precision_name
#define CLI_ENCODING_OPTION(settings)                                                              \
    "encoding", 0, "NAME", "of the tiles (default: auto, the fastest mix)",                        \
        .choice = &(settings).encoding, .choice_name = cli_encoding_name

/* Starts as all zeros. */
typedef struct cli_matrix {
    const char *name;
    /* It goes to the dense kernels, and has no tiles. The arrays then have no indices either: their
     * values are the file's, column by column. */
    bool is_dense;
    bool is_transposed;
    tw_sparse_arrays given;  /* in double precision, as read or generated */
    tw_sparse_arrays arrays; /* the same in the chosen precision, once built */
    tw_sparse *tiled;
    tw_sparse *unrounded; /* see cli_matrix_keep_unrounded */
    tw_sparse_info info;
    double read_seconds, build_seconds;

    /* What the arrays point into. */
    tw_matrix_file file;
    int32_t *dense_places;
    cli_dense single_values;
} cli_matrix;

/* Sets `name` and `given`, which is COO. Unless a dense file may stay dense, each of its elements
 * becomes an entry. */
tw_status cli_matrix_read(const char *path, tw_read_options options, bool may_stay_dense,
                          cli_matrix *matrix);

/* Before building, so that only the matrix that is needed gets encoded. */
void cli_matrix_transpose(cli_matrix *matrix);

tw_status cli_matrix_build(const cli_matrix_settings *settings, cli_matrix *matrix);

/* Lets a matrix that was built in single precision also multiply doubles, as it was given. */
tw_status cli_matrix_keep_unrounded(cli_matrix *matrix);

/* Y = A X, in the precision of X and Y. */
tw_status cli_matrix_multiply(const cli_matrix *a, const cli_dense *x, const cli_dense *y);

/* Frees `given` and `arrays` early, to make room, if there are tiles to take their place. */
void cli_matrix_drop_arrays(cli_matrix *matrix);
void cli_matrix_free(cli_matrix *matrix);

/* The summary of a built matrix, as JSON keys and as rows of a table. */
void cli_matrix_record(const cli_matrix *matrix, json_t *result);
void cli_matrix_add_rows(const cli_matrix *matrix, tw_table *table);

/* The row that sets the `seconds` of some `work` ("solving") beside the matrix's own times. Its
 * `origin` is "reading" or "generating". */
void cli_matrix_add_time(const cli_matrix *matrix, double seconds, const char *work,
                         const char *origin, tw_table *table);

#endif
