/* A Krylov method's attempt: its set-up, and its rounds, each of which starts from the true
 * residual. */
#ifndef TW_SOLVE_ITERATION_H
#define TW_SOLVE_ITERATION_H

#include "solve/monitor.h"
#include "solve/system.h"

/* Rounds that may fail to halve the true residual, although the method saw it meet the target. */
enum { TW_MOST_IDLE_ROUNDS = 3 };

/* As tw_attempt_run, with the monitor running. */
tw_status tw_iterate(tw_system *system, tw_monitor *monitor);

/* Stops the monitor. A stall where rounding alone explains the residual is no fault of the method.
 */
tw_status tw_explain_stall(tw_system *system, tw_monitor *monitor);

#endif
