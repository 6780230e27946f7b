/* Solving, without the GIL but with an ear for Ctrl-C. */
#include "binding.h"

#include "base/clock.h"

/* Taking the GIL can cost a switch interval, 5 ms, while another thread is busy. */
static const double seconds_between_checks = 0.1;

typedef struct listener {
    PyThreadState *thread;
    double next_check;
    bool interrupted; /* and an exception is set */
} listener;

static bool check_signals(void *context, const tw_attempt *Py_UNUSED(attempt)) {
    listener *ear = context;
    if (!ear->interrupted && tw_seconds() >= ear->next_check) {
        PyEval_RestoreThread(ear->thread);
        ear->interrupted = PyErr_CheckSignals() != 0;
        ear->thread = PyEval_SaveThread();
        ear->next_check = tw_seconds() + seconds_between_checks;
    }
    return !ear->interrupted;
}

static int find_method(PyObject *name, tw_method *method) {
    for (*method = 0; PyUnicode_Check(name) && *method < TW_METHOD_COUNT; ++*method)
        if (PyUnicode_CompareWithASCIIString(name, tw_method_name(*method)) == 0)
            return true;
    PyErr_Format(PyExc_ValueError,
                 "the method %R is not one of auto, cg, minres, bicgstab, gmres and direct", name);
    return false;
}

static int find_preconditioner(PyObject *name, tw_preconditioner *kind) {
    for (*kind = 0; PyUnicode_Check(name) && *kind < TW_PRECONDITIONER_COUNT; ++*kind)
        if (*kind != TW_PRECONDITIONER_USER &&
            PyUnicode_CompareWithASCIIString(name, tw_preconditioner_name(*kind)) == 0)
            return true;
    PyErr_Format(PyExc_ValueError,
                 "the preconditioner %R is not one of auto, none, jacobi, ic and ilu", name);
    return false;
}

/* (failure, method, preconditioner, iterations, residual), where failure is a message or None. */
static PyObject *describe_outcome(tw_status status, const tw_solve_report *report) {
    if (status != TW_OK && status != TW_NOT_CONVERGED && status != TW_SINGULAR)
        return raise_status(status);
    return Py_BuildValue("zssLd", status == TW_OK ? NULL : tw_last_error(),
                         tw_method_name(report->method),
                         tw_preconditioner_name(report->preconditioner),
                         (long long)report->iterations, report->residual);
}

PyObject *matrix_solve(PyObject *self, PyObject *args) {
    const matrix_object *owner = ((matrix_object *)self)->owner;
    listener ear = {.next_check = tw_seconds() + seconds_between_checks};
    tw_solve_options options = {.progress = check_signals, .context = &ear};
    PyObject *b_object, *x_object;
    int start_from_x;
    long long max_iterations;
    if (!PyArg_ParseTuple(args, "OOpO&O&dLi", &b_object, &x_object, &start_from_x, find_method,
                          &options.method, find_preconditioner, &options.preconditioner,
                          &options.tolerance, &max_iterations, &options.restart))
        return NULL;
    options.start_from_x = start_from_x;
    options.max_iterations = max_iterations;
    PyArrayObject *b = require_vector(b_object, owner->type, owner->rows);
    PyArrayObject *x = b ? require_vector(x_object, owner->type, owner->cols) : NULL;
    if (!x || PyArray_FailUnlessWriteable(x, "x") != 0 || !begin_reading(owner))
        return NULL;
    tw_solve_report report;
    ear.thread = PyEval_SaveThread();
    tw_status status =
        tw_sparse_solve(owner->handle, PyArray_DATA(b), PyArray_DATA(x), &options, &report);
    PyEval_RestoreThread(ear.thread);
    end_reading(owner);
    return ear.interrupted ? NULL : describe_outcome(status, &report);
}
