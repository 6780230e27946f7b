#include "io/netcdf/shelf.h"

#include "base/memory.h"
#include "io/netcdf/classic.h"
#include "io/netcdf/local_path.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { MAGIC_BYTES = 4 };

static char *copy_of(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = tw_allocate((int64_t)bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

tw_status tw_shelf_create(const char *const *paths, int64_t count, tw_shelf *shelf) {
    *shelf = (tw_shelf){0};
    if (count < 1 || !paths)
        return tw_fail(TW_BAD_INPUT, "no file was given");
    if (count > TW_MAX_FILES)
        return tw_fail(TW_BAD_INPUT, "%" PRId64 " files were given; the limit is %d", count,
                       TW_MAX_FILES);
    shelf->files = tw_allocate_zeroed(count, sizeof *shelf->files);
    if (!shelf->files)
        return tw_fail_memory("the list of files");
    for (; shelf->count < count; shelf->count++) {
        if (!paths[shelf->count])
            return tw_fail(TW_BAD_INPUT, "path %" PRId64 " is null", shelf->count);
        if (!(shelf->files[shelf->count].path = copy_of(paths[shelf->count])))
            return tw_fail_memory("the list of files");
    }
    return TW_OK;
}

void tw_shelf_free(tw_shelf *shelf) {
    while (shelf->open_count > 0)
        tw_shelf_put_back(shelf, shelf->open[0].file);
    for (int64_t file = 0; file < shelf->count; file++) {
        tw_free(shelf->files[file].path);
        tw_free(shelf->files[file].local);
    }
    tw_free(shelf->files);
    *shelf = (tw_shelf){0};
}

static bool is_classic(const char *magic) {
    return memcmp(magic, "CDF", 3) == 0 && (magic[3] == 1 || magic[3] == 2 || magic[3] == 5);
}

bool tw_looks_like_netcdf(const char *local) {
    char magic[MAGIC_BYTES];
    FILE *stream = fopen(local, "rbe");
    bool whole = stream && fread(magic, 1, sizeof magic, stream) == sizeof magic;
    if (stream)
        (void)fclose(stream);
    return whole && (is_classic(magic) || memcmp(magic, "\x89HDF", sizeof magic) == 0);
}

/* What data servers send in place of netCDF. */
static const struct {
    const char *magic, *advice;
} lookalikes[] = {
    {"GRIB", "this is GRIB; convert it with 'cdo -f nc4 copy IN OUT.nc'"},
    {"PK\3\4", "this is a zip archive; unzip it, and name the files in it"},
    {"\x1f\x8b", "this is compressed with gzip; unpack it first"},
    {"<", "this is a web page, not netCDF; the download probably failed"},
};

static tw_status check_start(FILE *stream, const char *path) {
    char magic[MAGIC_BYTES] = {0};
    if (fread(magic, 1, sizeof magic, stream) == 0)
        return tw_fail(TW_BAD_INPUT, "%s: the file is empty", path);
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++)
        if (memcmp(magic, lookalikes[i].magic, strlen(lookalikes[i].magic)) == 0)
            return tw_fail(TW_BAD_INPUT, "%s: %s", path, lookalikes[i].advice);
    return is_classic(magic) ? tw_check_classic_length(stream, magic[3], path) : TW_OK;
}

static tw_status check_file(tw_shelved *file) {
    char local[PATH_MAX];
    tw_status status = tw_local_path(file->path, local);
    if (status != TW_OK)
        return status;
    FILE *stream = fopen(local, "rbe");
    if (!stream)
        return tw_fail(TW_IO_ERROR, "%s: %s", file->path, strerror(errno));
    status = check_start(stream, file->path);
    (void)fclose(stream);
    if (status == TW_OK && !(file->local = copy_of(local)))
        return tw_fail_memory("the list of files");
    return status;
}

static tw_status open_file(tw_shelved *file, int *id) {
    tw_status status = file->local ? TW_OK : check_file(file);
    if (status != TW_OK)
        return status;
    /* The default buffer for the classic formats takes a system call for every few kilobytes. */
    size_t buffer_bytes = 128 << 10;
    int code = nc__open(file->local, NC_NOWRITE, &buffer_bytes, id);
    if (code == NC_ENOTNC)
        return tw_fail(TW_BAD_INPUT, "%s: this is not a netCDF file", file->path);
    if (code == NC_EHDFERR)
        return tw_fail(TW_BAD_INPUT, "%s: the file is cut short, damaged or being written (%s)",
                       file->path, nc_strerror(code));
    if (code != NC_NOERR)
        return tw_fail(TW_IO_ERROR, "%s: %s", file->path, nc_strerror(code));
    return TW_OK;
}

/* Takes the file off the list of open ones, and returns its id, or -1 if it is not open. */
static int unlist(tw_shelf *shelf, int64_t file) {
    for (int slot = 0; slot < shelf->open_count; slot++) {
        if (shelf->open[slot].file != file)
            continue;
        int id = shelf->open[slot].id;
        shelf->open_count--;
        memmove(shelf->open + slot, shelf->open + slot + 1,
                (shelf->open_count - slot) * sizeof *shelf->open);
        return id;
    }
    return -1;
}

void tw_shelf_put_back(tw_shelf *shelf, int64_t file) {
    int id = unlist(shelf, file);
    if (id >= 0)
        nc_close(id);
}

tw_status tw_shelf_take(tw_shelf *shelf, int64_t file, tw_variable *global) {
    int id = unlist(shelf, file);
    tw_status status = id < 0 ? open_file(&shelf->files[file], &id) : TW_OK;
    if (status != TW_OK)
        return status;
    if (shelf->open_count == TW_OPEN_FILES)
        tw_shelf_put_back(shelf, shelf->open[TW_OPEN_FILES - 1].file);
    memmove(shelf->open + 1, shelf->open, shelf->open_count++ * sizeof *shelf->open);
    shelf->open[0] = (struct tw_open_file){file, id};
    *global = (tw_variable){shelf->files[file].path, id, NC_GLOBAL};
    return TW_OK;
}
