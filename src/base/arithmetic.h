/* Small integer helpers. */
#ifndef TW_BASE_ARITHMETIC_H
#define TW_BASE_ARITHMETIC_H

#include <stdint.h>

static inline int64_t tw_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t tw_max(int64_t a, int64_t b) { return a > b ? a : b; }

static inline int64_t tw_clamp(int64_t value, int64_t low, int64_t high) {
    return tw_min(tw_max(value, low), high);
}

static inline int64_t tw_divide_up(int64_t value, int64_t unit) {
    return (value + unit - 1) / unit;
}

static inline int64_t tw_round_up(int64_t value, int64_t unit) {
    return tw_divide_up(value, unit) * unit;
}

#endif
