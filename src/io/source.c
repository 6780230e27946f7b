#include "io/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <fnmatch.h>
#include <string.h>

static la_ssize_t supply_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    tw_source *source = context;
    size_t bytes = 0;
    if (source->stream_status == TW_OK)
        source->stream_status = tw_stream_next(source->stream, block, &bytes);
    return source->stream_status == TW_OK ? (la_ssize_t)bytes : ARCHIVE_FATAL;
}

static tw_status fail_unpacking(const tw_source *source) {
    if (source->stream_status != TW_OK)
        return source->stream_status;
    const char *cause = archive_error_string(source->archive);
    return tw_fail(TW_BAD_INPUT, "cannot unpack it: %s", cause ? cause : "the data is damaged");
}

tw_status tw_source_open(const char *path, tw_source *source) {
    *source = (tw_source){0};
    tw_status status = tw_stream_open(path, &source->stream);
    if (status != TW_OK)
        return status;
    struct archive *archive = source->archive = archive_read_new();
    if (!archive)
        return tw_fail_memory("reading");
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open(archive, source, NULL, supply_block, NULL) != ARCHIVE_OK)
        return fail_unpacking(source);
    return TW_OK;
}

void tw_source_close(tw_source *source) {
    archive_read_free(source->archive);
    tw_stream_close(source->stream);
}

/* The SuiteSparse collection keeps right-hand sides and the like as NAME/NAME_*. */
static bool is_companion(const char *path, const char *name) {
    if (name == path)
        return false;
    const char *slash = memrchr(path, '/', name - 1 - path);
    const char *folder = slash ? slash + 1 : path;
    size_t length = name - 1 - folder;
    return strncmp(name, folder, length) == 0 && name[length] == '_';
}

static bool names_matrix(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    /* FNM_PERIOD leaves out the hidden ._NAME.mtx files that macOS adds. */
    int flags = FNM_EXTMATCH | FNM_CASEFOLD | FNM_PERIOD;
    return fnmatch("*.@(mtx|mm|npy|rb|hb|[rcpi][suhzr][ae])", name, flags) == 0 &&
           !is_companion(path, name);
}

tw_status tw_source_next_matrix(tw_source *source, bool *found) {
    source->block_bytes = source->head_bytes = source->head_read = 0;
    for (*found = false; !*found;) {
        source->member = NULL;
        struct archive_entry *entry;
        int result = archive_read_next_header(source->archive, &entry);
        if (result == ARCHIVE_EOF)
            return source->stream_status == TW_OK ? tw_stream_verify(source->stream)
                                                  : source->stream_status;
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
            return fail_unpacking(source);
        if (archive_format(source->archive) == ARCHIVE_FORMAT_RAW) {
            *found = true;
        } else {
            source->member = archive_entry_pathname(entry);
            *found = source->member && archive_entry_filetype(entry) == AE_IFREG &&
                     names_matrix(source->member);
        }
    }
    return TW_OK;
}

bool tw_source_at_npy_member(const tw_source *source) {
    return source->member && fnmatch("*.npy", source->member, FNM_CASEFOLD) == 0;
}

tw_status tw_source_peek(tw_source *source) {
    size_t bytes;
    tw_status status = tw_source_read(source, source->head, sizeof source->head, &bytes);
    source->head_bytes = bytes;
    return status;
}

bool tw_source_starts_with(const tw_source *source, const char *magic) {
    return source->head_bytes >= strlen(magic) && memcmp(source->head, magic, strlen(magic)) == 0;
}

tw_status tw_source_read(tw_source *source, char *buffer, size_t room, size_t *bytes) {
    for (*bytes = 0; *bytes < room && source->head_read < source->head_bytes;)
        buffer[(*bytes)++] = source->head[source->head_read++];
    while (*bytes < room) {
        if (source->block_bytes == 0) {
            const void *block;
            la_int64_t offset;
            int result =
                archive_read_data_block(source->archive, &block, &source->block_bytes, &offset);
            if (result != ARCHIVE_OK)
                return result == ARCHIVE_EOF ? source->stream_status : fail_unpacking(source);
            source->block = block;
            continue;
        }
        size_t count = room - *bytes < source->block_bytes ? room - *bytes : source->block_bytes;
        memcpy(buffer + *bytes, source->block, count);
        *bytes += count;
        source->block += count;
        source->block_bytes -= count;
    }
    return TW_OK;
}
