/* The entries of a Matrix Market file, parsed chunk by chunk on several threads. A quick scanner
 * takes the lines that are plainly right; a careful one takes, or explains, each of the others. */
#include "io/market.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "io/decimal.h"
#include "io/fields.h"
#include "io/pipeline.h"

#include <inttypes.h>
#include <math.h>

enum { ENTRIES_PER_THREAD = 10000, INDEX_DIGITS = 10 };

typedef struct chunk {
    char *buffer;
    tw_span lines;
    double share_read;
    tw_triplets parsed;
    int64_t line_count; /* up to and including a line that failed */
    tw_status status;
} chunk;

typedef struct body {
    tw_text *text;
    tw_entries *entries;
    int indices; /* on each line: none, a row, or a row and a column */
    bool failed_in_chunk;
    chunk chunks[TW_PIPELINE_THREADS];
} body;

typedef struct entry {
    int32_t row, col;
    double value;
} entry;

static inline const char *skip_blanks(const char *at) {
    while (tw_is_blank(*at))
        at++;
    return at;
}

/* Returns the start of the next word, or null. */
static inline const char *scan_index(const char *at, int64_t side, int32_t *index) {
    uint64_t number = 0;
    const char *end = tw_scan_digits(at, &number);
    *index = (int32_t)(number - 1);
    if (number - 1 >= (uint64_t)side || end - at > INDEX_DIGITS)
        return NULL;
    if (tw_is_blank(*end))
        return skip_blanks(end + 1);
    return *end == '\n' ? end : NULL;
}

/* Returns the start of the next line, or null if this one needs care. */
static inline const char *scan_quickly(const char *at, const tw_matrix_file *matrix, int indices,
                                       entry *found) {
    at = skip_blanks(at);
    if (indices > 0)
        at = scan_index(at, matrix->rows, &found->row);
    if (at && indices > 1)
        at = scan_index(at, matrix->cols, &found->col);
    if (!at || (matrix->symmetry == TW_SKEW_SYMMETRIC && indices > 0 && found->row == found->col))
        return NULL;
    if (!matrix->is_pattern) {
        tw_decimal number;
        at = tw_scan_decimal(at, &number);
        if (!at)
            return NULL;
        found->value = tw_decimal_round(&number);
        if (isinf(found->value))
            return NULL;
        at = skip_blanks(at);
    }
    return *at == '\n' ? at + 1 : NULL;
}

/* A line that is blank or a comment has no entry. */
__attribute__((noinline)) static tw_status parse_carefully(const body *reader, tw_span line,
                                                           entry *found, bool *has_entry) {
    const tw_matrix_file *matrix = &reader->entries->matrix;
    static const char *const index_names[] = {"", "ROW ", "ROW COLUMN "};
    tw_span words[3];
    int count = tw_market_split(line, words, 3), indices = reader->indices;
    *has_entry = count > 0;
    if (count == 0)
        return TW_OK;
    if (count != indices + !matrix->is_pattern)
        return tw_fail(TW_BAD_INPUT, "the banner calls for %s%s on each line, but this one is '%s'",
                       index_names[indices], matrix->is_pattern ? "and no value" : "VALUE",
                       tw_span_excerpt(tw_span_trim(line)).text);
    *found = (entry){.value = 1};
    tw_status status = TW_OK;
    if (indices > 0)
        status = tw_field_index(words[0], "row", matrix->rows, &found->row);
    if (status == TW_OK && indices > 1)
        status = tw_field_index(words[1], "column", matrix->cols, &found->col);
    if (status == TW_OK && !matrix->is_pattern)
        status =
            tw_field_value(words[indices], NULL, reader->text->options->finite_only, &found->value);
    if (status == TW_OK && indices > 0)
        status = tw_entries_check_diagonal(reader->entries, found->row, found->col, found->value);
    return status;
}

/* Parses the chunk, and fails at an entry beyond the first `most`. */
static void parse_chunk(const body *reader, chunk *piece, int64_t most) {
    /* Copies, which the stores below cannot be suspected of changing. */
    const tw_matrix_file matrix = reader->entries->matrix;
    const tw_triplets out = piece->parsed;
    const int indices = reader->indices;
    int64_t count = 0, lines = 0;
    tw_status status = TW_OK;
    for (const char *at = piece->lines.start, *next; at < piece->lines.end; at = next) {
        lines++;
        entry found = {.value = 1};
        next = scan_quickly(at, &matrix, indices, &found);
        if (!next) {
            tw_span line = {at, rawmemchr(at, '\n')};
            next = line.end + 1;
            entry odd;
            bool has_entry;
            status = parse_carefully(reader, line, &odd, &has_entry);
            if (status != TW_OK)
                break;
            if (!has_entry)
                continue;
            found = odd;
        }
        if (count == most) {
            status = tw_fail(TW_BAD_INPUT,
                             "there are more entries than the %" PRId64 " that line %" PRId64
                             " declares",
                             reader->entries->declared, reader->entries->size_line);
            break;
        }
        if (indices > 0) {
            out.rows[count] = found.row;
            out.cols[count] = found.col;
        }
        out.values[count++] = found.value;
    }
    piece->parsed.count = count;
    piece->line_count = lines;
    piece->status = status;
}

static tw_status allocate_chunk(const body *reader, chunk *piece) {
    piece->buffer = tw_allocate(TW_CHUNK_ROOM, 1);
    if (!piece->buffer)
        return tw_fail_memory("reading");
    /* The shortest line is a digit and a newline. */
    int64_t room = tw_min(reader->entries->declared, TW_CHUNK_ROOM / 2);
    return tw_triplets_resize(&piece->parsed, room, reader->indices == 0);
}

static tw_status take_chunk(void *context, int thread, bool *taken) {
    body *reader = context;
    chunk *piece = &reader->chunks[thread];
    tw_status status = piece->buffer ? TW_OK : allocate_chunk(reader, piece);
    if (status == TW_OK)
        status = tw_text_next_chunk(reader->text, piece->buffer, &piece->lines);
    piece->share_read = tw_text_share_read(reader->text);
    *taken = tw_span_length(piece->lines) > 0;
    return status;
}

static void work_on_chunk(void *context, int thread) {
    body *reader = context;
    chunk *piece = &reader->chunks[thread];
    parse_chunk(reader, piece, piece->parsed.room);
}

static tw_status deliver_chunk(void *context, int thread) {
    body *reader = context;
    chunk *piece = &reader->chunks[thread];
    tw_entries *entries = reader->entries;
    int64_t missing = entries->declared - entries->stored.count;
    /* Only now is it known which line is one too many. */
    if (piece->parsed.count > missing)
        parse_chunk(reader, piece, missing);
    reader->text->line += piece->line_count;
    tw_status status = piece->status;
    if (status == TW_OK)
        status =
            tw_entries_reserve(entries, reader->text, entries->stored.count + piece->parsed.count);
    if (status != TW_OK) {
        /* The source may have failed too, but further on. */
        reader->failed_in_chunk = true;
        return status;
    }
    tw_triplets_append(&entries->stored, &piece->parsed);
    return thread == 0 ? tw_text_report(reader->text, piece->share_read) : TW_OK;
}

tw_status tw_market_read_body(tw_text *text, tw_entries *entries, bool is_vector) {
    static const tw_pipeline_stages stages = {take_chunk, work_on_chunk, deliver_chunk};
    body reader = {.text = text, .entries = entries};
    if (!entries->matrix.is_dense)
        reader.indices = is_vector ? 1 : 2;
    int threads = text->ended ? 1 : tw_threads_for(entries->declared, ENTRIES_PER_THREAD);
    threads = (int)tw_min(threads, TW_PIPELINE_THREADS);
    tw_status status = tw_run_pipeline(threads, &stages, &reader);
    for (int thread = 0; thread < threads; thread++) {
        tw_free(reader.chunks[thread].buffer);
        tw_triplets_free(&reader.chunks[thread].parsed);
    }
    if (reader.failed_in_chunk)
        text->lines_lost = 0;
    if (status != TW_OK || entries->stored.count == entries->declared)
        return status;
    return tw_fail(TW_BAD_INPUT,
                   "the file ends after %" PRId64 " of the %" PRId64 " entries that line %" PRId64
                   " declares",
                   entries->stored.count, entries->declared, entries->size_line);
}
