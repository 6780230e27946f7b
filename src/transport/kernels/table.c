#include "transport/kernels/rows.h"

const tw_transport_kernels TW_VARIANT(tw_transport_kernels) = {
    find_surplus, build_fluxes, tidy_row, {before_y, along_y, after_y}, unsplit};
