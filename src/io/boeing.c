/* A header of four or five lines, then three lists that hold the matrix by columns:
 *
 *     TITLE
 *     LINES: IN ALL, OF POINTERS, OF ROWS, OF VALUES[, OF RIGHT-HAND SIDES]
 *     TYPE ROWS COLUMNS ENTRIES
 *     FORMATS: OF POINTERS, OF ROWS, OF VALUES
 *     [THE KIND OF RIGHT-HAND SIDES, if there are any]
 */
#include "io/boeing.h"

#include "base/memory.h"
#include "io/fortran.h"

#include <inttypes.h>
#include <string.h>

typedef enum list_kind { POINTERS, ROWS, VALUES, LISTS } list_kind;
static const char *const list_names[LISTS] = {"column pointers", "row indices", "values"};

typedef struct reader {
    tw_text *text;
    tw_entries *entries;
    tw_fortran_format formats[LISTS];
    bool has_right_sides;
    int64_t *starts; /* of the columns, with base 0 */
} reader;

static bool is_one_of(char c, const char *letters) { return c && strchr(letters, tw_lower(c)); }

bool tw_boeing_recognise(const tw_text *text) {
    const char *at = text->lines.start;
    for (int line = 0; line < 2 && at < text->lines.end; line++)
        at = (const char *)rawmemchr(at, '\n') + 1;
    at += strspn(at, " \t");
    return at < text->lines.end && is_one_of(at[0], "rcpiq") && is_one_of(at[1], "suhzr") &&
           is_one_of(at[2], "ae") && tw_is_blank(at[3]);
}

static tw_status next_header_line(tw_text *text, tw_span *line) {
    tw_status status = tw_text_next_line(text, line);
    if (status == TW_OK && !line->start)
        return tw_fail(TW_BAD_INPUT, "the file ends within its header");
    return status;
}

/* The other counts follow from the sizes and the formats, and writers often get them wrong. */
static tw_status parse_line_counts(reader *file, tw_span line) {
    enum { WITH_RIGHT_SIDES = 5 };
    tw_span words[WITH_RIGHT_SIDES];
    int64_t lines = 0;
    tw_status status = TW_OK;
    if (tw_span_split(line, words, WITH_RIGHT_SIDES) >= WITH_RIGHT_SIDES)
        status = tw_field_count(words[WITH_RIGHT_SIDES - 1], "number of lines", &lines);
    file->has_right_sides = lines > 0;
    return status;
}

static tw_status parse_type(tw_matrix_file *matrix, const char *type) {
    if (is_one_of(type[0], "c"))
        return tw_fail_complex();
    if (is_one_of(type[2], "e"))
        return tw_fail(TW_BAD_INPUT, "the matrix is elemental; only assembled ones can be read");
    matrix->is_pattern = is_one_of(type[0], "pq");
    if (is_one_of(type[1], "sh"))
        matrix->symmetry = TW_SYMMETRIC;
    if (is_one_of(type[1], "z"))
        matrix->symmetry = TW_SKEW_SYMMETRIC;
    return TW_OK;
}

static tw_status parse_sizes(reader *file, tw_span line) {
    tw_entries *entries = file->entries;
    tw_span words[4];
    if (tw_span_split(line, words, 4) < 4)
        return tw_fail(TW_BAD_INPUT, "expected 'TYPE ROWS COLUMNS ENTRIES', but found '%s'",
                       tw_span_excerpt(line).text);
    entries->symmetry_line = file->text->line;
    tw_status status = parse_type(&entries->matrix, words[0].start);
    if (status == TW_OK)
        status = tw_field_count(words[1], "number of rows", &entries->matrix.rows);
    if (status == TW_OK)
        status = tw_field_count(words[2], "number of columns", &entries->matrix.cols);
    if (status == TW_OK)
        status = tw_field_count(words[3], "number of entries", &entries->declared);
    return status == TW_OK ? tw_entries_check_size(entries, file->text) : status;
}

static tw_status parse_formats(reader *file, tw_span line) {
    list_kind last = file->entries->matrix.is_pattern ? ROWS : VALUES;
    tw_status status = TW_OK;
    for (list_kind kind = POINTERS; kind <= last && status == TW_OK; kind++)
        status = tw_fortran_parse_format(&line, list_names[kind], &file->formats[kind]);
    return status;
}

static tw_status read_header(reader *file) {
    static tw_status (*const parsers[])(reader *, tw_span) = {NULL, parse_line_counts, parse_sizes,
                                                              parse_formats, NULL};
    tw_status status = TW_OK;
    for (int i = 0; i < 4 + file->has_right_sides && status == TW_OK; i++) {
        tw_span line;
        status = next_header_line(file->text, &line);
        if (status == TW_OK && parsers[i])
            status = parsers[i](file, line);
    }
    return status;
}

static void start_list(const reader *file, list_kind kind, int64_t count, tw_fortran_list *list) {
    *list = (tw_fortran_list){.text = file->text,
                              .format = &file->formats[kind],
                              .what = list_names[kind],
                              .left = count};
}

static tw_status grow_starts(reader *file, int64_t *room) {
    int64_t used = *room;
    *room = tw_entries_room(file->text, used + 1, file->entries->matrix.cols + 1);
    int64_t *starts = tw_allocate(*room, sizeof *starts);
    if (!starts)
        return tw_fail_memory("the column pointers");
    if (used > 0)
        memcpy(starts, file->starts, used * sizeof *starts);
    tw_free(file->starts);
    file->starts = starts;
    return TW_OK;
}

static tw_status store_pointer(reader *file, int64_t col, tw_span field) {
    int64_t pointer, end = file->entries->declared + 1;
    tw_status status = tw_field_count(field, "column pointer", &pointer);
    if (status != TW_OK)
        return status;
    file->starts[col] = pointer - 1;
    bool rises = col == 0 ? pointer == 1 : pointer > file->starts[col - 1];
    if (rises && (col == file->entries->matrix.cols ? pointer == end : pointer <= end))
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "column pointer %" PRId64 " is %" PRId64 ", but with %" PRId64
                   " entries the pointers must rise from 1 to %" PRId64,
                   col + 1, pointer, end - 1, end);
}

static tw_status read_pointers(reader *file) {
    int64_t count = file->entries->matrix.cols + 1, room = 0;
    tw_fortran_list list;
    start_list(file, POINTERS, count, &list);
    tw_status status = TW_OK;
    for (int64_t col = 0; col < count && status == TW_OK; col++) {
        tw_span field;
        status = tw_fortran_next(&list, &field);
        if (status == TW_OK && col == room)
            status = grow_starts(file, &room);
        if (status == TW_OK)
            status = store_pointer(file, col, field);
    }
    return status;
}

static tw_status store_row(const reader *file, int32_t col, tw_span field) {
    tw_entries *entries = file->entries;
    tw_triplets *stored = &entries->stored;
    int32_t row;
    tw_status status = tw_field_index(field, "row", entries->matrix.rows, &row);
    if (status == TW_OK)
        status = tw_entries_reserve(entries, file->text, stored->count + 1);
    if (status != TW_OK)
        return status;
    stored->rows[stored->count] = row;
    stored->cols[stored->count] = col;
    stored->values[stored->count++] = 1;
    return entries->matrix.is_pattern ? tw_entries_check_diagonal(entries, row, col, 1) : TW_OK;
}

static tw_status read_rows(const reader *file) {
    tw_fortran_list list;
    start_list(file, ROWS, file->entries->declared, &list);
    tw_status status = TW_OK;
    int32_t col = 0;
    for (int64_t k = 0; k < file->entries->declared && status == TW_OK; k++) {
        while (file->starts[col + 1] <= k)
            col++;
        tw_span field;
        status = tw_fortran_next(&list, &field);
        if (status == TW_OK)
            status = store_row(file, col, field);
    }
    return status;
}

static tw_status read_values(const reader *file) {
    const tw_triplets *stored = &file->entries->stored;
    tw_fortran_list list;
    start_list(file, VALUES, stored->count, &list);
    tw_status status = TW_OK;
    for (int64_t k = 0; k < stored->count && status == TW_OK; k++) {
        tw_span field;
        status = tw_fortran_next(&list, &field);
        if (status == TW_OK)
            status = tw_field_value(field, &list.format->scaling, file->text->options->finite_only,
                                    &stored->values[k]);
        if (status == TW_OK)
            status = tw_entries_check_diagonal(file->entries, stored->rows[k], stored->cols[k],
                                               stored->values[k]);
    }
    return status;
}

/* Right-hand sides are skipped. Anything else after the matrix means that a count was wrong. */
static tw_status read_rest(const reader *file) {
    for (;;) {
        tw_span line;
        tw_status status = tw_text_next_line(file->text, &line);
        if (status != TW_OK || !line.start)
            return status;
        if (!file->has_right_sides && tw_span_length(tw_span_trim(line)) > 0)
            return tw_fail(TW_BAD_INPUT, "there is more in the file than its header declares: '%s'",
                           tw_span_excerpt(line).text);
    }
}

tw_status tw_boeing_read(tw_text *text, tw_entries *entries) {
    reader file = {.text = text, .entries = entries};
    tw_status status = read_header(&file);
    if (status == TW_OK)
        status = read_pointers(&file);
    if (status == TW_OK)
        status = read_rows(&file);
    if (status == TW_OK && !entries->matrix.is_pattern)
        status = read_values(&file);
    tw_free(file.starts);
    return status == TW_OK ? read_rest(&file) : status;
}
