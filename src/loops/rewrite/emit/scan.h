/* Loops from isl's own generator, for instances that form no simple box. */
#ifndef TW_LOOPS_SCAN_H
#define TW_LOOPS_SCAN_H

#include "loops/rewrite/emit/storage.h"

/* The instances of some blocks in a scope: along the axes, and then as in the source. */
void tw_write_scan(const tw_scope *scope, tw_bits blocks, tw_axes axes);

/* Loops that fill a use's pack, at some instances. */
void tw_write_packing(const tw_scope *scope, int block, int use, const tw_pack *packs,
                      isl_set *instances, tw_axes order);

#endif
