/* Reading a matrix file: picks the reader, and adds the place to the cause of a failure. */
#include "base/memory.h"
#include "io/boeing.h"
#include "io/decimal.h"
#include "io/market.h"
#include "io/npy.h"

#include <inttypes.h>
#include <stdio.h>

/* Where in a file the reading stands. */
typedef struct place {
    tw_excerpt member; /* empty outside an archive */
    int64_t line;      /* 0 outside the text */
} place;

static tw_status read_text(tw_text *text, tw_entries *entries) {
    if (tw_market_recognise(text))
        return tw_market_read(text, entries);
    if (tw_boeing_recognise(text))
        return tw_boeing_read(text, entries);
    tw_span line;
    tw_status status = tw_text_next_line(text, &line);
    if (status != TW_OK)
        return status;
    if (!line.start)
        return tw_fail(TW_BAD_INPUT, "the file is empty");
    return tw_fail(TW_BAD_INPUT,
                   "expected a '%%%%MatrixMarket' banner or a Harwell-Boeing header, as ASCII or "
                   "UTF-8 text, or a .npy header, but found '%s'",
                   tw_span_excerpt(line).text);
}

static tw_status read_text_matrix(tw_source *source, const tw_read_options *options,
                                  tw_matrix_file *file, int64_t *line) {
    tw_text text;
    tw_entries entries = {0};
    tw_status status = tw_text_open(source, options, &text);
    if (status == TW_OK)
        status = read_text(&text, &entries);
    if (status == TW_OK)
        status = tw_entries_finish(&entries, &text);
    *file = entries.matrix;
    *line = text.line + text.lines_lost;
    tw_triplets_free(&entries.stored);
    tw_text_close(&text);
    return status;
}

static tw_excerpt name_member(const tw_source *source) {
    const char *name = source->member ? source->member : "";
    return tw_span_excerpt((tw_span){name, name + strlen(name)});
}

static tw_status read_matrix(tw_source *source, const tw_read_options *options,
                             tw_matrix_file *file, place *where) {
    *where = (place){.member = name_member(source)};
    tw_status status = tw_source_peek(source);
    if (status != TW_OK)
        return status;
    return tw_npy_recognise(source) ? tw_npy_read(source, options, file)
                                    : read_text_matrix(source, options, file, &where->line);
}

/* Moves on to a matrix that is not a .npy member, and names the first of those that it passes. */
static tw_status pass_arrays(tw_source *source, bool *found, tw_excerpt *passed) {
    *passed = (tw_excerpt){{0}};
    for (;;) {
        tw_status status = tw_source_next_matrix(source, found);
        if (status != TW_OK || !*found || !tw_source_at_npy_member(source))
            return status;
        if (!passed->text[0])
            *passed = name_member(source);
    }
}

static tw_status refuse_both(const char *first, const char *second) {
    /* scipy.sparse.save_npz starts with these, for compressed rows or columns and coordinates. */
    if ((strcmp(first, "indices.npy") == 0 && strcmp(second, "indptr.npy") == 0) ||
        (strcmp(first, "row.npy") == 0 && strcmp(second, "col.npy") == 0))
        return tw_fail(TW_BAD_INPUT, "it holds the parts of a SciPy sparse matrix; write that "
                                     "with scipy.io.mmwrite instead");
    return tw_fail(TW_BAD_INPUT, "the archive holds both %s and %s; unpack the one to read", first,
                   second);
}

/* Arrays beside a matrix in text are its companions. An archive cannot be rewound, so the first
 * array is read in case no such matrix follows. If one does, `found` says so. */
static tw_status read_only_array(tw_source *source, const tw_read_options *options,
                                 tw_matrix_file *file, place *where, bool *found) {
    tw_status outcome = read_matrix(source, options, file, where);
    if (outcome != TW_OK && outcome != TW_BAD_INPUT)
        return outcome;
    tw_excerpt second;
    tw_status status = pass_arrays(source, found, &second);
    if (status != TW_OK)
        return status;
    if (*found) {
        tw_matrix_file_free(file);
        return TW_OK;
    }
    if (!second.text[0])
        return outcome;
    status = refuse_both(where->member.text, second.text);
    *where = (place){0};
    return status;
}

static tw_status read_only_matrix(tw_source *source, const tw_read_options *options,
                                  tw_matrix_file *file, place *where) {
    bool found;
    tw_status status = tw_source_next_matrix(source, &found);
    if (status != TW_OK)
        return status;
    if (!found)
        return tw_fail(TW_BAD_INPUT, "%s",
                       tw_stream_position(source->stream) == 0
                           ? "the file is empty"
                           : "there is no matrix in it, such as NAME/NAME.mtx or NAME/NAME.rb");
    if (tw_source_at_npy_member(source))
        status = read_only_array(source, options, file, where, &found);
    if (status == TW_OK && found)
        status = read_matrix(source, options, file, where);
    if (status != TW_OK || !found)
        return status;
    tw_excerpt first = where->member, companion;
    *where = (place){0};
    status = pass_arrays(source, &found, &companion);
    return status == TW_OK && found ? refuse_both(first.text, name_member(source).text) : status;
}

static void add_place(const char *path, const place *where) {
    char line[sizeof ":9223372036854775807"] = "";
    if (where->line > 0)
        (void)snprintf(line, sizeof line, ":%" PRId64, where->line);
    if (where->member.text[0])
        tw_set_error("%s(%s)%s: %s", path, where->member.text, line, tw_last_error());
    else
        tw_set_error("%s%s: %s", path, line, tw_last_error());
}

tw_status tw_matrix_file_read(const char *path, const tw_read_options *options,
                              tw_matrix_file *file) {
    static const tw_read_options defaults;
    if (!path || !file)
        return tw_fail(TW_BAD_INPUT, "the path or the result is a null pointer");
    *file = (tw_matrix_file){0};
    tw_decimal_prepare();
    tw_source source;
    place where = {0};
    tw_status status = tw_source_open(path, &source);
    if (status == TW_OK)
        status = read_only_matrix(&source, options ? options : &defaults, file, &where);
    tw_source_close(&source);
    if (status != TW_OK) {
        tw_matrix_file_free(file);
        add_place(path, &where);
    }
    return status;
}

void tw_matrix_file_free(tw_matrix_file *file) {
    if (!file)
        return;
    tw_free(file->dense);
    tw_free((void *)file->sparse.row_index);
    tw_free((void *)file->sparse.col_index);
    tw_free((void *)file->sparse.values);
    *file = (tw_matrix_file){0};
}
