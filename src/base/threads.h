/* The thread policy, and the only place that starts threads. */
#ifndef TW_BASE_THREADS_H
#define TW_BASE_THREADS_H

#include "base/status.h"

enum { TW_MAX_THREADS = 256 };

/* As many of tw_threads() as can each get `grain` units of `work`; at least 1. */
TW_INTERNAL int tw_threads_for(int64_t work, int64_t grain);

/* Runs body(context, thread, team) on a team of at most `threads`; the caller is thread 0. The team
 * can be smaller than asked for. A team of one does not enter OpenMP. */
typedef void tw_team_body(void *context, int thread, int team);
TW_INTERNAL void tw_run_team(int threads, tw_team_body *body, void *context);

/* Waits for the whole team; `team` is the value that the body received. */
TW_INTERNAL void tw_team_barrier(int team);

/* Runs body(context, task, thread) for each task in [0, tasks), handed out in order to whichever
 * of at most `threads` threads is free. */
typedef void tw_task_body(void *context, int64_t task, int thread);
TW_INTERNAL void tw_run_tasks(int threads, int64_t tasks, tw_task_body *body, void *context);

/* For waits of microseconds inside a team, where sleeping would cost more than the work. Both give
 * the processor away if the wait gets long, in case the team has more threads than cores. */
typedef _Atomic int tw_spin_lock; /* 0 when free */
void tw_spin_acquire(tw_spin_lock *lock);
static inline void tw_spin_release(tw_spin_lock *lock) { *lock = 0; }
void tw_wait_for_change(const _Atomic int *value, int seen);

#endif
