/* Where a nest's arrays lie in memory. */
#ifndef TW_LOOPS_LAYOUT_H
#define TW_LOOPS_LAYOUT_H

#include "loops/misses/cases.h"

enum { TW_PAGE_BYTES = 4096 };

typedef struct tw_padding {
    const bool *variables; /* null, or those whose rows and planes of round sizes grow */
    int64_t row_bytes;     /* what such a row gains at least; a plane gains a row */
    int64_t shift_bytes;   /* each array starts this much further into its page than the last */
} tw_padding;

/* By the reference's number: its address is `start` plus its subscripts times their strides. */
typedef struct tw_placement {
    int64_t start;
    int64_t strides[TW_MAX_RANK];
} tw_placement;

/* Arrays follow each other as declared, each from the start of a page. */
const tw_placement *tw_lay_out(tw_splitter *splitter, tw_padding padding);

/* Rows of a multiple of this many bytes crowd into few of a cache's sets. */
enum { TW_ROUND_STRIDE = 256 };

#endif
