/* Checking what callers pass. It is inline, because a 4 x 4 product takes only some 15 ns. */
#ifndef TW_DENSE_ARGUMENTS_H
#define TW_DENSE_ARGUMENTS_H

#include "base/memory.h"
#include "dense/kernels.h"
#include "tilewright/dense.h"

#include <stdatomic.h>

/* Returns from the calling function if a check fails. */
#define TW_REQUIRE(check)                                                                          \
    do {                                                                                           \
        if (__builtin_expect(!(check), 0))                                                         \
            return TW_BAD_INPUT;                                                                   \
    } while (0)

/* Each check sets the message if it fails. */
#define tw_refuse(...) (tw_set_error(__VA_ARGS__), false)

/* For the enumerations, each of which has two values. */
static inline bool tw_is_choice(const char *name, unsigned value) {
    return value < 2 || tw_refuse("%s is %d, which is none of its type's values", name, (int)value);
}

static inline bool tw_is_size(const char *name, int64_t size) {
    return size >= 0 || tw_refuse("%s is %lld, which is negative", name, (long long)size);
}

static inline bool tw_is_given(const char *name, const void *pointer) {
    return pointer || tw_refuse("%s is null", name);
}

/* Whether the matrix `name`, with sides that are not negative, can lie at `data`. */
static inline bool tw_is_matrix(const char *name, bool row_major, int64_t rows, int64_t cols,
                                const void *data, int64_t ld) {
    const int64_t line = row_major ? cols : rows;
    if (ld < line)
        return tw_refuse("ld%s is %lld, but each %s of %s has %lld elements", name, (long long)ld,
                         row_major ? "row" : "column", name, (long long)line);
    return !rows || !cols || tw_is_given(name, data);
}

static inline bool tw_is_output_stride(const char *name, int64_t stride, int64_t batch) {
    return stride || batch < 2 ||
           tw_refuse("%s is 0, so the results would overwrite each other", name);
}

extern __attribute__((visibility("hidden")))
const tw_dense_kernels *_Atomic tw_dense_kernels_in_use[2];
const tw_dense_kernels *tw_select_dense_kernels(tw_precision precision);

/* The kernels for this processor, or null if the precision, the layout or TILEWRIGHT_ISA is wrong.
 */
static inline const tw_dense_kernels *tw_dense_kernels_for(tw_precision precision,
                                                           tw_layout layout) {
    if (!tw_is_choice("precision", precision) || !tw_is_choice("layout", layout))
        return NULL;
    const tw_dense_kernels *kernels =
        atomic_load_explicit(&tw_dense_kernels_in_use[precision], memory_order_relaxed);
    return kernels ? kernels : tw_select_dense_kernels(precision);
}

static inline tw_view tw_view_of(const void *data, int64_t ld, bool row_major) {
    return (tw_view){data, row_major ? ld : 1, row_major ? 1 : ld};
}

/* The address `count` elements further on. */
static inline void *tw_advance(const void *data, tw_precision precision, int64_t count) {
    return data ? (char *)data + count * (int64_t)tw_precision_bytes(precision) : NULL;
}

#endif
