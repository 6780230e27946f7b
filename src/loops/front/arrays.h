/* The accesses of a draft, gathered by the variable of the model that each belongs to. */
#ifndef TW_LOOPS_FRONT_ARRAYS_H
#define TW_LOOPS_FRONT_ARRAYS_H

#include "loops/front/reader.h"

typedef struct array {
    const draft *draft;
    int block_count, access_count;
    block **blocks; /* more than one where pointers swap */
    access **accesses;
    tw_variable variable;
    unsigned order;
} array;

typedef struct array_list {
    int count;
    array **items; /* in the order of their declarations */
} array_list;

/* Leaves out the scalars, and those of their accesses, that carry no dependence. */
array_list arrays_gather(reader *r, draft *d);

/* Gives each access its subscripts, the same number for all. False if that is too many. */
bool arrays_find_dimensions(reader *r, const array *a);

/* Which of an array's blocks this one is. */
const tw_expr *arrays_buffer_index(reader *r, const array *a, const block *b);

#endif
