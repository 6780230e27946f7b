/* Elements of an array whose precision is known only at run time. */
#ifndef TW_BASE_REAL_H
#define TW_BASE_REAL_H

#include "tilewright/base.h"

static inline double tw_load_real(const void *array, tw_precision precision, int64_t at) {
    return precision == TW_SINGLE ? ((const float *)array)[at] : ((const double *)array)[at];
}

static inline void tw_store_real(void *array, tw_precision precision, int64_t at, double value) {
    if (precision == TW_SINGLE)
        ((float *)array)[at] = (float)value;
    else
        ((double *)array)[at] = value;
}

#endif
