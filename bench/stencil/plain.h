/* The schemes of examples/schemes, and the library's leapfrog transport, as plain OpenMP loops over
 * packed arrays. Built with the project, they are the reference, and round as the examples' stages
 * do. Built for the processor, they are a peer. */
#ifndef TW_BENCH_STENCIL_PLAIN_H
#define TW_BENCH_STENCIL_PLAIN_H

#include "tilewright/stencil.h"

bool tw_plain_has(const char *name, tw_boundary boundary);

/* Runs a loop that exists from step 0 on, and moves the levels round as the engine does. It uses
 * the scheme's size, fields and first boundary, and not its stages. */
void tw_plain_run(const char *name, tw_scheme *scheme, const double *table, int64_t steps,
                  int threads);

#endif
