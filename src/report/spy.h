/* Pictures of where a matrix has its entries. */
#ifndef TW_REPORT_SPY_H
#define TW_REPORT_SPY_H

#include "sparse/csr.h"

#include <stdio.h>

/* In Braille characters, 32 wide and 16 high for a large square matrix. */
tw_status tw_spy_print(const tw_csr *matrix, FILE *stream);

/* As a PNG of up to 1024 pixels a side, darker where the entries are denser. Returns its bytes in
 * *png, to be released with tw_free. TW_UNAVAILABLE in a build without libpng. */
tw_status tw_spy_encode_png(const tw_csr *matrix, void **png, size_t *bytes);

#endif
