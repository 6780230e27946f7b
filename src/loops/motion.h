/* How references move through memory as one loop advances. */
#ifndef TW_LOOPS_MOTION_H
#define TW_LOOPS_MOTION_H

#include "loops/study.h"

/* The bytes that a reference moves with each iteration of a loop around it. */
double tw_stride_in(const tw_study *study, const tw_reference *reference, const tw_node *loop);

/* The floating-point operations by which an iteration of an innermost loop waits for the one
 * before, if `loop` takes its place; 0 for any other loop. It is a guess from the subscripts, good
 * for times but not for what is legal. */
double tw_chain_length(const tw_study *study, const tw_node *innermost, const tw_node *loop);

#endif
