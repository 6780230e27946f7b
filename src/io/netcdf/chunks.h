/* A faster way into deflated netCDF-4 variables. Inflating is most of the time of reading them, and
 * HDF5 does it with zlib on one thread. Here HDF5 only fetches the chunks, and ISA-L inflates them
 * on all threads. */
#ifndef TW_IO_NETCDF_CHUNKS_H
#define TW_IO_NETCDF_CHUNKS_H

#include "io/netcdf/metadata.h"

/* A box of a variable, by its dimensions. */
typedef struct tw_box {
    size_t start[TW_MAX_RANK], count[TW_MAX_RANK];
} tw_box;

/* Chunks that were inflated, and that hold other times too. Starts as zeros. */
typedef struct tw_chunk_cache {
    int64_t count;
    struct tw_chunk *chunks;
} tw_chunk_cache;

void tw_chunk_cache_free(tw_chunk_cache *cache);

/* Does what nc_get_vara does, for a `part` of a `whole` that is being read. With a cache, all the
 * chunks of the whole are kept for the next call. Returns false, and leaves the job to netCDF,
 * if the variable is stored in any other way or anything goes wrong. */
bool tw_read_chunks(tw_variable variable, const tw_box *whole, const tw_box *part,
                    tw_chunk_cache *cache, void *stored);

#endif
