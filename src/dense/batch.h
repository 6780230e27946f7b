/* Sharing a batch of equal problems among threads. */
#ifndef TW_DENSE_BATCH_H
#define TW_DENSE_BATCH_H

#include <stdint.h>

typedef void tw_range_body(void *context, int64_t begin, int64_t end);

/* Runs `body` on ranges that cover [0, batch), where each problem takes about `flops`. Few large
 * problems run one after another on the caller's thread, and are left to start their own. */
void tw_run_batch(int64_t batch, double flops, tw_range_body *body, void *context);

#endif
