/* Seeded matrices of every structure that an encoding looks for, and a plain loop to check with.
 *
 * Values and vectors are small integers, so every order of summation gives the same exact result in
 * both precisions, and a product can be compared with ==. */
#ifndef TW_TESTS_SPARSE_SAMPLES_H
#define TW_TESTS_SPARSE_SAMPLES_H

#include "testing.h"

typedef enum structure { RANDOM, BANDED, NODES, SKEWED_ROWS, STRUCTURE_COUNT } structure;

typedef struct recipe {
    structure structure;
    int32_t rows, cols;
    int per_row;
    int distinct;   /* values are drawn from this many integers, which include 0 if more than 2 */
    bool symmetric; /* needs rows == cols */
    bool flawless;  /* no entry of a band or a block is missing */
    tw_precision precision;
    uint64_t seed;
} recipe;

/* Unsorted COO, which may have duplicates. */
typedef struct sample {
    tw_sparse_arrays arrays;
    int32_t *rows, *cols;
    void *values;
    int64_t capacity;
} sample;

sample sample_make(recipe r);
void sample_free(sample *s);
recipe recipe_random(uint64_t seed);
tw_sparse_options options_random(uint64_t seed);

/* Exactly `length` reals, so that the sanitizer sees any access past them. */
void *vector_make(tw_precision precision, int64_t length, uint64_t seed);

/* y = alpha * op(A) * x + beta * y by a plain loop over the entries. */
void plain_product(const tw_sparse_arrays *coo, tw_transpose transpose, double alpha, const void *x,
                   double beta, void *y);

/* Equal, with NaN equal to NaN. */
void assert_vectors_equal(tw_precision precision, int64_t length, const void *got,
                          const void *expected, uint64_t seed);

/* Both the product and the transposed one match the plain loop. */
void assert_products_match(const tw_sparse *matrix, const tw_sparse_arrays *coo, uint64_t seed);

tw_sparse *matrix_make(const sample *s, tw_sparse_options options);
tw_sparse_info info_of(const tw_sparse *matrix);

#endif
