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

/* module.c: raises the exception for a failed call, and returns null. */
PyObject *raise_status(tw_status status);

/* The object as an aligned, contiguous array of this type in native byte order, or else null. */
static inline PyArrayObject *as_plain_array(PyObject *object, int type) {
    PyArrayObject *array = (PyArrayObject *)object;
    bool is_plain = PyArray_CheckExact(object) && PyArray_TYPE(array) == type &&
                    PyArray_ISBEHAVED_RO(array) && PyArray_ISONESEGMENT(array);
    return is_plain ? array : NULL;
}

/* The same for a vector of this length; it sets an exception if there is none. */
PyArrayObject *require_vector(PyObject *object, int type, npy_intp length);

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

#endif
