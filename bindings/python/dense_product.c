/* matmul. Arrays of one floating type never meet Python code. For the others, and for an `out` that
 * cannot be written in place, _matmul.py prepares arrays and comes back without `out`. */
#include "stack.h"

/* An operand as the library takes it, in the layout of the result. */
typedef struct operand {
    tw_transpose transpose;
    int64_t leading;
} operand;

static operand describe(const stack *s, tw_layout layout) {
    int64_t leading = leading_dimension(s, layout);
    if (leading)
        return (operand){TW_NO_TRANSPOSE, leading};
    tw_layout other = layout == TW_ROW_MAJOR ? TW_COLUMN_MAJOR : TW_ROW_MAJOR;
    return (operand){TW_TRANSPOSE, leading_dimension(s, other)};
}

static tw_status call_library(const stack *a, const stack *b, const stack *c) {
    tw_layout layout = layout_of(c);
    operand left = describe(a, layout), right = describe(b, layout);
    int64_t ldc = leading_dimension(c, layout);
    walk plan = plan_walk(a, b, c);
    double matrices = (double)plan.batches * (double)plan.first.size;
    PyThreadState *thread = release_gil_for_dense(matrices, c->rows, c->cols, a->cols);
    tw_status status = TW_OK;
    for (int64_t number = 0; status == TW_OK && number < plan.batches; number++) {
        batch p = batch_at(&plan, number);
        if (p.size == 1)
            status = tw_gemm(precision_of(c), layout, left.transpose, right.transpose, c->rows,
                             c->cols, a->cols, 1, p.data[WALK_A], left.leading, p.data[WALK_B],
                             right.leading, 0, p.data[WALK_RESULT], ldc);
        else
            status = tw_gemm_batch(
                precision_of(c), layout, left.transpose, right.transpose, c->rows, c->cols, a->cols,
                1, p.data[WALK_A], left.leading, p.strides[WALK_A], p.data[WALK_B], right.leading,
                p.strides[WALK_B], 0, p.data[WALK_RESULT], ldc, p.strides[WALK_RESULT], p.size);
    }
    regain_gil(thread);
    return status;
}

static bool multiply(stack a, stack b, PyArrayObject *result) {
    if (!hold_usable(&a))
        return false;
    bool done = hold_usable(&b);
    if (done) {
        stack c = as_stack(result, a.has_rows, b.has_cols);
        tw_status status = call_library(&a, &b, &c);
        done = status == TW_OK || raise_status(status);
    }
    Py_DECREF(a.array);
    Py_XDECREF(b.array);
    return done;
}

/* Whether each matrix of the stack starts after the end of the one before. */
static bool are_in_sequence(const stack *s) {
    npy_intp extent = PyArray_ITEMSIZE(s->array);
    for (int axis = PyArray_NDIM(s->array) - 1; axis >= 0; axis--) {
        npy_intp size = PyArray_DIM(s->array, axis), stride = PyArray_STRIDE(s->array, axis);
        if (axis < s->depth && size > 1 && stride < extent)
            return false;
        extent += size > 1 ? (size - 1) * stride : 0;
    }
    return true;
}

static bool can_take_result(PyObject *out, const stack *a, const stack *b,
                            const result_shape *shape) {
    PyArrayObject *array = as_native_array(out, PyArray_TYPE(a->array));
    if (!array || !PyArray_ISWRITEABLE(array) || PyArray_NDIM(array) != shape->axes ||
        !PyArray_CompareLists(PyArray_DIMS(array), shape->sizes, shape->axes))
        return false;
    stack c = as_stack(array, a->has_rows, b->has_cols);
    return leading_dimension(&c, layout_of(&c)) && are_in_sequence(&c) &&
           !may_overlap(array, a->array) && !may_overlap(array, b->array);
}

static PyObject *convert_and_multiply(PyObject *a, PyObject *b, PyObject *out) {
    static package_name general = {.module = "tilewright._matmul", .name = "convert_and_multiply"};
    return find_in_package(&general) ? PyObject_CallFunctionObjArgs(general.found, a, b, out, NULL)
                                     : NULL;
}

static PyObject *multiply_arrays(PyArrayObject *left, PyArrayObject *right, PyObject *out) {
    if (PyArray_NDIM(left) == 0 || PyArray_NDIM(right) == 0)
        return PyErr_Format(PyExc_ValueError, "matmul takes no scalars; use * to scale an array");
    stack a = as_stack(left, PyArray_NDIM(left) > 1, true);
    stack b = as_stack(right, true, PyArray_NDIM(right) > 1);
    result_shape shape;
    if (!find_result_shape(&a, &b, &shape))
        return NULL;
    if (out != Py_None && !can_take_result(out, &a, &b, &shape))
        return convert_and_multiply((PyObject *)left, (PyObject *)right, out);
    PyArrayObject *result = out == Py_None ? new_stack(&shape, PyArray_TYPE(left), TW_ROW_MAJOR)
                                           : (PyArrayObject *)Py_NewRef(out);
    if (result && !multiply(a, b, result))
        Py_CLEAR(result);
    return result && out == Py_None ? PyArray_Return(result) : (PyObject *)result;
}

PyObject *dense_matmul(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                       PyObject *names) {
    static const char *const parameters[] = {"a", "b", "out", NULL};
    PyObject *values[] = {NULL, NULL, Py_None};
    if (!unpack_arguments(args, count, names, parameters, values))
        return PyErr_Format(PyExc_TypeError, "matmul() takes (a, b, out=None)");
    if (!are_alike(values[0], values[1]))
        return convert_and_multiply(values[0], values[1], values[2]);
    return multiply_arrays((PyArrayObject *)values[0], (PyArrayObject *)values[1], values[2]);
}
