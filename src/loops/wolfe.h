/* Wolfe's reuse factors and footprints. */
#ifndef TW_LOOPS_WOLFE_H
#define TW_LOOPS_WOLFE_H

#include "loops/model/model.h"

/* Fills in `trips`, `footprint_lines` and `footprint_bytes` of each loop, and `depth` and `reuse`
 * of each reference that is no scalar. Both arrays go by the model's numbers. */
void tw_apply_wolfe(tw_arena *arena, const tw_nest *nest, int line_bytes, tw_loop_report *loops,
                    tw_reference_report *references);

#endif
