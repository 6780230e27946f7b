/* A column order that puts nonzero entries on the diagonal. */
#ifndef TW_SOLVE_MATCHING_H
#define TW_SOLVE_MATCHING_H

#include "sparse/csr.h"

/* Moves each column to places[column], so that as many diagonal entries as possible are nonzero.
 * A diagonal that has no zeros stays. */
tw_status tw_match_diagonal(const tw_csr *csr, int32_t *places);

#endif
