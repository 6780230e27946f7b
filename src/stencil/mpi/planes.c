#include "stencil/mpi/planes.h"

#include "base/threads.h"

#include <string.h>

enum { BYTES_A_THREAD = 256 << 10 };

typedef struct copy {
    const tw_planes *planes;
    tw_direction direction;
    char *message;
} copy;

tw_planes tw_planes_of(const tw_stencil *plan, int field, int array, int64_t first, int64_t count) {
    const int64_t *strides = plan->fields[field].strides;
    const int shared = plan->partition.axis;
    tw_planes planes = {.start = tw_origin_of(plan, field, array) +
                                 first * strides[shared] * plan->real_bytes,
                        .real_bytes = plan->real_bytes};
    TW_EACH_AXIS(axis) {
        planes.strides[axis] = strides[axis];
        planes.sizes[axis] = axis == shared ? count : strides[axis] ? plan->size[axis] : 1;
    }
    return planes;
}

int64_t tw_planes_bytes(const tw_planes *planes) {
    return planes->sizes[0] * planes->sizes[1] * planes->sizes[2] * planes->real_bytes;
}

static void copy_row(const tw_planes *p, char *to, int64_t to_stride, const char *from,
                     int64_t from_stride) {
    const int64_t count = p->sizes[0];
    if (to_stride == 1 && from_stride == 1)
        memcpy(to, from, count * p->real_bytes);
    else if (p->real_bytes == 4) /* A constant size makes each copy one move. */
        for (int64_t x = 0; x < count; x++)
            memcpy(to + 4 * x * to_stride, from + 4 * x * from_stride, 4);
    else
        for (int64_t x = 0; x < count; x++)
            memcpy(to + 8 * x * to_stride, from + 8 * x * from_stride, 8);
}

static void copy_rows(void *context, int thread, int team) {
    const copy *c = context;
    const tw_planes *p = c->planes;
    const int64_t rows = p->sizes[1] * p->sizes[2];
    for (int64_t row = rows * thread / team; row < rows * (thread + 1) / team; row++) {
        const int64_t y = row % p->sizes[1], z = row / p->sizes[1];
        char *cells = p->start + (y * p->strides[1] + z * p->strides[2]) * p->real_bytes,
             *packed = c->message + row * p->sizes[0] * p->real_bytes;
        if (c->direction == TW_PACK)
            copy_row(p, packed, 1, cells, p->strides[0]);
        else
            copy_row(p, cells, p->strides[0], packed, 1);
    }
}

char *tw_planes_copy(const tw_planes *planes, tw_direction direction, char *message) {
    const int64_t bytes = tw_planes_bytes(planes);
    tw_run_team(tw_threads_for(bytes, BYTES_A_THREAD), copy_rows,
                &(copy){planes, direction, message});
    return message + bytes;
}
