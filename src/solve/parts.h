/* Several arrays in one allocation, which fills whole huge pages unless it is small. That costs a
 * few page faults, where the arrays apart would cost hundreds: as much as a short solve's
 * iterations. */
#ifndef TW_SOLVE_PARTS_H
#define TW_SOLVE_PARTS_H

#include <stddef.h>
#include <stdint.h>

typedef struct tw_part {
    void *pointer; /* the address of the pointer to set */
    int64_t count;
    size_t element_bytes;
} tw_part;

/* `parts` ends with a null pointer. Returns the block for tw_free, or null if memory is short. */
void *tw_allocate_parts(const tw_part *parts);

#endif
