/* A transport run's frames as a CF netCDF file, which outlasts an interruption and lets the run go
 * on. Link with -ltilewright_netcdf -ltilewright. docs/transport-command.md describes the files.
 *
 *     tw_transport_output_setup wanted = {.path = "plume.nc", .run = &setup, .files = files};
 *     tw_transport_output_open(&wanted, &output);
 *     tw_transport_output_resume(output, run);
 *     for (int64_t hour = tw_transport_output_frames(output); hour <= 24; hour++) {
 *         tw_transport_advance(run, 3600 * hour);
 *         tw_transport_output_append(output, run);
 *     }
 *     tw_transport_output_finish(output);
 *     tw_transport_output_close(output);
 *
 * The netCDF library allows only one thread at a time. */
#ifndef TILEWRIGHT_TRANSPORT_OUTPUT_H
#define TILEWRIGHT_TRANSPORT_OUTPUT_H

#include "transport.h"
#include "wind_files.h"

/* Only `path` and `run` are needed. All that it points to must outlive the output. */
typedef struct tw_transport_output_setup {
    const char *path;
    const tw_transport_setup *run;
    /* Their coordinates and calendar are kept. Without them the coordinates are the grid's, and
     * the winds' first time is called 1970-01-01. */
    const tw_wind_files *files;
    const char *const *names; /* of each tracer's variable; by default tracer, or tracer1... */
    const char *history;      /* the attribute: how the run was started */

    /* Continues an unfinished output, if there is one. Otherwise that is refused. */
    bool resume;
    /* To resume, these must be as they were, like `run` and `names`. */
    double interval;           /* between frames */
    const char *const *inputs; /* paths, in any order; their content counts */
    int64_t input_count;
    const char *other_settings;

    /* Under MPI, set on all ranks but one. Such an output writes nothing, but takes part in the
     * run's collective calls. Statuses may then differ between ranks; agree on them after each
     * call. */
    bool follower;
} tw_transport_output_setup;

typedef struct tw_transport_output tw_transport_output;

/* This needs no run yet, so call it before long work. */
TW_API tw_status tw_transport_output_open(const tw_transport_output_setup *setup,
                                          tw_transport_output **output);

/* Brings a new run to the output's last frame. Does nothing if there are no frames. */
TW_API tw_status tw_transport_output_resume(tw_transport_output *output, tw_transport *run);

/* Adds the run's present state. Readers see the whole frame or none of it. After a failure the
 * output can only be closed. */
TW_API tw_status tw_transport_output_append(tw_transport_output *output, tw_transport *run);

TW_API int64_t tw_transport_output_frames(const tw_transport_output *output);

/* Reads TW_MIXING_RATIO or TW_AIR_MASS back from a frame, as tw_transport_get gave it. */
TW_API tw_status tw_transport_output_read(tw_transport_output *output, int64_t frame,
                                          tw_transport_quantity quantity, int tracer, int64_t level,
                                          double *plane);

/* Where the frames are until the output is finished: plume.partial.nc, for plume.nc. */
TW_API const char *tw_transport_output_partial_path(const tw_transport_output *output);

/* Gives the file its name. Only now is an earlier file of that name replaced. */
TW_API tw_status tw_transport_output_finish(tw_transport_output *output);

/* An unfinished output with frames stays on the disk, to be read or resumed. */
TW_API void tw_transport_output_close(tw_transport_output *output);

#endif
