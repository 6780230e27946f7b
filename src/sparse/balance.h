/* Sharing a fixed list of tasks among threads.
 *
 * Each thread gets a consecutive range, the same one call after call, so that its data stays in its
 * own caches. The ranges are cut from the times of earlier calls. A thread that still finishes
 * early takes tasks from the others.
 *
 * Every other call runs each range backwards, and so begins with what the call before it left in
 * cache. Going one way only, a matrix a little larger than a cache would never hit in it. */
#ifndef TW_SPARSE_BALANCE_H
#define TW_SPARSE_BALANCE_H

#include "base/threads.h"
#include "tilewright/sparse.h"

typedef struct tw_balance tw_balance;

/* All tasks are taken to cost the same until they have been timed. Free it with tw_free. */
tw_balance *tw_balance_create(int64_t tasks);
int64_t tw_balance_bytes(int64_t tasks);

/* Runs every task once. Calls may overlap; all but the first then use a plain queue. */
void tw_balance_run(tw_balance *balance, int threads, tw_task_body *body, void *context);

tw_sparse_balance tw_balance_report(const tw_balance *balance);

#endif
