/* The types of a .npy file's elements, and their conversion to doubles. */
#ifndef TW_IO_NPY_TYPES_H
#define TW_IO_NPY_TYPES_H

#include "io/text.h"

#define TW_NPY_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

typedef struct tw_npy_type {
    int bytes;
    bool swapped; /* the byte order is not this machine's */
    void (*widen)(const void *stored, int64_t count, double *values);
} tw_npy_type;

/* From NumPy's name for it, such as "<f8". Explains why any other than a real one is refused. */
tw_status tw_npy_find_type(tw_span name, tw_npy_type *type);

/* Gives the nearest doubles. `stored` must be aligned, and may be changed. */
void tw_npy_convert(const tw_npy_type *type, void *stored, int64_t count, double *values);

#endif
