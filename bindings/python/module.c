/* The module itself: its functions, and errors. */
#define IMPORTS_NUMPY
#include "binding.h"

PyObject *raise_status(tw_status status) {
    PyObject *kind = PyExc_RuntimeError;
    if (status == TW_BAD_INPUT)
        kind = PyExc_ValueError;
    else if (status == TW_NO_MEMORY)
        kind = PyExc_MemoryError;
    PyErr_SetString(kind, tw_last_error());
    return NULL;
}

PyArrayObject *require_vector(PyObject *object, int type, npy_intp length) {
    PyArrayObject *array = as_plain_array(object, type);
    if (array && PyArray_NDIM(array) == 1 && PyArray_DIM(array, 0) == length)
        return array;
    PyErr_Format(PyExc_ValueError,
                 "the matrix needs a contiguous array of its own type with %zd elements here",
                 (Py_ssize_t)length);
    return NULL;
}

static PyObject *get_threads(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    return PyLong_FromLong(tw_threads());
}

static PyObject *set_threads(PyObject *Py_UNUSED(module), PyObject *args) {
    int threads;
    if (!PyArg_ParseTuple(args, "i:set_threads", &threads))
        return NULL;
    if (threads < 0)
        return PyErr_Format(PyExc_ValueError, "a thread count cannot be %d", threads);
    tw_set_threads(threads);
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"threads", get_threads, METH_NOARGS,
     "threads()\n--\n\nThe most threads that a call would use now. No result depends on it."},
    {"set_threads", set_threads, METH_VARARGS,
     "set_threads(count, /)\n--\n\nSet the thread count for the process; 0 restores the default."},
    {"solve", solve_system, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tilewright._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) {
    import_array();
    watch_forks();
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &matrix_type) != 0 ||
                   PyModule_AddStringConstant(module, "VERSION", TW_VERSION) != 0))
        Py_CLEAR(module);
    return module;
}
