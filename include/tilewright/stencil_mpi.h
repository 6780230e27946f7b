/* A stencil scheme on a grid that MPI ranks share. Link with -ltilewright_mpi -ltilewright.
 * docs/stencil-mpi.md is the guide.
 *
 *     tw_scheme scheme = {.size = {nx, ny, nz}, .stages[0].update = heat};
 *     tw_share share;
 *     tw_mpi_share_evenly(&scheme, MPI_COMM_WORLD, TW_ANY_AXIS, &share);
 *     int64_t stored[3];
 *     tw_mpi_stored_size(&scheme, &share, stored);
 *     tw_field_allocate(&scheme.fields[U], TW_DOUBLE, stored, 2);
 *     ...
 *     tw_mpi_stencil_run(&scheme, &share, 1000, NULL);
 *
 * Every rank gives the same scheme, apart from the fields' arrays and strides. Its size, ranges and
 * points, and TW_X, TW_Y and TW_Z, are those of the whole grid. The result has the bits of one
 * process's.
 *
 * A stage is also called at points of other ranks, and at some points more than once. So its `data`
 * must cover the whole grid, and what it records there must be assigned, not added.
 *
 * A function marked as collective is called by all ranks of the communicator, and returns the same
 * status and message on all of them. Only a missing share or communicator is reported alone.
 * Messages go through a duplicate of the communicator. MPI is called only from the caller's thread,
 * so MPI_THREAD_FUNNELED is enough if that is the main one. A failure inside MPI goes to the
 * communicator's error handler, and if that returns, the status is TW_IO_ERROR. */
#ifndef TILEWRIGHT_STENCIL_MPI_H
#define TILEWRIGHT_STENCIL_MPI_H

#include "stencil.h"

#include <mpi.h>

/* This rank answers for planes [first, first + count) along an axis. The ranks' shares may have any
 * sizes and any order, but none is empty, and together they hold each plane once.
 *
 * Each of its arrays starts at plane first - halo and has count + 2 * halo planes, also at the ends
 * of the grid. Runs overwrite the halos, even of fields that they only read; you need not fill
 * them, and cannot rely on them. A field with a stride of 0 along the axis is never sent. */
typedef struct tw_share {
    MPI_Comm comm;
    int axis; /* 0, 1 or 2 for x, y or z; the same on all ranks */
    int64_t first, count;
    /* The same on all ranks, and at least as far as one step reaches. With k times that, up to k
     * steps pass between exchanges. It may be wider than a share. */
    int64_t halo;
} tw_share;

enum { TW_ANY_AXIS = -1 };

/* Deals out shares that differ by at most one plane, in the order of the ranks, and suggests a
 * halo, which you may change before making the arrays. It uses only the scheme's size, and sends no
 * messages. Name the axis if a stage needs all of another one, as a sum over a column does. */
TW_API tw_status tw_mpi_share_evenly(const tw_scheme *scheme, MPI_Comm comm, int axis,
                                     tw_share *share);

/* The size of this rank's arrays, with their halos. */
TW_API void tw_mpi_stored_size(const tw_scheme *scheme, const tw_share *share, int64_t size[3]);

/* As tw_stencil_run; collective. All ranks give the same steps, and a callback with the same
 * `every` or none. A callback may communicate, and if it returns false on any rank, all stop. */
TW_API tw_status tw_mpi_stencil_run(tw_scheme *scheme, const tw_share *share, int64_t steps,
                                    const tw_stencil_options *options);

/* As tw_stencil_create; collective, as tw_stencil_advance and tw_stencil_free then are. The share
 * is copied. */
TW_API tw_status tw_mpi_stencil_create(tw_scheme *scheme, const tw_share *share,
                                       const tw_stencil_options *options, tw_stencil **stencil);

/* Copy levels[level] of a field from all ranks to `whole` on the root, or the other way;
 * collective, and allowed in a callback. `whole` is packed with x fastest, leaves out any axis
 * along which the field has a stride of 0, and is ignored on other ranks. */
TW_API tw_status tw_mpi_gather(const tw_scheme *scheme, const tw_share *share, int field, int level,
                               int root, void *whole);
TW_API tw_status tw_mpi_scatter(const tw_scheme *scheme, const tw_share *share, int field,
                                int level, int root, const void *whole);

#endif
