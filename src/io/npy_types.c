#include "io/npy_types.h"

#include "io/entries.h"

#include <math.h>
#include <string.h>

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size =
        exponent == 0 ? fraction * 0x1p-24 : (1024 + fraction) * 0x1p-25 * (1U << exponent);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double from_flag(uint8_t byte) { return byte != 0; }

#define DEFINE_WIDEN(name, type, conversion)                                                       \
    static void name(const void *stored, int64_t count, double *values) {                          \
        for (int64_t k = 0; k < count; k++)                                                        \
            values[k] = conversion(((const type *)stored)[k]);                                     \
    }

DEFINE_WIDEN(widen_b1, uint8_t, from_flag)
DEFINE_WIDEN(widen_i1, int8_t, (double))
DEFINE_WIDEN(widen_i2, int16_t, (double))
DEFINE_WIDEN(widen_i4, int32_t, (double))
DEFINE_WIDEN(widen_i8, int64_t, (double))
DEFINE_WIDEN(widen_u1, uint8_t, (double))
DEFINE_WIDEN(widen_u2, uint16_t, (double))
DEFINE_WIDEN(widen_u4, uint32_t, (double))
DEFINE_WIDEN(widen_u8, uint64_t, (double))
DEFINE_WIDEN(widen_f2, uint16_t, from_half)
DEFINE_WIDEN(widen_f4, float, (double))
DEFINE_WIDEN(widen_f8, double, (double))

/* A name is a kind and a size in bytes. */
static const struct {
    char name[3];
    void (*widen)(const void *stored, int64_t count, double *values);
} types[] = {{"b1", widen_b1}, {"i1", widen_i1}, {"i2", widen_i2}, {"i4", widen_i4},
             {"i8", widen_i8}, {"u1", widen_u1}, {"u2", widen_u2}, {"u4", widen_u4},
             {"u8", widen_u8}, {"f2", widen_f2}, {"f4", widen_f4}, {"f8", widen_f8}};

static tw_status refuse_type(tw_span name, char kind) {
    if (kind == 'c')
        return tw_fail_complex();
    if (kind == 'O')
        return tw_fail(TW_BAD_INPUT, "the array holds pickled Python objects; save a dense array "
                                     "of numbers, or write a sparse matrix with scipy.io.mmwrite");
    return tw_fail(TW_BAD_INPUT,
                   "the array's type is '%s'; only booleans, integers and floats of up to 64 bits "
                   "can be read, so convert it with .astype(float)",
                   tw_span_excerpt(name).text);
}

tw_status tw_npy_find_type(tw_span name, tw_npy_type *type) {
    tw_span rest = name;
    char order = '=';
    if (rest.start < rest.end && *rest.start && strchr("<>|=", *rest.start))
        order = *rest.start++;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (tw_span_length(rest) == 2 && memcmp(rest.start, types[i].name, 2) == 0) {
            *type = (tw_npy_type){.bytes = types[i].name[1] - '0',
                                  .swapped = strchr("<>", order) && order != TW_NPY_NATIVE_ORDER,
                                  .widen = types[i].widen};
            return TW_OK;
        }
    }
    return refuse_type(name, rest.start < rest.end ? *rest.start : '\0');
}

static void swap_bytes(void *stored, int64_t count, int bytes) {
    uint16_t *pairs = stored;
    uint32_t *fours = stored;
    uint64_t *eights = stored;
    for (int64_t k = 0; bytes == 2 && k < count; k++)
        pairs[k] = __builtin_bswap16(pairs[k]);
    for (int64_t k = 0; bytes == 4 && k < count; k++)
        fours[k] = __builtin_bswap32(fours[k]);
    for (int64_t k = 0; bytes == 8 && k < count; k++)
        eights[k] = __builtin_bswap64(eights[k]);
}

void tw_npy_convert(const tw_npy_type *type, void *stored, int64_t count, double *values) {
    if (type->swapped)
        swap_bytes(stored, count, type->bytes);
    type->widen(stored, count, values);
}
