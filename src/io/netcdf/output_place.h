/* Where an output lies while it grows. For plume.nc:
 *
 *     plume.partial.new        the file, until it has a first frame
 *     plume.partial.nc         the file from then on
 *     plume.partial.state      what resuming needs besides; written as plume.partial.state.new
 *
 * So a partial file is always readable, and always has a state. */
#ifndef TW_IO_NETCDF_OUTPUT_PLACE_H
#define TW_IO_NETCDF_OUTPUT_PLACE_H

#include "base/status.h"

#include <limits.h>

typedef enum tw_cf_stage { TW_CF_UNCLAIMED, TW_CF_DRAFT, TW_CF_PARTIAL, TW_CF_DONE } tw_cf_stage;

typedef struct tw_cf_place {
    char target[PATH_MAX], draft[PATH_MAX], partial[PATH_MAX];
    char state[PATH_MAX], state_draft[PATH_MAX];
    tw_cf_stage stage;
    int descriptor; /* of the file once it is claimed; it holds a lock against other runs */
} tw_cf_place;

tw_status tw_cf_name_files(const char *path, tw_cf_place *place);
bool tw_cf_has_partial(const tw_cf_place *place);

/* Takes the partial file if there is one and `resume` allows it, and otherwise a new draft. */
tw_status tw_cf_claim(tw_cf_place *place, bool resume);
/* From the draft to the partial file, and from that to the target. */
tw_status tw_cf_promote_draft(tw_cf_place *place);
tw_status tw_cf_promote_partial(tw_cf_place *place);
/* A draft is deleted. */
void tw_cf_release(tw_cf_place *place);

/* With the cause in errno. */
tw_status tw_cf_fail_writing(const char *path);
/* For a partial file that is of no use to this run. */
tw_status tw_cf_refuse_resuming(const tw_cf_place *place, const char *reason);

#endif
