/* Runs the analyser on each file, at each choice of sizes, and names the versions that result. */
#ifndef TW_CLI_ANALYZE_VERSIONS_H
#define TW_CLI_ANALYZE_VERSIONS_H

#include "cli/analyze/request.h"
#include "report/loops/library.h"
#include "report/loops/study.h"

/* Starts zeroed. */
typedef struct cli_versions {
    tw_loops_library library;
    tw_analysis *analyses[TW_MAX_VERSIONS];
    int analysis_count;
    tw_version items[TW_MAX_VERSIONS];
    int choices[TW_MAX_VERSIONS]; /* which combination of the parameters' values each has */
    int count;
} cli_versions;

/* Whether there is more than one file or choice of sizes, or functions are to be compared. */
bool cli_request_compares(const cli_request *request);

/* Free the versions even if this fails. */
tw_status cli_analyze_versions(const cli_request *request, cli_versions *versions);
void cli_versions_free(cli_versions *versions);

#endif
