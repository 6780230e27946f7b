#include "stencil/mpi/shares.h"

#include "base/arithmetic.h"
#include "stencil/mpi/group.h"

/* Halos as wide as an eighth of a share cost about that much in repeated work, and the engine uses
 * less if less is faster. The least is enough for a step of most schemes. */
enum { PLANES_A_HALO_PLANE = 8, LEAST_HALO = 8, MOST_HALO = 128 };

/* Cutting x shortens the vectorised rows, so it has to be this many times longer to be chosen. */
enum { X_HANDICAP = 4 };

static tw_status check_axis(const tw_scheme *scheme, int axis) {
    if (axis < 0 || axis >= TW_AXES)
        return tw_fail(TW_BAD_INPUT, "the axis is %d, not 0, 1 or 2", axis);
    if (scheme->size[axis] < 1)
        return tw_fail(TW_BAD_INPUT, "the grid cannot be shared along %c, where its size is %lld",
                       TW_AXIS_NAME(axis), (long long)scheme->size[axis]);
    return TW_OK;
}

tw_status tw_check_share(const tw_scheme *scheme, const tw_share *share) {
    const tw_status status =
        scheme ? check_axis(scheme, share->axis) : tw_fail(TW_BAD_INPUT, "scheme is null");
    if (status != TW_OK)
        return status;
    const int64_t size = scheme->size[share->axis];
    if (share->count < 1)
        return tw_fail(TW_BAD_INPUT, "the share is empty; leave this rank out of the communicator");
    if (share->first < 0 || share->count > size - share->first)
        return tw_fail(TW_BAD_INPUT,
                       "a share of %lld planes from %c = %lld does not fit in the grid's %lld",
                       (long long)share->count, TW_AXIS_NAME(share->axis), (long long)share->first,
                       (long long)size);
    if (share->halo < 0 || share->halo > INT32_MAX)
        return tw_fail(TW_BAD_INPUT, "a halo cannot have %lld planes", (long long)share->halo);
    return TW_OK;
}

/* The longest axis has the smallest planes to send. */
static int suggested_axis(const tw_scheme *scheme, int ranks) {
    int best = 0;
    int64_t longest = scheme->size[0] / X_HANDICAP;
    for (int axis = 1; axis < TW_AXES; axis++) {
        const int64_t size = scheme->size[axis];
        if (size >= tw_max(longest, tw_max(ranks, 2)) || size > scheme->size[best])
            best = axis, longest = size;
    }
    return best;
}

tw_status tw_mpi_share_evenly(const tw_scheme *scheme, MPI_Comm comm, int axis, tw_share *share) {
    if (!scheme || !share)
        return tw_fail(TW_BAD_INPUT, "%s is null", scheme ? "share" : "scheme");
    tw_status status = tw_check_communicator(comm);
    if (status != TW_OK)
        return status;
    int rank, ranks;
    MPI_Comm_rank(comm, &rank), MPI_Comm_size(comm, &ranks);
    axis = axis == TW_ANY_AXIS ? suggested_axis(scheme, ranks) : axis;
    if ((status = check_axis(scheme, axis)) != TW_OK)
        return status;
    const int64_t each = scheme->size[axis] / ranks, extra = scheme->size[axis] % ranks;
    if (!each)
        return tw_fail(TW_BAD_INPUT, "%d ranks cannot share the %lld planes along %c", ranks,
                       (long long)extra, TW_AXIS_NAME(axis));
    *share = (tw_share){comm, axis, each * rank + tw_min(rank, extra), each + (rank < extra),
                        tw_clamp(each / PLANES_A_HALO_PLANE, LEAST_HALO, MOST_HALO)};
    return TW_OK;
}

void tw_mpi_stored_size(const tw_scheme *scheme, const tw_share *share, int64_t size[3]) {
    TW_EACH_AXIS(axis)
    size[axis] = axis == share->axis ? share->count + 2 * share->halo : scheme->size[axis];
}
