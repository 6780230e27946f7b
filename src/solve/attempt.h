/* One method with one preconditioner, run until the recomputed residual meets the tolerance or the
 * method stops making progress. */
#ifndef TW_SOLVE_ATTEMPT_H
#define TW_SOLVE_ATTEMPT_H

#include "solve/monitor.h"
#include "solve/system.h"

/* Runs the method that monitor->attempt names, and leaves the reason for its end in the monitor.
 * A method that does not converge still returns TW_OK; any other status means that it could not be
 * set up. */
tw_status tw_attempt_run(tw_system *system, tw_monitor *monitor);

#endif
