/* The caches that an analysis models. */
#ifndef TW_LOOPS_CACHES_H
#define TW_LOOPS_CACHES_H

#include "tilewright/loops.h"

/* Sets the analysis's caches to the options', checked, or else to the machine's. */
tw_status tw_choose_caches(const tw_analysis_options *options, const tw_machine *machine,
                           int threads, tw_analysis *analysis);

#endif
