/* The sparse solve, without the GIL but with an ear for Ctrl-C. */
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

/* A Matrix, or else a tuple for parse_arrays. */
typedef struct system_matrix {
    const matrix_object *owner;
    tw_sparse_arrays arrays; /* of a Matrix, only the shape and precision */
} system_matrix;

static int parse_matrix(PyObject *object, system_matrix *a) {
    if (!PyObject_TypeCheck(object, &matrix_type))
        return parse_arrays(object, &a->arrays);
    a->owner = ((matrix_object *)object)->owner;
    a->arrays = (tw_sparse_arrays){.precision = a->owner->type == NPY_FLOAT ? TW_SINGLE : TW_DOUBLE,
                                   .rows = a->owner->rows,
                                   .cols = a->owner->cols};
    return true;
}

PyObject *solve_system(PyObject *Py_UNUSED(module), PyObject *args) {
    system_matrix a = {0};
    listener ear = {.next_check = tw_seconds() + seconds_between_checks};
    tw_solve_options options = {.progress = check_signals, .context = &ear};
    PyObject *b_object, *x_object;
    int start_from_x;
    long long max_iterations;
    if (!PyArg_ParseTuple(args, "O&OOpO&O&dLi", parse_matrix, &a, &b_object, &x_object,
                          &start_from_x, find_method, &options.method, find_preconditioner,
                          &options.preconditioner, &options.tolerance, &max_iterations,
                          &options.restart))
        return NULL;
    options.start_from_x = start_from_x;
    options.max_iterations = max_iterations;
    int type = a.arrays.precision == TW_SINGLE ? NPY_FLOAT : NPY_DOUBLE;
    PyArrayObject *b = require_vector(b_object, type, a.arrays.rows);
    PyArrayObject *x = b ? require_vector(x_object, type, a.arrays.cols) : NULL;
    if (!x || PyArray_FailUnlessWriteable(x, "x") != 0 || (a.owner && !begin_reading(a.owner)))
        return NULL;
    tw_solve_report report;
    ear.thread = PyEval_SaveThread();
    tw_status status = a.owner ? tw_sparse_solve(a.owner->handle, PyArray_DATA(b), PyArray_DATA(x),
                                                 &options, &report)
                               : tw_sparse_solve_arrays(&a.arrays, PyArray_DATA(b), PyArray_DATA(x),
                                                        &options, &report);
    PyEval_RestoreThread(ear.thread);
    if (a.owner)
        end_reading(a.owner);
    return ear.interrupted ? NULL : describe_outcome(status, &report);
}
