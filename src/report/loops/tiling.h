/* What `tilewright tile` reports. */
#ifndef TW_REPORT_LOOPS_TILING_H
#define TW_REPORT_LOOPS_TILING_H

#include "report/json.h"
#include "tilewright/loops.h"

typedef struct tw_tiling_report {
    const tw_tiling *tiling;
    const char *saved_as; /* null if no file was written */
    bool only_reports;    /* no form of the new code was asked for */
    bool reassociates;
} tw_tiling_report;

int tw_changed_nests(const tw_tiling *tiling);

void tw_tiling_print(const tw_tiling_report *report, FILE *stream);

/* Adds "nests" to the object. */
void tw_tiling_record_nests(const tw_tiling *tiling, json_t *result);

/* A unified diff for `patch -p1` and `git apply`, of a file that they will know as `name`. It is
 * empty if nothing changed. */
tw_status tw_tiling_print_diff(const tw_tiling *tiling, const char *name, FILE *stream);

#endif
