#include "simd/variants.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME(isa, unused) #isa,
static const char *const names[] = {TW_EACH_ISA(NAME, )};

static tw_isa selected = TW_ISA_COUNT;
static char requested[32];

const char *tw_isa_name(tw_isa isa) { return names[isa]; }

/* From feature bits, never from a list of models, so that a new processor gets its best kernels. */
static bool is_supported(tw_isa isa) {
#if defined(__x86_64__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == TW_ISA_avx2)
        return avx2;
#if defined(TW_EMULATE_AVX512)
    if (isa == TW_ISA_avx512)
        return avx2;
#elif !defined(TW_WITHOUT_AVX512)
    if (isa == TW_ISA_avx512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
#endif
#endif
    return isa < TW_ISA_COUNT;
}

static void select_once(void) {
    const char *request = getenv("TILEWRIGHT_ISA");
    (void)snprintf(requested, sizeof requested, "%s", request ? request : "");
    for (int isa = 0; isa < TW_ISA_COUNT; isa++)
        if (is_supported(isa) && (!*requested || strcmp(requested, names[isa]) == 0))
            selected = isa;
}

static tw_status refuse_request(void) {
    char choices[64] = "";
    size_t length = 0;
    for (int isa = 0; isa < TW_ISA_COUNT; isa++)
        if (is_supported(isa))
            length += snprintf(choices + length, sizeof choices - length, "%s%s", isa ? ", " : "",
                               names[isa]);
    return tw_fail(TW_BAD_INPUT, "TILEWRIGHT_ISA is '%s', but this processor runs only: %s",
                   requested, choices);
}

tw_status tw_isa_select(tw_isa *isa) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, select_once);
    *isa = selected == TW_ISA_COUNT ? TW_ISA_portable : selected;
    return selected == TW_ISA_COUNT ? refuse_request() : TW_OK;
}
