#include "io/netcdf/output_place.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

tw_status tw_cf_fail_writing(const char *path) {
    return tw_fail(TW_IO_ERROR, "%s: cannot write it: %s", path, strerror(errno));
}

tw_status tw_cf_refuse_resuming(const tw_cf_place *place, const char *reason) {
    return tw_fail(TW_BAD_INPUT, "%s cannot be resumed: %s. To start anew, move or delete it",
                   place->partial, reason);
}

static bool name_file(char name[PATH_MAX], const char *path, size_t kept, const char *ending) {
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_MAX, "%.*s%s", (int)kept, path, ending) < PATH_MAX;
}

/* A link stays a link, and renaming works only within the file system that it leads to. */
static bool find_target(const char *path, char target[PATH_MAX]) {
    struct stat link;
    if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && realpath(path, target))
        return true;
    return name_file(target, path, strlen(path), "");
}

tw_status tw_cf_name_files(const char *path, tw_cf_place *place) {
    struct stat earlier;
    if (stat(path, &earlier) == 0 && !S_ISREG(earlier.st_mode))
        return tw_fail(TW_BAD_INPUT, "%s: netCDF can be written only to a regular file", path);
    if (!find_target(path, place->target))
        return tw_cf_fail_writing(path);
    const char *target = place->target, *dot = strrchr(target, '.');
    size_t stem = dot && strcmp(dot, ".nc") == 0 ? (size_t)(dot - target) : strlen(target);
    bool fit = name_file(place->draft, target, stem, ".partial.new") &&
               name_file(place->partial, target, stem, ".partial.nc") &&
               name_file(place->state, target, stem, ".partial.state") &&
               name_file(place->state_draft, target, stem, ".partial.state.new");
    return fit ? TW_OK : tw_cf_fail_writing(path);
}

bool tw_cf_has_partial(const tw_cf_place *place) { return access(place->partial, F_OK) == 0; }

static tw_status lock(tw_cf_place *place, const char *path, int flags, tw_cf_stage stage) {
    int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, DEFFILEMODE);
    if (descriptor < 0)
        return tw_cf_fail_writing(stage == TW_CF_DRAFT ? place->target : path);
    /* Some clusters' file systems have no locks, and runs must work there too. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        (void)close(descriptor);
        return tw_fail(TW_BAD_INPUT, "%s: another run is writing it", place->target);
    }
    place->descriptor = descriptor;
    place->stage = stage;
    return TW_OK;
}

tw_status tw_cf_claim(tw_cf_place *place, bool resume) {
    if (!tw_cf_has_partial(place)) {
        tw_status status = lock(place, place->draft, O_CREAT, TW_CF_DRAFT);
        /* Another run may have promoted its draft meanwhile. */
        if (status != TW_OK || !tw_cf_has_partial(place))
            return status;
        tw_cf_release(place);
    }
    tw_status status = lock(place, place->partial, 0, TW_CF_PARTIAL);
    if (status != TW_OK || resume)
        return status;
    return tw_fail(TW_BAD_INPUT,
                   "%s holds an interrupted run. Continue it with --resume, or move or delete it",
                   place->partial);
}

tw_status tw_cf_promote_draft(tw_cf_place *place) {
    if (rename(place->draft, place->partial) != 0)
        return tw_cf_fail_writing(place->partial);
    place->stage = TW_CF_PARTIAL;
    return TW_OK;
}

tw_status tw_cf_promote_partial(tw_cf_place *place) {
    struct stat earlier;
    /* The earlier file's permissions hold. Some file systems have none to set. */
    if (stat(place->target, &earlier) == 0)
        (void)fchmod(place->descriptor, earlier.st_mode & ACCESSPERMS);
    /* A full disk may show only here, and a crash must not leave a hollow file in place. */
    if (fsync(place->descriptor) != 0 || rename(place->partial, place->target) != 0)
        return tw_cf_fail_writing(place->target);
    place->stage = TW_CF_DONE;
    (void)unlink(place->state);
    (void)unlink(place->state_draft);
    return TW_OK;
}

void tw_cf_release(tw_cf_place *place) {
    if (place->stage == TW_CF_DRAFT)
        (void)unlink(place->draft);
    if (place->stage != TW_CF_UNCLAIMED)
        (void)close(place->descriptor);
    place->stage = TW_CF_UNCLAIMED;
}
