#include "io/netcdf/chunks.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"

#include <hdf5.h>
#include <isa-l/igzip_lib.h>
#include <limits.h>
#include <string.h>

enum {
    LARGEST_CHUNK = 1 << 30,
    WAVE_CHUNKS = 256,      /* fetched at once, and then inflated together */
    WAVE_BYTES = 64 << 20,  /* of those, once inflated; but each thread gets one */
    THREAD_BYTES = 64 << 10 /* worth starting a thread for */
};

typedef struct tw_chunk {
    hsize_t origin[TW_MAX_RANK];
    uint8_t *bytes; /* inflated but still shuffled, or null */
} tw_chunk;

typedef struct job {
    tw_chunk own, *chunk; /* the latter is the former, or one in the cache */
    uint8_t *deflated;
    hsize_t deflated_bytes;
    bool done;
} job;

typedef struct reading {
    hid_t dataset;
    int rank, width; /* the bytes of a value */
    bool shuffled;
    size_t sides[TW_MAX_RANK];
    int64_t chunk_values;
    const tw_box *whole, *part;
    tw_chunk_cache *cache;
    uint8_t *stored;
    job jobs[WAVE_CHUNKS];
} reading;

void tw_chunk_cache_free(tw_chunk_cache *cache) {
    for (int64_t i = 0; i < cache->count; i++)
        tw_free(cache->chunks[i].bytes);
    tw_free(cache->chunks);
    *cache = (tw_chunk_cache){0};
}

static int64_t chunks_along(const reading *from, const tw_box *box, int place) {
    size_t side = from->sides[place];
    return (int64_t)((box->start[place] + box->count[place] - 1) / side - box->start[place] / side +
                     1);
}

static int64_t chunks_in(const reading *from, const tw_box *box) {
    int64_t count = 1;
    for (int place = 0; place < from->rank; place++)
        count *= chunks_along(from, box, place);
    return count;
}

static void find_origin(const reading *from, int64_t number, hsize_t origin[TW_MAX_RANK]) {
    for (int place = from->rank - 1; place >= 0; place--) {
        int64_t along = chunks_along(from, from->part, place);
        size_t side = from->sides[place];
        origin[place] = (from->part->start[place] / side + (size_t)(number % along)) * side;
        number /= along;
    }
}

/* Each chunk of the whole has its own place, which it takes from that of an earlier time. */
static tw_chunk *cached_chunk(const reading *from, const tw_chunk *wanted) {
    int64_t number = 0;
    for (int place = 0; place < from->rank; place++)
        number = number * chunks_along(from, from->whole, place) +
                 (int64_t)(wanted->origin[place] / from->sides[place] -
                           from->whole->start[place] / from->sides[place]);
    tw_chunk *chunk = &from->cache->chunks[number];
    if (memcmp(chunk->origin, wanted->origin, sizeof chunk->origin) != 0) {
        tw_free(chunk->bytes);
        *chunk = *wanted;
    }
    return chunk;
}

static bool fetch(const reading *from, int64_t number, job *next) {
    *next = (job){0};
    find_origin(from, number, next->own.origin);
    next->chunk = from->cache ? cached_chunk(from, &next->own) : &next->own;
    if (next->chunk->bytes)
        return true;
    uint32_t skipped_filters = 0;
    return H5Dget_chunk_storage_size(from->dataset, next->own.origin, &next->deflated_bytes) >= 0 &&
           next->deflated_bytes > 0 && next->deflated_bytes <= LARGEST_CHUNK &&
           (next->deflated = tw_allocate((int64_t)next->deflated_bytes, 1)) &&
           H5Dread_chunk(from->dataset, H5P_DEFAULT, next->own.origin, &skipped_filters,
                         next->deflated) >= 0 &&
           skipped_filters == 0;
}

/* This also checks the checksum. */
static uint8_t *inflated(const job *task, int64_t bytes) {
    struct inflate_state *state = tw_allocate(1, sizeof *state);
    uint8_t *out = tw_allocate(bytes, 1);
    bool whole = state && out;
    if (whole) {
        isal_inflate_init(state);
        state->crc_flag = ISAL_ZLIB;
        state->next_in = task->deflated;
        state->avail_in = (uint32_t)task->deflated_bytes;
        state->next_out = out;
        state->avail_out = (uint32_t)bytes;
        whole = isal_inflate(state) == ISAL_DECOMP_OK && state->block_state == ISAL_BLOCK_FINISH &&
                state->avail_out == 0;
    }
    tw_free(state);
    if (!whole)
        tw_free(out);
    return whole ? out : NULL;
}

/* Shuffling put the first bytes of all values first, then the second ones, and so on. Always
 * inlined, so that the compiler knows the width and makes vector code. */
static inline __attribute__((always_inline)) void unshuffle(const uint8_t *restrict in,
                                                            int64_t stride, int64_t count,
                                                            int width, uint8_t *restrict out) {
    for (int64_t i = 0; i < count; i++)
        for (int byte = 0; byte < width; byte++)
            out[i * width + byte] = in[byte * stride + i];
}

static void copy_run(const reading *from, const uint8_t *bytes, int64_t first, int64_t count,
                     uint8_t *out) {
    if (!from->shuffled || from->width == 1)
        memcpy(out, bytes + first * from->width, (size_t)(count * from->width));
    else if (from->width == 2)
        unshuffle(bytes + first, from->chunk_values, count, 2, out);
    else if (from->width == 4)
        unshuffle(bytes + first, from->chunk_values, count, 4, out);
    else
        unshuffle(bytes + first, from->chunk_values, count, 8, out);
}

/* Copies what the chunk has of the part, from dimension `place` on. The two offsets are those of
 * the dimensions before it. */
static void copy_out(const reading *from, const tw_chunk *chunk, int place, int64_t in,
                     int64_t out) {
    int64_t origin = (int64_t)chunk->origin[place], side = (int64_t)from->sides[place];
    int64_t start = (int64_t)from->part->start[place], count = (int64_t)from->part->count[place];
    int64_t first = tw_max(origin, start), end = tw_min(origin + side, start + count);
    in = in * side - origin;
    out = out * count - start;
    if (place == from->rank - 1)
        copy_run(from, chunk->bytes, in + first, end - first,
                 from->stored + (out + first) * from->width);
    else
        for (int64_t i = first; i < end; i++)
            copy_out(from, chunk, place + 1, in + i, out + i);
}

static void run_job(void *context, int64_t number, int thread) {
    (void)thread;
    reading *from = context;
    job *task = &from->jobs[number];
    if (!task->chunk->bytes)
        task->chunk->bytes = inflated(task, from->chunk_values * from->width);
    task->done = task->chunk->bytes;
    if (task->done)
        copy_out(from, task->chunk, 0, 0, 0);
    tw_free(task->own.bytes);
}

static bool read_wave(reading *from, int64_t first, int64_t count) {
    bool good = true;
    int64_t begun = 0;
    for (; good && begun < count; begun++)
        good = fetch(from, first + begun, &from->jobs[begun]);
    if (good)
        tw_run_tasks(tw_threads_for(count * from->chunk_values * from->width, THREAD_BYTES), count,
                     run_job, from);
    for (int64_t i = 0; i < begun; i++) {
        good &= from->jobs[i].done;
        tw_free(from->jobs[i].deflated);
    }
    return good;
}

static bool read_waves(reading *from) {
    tw_chunk_cache *cache = from->cache;
    if (cache && cache->count != chunks_in(from, from->whole)) {
        tw_chunk_cache_free(cache);
        if (!(cache->chunks = tw_allocate_zeroed(chunks_in(from, from->whole), sizeof(tw_chunk))))
            return false;
        cache->count = chunks_in(from, from->whole);
    }
    int64_t wave =
        tw_clamp(WAVE_BYTES / (from->chunk_values * from->width), tw_threads(), WAVE_CHUNKS);
    for (int64_t first = 0, count = chunks_in(from, from->part); first < count; first += wave)
        if (!read_wave(from, first, tw_min(wave, count - first)))
            return false;
    return true;
}

/* Whether the filters are just deflate, or shuffle and then deflate, on values as we have them. */
static bool has_plain_filters(reading *from) {
    hid_t properties = H5Dget_create_plist(from->dataset), type = H5Dget_type(from->dataset);
    int count = H5Pget_nfilters(properties);
    from->shuffled = count == 2;
    from->width = (int)H5Tget_size(type);
    hsize_t sides[TW_MAX_RANK];
    bool plain = (count == 1 || count == 2) && H5Tget_order(type) == H5Tget_order(H5T_NATIVE_INT) &&
                 H5Pget_chunk(properties, TW_MAX_RANK, sides) == from->rank;
    for (int i = 0; plain && i < count; i++)
        plain = H5Pget_filter2(properties, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL) ==
                (i == count - 1 ? H5Z_FILTER_DEFLATE : H5Z_FILTER_SHUFFLE);
    from->chunk_values = 1;
    for (int place = 0; plain && place < from->rank; place++) {
        from->sides[place] = sides[place];
        from->chunk_values *= (int64_t)sides[place];
    }
    H5Tclose(type);
    H5Pclose(properties);
    return plain && from->chunk_values * from->width <= LARGEST_CHUNK;
}

/* A variable may be shorter than the unlimited dimension that it shares with others. */
static bool holds_part(const reading *from) {
    hid_t space = H5Dget_space(from->dataset);
    hsize_t lengths[H5S_MAX_RANK];
    bool holds = H5Sget_simple_extent_dims(space, lengths, NULL) == from->rank;
    for (int place = 0; holds && place < from->rank; place++)
        holds = from->part->start[place] + from->part->count[place] <= lengths[place];
    H5Sclose(space);
    return holds;
}

/* HDF5 sees that netCDF has the file open already, so this is cheap. */
static bool read_dataset(tw_variable variable, reading *from) {
    char path[PATH_MAX];
    size_t length;
    if (nc_inq_path(variable.file, &length, NULL) != NC_NOERR || length >= sizeof path ||
        nc_inq_path(variable.file, NULL, path) != NC_NOERR)
        return false;
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    from->dataset = H5Dopen2(file, tw_name_of(variable).text, H5P_DEFAULT);
    bool good =
        from->dataset >= 0 && has_plain_filters(from) && holds_part(from) && read_waves(from);
    H5Dclose(from->dataset);
    H5Fclose(file);
    return good;
}

bool tw_read_chunks(tw_variable variable, const tw_box *whole, const tw_box *part,
                    tw_chunk_cache *cache, void *stored) {
    int deflated = 0;
    nc_inq_var_deflate(variable.file, variable.id, NULL, &deflated, NULL);
    reading *from = deflated ? tw_allocate_zeroed(1, sizeof *from) : NULL;
    if (!from)
        return false;
    from->rank = tw_shape_of(variable).rank;
    from->whole = whole;
    from->part = part;
    from->cache = cache;
    from->stored = stored;
    bool good = false;
    H5E_BEGIN_TRY { good = read_dataset(variable, from); }
    H5E_END_TRY;
    tw_free(from);
    return good;
}
