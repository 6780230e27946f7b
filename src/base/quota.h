/* A container's CPU quota, which the affinity mask does not show. */
#ifndef TW_BASE_QUOTA_H
#define TW_BASE_QUOTA_H

#include "base/status.h"

/* The CPUs' worth of time, rounded up and at most `limit`, that the control groups listed in the
 * file `membership` allow. `mount` is where the groups are mounted. */
TW_INTERNAL int tw_quota_cpus(const char *membership, const char *mount, int limit);

#endif
