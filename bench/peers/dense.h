/* What the dense workers share: the case's arrays, laid out as the command's own are. */
#ifndef TW_BENCH_PEERS_DENSE_H
#define TW_BENCH_PEERS_DENSE_H

#include "dense/call.h"
#include "peers/serve.h"

/* Set by peer_load_call. */
extern tw_call peer_call;

void peer_load_call(void);

/* `time` is tw_call_time on peer_call. */
void peer_serve_call(const char *version, double (*time)(int64_t runs));

#endif
