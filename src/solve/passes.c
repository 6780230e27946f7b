/* The kernels of passes.h. Each formula is written once, as a step on one vector of elements. */
#include "solve/passes.h"

#include "simd/simd.h"

#include <math.h>

/* The elements of one step. Only the last step of a range has fewer than VEC_LANES. */
typedef struct span {
    int64_t at;
    int lanes;
} span;

static __attribute__((noinline)) vec load_tail(const real *from, int lanes) {
    vec value = vec_zero();
    memcpy(&value, from, lanes * sizeof(real));
    return value;
}

static __attribute__((noinline)) void store_tail(real *to, vec value, int lanes) {
    memcpy(to, &value, lanes * sizeof(real));
}

TW_INLINE vec get(const void *vector, span s) {
    const real *from = (const real *)vector + s.at;
    return s.lanes == VEC_LANES ? vec_load(from) : load_tail(from, s.lanes);
}

TW_INLINE vec put(void *vector, span s, vec value) {
    real *to = (real *)vector + s.at;
    if (s.lanes == VEC_LANES)
        vec_store(to, value);
    else
        store_tail(to, value, s.lanes);
    return value;
}

/* factor * a + b */
TW_INLINE vec axpy(double factor, vec a, vec b) { return vec_fma(vec_set((real)factor), a, b); }
TW_INLINE vec scaled(double factor, vec a) { return vec_set((real)factor) * a; }
TW_INLINE void add_product(vec *sum, vec a, vec b) { *sum = vec_fma(a, b, *sum); }

TW_INLINE vec weighted(const tw_operands *o, span s, vec value) {
    return o->w ? get(o->w, s) * value : value;
}

TW_INLINE vec put_weighted(const tw_operands *o, span s, vec value) {
    return o->w ? put(o->z, s, get(o->w, s) * value) : value;
}

/* Makes the pass `name` from the function name_step. Two sets of sums hide the latency of adding,
 * and the copy of the operands lets the compiler keep them in registers. */
#define DEFINE_PASS(name)                                                                          \
    static void name(const tw_operands *operands, int64_t begin, int64_t end, double *sums) {      \
        const tw_operands o = *operands;                                                           \
        vec even[TW_PASS_SUMS] = {0}, odd[TW_PASS_SUMS] = {0};                                     \
        for (; begin + 2 * VEC_LANES <= end; begin += 2 * VEC_LANES) {                             \
            name##_step(&o, (span){begin, VEC_LANES}, even);                                       \
            name##_step(&o, (span){begin + VEC_LANES, VEC_LANES}, odd);                            \
        }                                                                                          \
        vec all[TW_PASS_SUMS] = {even[0] + odd[0], even[1] + odd[1], even[2] + odd[2]};            \
        for (; begin < end; begin += VEC_LANES)                                                    \
            name##_step(&o, span_from(begin, end), all);                                           \
        for (int i = 0; i < TW_PASS_SUMS; i++)                                                     \
            sums[i] = vec_sum(all[i]);                                                             \
    }

TW_INLINE span span_from(int64_t at, int64_t end) {
    return (span){at, end - at < VEC_LANES ? (int)(end - at) : VEC_LANES};
}

TW_INLINE void dots_step(const tw_operands *o, span s, vec *sums) {
    vec a = get(o->a, s);
    add_product(&sums[0], a, a);
    add_product(&sums[1], a, get(o->b, s));
    if (o->c)
        add_product(&sums[2], a, get(o->c, s));
}
DEFINE_PASS(dots)

TW_INLINE void combine_step(const tw_operands *o, span s, vec *sums) {
    vec x = put(o->x, s, axpy(o->alpha, get(o->a, s), scaled(o->beta, get(o->b, s))));
    add_product(&sums[0], x, x);
}
DEFINE_PASS(combine)

TW_INLINE void clear_step(const tw_operands *o, span s, vec *sums) {
    (void)sums;
    put(o->z, s, vec_zero());
}
DEFINE_PASS(clear)

TW_INLINE void weigh_step(const tw_operands *o, span s, vec *sums) {
    (void)sums;
    put(o->z, s, weighted(o, s, get(o->a, s)));
}
DEFINE_PASS(weigh)

TW_INLINE void cg_residual_step(const tw_operands *o, span s, vec *sums) {
    vec r = put(o->r, s, axpy(-o->alpha, get(o->a, s), get(o->r, s)));
    add_product(&sums[0], r, r);
    add_product(&sums[1], r, weighted(o, s, r));
}
DEFINE_PASS(cg_residual)

TW_INLINE void cg_direction_step(const tw_operands *o, span s, vec *sums) {
    (void)sums;
    vec p = get(o->p, s), z = weighted(o, s, get(o->a, s));
    put(o->x, s, axpy(o->alpha, p, get(o->x, s)));
    put(o->p, s, axpy(o->beta, p, z));
}
DEFINE_PASS(cg_direction)

TW_INLINE void bicgstab_half_step(const tw_operands *o, span s, vec *sums) {
    vec r = put(o->r, s, axpy(-o->alpha, get(o->a, s), get(o->r, s)));
    put_weighted(o, s, r);
    add_product(&sums[0], r, r);
    add_product(&sums[1], r, get(o->b, s));
}
DEFINE_PASS(bicgstab_half)

TW_INLINE void bicgstab_full_step(const tw_operands *o, span s, vec *sums) {
    vec x = axpy(o->omega, get(o->d, s), axpy(o->alpha, get(o->c, s), get(o->x, s)));
    vec r = axpy(-o->omega, get(o->b, s), get(o->r, s));
    vec p = axpy(o->beta, axpy(-o->omega, get(o->a, s), get(o->p, s)), r);
    put(o->x, s, x);
    put(o->r, s, r);
    put_weighted(o, s, put(o->p, s, p));
    add_product(&sums[0], r, r);
}
DEFINE_PASS(bicgstab_full)

TW_INLINE vec put_three_terms(const tw_operands *o, span s) {
    vec older = axpy(o->beta, get(o->b, s), scaled(o->gamma, get(o->p, s)));
    return put(o->p, s, axpy(o->alpha, get(o->a, s), older));
}

TW_INLINE void lanczos_step(const tw_operands *o, span s, vec *sums) {
    vec p = put_three_terms(o, s);
    add_product(&sums[0], p, put_weighted(o, s, p));
}
DEFINE_PASS(lanczos)

TW_INLINE void minres_update_step(const tw_operands *o, span s, vec *sums) {
    put(o->x, s, axpy(o->omega, put_three_terms(o, s), get(o->x, s)));
    vec r = put(o->r, s, axpy(o->factors[0], get(o->c, s), scaled(o->delta, get(o->r, s))));
    add_product(&sums[0], r, r);
}
DEFINE_PASS(minres_update)

/* The basis is taken a few vectors at a time, while the range of x stays in cache. */
static const real *basis_vector(const tw_operands *o, int i) {
    return (const real *)o->a + (i < o->count ? i : o->count - 1) * o->stride;
}

static void project(const tw_operands *o, int64_t begin, int64_t end, double *sums) {
    for (int i = 0; i < o->count; i += 2) {
        double found[TW_PASS_SUMS];
        dots(&(tw_operands){.a = o->x, .b = basis_vector(o, i), .c = basis_vector(o, i + 1)}, begin,
             end, found);
        sums[0] = found[0];
        memcpy(sums + 1 + i, found + 1, (i + 1 < o->count ? 2 : 1) * sizeof *sums);
    }
}

TW_INLINE void add_three_step(const tw_operands *o, span s, vec *sums) {
    vec x = axpy(o->alpha, get(o->a, s), scaled(o->delta, get(o->x, s)));
    x = put(o->x, s, axpy(o->gamma, get(o->c, s), axpy(o->beta, get(o->b, s), x)));
    put_weighted(o, s, x);
    add_product(&sums[0], x, x);
}
DEFINE_PASS(add_three)

static void accumulate(const tw_operands *o, int64_t begin, int64_t end, double *sums) {
    for (int i = 0; i < o->count; i += 3) {
        tw_operands three = {.x = o->x,
                             .z = o->z,
                             .w = i + 3 < o->count ? NULL : o->w,
                             .a = basis_vector(o, i),
                             .b = basis_vector(o, i + 1),
                             .c = basis_vector(o, i + 2),
                             .alpha = o->factors[i],
                             .beta = i + 1 < o->count ? o->factors[i + 1] : 0,
                             .gamma = i + 2 < o->count ? o->factors[i + 2] : 0,
                             .delta = i == 0 ? o->alpha : 1};
        add_three(&three, begin, end, sums);
    }
}

/* Magnitudes are ordered as their bits are, with NaN on top, and integer maxima vectorise. */
static double largest(const void *vector, int64_t count) {
    real_bits top = 0;
    for (int64_t i = 0; i < count; i++) {
        real_bits bits;
        memcpy(&bits, (const real *)vector + i, sizeof bits);
        bits &= ~TW_SIGN_BIT;
        top = bits > top ? bits : top;
    }
    real value;
    memcpy(&value, &top, sizeof value);
    return value;
}

static void invert(void *diagonal, int64_t count, bool magnitudes) {
    real *d = diagonal;
    for (int64_t i = 0; i < count; i++) {
        real weight = 1 / (magnitudes ? (real)fabs(d[i]) : d[i]);
        d[i] = isfinite(weight) ? weight : 1;
    }
}

static tw_survey survey(const void *vector, int64_t count) {
    const real *a = vector;
    int64_t positive = 0, negative = 0, same = 0;
    for (int64_t i = 0; i < count; i++) {
        positive += a[i] > 0;
        negative += a[i] < 0;
        same += a[i] == a[0];
    }
    return (tw_survey){positive, negative, same == count};
}

const tw_passes TW_VARIANT(tw_passes) = {
    .dots = dots,
    .combine = combine,
    .clear = clear,
    .weigh = weigh,
    .cg_residual = cg_residual,
    .cg_direction = cg_direction,
    .bicgstab_half = bicgstab_half,
    .bicgstab_full = bicgstab_full,
    .lanczos = lanczos,
    .minres_update = minres_update,
    .project = project,
    .accumulate = accumulate,
    .largest = largest,
    .invert = invert,
    .survey = survey,
};
