#include "solve/diagonal.h"

#include "base/threads.h"

enum { ROWS_PER_THREAD = 2000 };

typedef struct search {
    const tw_csr *csr;
    tw_diagonal diagonal;
} search;

static void search_share(void *context, int thread, int team) {
    const tw_csr csr = *((const search *)context)->csr;
    const tw_diagonal d = ((const search *)context)->diagonal;
    int64_t lower = 0, last = csr.rows * (thread + 1) / team;
    for (int64_t row = csr.rows * thread / team; row < last; row++) {
        /* On a regular mesh it lies where it lay in the row before. */
        int64_t start = csr.starts[row], end = csr.starts[row + 1], at = start + lower;
        bool stored = at < end && csr.columns[at] == row;
        if (!stored) {
            at = tw_find_column(csr.columns, start, end, row);
            stored = at < end && csr.columns[at] == row;
            lower = at - start;
        }
        tw_store_real(d.values, csr.precision, row, stored ? tw_csr_value(&csr, at) : 0);
        if (d.lower_lengths) {
            d.lower_lengths[row] = (int32_t)lower;
            d.upper_lengths[row] = (int32_t)(end - at - stored);
        }
    }
}

void tw_diagonal_find(const tw_csr *csr, tw_diagonal diagonal) {
    tw_run_team(tw_threads_for(csr->rows, ROWS_PER_THREAD), search_share, &(search){csr, diagonal});
}
