/* The model of C source that a test holds as a string. */
#ifndef TW_TESTS_LOOPS_FRONT_SUPPORT_H
#define TW_TESTS_LOOPS_FRONT_SUPPORT_H

#include "loops/front/front.h"
#include "testing.h"

#include <stdio.h>
#include <unistd.h>

typedef struct source_file {
    char path[256];
} source_file;

/* A temporary file, for the caller to unlink. */
static inline source_file write_source(const char *source) {
    source_file file;
    const char *folder = getenv("TMPDIR");
    snprintf(file.path, sizeof file.path, "%s/tilewright-XXXXXX.c", folder ? folder : "/tmp");
    int descriptor = mkstemps(file.path, 2);
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, source, strlen(source)), strlen(source));
    close(descriptor);
    return file;
}

/* `options` may be null. */
static inline tw_status try_source(tw_arena *arena, const char *source,
                                   const tw_analysis_options *options, tw_program *program) {
    source_file file = write_source(source);
    tw_status status = tw_read_program(arena, file.path, options, program);
    unlink(file.path);
    return status;
}

static inline tw_program read_source(tw_arena *arena, const char *source,
                                     const tw_analysis_options *options) {
    tw_program program;
    assert_ok(try_source(arena, source, options, &program));
    return program;
}

#endif
