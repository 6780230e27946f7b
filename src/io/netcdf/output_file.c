#include "io/netcdf/output.h"

#include "base/arithmetic.h"
#include "io/netcdf/local_path.h"

#include <endian.h>
#include <fcntl.h>
#include <unistd.h>

/* The 64-bit offset format, which every program reads, takes this much of a variable in a record.
 */
static const int64_t MOST_PORTABLE_BYTES = (INT64_C(1) << 32) - 4;
enum { RECORD_COUNT_OFFSET = 4, LEAST_BLOCK_BYTES = 8 << 10, MOST_BLOCK_BYTES = 256 << 10 };

static int64_t field_bytes(const tw_transport_output *output) {
    const tw_wind_layout *layout = &output->layout;
    int64_t cells = layout->x.length * layout->y.length * layout->level.length;
    return cells * (tw_cf_real_type(output) == NC_FLOAT ? sizeof(float) : sizeof(double));
}

static int format_of(const tw_transport_output *output) {
    return field_bytes(output) > MOST_PORTABLE_BYTES ? NC_64BIT_DATA : NC_64BIT_OFFSET;
}

/* netCDF reads and writes through a buffer of two such blocks. */
static size_t block_bytes(const tw_transport_output *output) {
    return tw_min(tw_round_up(field_bytes(output) / 4 + 1, LEAST_BLOCK_BYTES), MOST_BLOCK_BYTES);
}

tw_status tw_cf_check_writing(const tw_transport_output *output) {
    if (output->code == NC_NOERR)
        return TW_OK;
    const tw_cf_place *place = &output->place;
    return tw_fail(TW_IO_ERROR, "%s: cannot write it: %s",
                   place->stage == TW_CF_PARTIAL ? place->partial : place->target,
                   nc_strerror(output->code));
}

static tw_status write_header(tw_transport_output *output, int input) {
    tw_cf_note(output, nc_set_fill(output->file, NC_NOFILL, &(int){0}));
    tw_cf_define_coordinates(output, input);
    tw_status status = tw_cf_define_variables(output);
    if (status != TW_OK)
        return status;
    /* The records start beyond the header's buffer, so that a frame always reaches the file before
     * the count that shows it. */
    tw_cf_note(output, nc__enddef(output->file, 0, sizeof(double), 0, 2 * block_bytes(output)));
    tw_cf_write_coordinates(output, input);
    return tw_cf_check_writing(output);
}

tw_status tw_cf_create(tw_transport_output *output) {
    char path[PATH_MAX];
    tw_status status = tw_local_path(output->place.draft, path);
    if (status != TW_OK)
        return status;
    int input = TW_CF_CLOSED, file;
    int code = output->layout.path ? nc_open(output->layout.path, NC_NOWRITE, &input) : NC_NOERR;
    if (code != NC_NOERR)
        return tw_fail(TW_IO_ERROR, "%s: %s", output->layout.path, nc_strerror(code));
    output->code = nc__create(path, format_of(output), 0, &(size_t){block_bytes(output)}, &file);
    status = tw_cf_check_writing(output);
    if (status == TW_OK) {
        output->file = file;
        status = write_header(output, input);
    }
    if (input != TW_CF_CLOSED)
        (void)nc_close(input);
    return status;
}

static void open_partial(tw_transport_output *output, const char *path) {
    int file, mode = output->setup.follower ? NC_NOWRITE : NC_WRITE;
    output->code = nc__open(path, mode, &(size_t){block_bytes(output)}, &file);
    if (output->code != NC_NOERR)
        return;
    output->file = file;
    if (mode == NC_WRITE)
        tw_cf_note(output, nc_set_fill(file, NC_NOFILL, &(int){0}));
    tw_cf_find_variables(output);
}

tw_status tw_cf_reopen(tw_transport_output *output) {
    char path[PATH_MAX];
    tw_status status = tw_local_path(output->place.partial, path);
    if (status != TW_OK)
        return status;
    open_partial(output, path);
    if (output->code != NC_NOERR)
        return tw_cf_refuse_resuming(&output->place, nc_strerror(output->code));
    /* A power cut may lose what the system had not yet written. */
    uint64_t checksum = 0;
    if (output->visible_frames < output->frames ||
        tw_cf_read_checksum(output, output->frames - 1, &checksum) != TW_OK ||
        checksum != output->checksum)
        return tw_cf_refuse_resuming(&output->place, "its last frame is missing or has changed");
    return TW_OK;
}

tw_status tw_cf_show_frame(tw_transport_output *output, double seconds) {
    if (output->code == NC_NOERR)
        output->code =
            nc_put_var1_double(output->file, output->time, &(size_t){output->frames}, &seconds);
    if (output->code == NC_NOERR)
        output->code = nc_sync(output->file);
    if (output->code == NC_NOERR) {
        output->visible_frames = tw_max(output->visible_frames, output->frames + 1);
        /* The disk works during the next steps, and the final fsync finds little left to do. */
        (void)sync_file_range(output->place.descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    return tw_cf_check_writing(output);
}

/* nc_close and nc_abort both count a record that was only begun, and no call takes that back. */
static bool restore_record_count(const tw_transport_output *output) {
    uint64_t count = htobe64(output->visible_frames);
    ssize_t bytes = format_of(output) == NC_64BIT_DATA ? sizeof(uint64_t) : sizeof(uint32_t);
    const char *low_bytes = (const char *)&count + sizeof count - bytes;
    return pwrite(output->place.descriptor, low_bytes, bytes, RECORD_COUNT_OFFSET) == bytes;
}

int tw_cf_close(tw_transport_output *output) {
    if (output->file == TW_CF_CLOSED)
        return NC_NOERR;
    int code = nc_close(output->file);
    output->file = TW_CF_CLOSED;
    if (output->has_begun_frame && output->place.stage == TW_CF_PARTIAL)
        (void)restore_record_count(output);
    return code;
}
