/* What `tilewright analyze` reports on: one piece of code, or several versions of it. */
#ifndef TW_REPORT_LOOPS_STUDY_H
#define TW_REPORT_LOOPS_STUDY_H

#include "report/json.h"
#include "report/text.h"
#include "tilewright/loops.h"

enum { TW_MAX_VERSIONS = 256 };

/* The nests of a file, or of one of its functions, at one choice of sizes. */
typedef struct tw_version {
    tw_text name;
    const tw_analysis *analysis;
    const char *function; /* null for all that were analysed */

    /* tw_version_sum_up fills in the rest. */
    int nest_count, skipped_count;
    const tw_nest_report **ranking; /* the slowest nest first */
    double seconds, flops, misses[TW_MAX_CACHE_LEVELS];
} tw_version;

typedef struct tw_study {
    tw_version *versions; /* at least one, and all for the same caches */
    int version_count;
    bool compares;
    bool caches_given;
    bool verbose;
    int64_t top;              /* the nests of a version that are shown in full */
    const char *command_line; /* may be null */
} tw_study;

/* Free the version even if this fails. Its analysis stays the caller's. */
tw_status tw_version_sum_up(tw_version *version);
void tw_version_free(tw_version *version);

/* Whether the nests of that function are part of the version. */
bool tw_version_has(const tw_version *version, const char *function);

/* The size of that name in one of the version's nests, or null. */
const tw_size *tw_version_size(const tw_version *version, const char *name);

/* Whether two versions have the same times, misses and trip counts. */
bool tw_versions_agree(const tw_version *a, const tw_version *b);

/* The fastest version, or null if fewer than two can be compared. One with a loop that is not
 * modelled looks faster than it is, and so takes no part. */
const tw_version *tw_study_best(const tw_study *study);

/* The three reports. */
void tw_study_print(const tw_study *study, FILE *stream);
void tw_study_record(const tw_study *study, json_t *result);
tw_status tw_study_save_page(const tw_study *study, const char *path);

#endif
