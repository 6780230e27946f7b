/* Making a plan for a shared grid, and running it. */
#include "base/memory.h"
#include "stencil/mpi/halos.h"
#include "stencil/mpi/sameness.h"

static tw_status check_same_pauses(tw_group *group, const tw_stencil_options *options) {
    const bool pauses = options && options->callback;
    const tw_fact facts[TW_MOST_FACTS] = {{"whether there is a callback", pauses},
                                          {"the callback's `every`", pauses ? options->every : 0}};
    return tw_check_same_facts(group, facts);
}

tw_status tw_mpi_stencil_create(tw_scheme *scheme, const tw_share *share,
                                const tw_stencil_options *options, tw_stencil **stencil) {
    if (stencil)
        *stencil = NULL;
    tw_group group;
    tw_status status = tw_group_open(&group, share);
    if (status != TW_OK)
        return status;
    tw_owner *owners;
    tw_partition partition;
    status = tw_find_owners(&group, scheme, share, &owners);
    if (status == TW_OK)
        status = check_same_pauses(&group, options);
    if (status == TW_OK)
        status = tw_halos_create(&group, owners, share, &partition);
    if (status == TW_OK)
        return tw_stencil_create_in(scheme, options, &partition, stencil);
    tw_free(owners);
    tw_group_close(&group);
    return status;
}

tw_status tw_mpi_stencil_run(tw_scheme *scheme, const tw_share *share, int64_t steps,
                             const tw_stencil_options *options) {
    tw_stencil *plan;
    tw_status status = tw_mpi_stencil_create(scheme, share, options, &plan);
    if (status == TW_OK)
        status = tw_stencil_advance(plan, steps);
    tw_stencil_free(plan);
    return status;
}
