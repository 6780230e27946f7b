/* The header of Matrix Market:
 *
 *     %%MatrixMarket OBJECT FORMAT FIELD SYMMETRY
 *     % comments
 *     ROWS COLUMNS ENTRIES
 */
#include "io/market.h"

#include "io/fields.h"

#include <string.h>

typedef enum part { OBJECT, FORMAT, FIELD, SYMMETRY, PARTS } part;
enum { MATRIX, VECTOR };
enum { COORDINATE, ARRAY };
enum { REAL, PATTERN, COMPLEX };

static const struct {
    const char *word;
    part part;
    int meaning;
} vocabulary[] = {
    {"matrix", OBJECT, MATRIX},
    {"vector", OBJECT, VECTOR},
    {"coordinate", FORMAT, COORDINATE},
    {"array", FORMAT, ARRAY},
    {"real", FIELD, REAL},
    {"double", FIELD, REAL},
    {"integer", FIELD, REAL},
    {"unsigned-integer", FIELD, REAL},
    {"pattern", FIELD, PATTERN},
    {"complex", FIELD, COMPLEX},
    {"general", SYMMETRY, TW_GENERAL},
    {"symmetric", SYMMETRY, TW_SYMMETRIC},
    {"hermitian", SYMMETRY, TW_SYMMETRIC},
    {"skew-symmetric", SYMMETRY, TW_SKEW_SYMMETRIC},
};

static const char *const choices[PARTS] = {"matrix or vector", "coordinate or array",
                                           "real, integer or pattern",
                                           "general, symmetric, skew-symmetric or hermitian"};

/* Where the banner's own words start, or null if there is no banner. */
static const char *skip_banner_name(tw_span text) {
    static const char name[] = "matrixmarket", byte_order_mark[] = "\xef\xbb\xbf";
    const char *at = text.start;
    if (strncmp(at, byte_order_mark, strlen(byte_order_mark)) == 0)
        at += strlen(byte_order_mark);
    at += strspn(at, " \t\r\n");
    if (*at != '%')
        return NULL;
    at += strspn(at, "% ");
    if (text.end - at < (int64_t)strlen(name))
        return NULL;
    return tw_span_is((tw_span){at, at + strlen(name)}, name) ? at + strlen(name) : NULL;
}

bool tw_market_recognise(const tw_text *text) { return skip_banner_name(text->lines) != NULL; }

int tw_market_split(tw_span line, tw_span *words, int room) {
    const char *comment = memchr(line.start, '%', tw_span_length(line));
    return tw_span_split((tw_span){line.start, comment ? comment : line.end}, words, room);
}

static tw_status look_up(tw_span word, part place, int *meaning) {
    for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++) {
        if (vocabulary[i].part == place && tw_span_is(word, vocabulary[i].word)) {
            *meaning = vocabulary[i].meaning;
            return TW_OK;
        }
    }
    return tw_fail(TW_BAD_INPUT, "the banner has '%s' where it needs %s",
                   tw_span_excerpt(word).text, choices[place]);
}

static tw_status read_banner(tw_text *text, int meanings[PARTS]) {
    const char *start = skip_banner_name(text->lines);
    tw_span line, words[PARTS];
    tw_status status;
    do
        status = tw_text_next_line(text, &line);
    while (status == TW_OK && line.end < start);
    if (status != TW_OK)
        return status;
    line.start = start;
    if (memchr(line.start, '\r', tw_span_length(line)))
        return tw_fail(TW_BAD_INPUT, "lines end in CR alone; save the file with LF or CRLF");
    if (tw_market_split(line, words, PARTS) != PARTS)
        return tw_fail(TW_BAD_INPUT,
                       "the banner needs four words after its name, such as 'matrix coordinate "
                       "real general', but has '%s'",
                       tw_span_excerpt(tw_span_trim(line)).text);
    for (part place = 0; place < PARTS && status == TW_OK; place++)
        status = look_up(words[place], place, &meanings[place]);
    return status;
}

static tw_status read_sizes(tw_text *text, tw_entries *entries, bool is_vector) {
    tw_matrix_file *matrix = &entries->matrix;
    tw_span line, words[3];
    int count = 0;
    while (count == 0) {
        tw_status status = tw_text_next_line(text, &line);
        if (status != TW_OK)
            return status;
        if (!line.start)
            return tw_fail(TW_BAD_INPUT, "the file ends before the line that gives its sizes");
        count = tw_market_split(line, words, 3);
    }
    if (count != 1 + !is_vector + !matrix->is_dense)
        return tw_fail(TW_BAD_INPUT, "expected the sizes as 'ROWS%s%s', but found '%s'",
                       is_vector ? "" : " COLUMNS", matrix->is_dense ? "" : " ENTRIES",
                       tw_span_excerpt(line).text);
    matrix->cols = 1;
    tw_status status = tw_field_count(words[0], "number of rows", &matrix->rows);
    if (status == TW_OK && !is_vector)
        status = tw_field_count(words[1], "number of columns", &matrix->cols);
    if (status == TW_OK && !matrix->is_dense)
        status = tw_field_count(words[count - 1], "number of entries", &entries->declared);
    return status == TW_OK ? tw_entries_check_size(entries, text) : status;
}

tw_status tw_market_read(tw_text *text, tw_entries *entries) {
    int meanings[PARTS];
    tw_status status = read_banner(text, meanings);
    if (status != TW_OK)
        return status;
    if (meanings[FIELD] == COMPLEX)
        return tw_fail_complex();
    if (meanings[FIELD] == PATTERN && meanings[FORMAT] == ARRAY)
        return tw_fail(TW_BAD_INPUT, "a pattern needs the coordinate format, not an array");
    entries->matrix.is_dense = meanings[FORMAT] == ARRAY;
    entries->matrix.is_pattern = meanings[FIELD] == PATTERN;
    entries->matrix.symmetry = meanings[SYMMETRY];
    entries->symmetry_line = text->line;
    bool is_vector = meanings[OBJECT] == VECTOR;
    entries->matrix.is_vector = is_vector;
    status = read_sizes(text, entries, is_vector);
    return status == TW_OK ? tw_market_read_body(text, entries, is_vector) : status;
}
