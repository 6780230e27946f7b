/* The statement that takes a nest's place:
 *
 *     { <comment> <the sizes' copies> if (<checks>) { <new loops> } else { <the nest> } } */
#ifndef TW_LOOPS_FRAME_H
#define TW_LOOPS_FRAME_H

#include "loops/rewrite/frame/style.h"
#include "loops/rewrite/loops.h"

/* Sets `head` to the lines from the first brace to the `else`, indented by tabs. Returns null, or
 * why the nest must stay as it is. */
const char *tw_write_head(const tw_region *region, const tw_new_loops *loops, const char **head);

/* The whole statement, for the source's bytes from the script's `begin` to its `end`. */
const char *tw_write_frame(tw_arena *arena, tw_style style, const char *source,
                           const tw_script *script, const char *head);

#endif
