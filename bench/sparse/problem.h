/* A matrix with a random x and y = A x from a plain loop: what every suite checks against. */
#ifndef TW_BENCH_SPARSE_PROBLEM_H
#define TW_BENCH_SPARSE_PROBLEM_H

#include "sparse/inputs.h"
#include "sparse/structure.h"

typedef struct tw_problem {
    const tw_input *input;
    tw_sparse_arrays matrix;
    tw_structure structure;
    void *x, *y;   /* in the matrix's precision, as the next two are */
    void *own;     /* for our library to write its result to */
    void *result;  /* the current job's output */
    double *slack; /* how far rounding can take each element from y */
} tw_problem;

typedef tw_status tw_problem_user(tw_board *board, tw_problem *problem);

/* Loads the input and hands it to `use`, unless it is skipped. */
tw_status tw_with_problem(tw_board *board, const tw_input *input, tw_precision precision,
                          tw_problem_user *use);

/* Tells the workers the task, the `vector` that they are given, and where to put the result. */
void tw_problem_share_vectors(tw_problem *problem, const char *task, const void *vector,
                              tw_job *job);
void tw_problem_share_matrix(const tw_problem *problem, tw_job *job);

/* Copies our own result to the job's output. */
void tw_problem_store(const tw_problem *problem);

/* Is the result A x? */
tw_status tw_problem_check_product(const tw_problem *problem);

/* Is ||y - A result|| at most `tolerance` times ||y||? */
tw_status tw_problem_check_solution(const tw_problem *problem, double tolerance);

/* Of our matrix and of that many vectors of each side. */
int64_t tw_problem_bytes(const tw_problem *problem, const tw_sparse_info *info, int vectors);

/* Records the contest in the input's half and in `group`, with the matrix's shape. */
tw_status tw_problem_record(tw_board *board, const tw_problem *problem, const tw_contest *contest,
                            const char *group, tw_work work, json_t **runs);

#endif
