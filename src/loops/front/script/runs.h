/* Nests that follow each other, and could be fused. */
#ifndef TW_LOOPS_FRONT_SCRIPT_RUNS_H
#define TW_LOOPS_FRONT_SCRIPT_RUNS_H

#include "loops/front/syntax.h"
#include "loops/model/script.h"

/* How many of these statements, whose scripts start at `first`, make a run; maybe none. */
int runs_measure(const tw_script_file *file, int first, syntax *const *statements, int count);

/* A loop with no header, and with these as its body. */
const syntax *runs_enclose(tw_arena *arena, syntax **loops, int count);

#endif
