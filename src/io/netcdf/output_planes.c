#include "io/netcdf/output.h"

#include "base/arithmetic.h"
#include "base/memory.h"

static int64_t stored_cells(const tw_transport_output *output) {
    return output->layout.x.length * output->layout.y.length;
}

static tw_status make_plain_layout(tw_transport_output *output) {
    const tw_wind_grid *grid = output->grid;
    int64_t longest = tw_max(tw_max(grid->nx, grid->ny), grid->levels);
    int64_t *order = output->plain_order = tw_allocate(longest, sizeof *order);
    if (!order)
        return tw_fail_memory("the output's coordinates");
    for (int64_t i = 0; i < longest; i++)
        order[i] = i;
    bool on_globe = grid->kind == TW_GRID_LON_LAT;
    output->layout = (tw_wind_layout){.x = {on_globe ? "lon" : "x", "", grid->nx, order},
                                      .y = {on_globe ? "lat" : "y", "", grid->ny, order},
                                      .level = {"level", "", grid->levels, order},
                                      .longitudes = "",
                                      .latitudes = "",
                                      .mapping = "",
                                      .time_dimension = "",
                                      .time_coordinate = "",
                                      .calendar = "standard"};
    return TW_OK;
}

static void share_columns(tw_transport_output *output) {
    const tw_axis_layout *x = &output->layout.x;
    double *copies = output->plane; /* still all zeros */
    for (int64_t i = 0; i < x->length; i++)
        copies[x->canonical[i]]++;
    for (int64_t i = 0; i < x->length; i++)
        output->column_shares[i] = 1 / copies[x->canonical[i]];
}

tw_status tw_cf_prepare_planes(tw_transport_output *output) {
    if (output->setup.files)
        output->layout = *tw_wind_files_layout(output->setup.files);
    else if (make_plain_layout(output) != TW_OK)
        return TW_NO_MEMORY;
    output->plane = tw_allocate_zeroed(tw_cf_plane_cells(output), sizeof(double));
    /* It also holds the levels' coordinate, on its way to the file. */
    output->stored =
        tw_allocate(tw_max(stored_cells(output), output->layout.level.length), sizeof(double));
    output->narrowed = tw_allocate(stored_cells(output), sizeof(float));
    output->column_shares = tw_allocate(output->layout.x.length, sizeof(double));
    if (!output->plane || !output->stored || !output->narrowed || !output->column_shares)
        return tw_fail_memory("the output's planes");
    share_columns(output);
    return TW_OK;
}

void tw_cf_arrange(tw_transport_output *output, const double *plane, bool is_amount) {
    const tw_axis_layout *x = &output->layout.x, *y = &output->layout.y;
    for (int64_t j = 0; j < y->length; j++) {
        const double *from = plane + y->canonical[j] * output->grid->nx;
        double *to = output->stored + j * x->length;
        for (int64_t i = 0; i < x->length; i++)
            to[i] = from[x->canonical[i]];
        for (int64_t i = 0; is_amount && i < x->length; i++)
            to[i] *= output->column_shares[i];
    }
}

static void unarrange(const tw_transport_output *output, double *plane, bool is_amount) {
    const tw_axis_layout *x = &output->layout.x, *y = &output->layout.y;
    for (int64_t j = 0; j < y->length; j++) {
        const double *from = output->stored + j * x->length;
        double *to = plane + y->canonical[j] * output->grid->nx;
        for (int64_t i = 0; i < x->length; i++)
            to[x->canonical[i]] = is_amount ? from[i] / output->column_shares[i] : from[i];
    }
}

static bool is_writing(const tw_transport_output *output) {
    return !output->setup.follower && output->code == NC_NOERR;
}

/* netCDF could narrow the values itself, but does that one by one. */
static const void *in_file_precision(tw_transport_output *output) {
    if (tw_cf_real_type(output) == NC_DOUBLE)
        return output->stored;
    for (int64_t i = 0, cells = stored_cells(output); i < cells; i++)
        output->narrowed[i] = (float)output->stored[i];
    return output->narrowed;
}

static uint64_t add_to_checksum(const tw_transport_output *output, uint64_t checksum) {
    return tw_cf_digest(checksum, output->plane, tw_cf_plane_cells(output) * sizeof(double));
}

static tw_status write_field(tw_transport_output *output, tw_transport *run,
                             tw_transport_quantity quantity, int tracer) {
    const tw_wind_layout *layout = &output->layout;
    bool is_air = quantity == TW_AIR_MASS;
    int variable = is_air ? output->air_mass : output->tracers[tracer];
    for (int64_t k = 0; k < layout->level.length; k++) {
        tw_status status =
            tw_transport_get(run, quantity, tracer, layout->level.canonical[k], output->plane);
        if (status != TW_OK)
            return status;
        if (!is_writing(output))
            continue;
        if (!is_air)
            output->checksum = add_to_checksum(output, output->checksum);
        tw_cf_arrange(output, output->plane, is_air);
        size_t start[] = {output->frames, k, 0, 0};
        size_t count[] = {1, 1, layout->y.length, layout->x.length};
        output->code = nc_put_vara(output->file, variable, start, count, in_file_precision(output));
    }
    return TW_OK;
}

static tw_status write_areas(tw_transport_output *output, tw_transport *run) {
    tw_status status = tw_transport_get(run, TW_CELL_AREA, 0, 0, output->plane);
    if (status == TW_OK && is_writing(output)) {
        tw_cf_arrange(output, output->plane, true);
        output->code = nc_put_var_double(output->file, output->cell_area, output->stored);
    }
    return status;
}

tw_status tw_cf_write_fields(tw_transport_output *output, tw_transport *run) {
    tw_status status = output->frames == 0 ? write_areas(output, run) : TW_OK;
    output->checksum = 0;
    for (int tracer = 0; tracer < output->tracer_count && status == TW_OK; tracer++)
        status = write_field(output, run, TW_MIXING_RATIO, tracer);
    return status == TW_OK ? write_field(output, run, TW_AIR_MASS, 0) : status;
}

tw_status tw_cf_read_plane(tw_transport_output *output, int64_t frame, int variable, int64_t level,
                           double *plane) {
    const tw_wind_layout *layout = &output->layout;
    int64_t k = 0;
    while (k < layout->level.length && layout->level.canonical[k] != level)
        k++;
    size_t start[] = {frame, k, 0, 0}, count[] = {1, 1, layout->y.length, layout->x.length};
    int code = nc_get_vara_double(output->file, variable, start, count, output->stored);
    if (code != NC_NOERR)
        return tw_fail(TW_IO_ERROR, "%s: cannot read it: %s", output->place.partial,
                       nc_strerror(code));
    unarrange(output, plane, variable == output->air_mass);
    return TW_OK;
}

tw_status tw_cf_read_checksum(tw_transport_output *output, int64_t frame, uint64_t *checksum) {
    const tw_axis_layout *level = &output->layout.level;
    *checksum = 0;
    for (int tracer = 0; tracer < output->tracer_count; tracer++)
        for (int64_t k = 0; k < level->length; k++) {
            tw_status status = tw_cf_read_plane(output, frame, output->tracers[tracer],
                                                level->canonical[k], output->plane);
            if (status != TW_OK)
                return status;
            *checksum = add_to_checksum(output, *checksum);
        }
    return TW_OK;
}
