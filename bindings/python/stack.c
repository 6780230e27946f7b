#include "stack.h"

#include "base/arithmetic.h"

bool are_alike(PyObject *a, PyObject *b) {
    int type = PyArray_CheckExact(a) ? PyArray_TYPE((PyArrayObject *)a) : NPY_NOTYPE;
    return (type == NPY_DOUBLE || type == NPY_FLOAT) && as_native_array(a, type) &&
           as_native_array(b, type);
}

/* An aligned array's strides are whole elements. Constant divisors save a slow division. */
static int64_t in_elements(const stack *s, npy_intp bytes) {
    return precision_of(s) == TW_SINGLE ? bytes / (int)sizeof(float) : bytes / (int)sizeof(double);
}

/* NumPy gives no meaning to the stride of an axis of size 1, or to any of an empty array. */
int64_t leading_dimension(const stack *s, tw_layout layout) {
    bool by_rows = layout == TW_ROW_MAJOR;
    npy_intp length = by_rows ? s->cols : s->rows, lines = by_rows ? s->rows : s->cols;
    if (length == 0 || lines == 0)
        return tw_max(length, 1);
    int row_axis = s->depth, col_axis = s->depth + s->has_rows;
    if (length > 1 && in_elements(s, PyArray_STRIDE(s->array, by_rows ? col_axis : row_axis)) != 1)
        return 0;
    if (lines == 1)
        return length;
    int64_t leading = in_elements(s, PyArray_STRIDE(s->array, by_rows ? row_axis : col_axis));
    return leading >= length ? leading : 0;
}

tw_layout layout_of(const stack *s) {
    return leading_dimension(s, TW_ROW_MAJOR) ? TW_ROW_MAJOR : TW_COLUMN_MAJOR;
}

bool hold_usable(stack *s) {
    if (leading_dimension(s, layout_of(s)))
        Py_INCREF(s->array);
    else
        s->array = (PyArrayObject *)PyArray_NewCopy(s->array, NPY_CORDER);
    return s->array;
}

PyObject *refuse_shapes(const stack *a, const stack *b, const char *reason) {
    PyObject *a_shape = PyObject_GetAttrString((PyObject *)a->array, "shape");
    PyObject *b_shape = a_shape ? PyObject_GetAttrString((PyObject *)b->array, "shape") : NULL;
    if (b_shape)
        PyErr_Format(PyExc_ValueError, "a has shape %R and b has shape %R: %s", a_shape, b_shape,
                     reason);
    Py_XDECREF(a_shape);
    Py_XDECREF(b_shape);
    return NULL;
}

/* `axis` is one of a stack of this `depth`, with which `s` is aligned at the end. */
static npy_intp size_along(const stack *s, int axis, int depth) {
    axis -= depth - s->depth;
    return axis >= 0 ? PyArray_DIM(s->array, axis) : 1;
}

static npy_intp stride_along(const stack *s, int axis, int depth) {
    return size_along(s, axis, depth) > 1 ? PyArray_STRIDE(s->array, axis - depth + s->depth) : 0;
}

bool find_result_shape(const stack *a, const stack *b, result_shape *shape) {
    if (a->cols != b->rows)
        return refuse_shapes(a, b, "b must have as many rows as a has columns");
    int depth = shape->axes = shape->depth = (int)tw_max(a->depth, b->depth);
    for (int axis = 0; axis < depth; axis++) {
        npy_intp in_a = size_along(a, axis, depth), in_b = size_along(b, axis, depth);
        if (in_a != in_b && in_a != 1 && in_b != 1)
            return refuse_shapes(a, b, "the stacks cannot be broadcast together");
        shape->sizes[axis] = in_a == 1 ? in_b : in_a;
    }
    if (a->has_rows)
        shape->sizes[shape->axes++] = a->rows;
    if (b->has_cols)
        shape->sizes[shape->axes++] = b->cols;
    return true;
}

PyArrayObject *new_stack(const result_shape *shape, int type, tw_layout layout) {
    if (layout == TW_ROW_MAJOR || shape->axes - shape->depth < 2)
        return (PyArrayObject *)PyArray_SimpleNew(shape->axes, shape->sizes, type);
    if (shape->depth == 0)
        return (PyArrayObject *)PyArray_EMPTY(shape->axes, shape->sizes, type, true);
    result_shape flipped = *shape;
    flipped.sizes[shape->depth] = shape->sizes[shape->depth + 1];
    flipped.sizes[shape->depth + 1] = shape->sizes[shape->depth];
    PyArrayObject *base = new_stack(&flipped, type, TW_ROW_MAJOR);
    PyObject *view = base ? PyArray_SwapAxes(base, shape->depth, shape->depth + 1) : NULL;
    Py_XDECREF(base);
    return (PyArrayObject *)view;
}

/* A batch covers one more axis if that continues its strides. It never steps backwards. */
static bool extend_batch(walk *plan, int axis, int depth) {
    batch larger = plan->first;
    npy_intp size = size_along(plan->stacks[WALK_RESULT], axis, depth);
    for (int i = 0; i < WALKED && size > 1; i++) {
        int64_t stride = in_elements(plan->stacks[i], stride_along(plan->stacks[i], axis, depth));
        if (larger.size == 1)
            larger.strides[i] = stride;
        if (stride < 0 || stride != larger.strides[i] * larger.size)
            return false;
    }
    larger.size *= size;
    plan->first = larger;
    return true;
}

walk plan_walk(const stack *a, const stack *b, const stack *result) {
    int depth = result->depth;
    walk plan = {.first.size = 1, .batches = 1, .outer_depth = depth, .stacks = {a, b, result}};
    for (int i = 0; i < WALKED; i++)
        plan.first.data[i] = PyArray_DATA(plan.stacks[i]->array);
    while (plan.outer_depth > 0 && extend_batch(&plan, plan.outer_depth - 1, depth))
        plan.outer_depth--;
    for (int axis = 0; axis < plan.outer_depth; axis++)
        plan.batches *= size_along(result, axis, depth);
    if (plan.first.size == 0 || result->rows == 0 || result->cols == 0)
        plan.batches = 0;
    return plan;
}

batch batch_at(const walk *plan, int64_t number) {
    const stack *result = plan->stacks[WALK_RESULT];
    batch found = plan->first;
    for (int axis = plan->outer_depth - 1; axis >= 0; axis--) {
        npy_intp size = size_along(result, axis, result->depth);
        for (int i = 0; i < WALKED; i++)
            found.data[i] += number % size * stride_along(plan->stacks[i], axis, result->depth);
        number /= size;
    }
    return found;
}
