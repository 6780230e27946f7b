/* NumPy arrays seen as stacks of matrices, and stacks broadcast against one another. */
#ifndef TW_PYTHON_STACK_H
#define TW_PYTHON_STACK_H

#include "binding.h"

/* The array's last two axes are a matrix, and those before them count the matrices. A vector lacks
 * one of the two, which then has size 1. */
typedef struct stack {
    PyArrayObject *array;
    int depth; /* the axes before the matrix */
    bool has_rows, has_cols;
    npy_intp rows, cols;
} stack;

static inline stack as_stack(PyArrayObject *array, bool has_rows, bool has_cols) {
    int axes = PyArray_NDIM(array), depth = axes - has_rows - has_cols;
    return (stack){.array = array,
                   .depth = depth,
                   .has_rows = has_rows,
                   .has_cols = has_cols,
                   .rows = has_rows ? PyArray_DIM(array, depth) : 1,
                   .cols = has_cols ? PyArray_DIM(array, axes - 1) : 1};
}

/* Whether both are aligned arrays in native byte order, of float32 or of float64. */
bool are_alike(PyObject *a, PyObject *b);

static inline tw_precision precision_of(const stack *s) {
    return PyArray_TYPE(s->array) == NPY_FLOAT ? TW_SINGLE : TW_DOUBLE;
}

/* With which the library can take the matrices in this layout; 0 if it cannot. */
int64_t leading_dimension(const stack *s, tw_layout layout);

/* The layout that the matrices have: row-major, unless only the other fits. */
tw_layout layout_of(const stack *s);

/* Takes a reference to the array, or to a copy if neither layout fits. False on an exception. */
bool hold_usable(stack *s);

typedef struct result_shape {
    int axes, depth;
    npy_intp sizes[NPY_MAXDIMS];
} result_shape;

/* Broadcasts the stacks, and adds a's rows and b's columns where they have them. Raises ValueError
 * unless a has as many columns as b has rows. */
bool find_result_shape(const stack *a, const stack *b, result_shape *shape);

/* Raises ValueError with both shapes and the reason. Returns null. */
PyObject *refuse_shapes(const stack *a, const stack *b, const char *reason);

/* A new array whose matrices have this layout. */
PyArrayObject *new_stack(const result_shape *shape, int type, tw_layout layout);

/* The matrices of a, b and their result, in C order, as batches with even strides. */
enum { WALK_A, WALK_B, WALK_RESULT, WALKED };

typedef struct batch {
    char *data[WALKED];
    int64_t strides[WALKED]; /* in elements */
    int64_t size;
} batch;

typedef struct walk {
    batch first;
    int64_t batches;
    int outer_depth; /* the axes that a batch does not cover */
    const stack *stacks[WALKED];
} walk;

walk plan_walk(const stack *a, const stack *b, const stack *result);

/* Needs no GIL. */
batch batch_at(const walk *plan, int64_t number);

#endif
