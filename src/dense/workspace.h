/* The cache blocks that a thread packs operands into. */
#ifndef TW_DENSE_WORKSPACE_H
#define TW_DENSE_WORKSPACE_H

#include <stdint.h>

enum { TW_NEAR_BYTES = 1 << 20, TW_FAR_BYTES = 5 << 20 };

typedef struct tw_workspace {
    unsigned char near[TW_NEAR_BYTES]; /* for what should stay in the second-level cache */
    unsigned char far[TW_FAR_BYTES];   /* for what streams from the last level */
} tw_workspace;

/* This thread's, or null if memory is short. It lasts as long as the thread, because faulting in
 * fresh pages for each call would cost more than a product of order 200. */
tw_workspace *tw_thread_workspace(void);

#endif
