/* The rewriting of one nest, or of a run of adjacent nests as one. */
#ifndef TW_LOOPS_REWRITING_H
#define TW_LOOPS_REWRITING_H

#include "loops/rewrite/frame/obstacles.h"
#include "loops/rewrite/frame/prologue.h"
#include "loops/rewrite/loops.h"

/* What all the rewritings of a file share. */
typedef struct tw_workshop {
    tw_script_file file;
    tw_target target;
    bool reassociate;
    tw_style style;
    tw_helpers helpers;
} tw_workshop;

typedef struct tw_rewriting {
    const tw_workshop *workshop;
    const tw_script *script;
    const tw_obstacle *obstacle;
    /* Of a run: the rewritings of its nests, taken singly. */
    int part_count;
    struct tw_rewriting *parts;
    /* The outcome, which lies in the arena. */
    tw_arena arena;
    tw_region region;
    tw_tiled_nest report;
    tw_forecast cycles;
    const char *text; /* for the script's bytes; null if they stay */
    tw_helper_set helpers;
} tw_rewriting;

/* It touches no other rewriting, so several may run at once. */
tw_status tw_rewrite(tw_rewriting *rewriting);

/* Once a run and its parts are rewritten: leaves text either to the one or to the others. If to the
 * run, the parts' reports tell of it. */
void tw_settle_run(tw_arena *arena, tw_rewriting *run);

#endif
