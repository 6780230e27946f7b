/* The dense solve, of one system or a stack. Two arrays of one floating type stay in C; _solve.py
 * takes all other calls of `solve`. */
#include "stack.h"

typedef struct systems {
    stack a, b, x;
    PyObject *given_b;
    tw_layout layout;
    int64_t lda, ldb, ldx;
    tw_dense_solve_report *report; /* null unless it is wanted, as it costs time */
} systems;

static tw_status solve_one(const systems *s, const batch *p, int64_t at) {
    int64_t step = at * PyArray_ITEMSIZE(s->x.array);
    return tw_dense_solve(precision_of(&s->x), s->layout, s->x.rows, s->x.cols,
                          p->data[WALK_A] + step * p->strides[WALK_A], s->lda,
                          p->data[WALK_B] + step * p->strides[WALK_B], s->ldb,
                          p->data[WALK_RESULT] + step * p->strides[WALK_RESULT], s->ldx, s->report);
}

/* After a failure, `failed` is the place in the batch of the first system that did. */
static tw_status solve_batch(const systems *s, const batch *p, tw_status *statuses,
                             int64_t *failed) {
    *failed = 0;
    if (!statuses)
        return solve_one(s, p, 0);
    tw_status status = tw_dense_solve_batch(
        precision_of(&s->x), s->layout, s->x.rows, s->x.cols, p->data[WALK_A], s->lda,
        p->strides[WALK_A], p->data[WALK_B], s->ldb, p->strides[WALK_B], p->data[WALK_RESULT],
        s->ldx, p->strides[WALK_RESULT], p->size, statuses);
    while (status != TW_OK && *failed < p->size && statuses[*failed] == TW_OK)
        ++*failed;
    /* Alone, it fails with a message that does not count in batches, which Python never sees. */
    tw_status alone = *failed < p->size && status != TW_OK ? solve_one(s, p, *failed) : TW_OK;
    return alone == TW_OK ? status : alone;
}

/* `number` counts the stack's systems in C order. */
static PyObject *describe_failure(const stack *x, int64_t number) {
    if (x->depth == 0)
        return PyUnicode_FromString(tw_last_error());
    PyObject *index = PyList_New(x->depth), *message = NULL;
    for (int axis = x->depth - 1; index && axis >= 0; axis--) {
        PyList_SET_ITEM(index, axis, PyLong_FromLongLong(number % PyArray_DIM(x->array, axis)));
        number /= PyArray_DIM(x->array, axis);
    }
    if (!PyErr_Occurred())
        message = PyUnicode_FromFormat("system %R: %s", index, tw_last_error());
    Py_XDECREF(index);
    return message;
}

static void raise_failure(tw_status status, const systems *s, int64_t number) {
    static package_name raiser = {.module = "tilewright._outcome", .name = "raise_singular"};
    PyObject *message = describe_failure(&s->x, number);
    if (message && status != TW_SINGULAR)
        PyErr_SetObject(exception_for(status), message);
    else if (message && find_in_package(&raiser))
        Py_XDECREF(PyObject_CallFunctionObjArgs(raiser.found, message, s->given_b, NULL));
    Py_XDECREF(message);
}

static bool call_library(const systems *s) {
    walk plan = plan_walk(&s->a, &s->b, &s->x);
    int64_t size = plan.first.size, number = 0, failed = 0;
    tw_status *statuses = NULL;
    if (size > 1 && plan.batches > 0 && !(statuses = PyMem_Calloc(size, sizeof *statuses)))
        return PyErr_NoMemory();
    double count = (double)plan.batches * (double)size;
    PyThreadState *thread =
        release_gil_for_dense(count, s->x.rows, s->x.rows, s->x.rows + s->x.cols);
    tw_status status = TW_OK;
    for (; status == TW_OK && number < plan.batches; number++) {
        batch p = batch_at(&plan, number);
        status = solve_batch(s, &p, statuses, &failed);
    }
    regain_gil(thread);
    PyMem_Free(statuses);
    if (status != TW_OK)
        raise_failure(status, s, (number - 1) * size + failed);
    return status == TW_OK;
}

/* The library takes all three in one layout: A's, as it is the largest. A B that does not fit is
 * copied into X, and solved there. */
static PyObject *solve_held(systems *s, const result_shape *shape) {
    s->layout = layout_of(&s->a);
    PyArrayObject *x = new_stack(shape, PyArray_TYPE(s->a.array), s->layout);
    if (!x)
        return NULL;
    s->x = as_stack(x, true, s->b.has_cols);
    bool ready = true;
    if (!leading_dimension(&s->b, s->layout)) {
        ready = PyArray_CopyInto(x, s->b.array) == 0;
        s->b = s->x;
    }
    s->lda = leading_dimension(&s->a, s->layout);
    s->ldb = leading_dimension(&s->b, s->layout);
    s->ldx = leading_dimension(&s->x, s->layout);
    if (!ready || !call_library(s))
        Py_CLEAR(x);
    return (PyObject *)x;
}

static PyObject *solve_arrays(PyArrayObject *a, PyArrayObject *b, tw_dense_solve_report *report) {
    systems s = {.a.array = a, .b.array = b, .given_b = (PyObject *)b, .report = report};
    if (PyArray_NDIM(a) < 2 || PyArray_NDIM(b) < 1)
        return refuse_shapes(&s.a, &s.b, "a needs two dimensions or more, and b one or more");
    s.a = as_stack(a, true, true);
    s.b = as_stack(b, true, PyArray_NDIM(b) > 1);
    if (s.a.rows != s.a.cols)
        return refuse_shapes(&s.a, &s.b, "the matrix must be square");
    result_shape shape;
    if (!find_result_shape(&s.a, &s.b, &shape) || !hold_usable(&s.a))
        return NULL;
    PyObject *x = solve_held(&s, &shape);
    Py_DECREF(s.a.array);
    return x;
}

/* Whether the log would drop a summary. False, too, with an exception set. */
static bool is_unlogged(void) {
    static package_name question = {.module = "tilewright._outcome", .name = "is_logged"};
    PyObject *answer = find_in_package(&question) ? PyObject_CallNoArgs(question.found) : NULL;
    bool unlogged = answer == Py_False;
    Py_XDECREF(answer);
    return unlogged;
}

PyObject *solve_any(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count,
                    PyObject *names) {
    static package_name general = {.module = "tilewright._solve", .name = "solve"};
    if (count == 2 && !names && are_alike(args[0], args[1]) && is_unlogged())
        return solve_arrays((PyArrayObject *)args[0], (PyArrayObject *)args[1], NULL);
    if (PyErr_Occurred() || !find_in_package(&general))
        return NULL;
    return PyObject_Vectorcall(general.found, args, count, names);
}

PyObject *dense_solve(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *a, *b;
    int wants_report;
    if (!PyArg_ParseTuple(args, "OOp", &a, &b, &wants_report))
        return NULL;
    if (!are_alike(a, b))
        return PyErr_Format(PyExc_ValueError, "the arrays were not prepared for a solve");
    tw_dense_solve_report report = {0};
    PyObject *x =
        solve_arrays((PyArrayObject *)a, (PyArrayObject *)b, wants_report ? &report : NULL);
    if (!x)
        return NULL;
    return Py_BuildValue("Nisdd", x, report.refinements,
                         report.factored_in == TW_SINGLE ? "single" : "double",
                         report.reciprocal_condition, report.backward_error);
}
