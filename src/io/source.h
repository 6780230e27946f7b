/* Finds the matrices in a file: the file itself, or the members of an archive. */
#ifndef TW_IO_SOURCE_H
#define TW_IO_SOURCE_H

#include "io/stream.h"

typedef struct tw_source {
    tw_stream *stream;
    tw_status stream_status; /* libarchive cannot carry it */
    struct archive *archive;
    const char *member; /* the current matrix's name in an archive; otherwise null */
    const char *block;  /* what is left of libarchive's latest block */
    size_t block_bytes;
    char head[8]; /* the current matrix's first bytes, which tell its format */
    size_t head_bytes, head_read;
} tw_source;

/* Close the source even if this fails. */
tw_status tw_source_open(const char *path, tw_source *source);
void tw_source_close(tw_source *source);

/* Moves to the next matrix. Where there is none, the file's checksum has been verified. */
tw_status tw_source_next_matrix(tw_source *source, bool *found);

/* Whether the current matrix is a member of an archive, and named *.npy. */
bool tw_source_at_npy_member(const tw_source *source);

/* Loads the head of the current matrix, which tw_source_read still hands out afterwards. */
tw_status tw_source_peek(tw_source *source);
bool tw_source_starts_with(const tw_source *source, const char *magic);

/* Reads from the current matrix: `room` bytes, unless it ends or fails first. */
tw_status tw_source_read(tw_source *source, char *buffer, size_t room, size_t *bytes);

#endif
