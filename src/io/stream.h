/* The bytes of a file or pipe, with gzip undone.
 *
 * ISA-L does that instead of libarchive, which does not check gzip's checksum, and so would hand
 * on damaged digits as if they were sound. */
#ifndef TW_IO_STREAM_H
#define TW_IO_STREAM_H

#include "base/status.h"

typedef struct tw_stream tw_stream;

/* Close the stream even if this fails. */
tw_status tw_stream_open(const char *path, tw_stream **opened);
void tw_stream_close(tw_stream *stream);

/* The next block, valid until the next call. It has no bytes only at the end. */
tw_status tw_stream_next(tw_stream *stream, const void **block, size_t *bytes);

/* Reads gzip data on to its checksum, which lies beyond the end of an archive inside it. */
tw_status tw_stream_verify(tw_stream *stream);

/* Both count bytes as they are stored. The size of a pipe is 0. */
int64_t tw_stream_size(const tw_stream *stream);
int64_t tw_stream_position(const tw_stream *stream);

#endif
