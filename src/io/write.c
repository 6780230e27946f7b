/* Writing Matrix Market and .npy. Threads print and compress chunks of entries side by side; each
 * chunk of a gzipped file is a member of its own, which readers join. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/real.h"
#include "base/threads.h"
#include "io/decimal.h"
#include "io/npy_header.h"
#include "io/output.h"
#include "io/pipeline.h"
#include "sparse/csr.h"
#include "tilewright/io.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>

enum {
    CHUNK_ENTRIES = 16384,
    HEADER_ROOM = TW_NPY_WRITTEN_HEADER_BYTES, /* Matrix Market's is shorter */
    LINE_BYTES = sizeof "2147483000 2147483000 -1.2345678901234567e-308",
    TEXT_ROOM = HEADER_ROOM + CHUNK_ENTRIES * LINE_BYTES + TW_DECIMAL_ROOM,
    PACKED_ROOM = TEXT_ROOM + 1024 /* deflate adds at most 5 bytes to each 64 KiB */
};

typedef struct chunk {
    int64_t first, end; /* entries */
    const void *data;
    size_t bytes;
    bool failed;
    char text[TEXT_ROOM];
    uint8_t packed[PACKED_ROOM];
    struct isal_zstream gzip;
    _Alignas(TW_ALIGNMENT) uint8_t gzip_memory[ISAL_DEF_LVL1_DEFAULT];
} chunk;

typedef struct writer {
    char header[HEADER_ROOM];
    size_t header_bytes;
    char *(*print)(char *out, const struct writer *file, int64_t first, int64_t end);
    const void *dense;
    tw_precision precision; /* of `dense` */
    const tw_csr *sparse;   /* null for a dense matrix */
    int64_t entries, chunks_taken;
    bool compress;
    tw_output output;
    chunk *chunks[TW_PIPELINE_THREADS];
} writer;

static char *copy_dense(char *out, const writer *file, int64_t first, int64_t end) {
    size_t size = tw_precision_bytes(file->precision);
    return end > first
               ? mempcpy(out, (const char *)file->dense + first * size, (end - first) * size)
               : out;
}

static char *print_dense(char *out, const writer *file, int64_t first, int64_t end) {
    for (int64_t k = first; k < end; k++) {
        out = tw_print_double(out, tw_load_real(file->dense, file->precision, k));
        *out++ = '\n';
    }
    return out;
}

static int64_t row_of_entry(const tw_csr *csr, int64_t entry) {
    int64_t low = 0, high = csr->rows;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        if (csr->starts[middle] <= entry)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static char *print_sparse(char *out, const writer *file, int64_t first, int64_t end) {
    const tw_csr *csr = file->sparse;
    for (int64_t k = first, row = row_of_entry(csr, first); k < end; k++) {
        while (csr->starts[row + 1] <= k)
            row++;
        out = tw_print_whole(out, row + 1);
        *out++ = ' ';
        out = tw_print_whole(out, csr->columns[k] + 1);
        *out++ = ' ';
        out = tw_print_double(out, tw_csr_value(csr, k));
        *out++ = '\n';
    }
    return out;
}

static void compress_chunk(chunk *piece) {
    struct isal_zstream *gzip = &piece->gzip;
    isal_deflate_stateless_init(gzip);
    gzip->gzip_flag = IGZIP_GZIP;
    gzip->end_of_stream = 1;
    gzip->level = 1;
    gzip->level_buf = piece->gzip_memory;
    gzip->level_buf_size = sizeof piece->gzip_memory;
    gzip->next_in = (uint8_t *)piece->text;
    gzip->avail_in = (uint32_t)piece->bytes;
    gzip->next_out = piece->packed;
    gzip->avail_out = sizeof piece->packed;
    piece->failed = isal_deflate_stateless(gzip) != COMP_OK;
    piece->data = piece->packed;
    piece->bytes = gzip->total_out;
}

static tw_status take_chunk(void *context, int thread, bool *taken) {
    writer *file = context;
    int64_t first = file->chunks_taken++ * CHUNK_ENTRIES;
    /* The first chunk has the header, even if there are no entries. */
    *taken = first == 0 || first < file->entries;
    if (!*taken)
        return TW_OK;
    if (!file->chunks[thread])
        file->chunks[thread] = tw_allocate(1, sizeof(chunk));
    chunk *piece = file->chunks[thread];
    if (!piece)
        return tw_fail_memory(file->output.path);
    piece->first = first;
    piece->end = tw_min(first + CHUNK_ENTRIES, file->entries);
    return TW_OK;
}

static void print_chunk(void *context, int thread) {
    const writer *file = context;
    chunk *piece = file->chunks[thread];
    char *out = mempcpy(piece->text, file->header, piece->first == 0 ? file->header_bytes : 0);
    out = file->print(out, file, piece->first, piece->end);
    piece->data = piece->text;
    piece->bytes = out - piece->text;
    piece->failed = false;
    if (file->compress)
        compress_chunk(piece);
}

static tw_status deliver_chunk(void *context, int thread) {
    const writer *file = context;
    const chunk *piece = file->chunks[thread];
    if (piece->failed)
        return tw_fail(TW_IO_ERROR, "%s: cannot compress it", file->output.path);
    return tw_output_write(&file->output, piece->data, piece->bytes);
}

static tw_status write_file(const char *path, writer *file) {
    static const tw_pipeline_stages stages = {take_chunk, print_chunk, deliver_chunk};
    if (!path)
        return tw_fail(TW_BAD_INPUT, "the path is a null pointer");
    const char *extension = strrchr(path, '.');
    file->compress = extension && strcmp(extension, ".gz") == 0;
    tw_decimal_prepare();
    int threads = (int)tw_min(tw_threads_for(file->entries, CHUNK_ENTRIES), TW_PIPELINE_THREADS);
    tw_status status = tw_output_open(path, &file->output);
    if (status == TW_OK)
        status = tw_run_pipeline(threads, &stages, file);
    for (int thread = 0; thread < threads; thread++)
        tw_free(file->chunks[thread]);
    return tw_output_close(&file->output, status);
}

static bool names_npy(const char *path) {
    return path && fnmatch("*.npy?(.gz)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

tw_status tw_matrix_file_write_array(const char *path, tw_precision precision, int64_t rows,
                                     int64_t cols, bool is_vector, const void *column_major) {
    writer file = {.dense = column_major, .precision = precision};
    if (rows < 0 || cols < 0 || __builtin_mul_overflow(rows, cols, &file.entries) ||
        (is_vector && cols != 1))
        return tw_fail(TW_BAD_INPUT, "a %s cannot be %" PRId64 " x %" PRId64,
                       is_vector ? "vector" : "matrix", rows, cols);
    if ((unsigned)precision > TW_SINGLE)
        return tw_fail(TW_BAD_INPUT, "the precision must be TW_DOUBLE or TW_SINGLE");
    if (!column_major && file.entries > 0)
        return tw_fail(TW_BAD_INPUT, "the values are a null pointer");
    if (names_npy(path)) {
        file.print = copy_dense;
        file.header_bytes = TW_NPY_WRITTEN_HEADER_BYTES;
        tw_npy_print_header(file.header, precision, rows, cols, is_vector);
    } else {
        file.print = print_dense;
        file.header_bytes = snprintf(
            file.header, sizeof file.header,
            "%%%%MatrixMarket matrix array real general\n%" PRId64 " %" PRId64 "\n", rows, cols);
    }
    return write_file(path, &file);
}

tw_status tw_matrix_file_write_dense(const char *path, int64_t rows, int64_t cols,
                                     const double *column_major) {
    return tw_matrix_file_write_array(path, TW_DOUBLE, rows, cols, false, column_major);
}

tw_status tw_matrix_file_write_sparse(const char *path, const tw_sparse_arrays *arrays) {
    tw_csr csr;
    tw_status status = tw_csr_from_arrays(arrays, TW_NO_TRANSPOSE, &csr);
    if (status != TW_OK)
        return status;
    writer file = {.print = print_sparse, .sparse = &csr, .entries = tw_csr_entries(&csr)};
    file.header_bytes = snprintf(file.header, sizeof file.header,
                                 "%%%%MatrixMarket matrix coordinate real general\n%" PRId64
                                 " %" PRId64 " %" PRId64 "\n",
                                 csr.rows, csr.cols, file.entries);
    status = write_file(path, &file);
    tw_csr_free(&csr);
    return status;
}
