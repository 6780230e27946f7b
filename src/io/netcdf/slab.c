#include "io/netcdf/slab.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"

#include <math.h>
#include <string.h>

enum {
    BATCH_VALUES = 1 << 18, /* read at once, if the storage allows: they stay in the cache */
    TASK_VALUES = 1 << 14,
    THREAD_VALUES = 1 << 19, /* decoding fewer takes no longer than waking a thread */
    THREAD_CHUNKS = 2,
    GATHERED_VALUES = 256
};

/* Some levels of the slab, as the file stores them. */
typedef struct batch {
    const tw_slab *slab;
    int rank;
    tw_box whole, box;         /* of the slab, and of this batch */
    size_t chunk[TW_MAX_RANK]; /* zeros if there are no chunks */
    bool keeps_chunks;
    int64_t first[TW_SPACE_ROLES], length[TW_SPACE_ROLES], stride[TW_SPACE_ROLES];
    bool columns_in_order;
    int64_t task_rows, level_tasks;
    char *stored;
    double *values;
} batch;

static void set_range(batch *part, tw_role role, int64_t first, int64_t length) {
    int place = part->slab->sides[role].place;
    part->first[role] = first;
    part->length[role] = length;
    if (place >= 0) {
        part->box.start[place] = (size_t)first;
        part->box.count[place] = (size_t)length;
    }
}

static void span_sources(batch *part, tw_role role) {
    const struct tw_slab_side *side = &part->slab->sides[role];
    int64_t low = side->source[0], high = low;
    for (int64_t i = 1; i < side->count; i++) {
        low = tw_min(low, side->source[i]);
        high = tw_max(high, side->source[i]);
    }
    set_range(part, role, low, high - low + 1);
}

static void find_strides(batch *part) {
    for (tw_role role = 0; role <= TW_LEVEL; role++) {
        part->stride[role] = 1;
        for (int place = part->slab->sides[role].place + 1; place < part->rank; place++)
            part->stride[role] *= (int64_t)part->box.count[place];
    }
}

static bool counts_up(const struct tw_slab_side *side) {
    for (int64_t i = 1; i < side->count; i++)
        if (side->source[i] != side->source[0] + i)
            return false;
    return true;
}

/* Always inlined, so that each copy has a constant size. */
static inline __attribute__((always_inline)) void gather(const batch *part, const char *row,
                                                         const int64_t *source, int64_t count,
                                                         int bytes, char *out) {
    int64_t first = part->first[TW_X], stride = part->stride[TW_X] * bytes;
    for (int64_t i = 0; i < count; i++)
        memcpy(out + i * bytes, row + (source[i] - first) * stride, bytes);
}

static void decode_scattered(const batch *part, const char *row, double *values) {
    const struct tw_slab_side *columns = &part->slab->sides[TW_X];
    int bytes = part->slab->decoding.bytes;
    _Alignas(double) char gathered[GATHERED_VALUES * sizeof(double)];
    for (int64_t done = 0; done < columns->count; done += GATHERED_VALUES) {
        int64_t count = tw_min(GATHERED_VALUES, columns->count - done);
        if (bytes == 2)
            gather(part, row, columns->source + done, count, 2, gathered);
        else if (bytes == 4)
            gather(part, row, columns->source + done, count, 4, gathered);
        else if (bytes == 8)
            gather(part, row, columns->source + done, count, 8, gathered);
        else
            gather(part, row, columns->source + done, count, 1, gathered);
        tw_decode(&part->slab->decoding, gathered, count, values + done);
    }
}

static void decode_rows(void *context, int64_t task, int thread) {
    (void)thread;
    const batch *part = context;
    const struct tw_slab_side *sides = part->slab->sides;
    int64_t level = task / part->level_tasks,
            first_row = task % part->level_tasks * part->task_rows;
    int64_t depth = sides[TW_LEVEL].source[level] - part->first[TW_LEVEL];
    if (depth < 0 || depth >= part->length[TW_LEVEL])
        return;
    int64_t columns = sides[TW_X].count, rows = sides[TW_Y].count;
    for (int64_t row = first_row; row < tw_min(first_row + part->task_rows, rows); row++) {
        int64_t offset = depth * part->stride[TW_LEVEL] +
                         (sides[TW_Y].source[row] - part->first[TW_Y]) * part->stride[TW_Y];
        const char *stored = part->stored + offset * part->slab->decoding.bytes;
        double *values = part->values + (level * rows + row) * columns;
        if (part->columns_in_order && part->stride[TW_X] == 1)
            tw_decode(&part->slab->decoding, stored, columns, values);
        else
            decode_scattered(part, stored, values);
    }
}

static double chunks_along(const batch *part, int place) {
    size_t first = part->whole.start[place], last = first + part->whole.count[place] - 1;
    size_t touched = last / part->chunk[place] - first / part->chunk[place] + 1;
    return (double)touched;
}

/* A chunk that spans several times is unpacked again for each, unless it is cached. So all that
 * the slab touches are kept, if that takes no more than a few times the slab's own memory. Any
 * other chunk is read once, and caching it would only hold memory. Returns how many it touches. */
static double plan_cache(batch *part) {
    enum { ALWAYS_AFFORDABLE = 32 << 20, SLABS_AFFORDABLE = 3, SLOTS_PER_CHUNK = 4 };
    double chunks = 1, chunk_bytes = part->slab->decoding.bytes, slab_bytes = sizeof(double);
    bool spans_times = false;
    for (int place = 0; place < part->rank; place++) {
        chunks *= chunks_along(part, place);
        chunk_bytes *= (double)part->chunk[place];
        slab_bytes *= (double)part->whole.count[place];
        spans_times |= part->whole.count[place] == 1 && part->chunk[place] > 1;
    }
    double needed = chunks * chunk_bytes;
    part->keeps_chunks =
        spans_times && needed <= fmax(ALWAYS_AFFORDABLE, SLABS_AFFORDABLE * slab_bytes);
    /* For what tw_read_chunks leaves to netCDF, which replaces a size of 0 with its default. */
    size_t bytes = part->keeps_chunks ? (size_t)needed : 1, present = 0;
    tw_variable variable = part->slab->variable;
    nc_get_var_chunk_cache(variable.file, variable.id, &present, NULL, NULL);
    if (present != bytes)
        nc_set_var_chunk_cache(variable.file, variable.id, bytes,
                               part->keeps_chunks ? (size_t)chunks * SLOTS_PER_CHUNK + 1 : 1, 0);
    return chunks;
}

/* How many of the file's levels to read at once. Batches start at multiples of it, so that no two
 * share a chunk. */
static int64_t plan_batches(batch *part) {
    const struct tw_slab_side *sides = part->slab->sides;
    tw_variable variable = part->slab->variable;
    int storage = NC_CONTIGUOUS, place = sides[TW_LEVEL].place;
    nc_inq_var_chunking(variable.file, variable.id, &storage, part->chunk);
    double chunks = storage == NC_CHUNKED ? plan_cache(part) : 0;
    if (place < 0 || place > sides[TW_X].place || place > sides[TW_Y].place)
        return TW_MAX_LEVELS;
    int64_t levels = tw_divide_up(BATCH_VALUES, part->length[TW_X] * part->length[TW_Y]);
    if (chunks == 0)
        return levels;
    /* Each thread gets a few chunks to inflate. */
    int64_t thickness = (int64_t)part->chunk[place];
    double tiers = ceil(THREAD_CHUNKS * tw_threads() * chunks_along(part, place) / chunks);
    return tw_max(tw_round_up(levels, thickness), (int64_t)tiers * thickness);
}

static tw_status read_batch(batch *part) {
    tw_variable variable = part->slab->variable;
    tw_chunk_cache *cache = part->keeps_chunks ? part->slab->cache : NULL;
    int code = tw_read_chunks(variable, &part->whole, &part->box, cache, part->stored)
                   ? NC_NOERR
                   : nc_get_vara(variable.file, variable.id, part->box.start, part->box.count,
                                 part->stored);
    if (code != NC_NOERR)
        return tw_check_read(variable, code);
    find_strides(part);
    int64_t values = part->length[TW_X] * part->length[TW_Y] * part->length[TW_LEVEL];
    tw_run_tasks(tw_threads_for(values, THREAD_VALUES),
                 part->slab->sides[TW_LEVEL].count * part->level_tasks, decode_rows, part);
    return TW_OK;
}

tw_status tw_read_slab(const tw_slab *slab, double *values) {
    batch part = {.slab = slab,
                  .rank = tw_shape_of(slab->variable).rank,
                  .columns_in_order = counts_up(&slab->sides[TW_X]),
                  .task_rows = tw_divide_up(TASK_VALUES, slab->sides[TW_X].count),
                  .values = values};
    part.level_tasks = tw_divide_up(slab->sides[TW_Y].count, part.task_rows);
    for (int place = 0; place < TW_MAX_RANK; place++) {
        part.box.start[place] = slab->start[place];
        part.box.count[place] = 1;
    }
    for (tw_role role = 0; role <= TW_LEVEL; role++)
        span_sources(&part, role);
    part.whole = part.box;
    int64_t depth = plan_batches(&part), level = part.first[TW_LEVEL];
    int64_t end = level + part.length[TW_LEVEL];
    part.stored = tw_allocate(tw_min(depth, end - level) * part.length[TW_X] * part.length[TW_Y],
                              slab->decoding.bytes);
    tw_status status = part.stored ? TW_OK : tw_fail_memory("reading a field");
    while (status == TW_OK && level < end) {
        int64_t next = tw_min((level / depth + 1) * depth, end);
        set_range(&part, TW_LEVEL, level, next - level);
        status = read_batch(&part);
        level = next;
    }
    tw_free(part.stored);
    return status;
}
