#include "io/stream.h"

#include "base/memory.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { STORED_BYTES = 64 << 10, INFLATED_BYTES = 256 << 10, GZIP_ID1 = 0x1f, GZIP_ID2 = 0x8b };

typedef enum place { PLAIN, BETWEEN_MEMBERS, IN_HEADER, IN_MEMBER, AT_END } place;

struct tw_stream {
    FILE *file;
    int64_t size, position;
    place place;
    struct isal_gzip_header header;
    struct inflate_state gzip; /* its next_in and avail_in track `stored`, in plain files too */
    uint8_t stored[STORED_BYTES], inflated[INFLATED_BYTES];
};

static tw_status fail_reading(void) {
    return tw_fail(TW_IO_ERROR, "cannot read it: %s", strerror(errno));
}

/* Leaves no input waiting only at the end of the file. */
static tw_status refill(tw_stream *stream) {
    if (stream->gzip.avail_in > 0)
        return TW_OK;
    stream->gzip.next_in = stream->stored;
    stream->gzip.avail_in = (uint32_t)fread(stream->stored, 1, STORED_BYTES, stream->file);
    stream->position += stream->gzip.avail_in;
    return ferror(stream->file) ? fail_reading() : TW_OK;
}

tw_status tw_stream_open(const char *path, tw_stream **opened) {
    tw_stream *stream = *opened = tw_allocate(1, sizeof *stream);
    if (!stream)
        return tw_fail_memory("reading");
    stream->file = fopen(path, "rbe");
    struct stat facts;
    if (!stream->file || fstat(fileno(stream->file), &facts) != 0)
        return fail_reading();
    stream->size = S_ISREG(facts.st_mode) ? facts.st_size : 0;
    stream->position = 0;
    isal_inflate_init(&stream->gzip);
    tw_status status = refill(stream);
    bool is_gzip =
        stream->position >= 2 && stream->stored[0] == GZIP_ID1 && stream->stored[1] == GZIP_ID2;
    stream->place = is_gzip ? BETWEEN_MEMBERS : PLAIN;
    return status;
}

void tw_stream_close(tw_stream *stream) {
    if (stream && stream->file)
        (void)fclose(stream->file);
    tw_free(stream);
}

/* Like gzip itself, this reads members that follow one another and ignores padding after them. */
static void start_member(tw_stream *stream) {
    bool follows = stream->gzip.avail_in > 0 && *stream->gzip.next_in == GZIP_ID1;
    stream->place = follows ? IN_HEADER : AT_END;
    isal_inflate_reset(&stream->gzip);
    stream->gzip.crc_flag = ISAL_GZIP_NO_HDR_VER;
    stream->header = (struct isal_gzip_header){0};
}

/* Inflates as much of the waiting input as fits. */
static tw_status inflate_some(tw_stream *stream, size_t *bytes) {
    struct inflate_state *gzip = &stream->gzip;
    bool had_input = gzip->avail_in > 0;
    gzip->next_out = stream->inflated;
    gzip->avail_out = INFLATED_BYTES;
    int result;
    if (stream->place == IN_HEADER) {
        result = isal_read_gzip_header(gzip, &stream->header);
        if (result == ISAL_DECOMP_OK)
            stream->place = IN_MEMBER;
    } else {
        result = isal_inflate(gzip);
        if (gzip->block_state == ISAL_BLOCK_FINISH)
            stream->place = BETWEEN_MEMBERS;
    }
    *bytes = INFLATED_BYTES - gzip->avail_out;
    if (result != ISAL_DECOMP_OK && result != ISAL_END_INPUT)
        return tw_fail(TW_BAD_INPUT, "the gzip data is damaged%s",
                       result == ISAL_INCORRECT_CHECKSUM ? ": its checksum is wrong" : "");
    if (!had_input && *bytes == 0 && stream->place != BETWEEN_MEMBERS)
        return tw_fail(TW_BAD_INPUT, "the gzip data is cut short");
    return TW_OK;
}

tw_status tw_stream_next(tw_stream *stream, const void **block, size_t *bytes) {
    *block = stream->place == PLAIN ? stream->stored : stream->inflated;
    *bytes = 0;
    tw_status status = TW_OK;
    while (status == TW_OK && *bytes == 0 && stream->place != AT_END) {
        status = refill(stream);
        if (status != TW_OK)
            break;
        if (stream->place == PLAIN) {
            *bytes = stream->gzip.avail_in;
            stream->gzip.avail_in = 0;
            break;
        }
        if (stream->place == BETWEEN_MEMBERS)
            start_member(stream);
        else
            status = inflate_some(stream, bytes);
    }
    return status;
}

tw_status tw_stream_verify(tw_stream *stream) {
    tw_status status = TW_OK;
    while (status == TW_OK && stream->place != PLAIN && stream->place != AT_END) {
        const void *block;
        size_t bytes;
        status = tw_stream_next(stream, &block, &bytes);
    }
    return status;
}

int64_t tw_stream_size(const tw_stream *stream) { return stream->size; }

int64_t tw_stream_position(const tw_stream *stream) { return stream->position; }
