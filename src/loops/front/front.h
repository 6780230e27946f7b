/* From C source to the loop model. Nothing outside this folder knows libclang. */
#ifndef TW_LOOPS_FRONT_H
#define TW_LOOPS_FRONT_H

#include "loops/model/script.h"

/* Uses the options' functions, parameters, flags and compile_commands. It calls tw_arena_run
 * itself, and everything in the program lives in the arena. */
tw_status tw_read_program(tw_arena *arena, const char *source_path,
                          const tw_analysis_options *options, tw_program *program);

/* The same nests, with all that it takes to write them anew. */
tw_status tw_read_scripts(tw_arena *arena, const char *source_path,
                          const tw_analysis_options *options, tw_script_file *file);

#endif
