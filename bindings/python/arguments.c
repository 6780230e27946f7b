/* Checks of arguments that the sparse and the dense calls share. */
#include "binding.h"

bool unpack_arguments(PyObject *const *args, Py_ssize_t count, PyObject *names,
                      const char *const *parameters, PyObject **values) {
    Py_ssize_t named = names ? PyTuple_GET_SIZE(names) : 0, matched = 0;
    for (Py_ssize_t at = 0; parameters[at]; at++) {
        if (at < count) {
            values[at] = args[at];
            matched++;
        }
        for (Py_ssize_t i = 0; at >= count && i < named; i++) {
            if (PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(names, i), parameters[at]) == 0) {
                values[at] = args[count + i];
                matched++;
            }
        }
        if (!values[at])
            return false;
    }
    return matched == count + named;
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

typedef struct address_range {
    uintptr_t start, end;
} address_range;

static address_range range_of(PyArrayObject *array) {
    uintptr_t data = (uintptr_t)PyArray_DATA(array);
    address_range range = {data, data + PyArray_ITEMSIZE(array)};
    for (int axis = 0; axis < PyArray_NDIM(array); axis++) {
        if (PyArray_DIM(array, axis) == 0)
            return (address_range){0};
        npy_intp reach = (PyArray_DIM(array, axis) - 1) * PyArray_STRIDE(array, axis);
        *(reach < 0 ? &range.start : &range.end) += reach;
    }
    return range;
}

bool may_overlap(PyArrayObject *a, PyArrayObject *b) {
    address_range first = range_of(a), second = range_of(b);
    return first.start < second.end && second.start < first.end;
}
