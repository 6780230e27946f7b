#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static tw_status fail_writing(const tw_output *output) {
    return tw_fail(TW_IO_ERROR, "%s: cannot write it: %s", output->path, strerror(errno));
}

/* The standard stream that is open on this file, or -1. */
static int standard_stream_on(const struct stat *file) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return descriptor;
    }
    return -1;
}

/* Not mkstemp, which ignores the umask. The file is beside the target, where rename is atomic. */
static int open_temporary(tw_output *output, mode_t mode) {
    const char *slash = strrchr(output->target, '/');
    int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    uint64_t tag;
    char *name;
    if (getentropy(&tag, sizeof tag) != 0 ||
        asprintf(&name, "%.*s.tilewright-%016" PRIx64, folder_length, output->target, tag) < 0)
        return -1;
    output->temporary = name;
    return open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static int open_descriptor(tw_output *output) {
    struct stat earlier;
    if (stat(output->path, &earlier) != 0) {
        output->target = errno == ENOENT ? strdup(output->path) : NULL;
        return output->target ? open_temporary(output, DEFFILEMODE) : -1;
    }
    int stream = standard_stream_on(&earlier);
    if (stream >= 0)
        return fcntl(stream, F_DUPFD_CLOEXEC, 0);
    if (!S_ISREG(earlier.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC);
    /* As with writing in place, a link stays a link, and the file's permissions hold. */
    output->target = realpath(output->path, NULL);
    if (!output->target || access(output->target, W_OK) != 0)
        return -1;
    int descriptor = open_temporary(output, earlier.st_mode & ACCESSPERMS);
    /* This undoes the umask. Some file systems have no permissions to set. */
    if (descriptor >= 0)
        (void)fchmod(descriptor, earlier.st_mode & ACCESSPERMS);
    return descriptor;
}

tw_status tw_output_open(const char *path, tw_output *output) {
    *output = (tw_output){.path = path};
    output->descriptor = open_descriptor(output);
    return output->descriptor >= 0 ? TW_OK : fail_writing(output);
}

tw_status tw_output_write(const tw_output *output, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t written = write(output->descriptor, (const char *)data + done, bytes - done);
        if (written >= 0)
            done += written;
        else if (errno != EINTR)
            return fail_writing(output);
    }
    return TW_OK;
}

tw_status tw_output_close(tw_output *output, tw_status status) {
    if (output->descriptor >= 0) {
        /* A full disk may show only here, and a crash must not leave an empty file in place. */
        if (status == TW_OK && output->temporary && fsync(output->descriptor) != 0)
            status = fail_writing(output);
        if (close(output->descriptor) != 0 && status == TW_OK)
            status = fail_writing(output);
        if (status == TW_OK && output->temporary && rename(output->temporary, output->target) != 0)
            status = fail_writing(output);
        if (status != TW_OK && output->temporary)
            (void)unlink(output->temporary);
    }
    free(output->temporary);
    free(output->target);
    return status;
}

tw_status tw_output_save(const char *path, const void *data, size_t bytes) {
    tw_output output;
    tw_status status = tw_output_open(path, &output);
    if (status == TW_OK)
        status = tw_output_write(&output, data, bytes);
    return tw_output_close(&output, status);
}
