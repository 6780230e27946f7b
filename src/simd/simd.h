/* The vector layer. A kernel is an ordinary C file that includes this header; the build compiles it
 * once for each precision and instruction set.
 *
 *   real   float or double.
 *   vec    a register of VEC_LANES reals. The operators + - * / and [] work on it.
 *   quad   four reals, whatever the register width: the unit of small blocks. See quad.h.
 *
 * A header for an instruction set defines `vec` and what the compiler's vector operators cannot
 * say; the rest is written once, here. No pointer needs any alignment beyond a real's.
 *
 *   vec_fma(a, b, c)        a * b + c, fused where the hardware can.
 *   vec_any_nan(a)          whether any lane is NaN.
 *   vec_max(a, b)           a > b ? a : b in each lane, so b where a is NaN. vec_min likewise.
 *   vec_equal_lanes(a, b)   a bit for each lane in which they are equal.
 *   vec_load_pieces(p, s)   16 bytes from each of p, p + s, p + 2 s, ...
 *   vec_zip_low(a, b), vec_zip_high(a, b)   within each 16 bytes, the lanes of one half of a and
 *                           of b in turn.
 *
 * A kernel that fills its vectors lane by lane can define TW_NARROW_VECTORS first. It then gets at
 * most 32 bytes, since joining two halves costs more than the wider arithmetic saves. */
#ifndef TW_SIMD_SIMD_H
#define TW_SIMD_SIMD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define TW_INLINE static inline __attribute__((always_inline))
/* Before a loop with a small constant count, to keep its arrays in registers. */
#ifdef __clang__
#define TW_UNROLL _Pragma("clang loop unroll(full)")
#else
#define TW_UNROLL _Pragma("GCC unroll 16")
#endif

/* Before a loop with any count. Unrolled by hand, GCC would move its sums between registers. */
#define TW_UNROLL_BY_FOUR _Pragma("GCC unroll 4")

#define TW_PASTE_(a, b) a##b
#define TW_PASTE(a, b) TW_PASTE_(a, b)
/* The name of this build's copy of an external symbol. */
#define TW_VARIANT(name) TW_PASTE(name##_, TW_VARIANT_SUFFIX)

#if TW_REAL_BYTES == 8
typedef double real;
typedef int64_t real_bits;
#define TW_SIGN_BIT INT64_MIN
#else
typedef float real;
typedef int32_t real_bits;
#define TW_SIGN_BIT INT32_MIN
#endif

#define VEC_LANES (VEC_BYTES / TW_REAL_BYTES)

#include TW_ISA_HEADER

TW_INLINE vec vec_zero(void) { return (vec){0}; }

/* Subtracting +0 changes no value, not even -0, so the compiler emits only the broadcast. */
TW_INLINE vec vec_set(real value) { return value - vec_zero(); }

/* v, which the compiler will then keep in a register, and not load again for each use. */
TW_INLINE vec vec_in_register(vec v) {
#if defined(__x86_64__) && (VEC_BYTES < 64 || !defined(TW_EMULATE_AVX512))
    __asm__("" : "+v"(v));
#endif
    return v;
}

typedef real unaligned_vec __attribute__((vector_size(VEC_BYTES), aligned(TW_REAL_BYTES)));

TW_INLINE vec vec_load(const real *from) { return *(const unaligned_vec *)from; }
TW_INLINE void vec_store(real *to, vec value) { *(unaligned_vec *)to = value; }

/* Reads only the first `count` reals, and zeroes the other lanes. */
#ifndef VEC_HAS_MASKED_LOADS
TW_INLINE vec vec_load_first(const real *from, int count) {
    if (count == VEC_LANES)
        return vec_load(from);
    vec value = vec_zero();
    TW_UNROLL
    for (int lane = 0; lane < VEC_LANES - 1; lane++)
        value[lane] = lane < count ? from[lane] : 0;
    return value;
}
#endif

/* Writes only the first `count` lanes. AVX2's masked stores are slow on AMD processors. */
#ifndef VEC_HAS_MASKED_STORES
TW_INLINE void vec_store_first(real *to, vec value, int count) {
    real lanes[VEC_LANES];
    vec_store(lanes, value);
    if (count == VEC_LANES) {
        vec_store(to, value);
        return;
    }
    TW_UNROLL
    for (int piece = VEC_LANES / 2; piece > 0; piece /= 2) {
        const int first = count & -2 * piece;
        if (count & piece)
            memcpy(to + first, lanes + first, piece * sizeof(real));
    }
}
#endif

/* to[i] += value[i] for i < count < VEC_LANES. In plain pieces, because a load that overlaps a
 * recent masked store has to wait for it. */
TW_INLINE void vec_add_to_first(real *to, vec value, int count) {
    real terms[VEC_LANES];
    vec_store(terms, value);
    TW_UNROLL
    for (int piece = VEC_LANES / 2; piece > 0; piece /= 2) {
        const int first = count & -2 * piece;
        if (count & piece)
            for (int i = 0; i < piece; i++)
                to[first + i] += terms[first + i];
    }
}

/* The sum of the lanes, in a fixed order. */
TW_INLINE real vec_sum(vec value) {
    real sum = value[0];
    TW_UNROLL
    for (int lane = 1; lane < VEC_LANES; lane++)
        sum += value[lane];
    return sum;
}

/* Lane i is base[index[i]], for any type of index. Scalar loads beat the gather instructions on
 * most processors. */
#define VEC_PICK2(base, index, i) (base)[(index)[i]], (base)[(index)[(i) + 1]]
#define VEC_PICK4(base, index, i) VEC_PICK2(base, index, i), VEC_PICK2(base, index, (i) + 2)
#define VEC_PICK8(base, index, i) VEC_PICK4(base, index, i), VEC_PICK4(base, index, (i) + 4)
#if VEC_LANES == 2
#define vec_gather(base, index) ((vec){VEC_PICK2(base, index, 0)})
#elif VEC_LANES == 4
#define vec_gather(base, index) ((vec){VEC_PICK4(base, index, 0)})
#elif VEC_LANES == 8
#define vec_gather(base, index) ((vec){VEC_PICK8(base, index, 0)})
#else
#define vec_gather(base, index) ((vec){VEC_PICK8(base, index, 0), VEC_PICK8(base, index, 8)})
#endif

#endif
