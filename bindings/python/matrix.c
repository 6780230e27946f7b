/* The type that owns a tw_sparse: building, updating and describing it. */
#include "binding.h"

#include <structmember.h>

static int64_t last_start(PyArrayObject *starts) {
    const void *last = PyArray_GETPTR1(starts, PyArray_DIM(starts, 0) - 1);
    return PyArray_TYPE(starts) == NPY_INT64 ? *(const int64_t *)last : *(const int32_t *)last;
}

/* The library checks what is in the arrays, but cannot know how long they are. */
static bool require_index(PyArrayObject *index, int type, bool has_starts, int64_t side,
                          int64_t entries) {
    if (!require_vector((PyObject *)index, type, has_starts ? side + 1 : entries))
        return false;
    if (!has_starts || last_start(index) <= entries)
        return true;
    PyErr_SetString(PyExc_ValueError, "indptr counts more entries than the matrix has");
    return false;
}

bool parse_arrays(PyObject *args, tw_sparse_arrays *arrays) {
    int format;
    Py_ssize_t rows, cols;
    PyArrayObject *row_index, *col_index, *values;
    if (!PyArg_ParseTuple(args, "innO!O!O!", &format, &rows, &cols, &PyArray_Type, &row_index,
                          &PyArray_Type, &col_index, &PyArray_Type, &values))
        return false;
    if (rows < 0 || cols < 0 || rows > TW_SPARSE_MAX_SIDE || cols > TW_SPARSE_MAX_SIDE) {
        PyErr_Format(PyExc_ValueError, "the matrix is %zd x %zd, but a side must be 0 to %lld",
                     rows, cols, (long long)TW_SPARSE_MAX_SIDE);
        return false;
    }
    bool is_single = PyArray_TYPE(values) == NPY_FLOAT;
    int index_type = PyArray_TYPE(row_index) == NPY_INT32 ? NPY_INT32 : NPY_INT64;
    npy_intp entries = PyArray_SIZE(values);
    *arrays = (tw_sparse_arrays){.format = format,
                                 .index_type = index_type == NPY_INT32 ? TW_INT32 : TW_INT64,
                                 .precision = is_single ? TW_SINGLE : TW_DOUBLE,
                                 .rows = rows,
                                 .cols = cols,
                                 .entries = entries,
                                 .row_index = PyArray_DATA(row_index),
                                 .col_index = PyArray_DATA(col_index),
                                 .values = PyArray_DATA(values)};
    return require_vector((PyObject *)values, is_single ? NPY_FLOAT : NPY_DOUBLE, entries) &&
           require_index(row_index, index_type, format == TW_CSR, rows, entries) &&
           require_index(col_index, index_type, format == TW_CSC, cols, entries);
}

static PyObject *matrix_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(names)) {
    tw_sparse_arrays arrays;
    if (!parse_arrays(args, &arrays))
        return NULL;
    matrix_object *matrix = (matrix_object *)type->tp_alloc(type, 0);
    if (!matrix)
        return NULL;
    matrix->owner = matrix;
    tw_sparse *handle;
    PyThreadState *thread = PyEval_SaveThread();
    tw_status status = tw_sparse_create(&arrays, NULL, &handle);
    PyEval_RestoreThread(thread);
    if (status != TW_OK) {
        raise_status(status);
        Py_DECREF(matrix);
        return NULL;
    }
    tw_sparse_info info;
    tw_sparse_describe(handle, &info);
    matrix->handle = handle;
    matrix->type = info.precision == TW_SINGLE ? NPY_FLOAT : NPY_DOUBLE;
    matrix->rows = info.rows;
    matrix->cols = info.cols;
    matrix->entries = info.entries;
    return (PyObject *)matrix;
}

static void matrix_free(PyObject *self) {
    matrix_object *matrix = (matrix_object *)self;
    if (matrix->owner == matrix)
        tw_sparse_free(matrix->handle);
    else
        Py_XDECREF(matrix->owner);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *matrix_update(PyObject *self, PyObject *args) {
    const matrix_object *matrix = (matrix_object *)self;
    tw_sparse_arrays arrays;
    if (!parse_arrays(args, &arrays) || !begin_update(matrix))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    tw_status status = tw_sparse_update(matrix->handle, &arrays);
    PyEval_RestoreThread(thread);
    end_update(matrix, status);
    return status == TW_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static bool export_into(const matrix_object *matrix, PyObject *values, PyObject *columns,
                        PyObject *starts) {
    if (!begin_reading(matrix))
        return false;
    PyThreadState *thread = PyEval_SaveThread();
    tw_status status = tw_sparse_export(matrix->handle, PyArray_DATA((PyArrayObject *)starts),
                                        PyArray_DATA((PyArrayObject *)columns),
                                        PyArray_DATA((PyArrayObject *)values));
    PyEval_RestoreThread(thread);
    end_reading(matrix);
    if (status != TW_OK)
        raise_status(status);
    return status == TW_OK;
}

static PyObject *new_vector(npy_intp length, int type) {
    return PyArray_SimpleNew(1, &length, type);
}

static PyObject *matrix_export(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const matrix_object *owner = ((matrix_object *)self)->owner;
    PyObject *values = new_vector(owner->entries, owner->type);
    PyObject *columns = values ? new_vector(owner->entries, NPY_INT32) : NULL;
    PyObject *starts = columns ? new_vector(owner->rows + 1, NPY_INT64) : NULL;
    PyObject *csr = NULL;
    if (starts && export_into(owner, values, columns, starts))
        csr = PyTuple_Pack(3, values, columns, starts);
    Py_XDECREF(values);
    Py_XDECREF(columns);
    Py_XDECREF(starts);
    return csr;
}

static PyObject *get_transposed(PyObject *self, void *Py_UNUSED(closure)) {
    matrix_object *matrix = (matrix_object *)self;
    if (matrix->owner != matrix)
        return Py_NewRef(matrix->owner);
    matrix_object *view = (matrix_object *)Py_TYPE(self)->tp_alloc(Py_TYPE(self), 0);
    if (!view)
        return NULL;
    view->owner = (matrix_object *)Py_NewRef(self);
    view->handle = matrix->handle;
    view->transpose = TW_TRANSPOSE;
    view->type = matrix->type;
    view->rows = matrix->cols;
    view->cols = matrix->rows;
    view->entries = matrix->entries;
    return (PyObject *)view;
}

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(closure)) {
    const matrix_object *matrix = (matrix_object *)self;
    return Py_BuildValue("nn", (Py_ssize_t)matrix->rows, (Py_ssize_t)matrix->cols);
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(closure)) {
    return (PyObject *)PyArray_DescrFromType(((matrix_object *)self)->type);
}

static PyObject *get_bytes(PyObject *self, void *Py_UNUSED(closure)) {
    const matrix_object *matrix = (matrix_object *)self;
    if (!begin_reading(matrix))
        return NULL;
    tw_sparse_info info;
    tw_sparse_describe(matrix->handle, &info);
    end_reading(matrix);
    return PyLong_FromLongLong(info.bytes + info.transpose_bytes);
}

static PyGetSetDef properties[] = {
    {"T", get_transposed, NULL, "The transpose, as a view that shares this matrix's values.", NULL},
    {"shape", get_shape, NULL, "The numbers of rows and columns.", NULL},
    {"dtype", get_dtype, NULL, "float32 or float64.", NULL},
    {"_nbytes", get_bytes, NULL, NULL, NULL},
    {0},
};

static PyMemberDef members[] = {
    {"nnz", T_LONGLONG, offsetof(matrix_object, entries), READONLY,
     "The number of entries, with stored zeros and after duplicates are summed."},
    {"_is_view", T_INT, offsetof(matrix_object, transpose), READONLY, NULL},
    {"_updates", T_LONGLONG, offsetof(matrix_object, updates), READONLY, NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"matvec", (PyCFunction)(void (*)(void))matrix_matvec, METH_FASTCALL | METH_KEYWORDS,
     "matvec($self, x, out=None)\n--\n\n"
     "A @ x for a vector or a 2-D array, written into `out` if that is given."},
    {"rmatvec", (PyCFunction)(void (*)(void))matrix_rmatvec, METH_FASTCALL | METH_KEYWORDS,
     "rmatvec($self, x, out=None)\n--\n\n"
     "A.T @ x for a vector or a 2-D array, written into `out` if that is given."},
    {"_multiply", matrix_multiply, METH_O, NULL},
    {"_update", matrix_update, METH_VARARGS, NULL},
    {"_export", matrix_export, METH_NOARGS, NULL},
    {0},
};

static PyNumberMethods operators = {.nb_matrix_multiply = matrix_matmul};

PyTypeObject matrix_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tilewright._core.Matrix",
    .tp_basicsize = sizeof(matrix_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = matrix_new,
    .tp_dealloc = matrix_free,
    .tp_as_number = &operators,
    .tp_methods = methods,
    .tp_members = members,
    .tp_getset = properties,
};
