#include "stencil/mpi/owners.h"

#include "base/memory.h"
#include "stencil/mpi/sameness.h"
#include "stencil/mpi/shares.h"
#include "stencil/plan.h"

#include <stdlib.h>

static int compare_owners(const void *one, const void *other) {
    const tw_owner *a = one, *b = other;
    const int64_t apart = a->first != b->first ? a->first - b->first : a->rank - b->rank;
    return (apart > 0) - (apart < 0);
}

static tw_status check_tiling(const tw_owner *owners, int count, int axis, int64_t size) {
    for (int at = 0; at <= count; at++) {
        const int64_t covered = at ? owners[at - 1].end : 0,
                      next = at < count ? owners[at].first : size;
        if (next > covered)
            return tw_fail(TW_BAD_INPUT, "no rank's share has %c = %lld to %lld",
                           TW_AXIS_NAME(axis), (long long)covered, (long long)next - 1);
        if (next < covered && at)
            return tw_fail(TW_BAD_INPUT, "the shares of ranks %d and %d both have %c = %lld",
                           (int)owners[at - 1].rank, (int)owners[at].rank, TW_AXIS_NAME(axis),
                           (long long)next);
    }
    return TW_OK;
}

tw_status tw_find_owners(tw_group *group, const tw_scheme *scheme, const tw_share *share,
                         tw_owner **owners) {
    *owners = tw_allocate_zeroed(group->size, sizeof **owners);
    tw_status status = tw_group_status(group, *owners ? tw_check_share(scheme, share)
                                                      : tw_fail_memory("the list of shares"));
    if (status == TW_OK)
        status = tw_check_same_scheme(group, scheme, share);
    if (status != TW_OK || !*owners)
        return status;
    const tw_owner own = {share->first, share->first + share->count, group->rank};
    tw_group_note(group, MPI_Allgather(&own, 3, MPI_INT64_T, *owners, 3, MPI_INT64_T, group->comm));
    qsort(*owners, group->size, sizeof **owners, compare_owners);
    return check_tiling(*owners, group->size, share->axis, scheme->size[share->axis]);
}
