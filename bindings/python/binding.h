/* tilewright._core: the C interface, for arrays that are already in the form that it needs.
 * The Python package converts all others, and explains those that are wrong. */
#ifndef TW_PYTHON_BINDING_H
#define TW_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL tilewright_numpy_api
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "tilewright.h"

/* Who is using a matrix. The GIL guards these fields. */
typedef struct access_state {
    int readers;
    bool updating;
    bool torn, was_torn; /* the values may be half updated: now, and before this update */
    unsigned forks;      /* that had happened when the fields were last right */
} access_state;

typedef struct matrix_object {
    PyObject ob_base;
    struct matrix_object *owner; /* of the handle: itself, unless this is a transposed view */
    tw_sparse *handle;
    tw_transpose transpose;
    int type; /* NumPy's number for the values */
    npy_intp rows, cols;
    long long entries;
    long long updates;   /* so far; the owner's counts */
    access_state access; /* the owner's counts */
} matrix_object;

extern PyTypeObject matrix_type;

/* access.c: any number of readers, or one update. A begin may let other threads run; it returns
 * false, with an exception set, if it was interrupted. */
void watch_forks(void);
bool begin_reading(const matrix_object *matrix);
void end_reading(const matrix_object *matrix);
bool begin_update(const matrix_object *matrix);
void end_update(const matrix_object *matrix, tw_status status);

/* module.c: the exception for a failed call. Raising it returns null. */
PyObject *exception_for(tw_status status);
PyObject *raise_status(tw_status status);

/* Something in the Python package. It is kept, as finding it takes longer than a small product. */
typedef struct package_name {
    const char *module, *name;
    PyObject *found;
} package_name;

/* A borrowed reference, or null with an exception set. */
PyObject *find_in_package(package_name *wanted);

/* Below this many multiply-adds a sparse product ends sooner than another thread could take the
 * GIL. Dense kernels do several in the time of one. */
enum { WORK_WORTH_THE_GIL = 10000, DENSE_SPEEDUP = 4 };

/* The result, which may be null, goes to regain_gil. */
static inline PyThreadState *release_gil_for(double work) {
    return work < WORK_WORTH_THE_GIL ? NULL : PyEval_SaveThread();
}

/* Even with k = 0 there is a result to fill. */
static inline PyThreadState *release_gil_for_dense(double matrices, npy_intp m, npy_intp n,
                                                   npy_intp k) {
    return release_gil_for(matrices * (double)m * (double)n * (double)(k + 1) / DENSE_SPEEDUP);
}

static inline void regain_gil(PyThreadState *thread) {
    if (thread)
        PyEval_RestoreThread(thread);
}

/* The object as an aligned array of this type in native byte order, or else null. */
static inline PyArrayObject *as_native_array(PyObject *object, int type) {
    PyArrayObject *array = (PyArrayObject *)object;
    bool is_native =
        PyArray_CheckExact(object) && PyArray_TYPE(array) == type && PyArray_ISBEHAVED_RO(array);
    return is_native ? array : NULL;
}

/* The same, if it is contiguous too. */
static inline PyArrayObject *as_plain_array(PyObject *object, int type) {
    PyArrayObject *array = as_native_array(object, type);
    return array && PyArray_ISONESEGMENT(array) ? array : NULL;
}

/* arguments.c: the same for a vector of this length; it sets an exception if there is none. */
PyArrayObject *require_vector(PyObject *object, int type, npy_intp length);

/* Whether the ranges of addresses that the two arrays span meet. */
bool may_overlap(PyArrayObject *a, PyArrayObject *b);

/* Sorts a call's arguments by hand, as the general parser takes longer than a small product.
 * `parameters` ends with null. `values` holds their defaults, null for none. False if the arguments
 * do not fit; the caller raises the error. */
bool unpack_arguments(PyObject *const *args, Py_ssize_t count, PyObject *names,
                      const char *const *parameters, PyObject **values);

/* matrix.c: unpacks (format, rows, cols, row_index, col_index, values), which keeps the arrays
 * alive. */
bool parse_arrays(PyObject *args, tw_sparse_arrays *arrays);

/* product.c */
PyObject *matrix_matvec(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names);
PyObject *matrix_rmatvec(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names);
PyObject *matrix_matmul(PyObject *left, PyObject *right);
PyObject *matrix_multiply(PyObject *self, PyObject *x);

/* solve.c */
PyObject *solve_system(PyObject *module, PyObject *args);

/* dense_product.c */
PyObject *dense_matmul(PyObject *module, PyObject *const *args, Py_ssize_t count, PyObject *names);

/* dense_solve.c: the package's `solve`, and the call that _dense_solve.py comes back through. */
PyObject *solve_any(PyObject *module, PyObject *const *args, Py_ssize_t count, PyObject *names);
PyObject *dense_solve(PyObject *module, PyObject *args);

#endif
