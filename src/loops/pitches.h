/* Parameters of the form pitch(ARRAY), which say how far apart rows behind pointers lie. */
#ifndef TW_LOOPS_PITCHES_H
#define TW_LOOPS_PITCHES_H

#include "loops/model/model.h"

/* The options for the front end, which knows only the source's names. */
tw_analysis_options tw_without_pitches(tw_arena *arena, const tw_analysis_options *options);

tw_status tw_apply_pitches(const char *path, const tw_analysis_options *options,
                           tw_program *program);

#endif
