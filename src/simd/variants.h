/* Choosing, at run time, among the builds of a kernel file.
 *
 * A kernel file ends with `const my_kernels TW_VARIANT(my_kernels) = {...};`. The file that calls
 * it says `TW_DEFINE_VARIANTS(my_kernels);` and then uses `my_kernels_variants[isa][precision]`,
 * with the isa from tw_isa_select. */
#ifndef TW_SIMD_VARIANTS_H
#define TW_SIMD_VARIANTS_H

#include "base/status.h"

#if defined(__x86_64__) && defined(TW_WITHOUT_AVX512)
#define TW_EACH_ISA(apply, argument) apply(portable, argument) apply(avx2, argument)
#elif defined(__x86_64__)
#define TW_EACH_ISA(apply, argument)                                                               \
    apply(portable, argument) apply(avx2, argument) apply(avx512, argument)
#elif defined(__aarch64__)
#define TW_EACH_ISA(apply, argument) apply(portable, argument) apply(neon, argument)
#else
#define TW_EACH_ISA(apply, argument) apply(portable, argument)
#endif

/* The instruction sets in this build, narrowest first. */
#define TW_ISA_ENUMERATOR(isa, unused) TW_ISA_##isa,
typedef enum tw_isa { TW_EACH_ISA(TW_ISA_ENUMERATOR, ) TW_ISA_COUNT } tw_isa;

/* The widest set that the processor has, or the one that TILEWRIGHT_ISA names. */
TW_INTERNAL tw_status tw_isa_select(tw_isa *isa);
TW_INTERNAL const char *tw_isa_name(tw_isa isa);

#define TW_VARIANT_DECLARATION(isa, type) extern const type type##_##isa##_f64, type##_##isa##_f32;
#define TW_VARIANT_ROW(isa, type) {&type##_##isa##_f64, &type##_##isa##_f32},
#define TW_DEFINE_VARIANTS(type)                                                                   \
    TW_EACH_ISA(TW_VARIANT_DECLARATION, type)                                                      \
    static const type *const type##_variants[TW_ISA_COUNT][2] = {TW_EACH_ISA(TW_VARIANT_ROW, type)}

#endif
