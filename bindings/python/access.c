/* Keeps an update apart from all other use of a matrix.
 *
 * Counts under the GIL take the place of a lock: they cost a product nothing, Ctrl-C can end a wait
 * for them, and a forked child can forget the threads that it did not inherit. */
#include "binding.h"

#include <pthread.h>
#include <time.h>

static unsigned forks;

static void count_fork(void) { forks++; }

void watch_forks(void) { (void)pthread_atfork(NULL, NULL, count_fork); }

static access_state *access_of(const matrix_object *matrix) {
    access_state *state = &matrix->owner->access;
    if (state->forks != forks)
        *state = (access_state){.torn = state->torn, .forks = forks};
    return state;
}

static bool let_others_run(void) {
    PyThreadState *thread = PyEval_SaveThread();
    (void)nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    PyEval_RestoreThread(thread);
    return PyErr_CheckSignals() == 0;
}

static bool wait_for_update(const matrix_object *matrix) {
    while (access_of(matrix)->updating)
        if (!let_others_run())
            return false;
    return true;
}

bool begin_reading(const matrix_object *matrix) {
    if (!wait_for_update(matrix))
        return false;
    access_state *state = access_of(matrix);
    if (state->torn) {
        PyErr_SetString(PyExc_RuntimeError, "an update of this matrix was cut short by a fork or a "
                                            "lack of memory; update it again");
        return false;
    }
    state->readers++;
    return true;
}

void end_reading(const matrix_object *matrix) { access_of(matrix)->readers--; }

bool begin_update(const matrix_object *matrix) {
    if (!wait_for_update(matrix))
        return false;
    /* From here on new readers wait, so that a stream of them cannot hold the update off. */
    access_state *state = access_of(matrix);
    state->updating = true;
    while (state->readers > 0) {
        if (!let_others_run()) {
            state->updating = false;
            return false;
        }
    }
    state->was_torn = state->torn;
    state->torn = true;
    return true;
}

void end_update(const matrix_object *matrix, tw_status status) {
    access_state *state = access_of(matrix);
    state->updating = false;
    state->torn = status == TW_NO_MEMORY || (status != TW_OK && state->was_torn);
    matrix->owner->updates++;
}
