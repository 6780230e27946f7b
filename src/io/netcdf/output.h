/* The parts of tw_transport_output.
 *
 * The file is classic netCDF. A frame is a record at its end, and becomes visible when a count in
 * the header changes, so a kill at any moment leaves a valid file. HDF5 promises no such thing. */
#ifndef TW_IO_NETCDF_OUTPUT_H
#define TW_IO_NETCDF_OUTPUT_H

#include "io/netcdf/layout.h"
#include "io/netcdf/metadata.h"
#include "io/netcdf/output_identity.h"
#include "io/netcdf/output_place.h"
#include "tilewright/transport_output.h"

enum { TW_CF_TIME, TW_CF_LEVEL, TW_CF_Y, TW_CF_X, TW_CF_RANK };
enum { TW_CF_CLOSED = -1 };

struct tw_transport_output {
    tw_transport_output_setup setup;
    const tw_wind_grid *grid;
    int tracer_count;
    tw_wind_layout layout; /* the input's, or else one that leaves the grid as it is */
    int64_t *plain_order;  /* 0, 1, 2..., for the latter */
    tw_cf_identity identity;
    tw_cf_place place;

    int file;
    int code; /* netCDF's first failure. Later calls do no harm, so it is checked only at times. */
    int dimensions[TW_CF_RANK], time, air_mass, cell_area, tracers[TW_MAX_TRACERS];

    int64_t frames;         /* that the run has passed */
    int64_t visible_frames; /* one more, if a kill came between a frame and its state */
    uint64_t checksum;      /* of the latest frame's tracers */
    bool has_begun_frame;

    double *plane;         /* in the order of tw_winds */
    double *stored;        /* a plane in the file's order */
    float *narrowed;       /* the same in single precision */
    double *column_shares; /* of each of the file's columns in its cell: a half if it repeats */
};

static inline void tw_cf_note(tw_transport_output *output, int code) {
    if (output->code == NC_NOERR)
        output->code = code;
}

static inline int64_t tw_cf_plane_cells(const tw_transport_output *output) {
    return output->grid->nx * output->grid->ny;
}

static inline nc_type tw_cf_real_type(const tw_transport_output *output) {
    return output->setup.run->precision == TW_SINGLE ? NC_FLOAT : NC_DOUBLE;
}

/* output_file.c: the netCDF file, as a row of frames. */
tw_status tw_cf_create(tw_transport_output *output);
tw_status tw_cf_reopen(tw_transport_output *output);
/* Turns the noted failure, if any, into a status. */
tw_status tw_cf_check_writing(const tw_transport_output *output);
tw_status tw_cf_show_frame(tw_transport_output *output, double seconds);
/* Hides what there is of a frame that was not shown. Returns a netCDF code. */
int tw_cf_close(tw_transport_output *output);

/* output_variables.c */
tw_words tw_cf_tracer_name(const tw_transport_output *output, int tracer);
void tw_cf_put_text(tw_transport_output *output, int variable, const char *name, const char *text);
tw_status tw_cf_define_variables(tw_transport_output *output);
void tw_cf_find_variables(tw_transport_output *output);

/* output_coordinates.c. `input` is the layout's file, or TW_CF_CLOSED. */
void tw_cf_define_coordinates(tw_transport_output *output, int input);
void tw_cf_write_coordinates(tw_transport_output *output, int input);
/* Ties a field to the coordinates that are not its dimensions' own. */
void tw_cf_locate(tw_transport_output *output, int variable);

/* output_planes.c: between the order of tw_winds and the file's. */
tw_status tw_cf_prepare_planes(tw_transport_output *output);
/* Fills output->stored. An amount per cell is shared among the copies of a repeated column. */
void tw_cf_arrange(tw_transport_output *output, const double *plane, bool is_amount);
/* Fails only if the run does; a failure to write is noted, so that MPI's ranks stay in step. */
tw_status tw_cf_write_fields(tw_transport_output *output, tw_transport *run);
tw_status tw_cf_read_plane(tw_transport_output *output, int64_t frame, int variable, int64_t level,
                           double *plane);
/* Of a frame in the file, as tw_cf_write_fields left it in output->checksum. */
tw_status tw_cf_read_checksum(tw_transport_output *output, int64_t frame, uint64_t *checksum);

/* output_state.c: what resuming needs besides the last frame. */
/* For the frame that is being appended. */
tw_status tw_cf_save_state(tw_transport_output *output, tw_transport *run);
/* Sets the frames and the checksum, if the state is whole and of the same identity. */
tw_status tw_cf_check_state(tw_transport_output *output);
tw_status tw_cf_restore_state(tw_transport_output *output, tw_transport *run);

#endif
