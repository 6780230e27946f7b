/* Seeded test matrices of any size.
 *
 *     tw_sparse_arrays a;
 *     tw_generate("mesh", 1000000, 1, &a);
 *     ...
 *     tw_generated_free(&a);
 */
#ifndef TW_BENCH_MATRICES_GENERATE_H
#define TW_BENCH_MATRICES_GENERATE_H

#include "tilewright/sparse.h"

/* The upper limit keeps row starts within 32 bits, which is all that most peers take. */
enum { TW_MIN_GENERATED_ENTRIES = 1000, TW_MAX_GENERATED_ENTRIES = 1000000000 };

typedef struct tw_generator {
    const char *name;
    const char *description;
    bool positive_definite; /* and symmetric */
    tw_status (*make)(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix);
} tw_generator;

/* Ends with a null name. */
extern const tw_generator tw_generators[];

/* Makes a square matrix of about `entries` entries, as CSR with 32-bit indices, base 0, sorted
 * columns and double values. The same arguments give the same matrix. */
tw_status tw_generate(const char *name, int64_t entries, uint64_t seed, tw_sparse_arrays *matrix);

void tw_generated_free(tw_sparse_arrays *matrix);

#endif
