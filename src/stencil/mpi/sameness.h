/* Ranks that differ in what they were asked would wait for one another forever. These collective
 * checks turn that into an error. */
#ifndef TW_STENCIL_MPI_SAMENESS_H
#define TW_STENCIL_MPI_SAMENESS_H

#include "stencil/mpi/group.h"

typedef struct tw_fact {
    const char *name;
    int64_t value;
} tw_fact;

enum { TW_MOST_FACTS = 8 };

/* The list ends at its first empty entry. */
tw_status tw_check_same_facts(tw_group *group, const tw_fact facts[TW_MOST_FACTS]);

/* Also of the shares' axis and halo. */
tw_status tw_check_same_scheme(tw_group *group, const tw_scheme *scheme, const tw_share *share);

#endif
