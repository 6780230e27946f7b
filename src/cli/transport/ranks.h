/* The processes that share a run: those of mpirun, or else this one alone. */
#ifndef TW_CLI_TRANSPORT_RANKS_H
#define TW_CLI_TRANSPORT_RANKS_H

#include "tilewright/transport.h"

tw_status cli_ranks_join(void);
void cli_ranks_leave(void);
int cli_ranks_count(void);

/* Gives all ranks the status and message of the first that failed. It must come between anything
 * that can fail on one rank alone and the next collective call. After a failure it answers at once,
 * so ranks may unwind through any number of further calls. */
tw_status cli_agree(tw_status status);

/* Both are collective. */
bool cli_ranks_have_same(int64_t value);
tw_status cli_ranks_create_run(const tw_transport_setup *setup, tw_transport **run);

#endif
