/* Copying planes across the shared axis between an array of any strides and a message, in which
 * they are packed with x fastest. So ranks need not agree on their strides. */
#ifndef TW_STENCIL_MPI_PLANES_H
#define TW_STENCIL_MPI_PLANES_H

#include "stencil/plan.h"

typedef struct tw_planes {
    char *start;
    int64_t sizes[TW_AXES], strides[TW_AXES]; /* a size of 1 where a field does not vary */
    int real_bytes;
} tw_planes;

typedef enum tw_direction { TW_PACK, TW_UNPACK } tw_direction;

/* Of one of a field's arrays. `first` counts in the whole grid, and may lie in a halo. */
tw_planes tw_planes_of(const tw_stencil *plan, int field, int array, int64_t first, int64_t count);

int64_t tw_planes_bytes(const tw_planes *planes);

/* Returns the end of their place in the message. */
char *tw_planes_copy(const tw_planes *planes, tw_direction direction, char *message);

#endif
