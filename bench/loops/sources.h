/* The files of corpus/ and driver/, which the build puts into the command. */
#ifndef TW_BENCH_LOOPS_SOURCES_H
#define TW_BENCH_LOOPS_SOURCES_H

#include "base/embedded.h"

/* In the order of their names. Each ends with an empty element. */
extern const tw_source tw_corpus_sources[], tw_driver_sources[];

#endif
