/* The regions of C source that a test holds as a string. */
#ifndef TW_TESTS_LOOPS_REGION_SUPPORT_H
#define TW_TESTS_LOOPS_REGION_SUPPORT_H

#include "front_support.h"
#include "loops/rewrite/region/region.h"

/* `options` may be null. */
static inline tw_script_file read_scripts(tw_arena *arena, const char *source,
                                          const tw_analysis_options *options) {
    source_file file = write_source(source);
    tw_script_file scripts;
    tw_status status = tw_read_scripts(arena, file.path, options, &scripts);
    unlink(file.path);
    assert_ok(status);
    return scripts;
}

#endif
