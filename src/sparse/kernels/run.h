/* What the kernels of all encodings share. */
#ifndef TW_SPARSE_KERNELS_RUN_H
#define TW_SPARSE_KERNELS_RUN_H

#include "simd/simd.h"
#include "sparse/kernels.h"

#define REAL_PRECISION (TW_REAL_BYTES == 4 ? TW_SINGLE : TW_DOUBLE)

enum { LINE_LANES = TW_LINE_BYTES / TW_REAL_BYTES, LINE_VECS = TW_LINE_BYTES / VEC_BYTES };

typedef struct operands {
    const tw_panel *panel;
    const tw_run *end; /* of the runs to do */
    const uint16_t *indices;
    const real *values;
    const real *x;
    real *y;
    int64_t first_row;
    real alpha;
    bool overwrite; /* y is to be set, not added to; see tw_panel's covering_runs */
    bool *met_nan;
} operands;

/* y += alpha * (the entries) * x, for the run and those after it that have its encoding and form.
 * Returns the first run that has not. */
typedef const tw_run *run_kernel(const tw_run *run, const operands *in);

/* Each encoding has a table of kernels, indexed by form. */
extern run_kernel *const TW_VARIANT(tw_slice_kernels)[];
extern run_kernel *const TW_VARIANT(tw_diagonal_kernels)[];
extern run_kernel *const TW_VARIANT(tw_block_kernels)[];
extern run_kernel *const TW_VARIANT(tw_bitmap_kernels)[];

void TW_VARIANT(tw_multiply_row_major)(const tw_panel *panel, int32_t begin, int32_t end,
                                       const tw_row_major *in);

/* Defines the run_kernel `body_number` from `body`, an inline function for one run, with its form
 * as a constant. */
#define SPECIALISE(body, number)                                                                   \
    static const tw_run *body##_##number(const tw_run *run, const operands *given) {               \
        const operands in = *given;                                                                \
        const int encoding = run->encoding;                                                        \
        do                                                                                         \
            body(run, &in, number);                                                                \
        while (++run < in.end && run->form == (number) && run->encoding == encoding);              \
        return run;                                                                                \
    }
#define SPECIALISED(body, number) body##_##number,

// clang-format off
#define TEN_FORMS(apply, body, tens)                                                               \
    apply(body, tens##0) apply(body, tens##1) apply(body, tens##2) apply(body, tens##3)            \
    apply(body, tens##4) apply(body, tens##5) apply(body, tens##6) apply(body, tens##7)            \
    apply(body, tens##8) apply(body, tens##9)
#define FORMS_TO_23(apply, body)                                                                   \
    TEN_FORMS(apply, body, ) TEN_FORMS(apply, body, 1)                                             \
    apply(body, 20) apply(body, 21) apply(body, 22) apply(body, 23)
#define FORMS_TO_59(apply, body)                                                                   \
    TEN_FORMS(apply, body, ) TEN_FORMS(apply, body, 1) TEN_FORMS(apply, body, 2)                   \
    TEN_FORMS(apply, body, 3) TEN_FORMS(apply, body, 4) TEN_FORMS(apply, body, 5)
// clang-format on

/* Kernels multiply holes like values, which is right unless one meets an Inf or NaN in x. So a unit
 * whose sums come out as NaN, or whose mirrored images would be scaled by an x that is not finite,
 * is done by a plain loop over its entries instead. */
typedef enum unit_parts { SUMS_ONLY, SUMS_AND_IMAGES } unit_parts;

__attribute__((cold)) void TW_VARIANT(tw_multiply_plainly)(const tw_run *run, int64_t unit,
                                                           const operands *in, unit_parts parts);

/* Hands over a copy, so that the kernel's own operands can stay in registers. */
TW_INLINE void multiply_plainly(const tw_run *run, int64_t unit, const operands *in,
                                unit_parts parts) {
    const operands copy = *in;
    TW_VARIANT(tw_multiply_plainly)(run, unit, &copy, parts);
}

/* From the sum of some numbers; also true if they are so large that it overflows. */
TW_INLINE bool may_be_nonfinite(vec sum) { return vec_any_nan(sum * 0); }

TW_INLINE vec sum_of(const vec *vectors, int count) {
    vec sum = vectors[0];
    TW_UNROLL
    for (int i = 1; i < count; i += 2)
        sum += i + 1 < count ? vectors[i] + vectors[i + 1] : vectors[i];
    return sum;
}

/* y += alpha * sums, or y = alpha * sums. */
TW_INLINE void add_line(real *y, vec alpha, const vec *sums, bool overwrite) {
    if (overwrite) {
        TW_UNROLL
        for (int64_t i = 0; i < LINE_VECS; i++)
            vec_store(y + i * VEC_LANES, alpha * sums[i]);
        return;
    }
    TW_UNROLL
    for (int64_t i = 0; i < LINE_VECS; i++)
        vec_store(y + i * VEC_LANES, vec_fma(alpha, sums[i], vec_load(y + i * VEC_LANES)));
}

/* The processor's own prefetcher falls behind in kernels that gather or store much. */
TW_INLINE void read_ahead(const real *values) { __builtin_prefetch((const char *)values + 4096); }
TW_INLINE void read_words_ahead(const uint16_t *words) { __builtin_prefetch(words + 512); }

/* Keeps a sum of pointer and offset in a register. The compiler otherwise adds it up again for
 * each access. */
TW_INLINE real *opaque(const real *pointer) {
    __asm__("" : "+r"(pointer));
    return (real *)pointer;
}

#endif
