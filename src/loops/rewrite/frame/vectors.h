/* The width of vectors that compiler flags ask for. */
#ifndef TW_LOOPS_VECTORS_H
#define TW_LOOPS_VECTORS_H

#include "tilewright/loops.h"

/* In bytes; 0 if the flags do not tell, or name a processor that is not known here. */
int tw_vector_bytes_of_flags(int count, const char *const *flags);

#endif
