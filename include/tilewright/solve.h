/* Solving A x = b: sparse systems first, then dense ones. */
#ifndef TILEWRIGHT_SOLVE_H
#define TILEWRIGHT_SOLVE_H

#include "sparse.h"

typedef enum tw_method {
    TW_METHOD_AUTO = 0, /* starts cheap, and moves to a stronger method when progress stalls */
    TW_METHOD_CG,
    TW_METHOD_MINRES,
    TW_METHOD_BICGSTAB,
    TW_METHOD_GMRES,
    TW_METHOD_DIRECT, /* SuperLU */
    TW_METHOD_COUNT
} tw_method;

typedef enum tw_preconditioner {
    TW_PRECONDITIONER_AUTO = 0,
    TW_PRECONDITIONER_NONE,
    TW_PRECONDITIONER_JACOBI,
    TW_PRECONDITIONER_IC,   /* incomplete Cholesky */
    TW_PRECONDITIONER_ILU,  /* incomplete LU */
    TW_PRECONDITIONER_USER, /* the `precondition` callback */
    TW_PRECONDITIONER_COUNT
} tw_preconditioner;

/* One method's try at the system. */
typedef struct tw_attempt {
    tw_method method;
    tw_preconditioner preconditioner;
    int64_t iterations;
    double residual; /* ||b - A x|| / ||b||: estimated during the attempt, recomputed at its end */
    double seconds;
    const char *outcome; /* "converged", "stalled", ...; null while the attempt runs */
} tw_attempt;

/* All zeros, or a null pointer, gives the defaults. */
typedef struct tw_solve_options {
    tw_method method;
    tw_preconditioner preconditioner;
    double tolerance;       /* on ||b - A x|| / ||b||; default 1e-8, or 1e-5 in single precision */
    int64_t max_iterations; /* over all attempts */
    int restart;            /* of GMRES */
    bool start_from_x;      /* x holds a first guess; otherwise it is not read */
    /* Called on the caller's thread after each iteration; returning false cancels the solve. */
    bool (*progress)(void *context, const tw_attempt *attempt);
    /* z = M^-1 r, in the matrix's precision; returning false cancels the solve. */
    bool (*precondition)(void *context, const void *r, void *z);
    void *context;
} tw_solve_options;

enum { TW_MAX_ATTEMPTS = 8, TW_MAX_RESTART = 10000 };

typedef struct tw_solve_report {
    tw_method method; /* that gave x */
    tw_preconditioner preconditioner;
    int64_t iterations; /* over all attempts */
    double residual;    /* ||b - A x|| / ||b||, recomputed from x */
    double seconds;
    int attempt_count;
    tw_attempt attempts[TW_MAX_ATTEMPTS];
} tw_solve_report;

/* Solves A x = b, with b and x in the matrix's precision. TW_OK means that the recomputed residual
 * meets the tolerance. After TW_NOT_CONVERGED, TW_SINGULAR or TW_CANCELLED, x is the best vector
 * found and the report is filled in. NaN and Inf in A or b are refused. `report` may be null. */
TW_API tw_status tw_sparse_solve(const tw_sparse *a, const void *b, void *x,
                                 const tw_solve_options *options, tw_solve_report *report);

/* The same, straight from the caller's arrays. This is the faster way to solve once: it builds the
 * tiled matrix only if the first iterations show that enough products will follow. */
TW_API tw_status tw_sparse_solve_arrays(const tw_sparse_arrays *a, const void *b, void *x,
                                        const tw_solve_options *options, tw_solve_report *report);

/* "auto", "cg", "minres", "bicgstab", "gmres" or "direct". */
TW_API const char *tw_method_name(tw_method method);

/* "auto", "none", "jacobi", "ic", "ilu" or "user". */
TW_API const char *tw_preconditioner_name(tw_preconditioner preconditioner);

typedef struct tw_dense_solve_report {
    tw_precision factored_in; /* the precision of the factors that gave X */
    int refinements;          /* steps taken with single-precision factors, used or not */
    /* Why single-precision factors were tried and given up: "overflow", "zero pivot", "stalled" or
     * "ill-conditioned". Otherwise null. */
    const char *fallback;
    double reciprocal_condition; /* estimated, in the 1-norm */
    /* The largest ||b - A x|| / (||A|| ||x|| + ||b||) of any column, in the 1-norm. */
    double backward_error;
    int64_t zero_pivot; /* the first, counting from 1; 0 for none */
    double seconds;
} tw_dense_solve_report;

/* Solves A X = B for a dense n x n A and an n x count B, both left unchanged. X may be B itself.
 *
 * A large system in double precision is factored in single precision, and X is refined until its
 * backward error is as small as double-precision factors would leave it, in every row. If that
 * cannot be reached, A is factored again in double precision.
 *
 * TW_SINGULAR means a zero pivot, or a reciprocal condition below the precision's epsilon; the
 * message says which. NaN and Inf in A or B are
 * refused, and so is an X that would overflow. After a failure X is as it was. `report` may be
 * null, which makes a small solve faster. */
TW_API tw_status tw_dense_solve(tw_precision precision, tw_layout layout, int64_t n, int64_t count,
                                const void *a, int64_t lda, const void *b, int64_t ldb, void *x,
                                int64_t ldx, tw_dense_solve_report *report);

/* The same for `batch` systems, whose matrices start a stride (in elements) after one another.
 * A stride of 0 uses one A or one B for all. Each system is solved whatever becomes of the others.
 * The result and the message are those of the first that failed. `statuses` may be null, or else
 * gets the status of each. */
TW_API tw_status tw_dense_solve_batch(tw_precision precision, tw_layout layout, int64_t n,
                                      int64_t count, const void *a, int64_t lda, int64_t stride_a,
                                      const void *b, int64_t ldb, int64_t stride_b, void *x,
                                      int64_t ldx, int64_t stride_x, int64_t batch,
                                      tw_status *statuses);

#endif
