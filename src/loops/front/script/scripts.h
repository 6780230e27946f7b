/* The scripts of a function's nests. */
#ifndef TW_LOOPS_FRONT_SCRIPT_SCRIPTS_H
#define TW_LOOPS_FRONT_SCRIPT_SCRIPTS_H

#include "loops/front/reader.h"
#include "loops/model/script.h"

/* `ordinary` has read the function, and gives likely values. It is released. */
void scripts_add(reader *ordinary, tw_script_file *file);

#endif
