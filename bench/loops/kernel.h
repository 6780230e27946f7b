/* A kernel is a C file with a function of the file's name. Comments in it say how to call that:
 *
 *     // sizes: n=200 g->nx=64 STEPS=10
 *     // large: n=4000 g->nx=900 STEPS=30
 *     // reuse: depth
 *     // call: n, &(struct grid){nx}, ARRAY(double, n * nx)
 *     // static: float a b
 */
#ifndef TW_BENCH_LOOPS_KERNEL_H
#define TW_BENCH_LOOPS_KERNEL_H

#include "base/random.h"
#include "base/status.h"
#include "report/text.h"

enum { TW_MAX_KERNEL_SIZES = 8, TW_MAX_KERNEL_NAME = 64 };

typedef struct tw_kernel_size {
    char name[TW_MAX_KERNEL_NAME]; /* as the function spells it */
    int64_t value;
} tw_kernel_size;

/* At one set of sizes. A copy shares the path and the text. */
typedef struct tw_kernel {
    char function[TW_MAX_KERNEL_NAME];
    const char *path; /* null for one of the corpus */
    const char *text;
    int size_count;
    tw_kernel_size sizes[TW_MAX_KERNEL_SIZES];
} tw_kernel;

/* Takes the sizes of the first `sizes` line, and checks the others. */
tw_status tw_kernel_from_text(const char *file_name, const char *text, tw_kernel *kernel);

/* Takes those of another line, counted from 0. False if there is no such line. */
bool tw_kernel_use_listed_sizes(tw_kernel *kernel, int index);

/* Takes those of the `large` line, if there is one. */
void tw_kernel_use_large_sizes(tw_kernel *kernel);

/* True unless its `reuse` line says "none". */
bool tw_kernel_has_reuse(const tw_kernel *kernel);

/* Changes sizes as in "/n=100/nx=30". */
tw_status tw_kernel_resize(tw_kernel *kernel, const char *changes);

/* "gemm_dot/n=150/m=210/p=330" */
tw_text tw_kernel_name(const tw_kernel *kernel);

/* Moves *at to what follows the next "// KEY:" that starts a line, and gives the length of that. */
bool tw_next_directive(const char **at, const char *key, int *length);

/* "nx" for "g->nx": its name in the call and on the command line. */
const char *tw_size_variable(const tw_kernel_size *size);

/* Sizes in capitals are macros. Fills in a "-DNAME=VALUE" for each, and returns their number. */
bool tw_size_is_macro(const tw_kernel_size *size);
int tw_kernel_macros(const tw_kernel *kernel, tw_text flags[TW_MAX_KERNEL_SIZES]);

static inline uint64_t tw_hash_text(uint64_t hash, const char *text) {
    while (*text)
        hash = tw_mix(hash + (unsigned char)*text++);
    return hash;
}

#endif
