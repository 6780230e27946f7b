/* An output file that appears under its name only once it is whole. Devices, pipes and the
 * process's own standard output cannot be replaced, and are written directly. */
#ifndef TW_IO_OUTPUT_H
#define TW_IO_OUTPUT_H

#include "base/status.h"

typedef struct tw_output {
    const char *path;
    int descriptor;
    char *target, *temporary; /* null if it is written directly */
} tw_output;

/* Close the output even if this fails. */
TW_INTERNAL tw_status tw_output_open(const char *path, tw_output *output);
TW_INTERNAL tw_status tw_output_write(const tw_output *output, const void *data, size_t bytes);

/* Puts the file in place if `status` is TW_OK, and otherwise discards it. Returns the outcome. */
TW_INTERNAL tw_status tw_output_close(tw_output *output, tw_status status);

/* All three, for a file that is at hand in one piece. */
TW_INTERNAL tw_status tw_output_save(const char *path, const void *data, size_t bytes);

#endif
