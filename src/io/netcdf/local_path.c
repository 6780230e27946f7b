#include "io/netcdf/local_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

tw_status tw_local_path(const char *path, char local[PATH_MAX]) {
    struct stat facts;
    if (!realpath(path, local) || stat(local, &facts) != 0) {
        if (strstr(path, "://"))
            return tw_fail(TW_BAD_INPUT, "%s: only local files are read; download it first", path);
        return tw_fail(TW_IO_ERROR, "%s: %s", path, strerror(errno));
    }
    if (S_ISDIR(facts.st_mode))
        return tw_fail(TW_BAD_INPUT, "%s: this is a folder; name the files in it", path);
    if (!S_ISREG(facts.st_mode))
        return tw_fail(TW_BAD_INPUT, "%s: netCDF cannot be read from a pipe or a device", path);
    return TW_OK;
}
