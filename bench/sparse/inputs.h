/* The matrices that the suites run on: files and generated ones. */
#ifndef TW_BENCH_SPARSE_INPUTS_H
#define TW_BENCH_SPARSE_INPUTS_H

#include "harness/record.h"
#include "matrices/generate.h"

typedef struct tw_input {
    tw_text name;
    const char *half;              /* "half-a" and "half-b" in turn: tune on one, report on both */
    const char *path;              /* of a file, or else ... */
    const tw_generator *generator; /* ... with the entries to ask of it */
    int64_t entries;
    bool is_in_folder; /* a file that cannot be used is then skipped, and not refused */
} tw_input;

typedef tw_status tw_input_visitor(tw_board *board, const tw_input *input);

/* Both visit every input, selected or not, until a visit fails. */
tw_status tw_visit_files(tw_board *board, tw_input_visitor *visit);
/* Each gets the benchmark's size over `divisor`. */
tw_status tw_visit_generated(tw_board *board, int divisor, tw_input_visitor *visit);

/* Whether the settings select the input, or this one of its cases. */
bool tw_input_is_selected(const tw_board *board, const tw_input *input, const char *case_name);

/* Gives CSR in the form that tw_generate does, but in `precision`; free it likewise. An input that
 * is skipped is recorded as such, and gives TW_OK and no entries. */
tw_status tw_input_load(tw_board *board, const tw_input *input, tw_precision precision,
                        tw_sparse_arrays *matrix);

#endif
