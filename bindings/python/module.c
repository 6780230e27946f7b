/* The module itself: its functions, and errors. */
#define IMPORTS_NUMPY
#include "binding.h"

PyObject *exception_for(tw_status status) {
    if (status == TW_BAD_INPUT)
        return PyExc_ValueError;
    return status == TW_NO_MEMORY ? PyExc_MemoryError : PyExc_RuntimeError;
}

PyObject *raise_status(tw_status status) {
    PyErr_SetString(exception_for(status), tw_last_error());
    return NULL;
}

PyObject *find_in_package(package_name *wanted) {
    if (!wanted->found) {
        PyObject *module = PyImport_ImportModule(wanted->module);
        wanted->found = module ? PyObject_GetAttrString(module, wanted->name) : NULL;
        Py_XDECREF(module);
    }
    return wanted->found;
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
    {"matmul", (PyCFunction)(void (*)(void))dense_matmul, METH_FASTCALL | METH_KEYWORDS,
     "matmul(a, b, out=None)\n--\n\n"
     "The product of dense vectors, matrices or stacks of matrices, as numpy.matmul defines it.\n\n"
     "float32 stays float32; booleans and integers become float64. `out` takes the result, and\n"
     "may overlap `a` and `b`."},
    {"solve", (PyCFunction)(void (*)(void))solve_any, METH_FASTCALL | METH_KEYWORDS,
     "solve(a, b, *, tol=None, method='auto', preconditioner='auto', x0=None, maxiter=None, "
     "restart=None)\n--\n\n"
     "Return the x of a @ x = b, or raise SolveError.\n\n"
     "`b` is a vector, or a 2-D array with one in each column. The work is in float64, unless\n"
     "both are float32.\n\n"
     "A dense `a` is factored, which leaves only rounding errors; `tol` is checked if it is\n"
     "given. Stacks of systems broadcast as in numpy.linalg.solve.\n\n"
     "For a SparseMatrix or a SciPy sparse matrix, ||b - a @ x|| <= tol * ||b||, with a default\n"
     "`tol` of 1e-8, or 1e-5 in float32. `x0` is a first guess, `maxiter` bounds the iterations\n"
     "over all the methods tried, and `restart` is that of GMRES. Any of these three, a\n"
     "preconditioner or an iterative method has a dense `a` solved in this way too."},
    {"solve_sparse", solve_system, METH_VARARGS, NULL},
    {"solve_dense", dense_solve, METH_VARARGS, NULL},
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
