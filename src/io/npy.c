/* Values pass through a chunk that stays in cache, and go from there straight to their places. So
 * an array in C order is transposed without a second copy of it. */
#include "io/npy.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "io/entries.h"
#include "io/npy_header.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* With this many rows in a chunk, the transposition writes whole cache lines. */
enum { CHUNK_ROWS = 16, SMALLEST_CHUNK = 1 << 14, LARGEST_CHUNK = 1 << 20 };

/* Those writes are too far apart for the processor to foresee. */
enum { COLUMNS_AHEAD = 4 };

typedef struct reader {
    tw_text input; /* has no lines; it serves the checks of sizes and the progress */
    tw_npy_header header;
    int64_t total, chunk; /* these and the next two count values */
    int64_t placed, waiting;
    char *stored;    /* the values that are waiting, as the file has them */
    double *widened; /* a chunk on its way to be transposed; null if the order is right */
    double *dense;
} reader;

bool tw_npy_recognise(const tw_source *source) {
    return tw_source_starts_with(source, TW_NPY_MAGIC);
}

static tw_status check_size(const reader *r, tw_matrix_file *file) {
    *file = (tw_matrix_file){.rows = r->header.rows,
                             .cols = r->header.cols,
                             .is_dense = true,
                             .is_vector = r->header.is_vector};
    return tw_entries_check_size(&(tw_entries){.matrix = *file}, &r->input);
}

/* Reads until `count` values are waiting. */
static tw_status fetch(reader *r, int64_t count) {
    size_t size = r->header.type.bytes, bytes;
    tw_status status = tw_text_report(&r->input, tw_text_share_read(&r->input));
    if (status != TW_OK)
        return status;
    status = tw_source_read(r->input.source, r->stored + r->waiting * size,
                            (count - r->waiting) * size, &bytes);
    r->waiting += (int64_t)(bytes / size);
    if (status != TW_OK || r->waiting == count)
        return status;
    return tw_fail(TW_BAD_INPUT,
                   "the file is cut short: it ends after %" PRId64 " of the %" PRId64 " x %" PRId64
                   " values that its header declares",
                   r->placed + r->waiting, r->header.rows, r->header.cols);
}

/* Collects values until they, or the file's size, make the declared shape credible. */
static tw_status fetch_first(reader *r) {
    int64_t count = r->chunk;
    do {
        char *larger = tw_allocate(count, r->header.type.bytes);
        if (!larger)
            return tw_fail_memory("reading");
        if (r->stored)
            memcpy(larger, r->stored, r->waiting * r->header.type.bytes);
        tw_free(r->stored);
        r->stored = larger;
        tw_status status = fetch(r, count);
        if (status != TW_OK)
            return status;
        count *= 2;
    } while (tw_entries_room(&r->input, r->waiting, r->total) < r->total);
    return TW_OK;
}

static tw_status refuse_value(const tw_npy_header *header, int64_t at, double value) {
    int64_t row = header->by_columns ? at % header->rows : at / header->cols;
    int64_t col = header->by_columns ? at / header->rows : at % header->cols;
    const char *name = isnan(value) ? "NaN" : "infinite";
    if (header->is_vector)
        return tw_fail(TW_BAD_INPUT, "element [%" PRId64 "] is %s, but must be finite", row, name);
    return tw_fail(TW_BAD_INPUT, "element [%" PRId64 ", %" PRId64 "] is %s, but must be finite",
                   row, col, name);
}

/* The chunk may start and end in the middle of a row. */
static void transpose_chunk(const reader *r, int64_t count) {
    int64_t rows = r->header.rows, cols = r->header.cols;
    int64_t row = r->placed / cols, col = r->placed % cols;
    for (int64_t first = 0; first < tw_min(cols, count); first++) {
        double *place = r->dense + col * rows + row;
        if (col + COLUMNS_AHEAD < cols) {
            __builtin_prefetch(place + COLUMNS_AHEAD * rows, 1);
            __builtin_prefetch(place + COLUMNS_AHEAD * rows + CHUNK_ROWS / 2, 1);
        }
        for (int64_t k = first; k < count; k += cols)
            *place++ = r->widened[k];
        if (++col == cols) {
            col = 0;
            row++;
        }
    }
}

static tw_status place_chunk(reader *r, char *stored, int64_t count) {
    double *values = r->widened ? r->widened : r->dense + r->placed;
    tw_npy_convert(&r->header.type, stored, count, values);
    for (int64_t k = 0; r->input.options->finite_only && k < count; k++)
        if (!isfinite(values[k]))
            return refuse_value(&r->header, r->placed + k, values[k]);
    if (r->widened)
        transpose_chunk(r, count);
    r->placed += count;
    r->waiting -= count;
    return TW_OK;
}

static tw_status place_all(reader *r) {
    tw_status status = TW_OK;
    for (char *next = r->stored; status == TW_OK && r->placed < r->total;) {
        int64_t count = tw_min(r->chunk, r->total - r->placed);
        if (r->waiting == 0) {
            next = r->stored;
            status = fetch(r, count);
        }
        if (status == TW_OK)
            status = place_chunk(r, next, count);
        next += count * r->header.type.bytes;
    }
    return status;
}

static tw_status read_values(reader *r) {
    const tw_npy_header *header = &r->header;
    bool transposes = !header->by_columns && header->rows > 1 && header->cols > 1;
    int64_t wanted = transposes ? CHUNK_ROWS * header->cols : 0;
    r->total = header->rows * header->cols;
    r->chunk = tw_min(tw_clamp(wanted, SMALLEST_CHUNK, LARGEST_CHUNK), r->total);
    tw_status status = fetch_first(r);
    if (status != TW_OK)
        return status;
    r->dense = tw_allocate(r->total, sizeof(double));
    r->widened = transposes ? tw_allocate(r->chunk, sizeof(double)) : NULL;
    return r->dense && (r->widened || !transposes) ? place_all(r) : tw_fail_memory("the matrix");
}

static tw_status check_end(const reader *r) {
    char next[sizeof TW_NPY_MAGIC] = "";
    size_t bytes;
    tw_status status = tw_source_read(r->input.source, next, sizeof next - 1, &bytes);
    if (status != TW_OK || bytes == 0)
        return status;
    if (strcmp(next, TW_NPY_MAGIC) == 0)
        return tw_fail(TW_BAD_INPUT, "a second array follows the first; save each to its own file");
    return tw_fail(TW_BAD_INPUT,
                   "more data follows the %" PRId64 " x %" PRId64
                   " values that the header declares",
                   r->header.rows, r->header.cols);
}

tw_status tw_npy_read(tw_source *source, const tw_read_options *options, tw_matrix_file *file) {
    reader r = {.input = {.source = source, .options = options}};
    tw_status status = tw_npy_read_header(source, &r.header);
    if (status == TW_OK)
        status = check_size(&r, file);
    if (status == TW_OK)
        status = read_values(&r);
    if (status == TW_OK)
        status = check_end(&r);
    file->dense = r.dense;
    tw_free(r.stored);
    tw_free(r.widened);
    return status;
}
