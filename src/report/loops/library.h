/* libtilewright_loops, loaded when a run needs it. It brings libclang with it, and linking to it
 * would make every command wait for that. */
#ifndef TW_REPORT_LOOPS_LIBRARY_H
#define TW_REPORT_LOOPS_LIBRARY_H

#include "tilewright/loops.h"

typedef struct tw_loops_library {
    __typeof__(tw_analyze) *analyze;
    __typeof__(tw_analysis_free) *free;
    __typeof__(tw_tile) *tile;
    __typeof__(tw_tiling_free) *free_tiling;
} tw_loops_library;

/* TW_UNAVAILABLE, with the packages to install, in a build without the analyser. */
tw_status tw_load_loops(tw_loops_library *library);

#endif
