#include "dense/arguments.h"
#include "simd/variants.h"

TW_DEFINE_VARIANTS(tw_dense_kernels);

const tw_dense_kernels *_Atomic tw_dense_kernels_in_use[2];

const tw_dense_kernels *tw_select_dense_kernels(tw_precision precision) {
    tw_isa isa;
    if (tw_isa_select(&isa) != TW_OK)
        return NULL;
    tw_dense_kernels_in_use[precision] = tw_dense_kernels_variants[isa][precision];
    return tw_dense_kernels_variants[isa][precision];
}
