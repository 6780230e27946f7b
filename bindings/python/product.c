/* Sparse products. Arrays that the library can use as they are never meet Python code; for the
 * others, the subclass's _convert_and_multiply prepares arrays and comes back through _multiply. */
#include "binding.h"

typedef struct product {
    const matrix_object *matrix;
    tw_transpose transpose;
    npy_intp x_rows, y_rows;
    PyArrayObject *x, *y; /* y is null if a new array is wanted */
} product;

static npy_intp columns_of(PyArrayObject *array) {
    return PyArray_NDIM(array) == 2 ? PyArray_DIM(array, 1) : 1;
}

static bool can_take_result(const product *job) {
    PyArrayObject *x = job->x, *y = job->y;
    int orders = NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_F_CONTIGUOUS;
    return y && PyArray_ISWRITEABLE(y) && PyArray_NDIM(y) == PyArray_NDIM(x) &&
           PyArray_DIM(y, 0) == job->y_rows && columns_of(y) == columns_of(x) &&
           (PyArray_FLAGS(x) & PyArray_FLAGS(y) & orders) && !may_overlap(x, y);
}

/* False if the arrays cannot be used as they are. */
static bool plan_product(PyObject *self, bool flip, PyObject *x, PyObject *out, product *job) {
    const matrix_object *matrix = (matrix_object *)self;
    *job = (product){.matrix = matrix,
                     .transpose = flip != matrix->transpose ? TW_TRANSPOSE : TW_NO_TRANSPOSE,
                     .x_rows = flip ? matrix->rows : matrix->cols,
                     .y_rows = flip ? matrix->cols : matrix->rows,
                     .x = as_plain_array(x, matrix->type),
                     .y = out == Py_None ? NULL : as_plain_array(out, matrix->type)};
    return job->x && (PyArray_NDIM(job->x) == 1 || PyArray_NDIM(job->x) == 2) &&
           PyArray_DIM(job->x, 0) == job->x_rows && (out == Py_None || can_take_result(job));
}

static PyObject *new_result(const product *job) {
    npy_intp shape[] = {job->y_rows, columns_of(job->x)};
    return PyArray_EMPTY(PyArray_NDIM(job->x), shape, job->matrix->type,
                         !PyArray_IS_C_CONTIGUOUS(job->x));
}

static tw_status call_library(const product *job, PyArrayObject *y) {
    const matrix_object *matrix = job->matrix;
    npy_intp count = columns_of(job->x);
    bool by_columns = PyArray_IS_F_CONTIGUOUS(job->x) && PyArray_IS_F_CONTIGUOUS(y);
    const void *x_data = PyArray_DATA(job->x);
    void *y_data = PyArray_DATA(y);
    double work = (double)(matrix->entries + job->y_rows) * (double)count;
    PyThreadState *thread = release_gil_for(work);
    tw_status status;
    if (count == 1)
        status = tw_sparse_multiply(matrix->handle, job->transpose, 1, x_data, 0, y_data);
    else if (by_columns)
        status = tw_sparse_multiply_many(matrix->handle, job->transpose, TW_COLUMN_MAJOR, count, 1,
                                         x_data, job->x_rows, 0, y_data, job->y_rows);
    else
        status = tw_sparse_multiply_many(matrix->handle, job->transpose, TW_ROW_MAJOR, count, 1,
                                         x_data, count, 0, y_data, count);
    regain_gil(thread);
    return status;
}

static PyObject *run_product(const product *job) {
    PyObject *y = job->y ? Py_NewRef(job->y) : new_result(job);
    if (y && begin_reading(job->matrix)) {
        tw_status status = call_library(job, (PyArrayObject *)y);
        end_reading(job->matrix);
        if (status == TW_OK)
            return y;
        raise_status(status);
    }
    Py_XDECREF(y);
    return NULL;
}

static PyObject *multiply_anything(PyObject *self, bool flip, PyObject *x, PyObject *out) {
    product job;
    if (plan_product(self, flip, x, out, &job))
        return run_product(&job);
    return PyObject_CallMethod(self, "_convert_and_multiply", "OOO", x, out,
                               flip ? Py_True : Py_False);
}

static PyObject *multiply_arguments(PyObject *self, bool flip, PyObject *const *args,
                                    Py_ssize_t count, PyObject *names) {
    static const char *const parameters[] = {"x", "out", NULL};
    PyObject *values[] = {NULL, Py_None};
    if (!unpack_arguments(args, count, names, parameters, values))
        return PyErr_Format(PyExc_TypeError, "%s() takes (x, out=None)",
                            flip ? "rmatvec" : "matvec");
    return multiply_anything(self, flip, values[0], values[1]);
}

PyObject *matrix_matvec(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    return multiply_arguments(self, false, args, count, names);
}

PyObject *matrix_rmatvec(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    return multiply_arguments(self, true, args, count, names);
}

PyObject *matrix_matmul(PyObject *left, PyObject *right) {
    if (PyObject_TypeCheck(left, &matrix_type))
        return multiply_anything(left, false, right, Py_None);
    return PyObject_CallMethod(right, "_multiply_from_left", "(O)", left);
}

PyObject *matrix_multiply(PyObject *self, PyObject *x) {
    product job;
    if (plan_product(self, false, x, Py_None, &job))
        return run_product(&job);
    return PyErr_Format(PyExc_ValueError, "the array was not prepared for this matrix");
}
