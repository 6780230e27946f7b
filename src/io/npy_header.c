#include "io/npy_header.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAGIC_BYTES = sizeof TW_NPY_MAGIC - 1,
    LATEST_VERSION = 3,
    LONGEST_DICTIONARY = 1 << 20 /* only a type with thousands of fields needs more */
};

/* Each function that takes something moves the start of `rest` past it, and past blanks before. */
static void skip_space(tw_span *rest) {
    while (rest->start < rest->end && (tw_is_blank(*rest->start) || *rest->start == '\n'))
        rest->start++;
}

static bool take(tw_span *rest, const char *token) {
    skip_space(rest);
    int64_t length = (int64_t)strlen(token);
    if (tw_span_length(*rest) < length || memcmp(rest->start, token, length) != 0)
        return false;
    rest->start += length;
    return true;
}

static tw_status expected(const char *what, const tw_span *rest) {
    return tw_fail(TW_BAD_INPUT, "the .npy header is damaged: expected %s, but found '%s'", what,
                   tw_span_excerpt(tw_span_trim(*rest)).text);
}

static bool take_string(tw_span *rest, tw_span *content) {
    if (!take(rest, "'") && !take(rest, "\""))
        return false;
    const char *end = memchr(rest->start, rest->start[-1], tw_span_length(*rest));
    if (!end)
        return false;
    *content = (tw_span){rest->start, end};
    rest->start = end + 1;
    return true;
}

static tw_status take_type(tw_span *rest, tw_npy_header *header) {
    if (take(rest, "["))
        return tw_fail(TW_BAD_INPUT, "the array is structured; save one field of it, or convert it "
                                     "with numpy.lib.recfunctions.structured_to_unstructured");
    tw_span name;
    return take_string(rest, &name) ? tw_npy_find_type(name, &header->type)
                                    : expected("a type such as '<f8'", rest);
}

static tw_status take_order(tw_span *rest, tw_npy_header *header) {
    header->by_columns = take(rest, "True");
    return header->by_columns || take(rest, "False") ? TW_OK : expected("True or False", rest);
}

static tw_status take_side(tw_span *rest, int64_t *side) {
    skip_space(rest);
    tw_span before = *rest;
    for (*side = 0; rest->start < rest->end && *rest->start >= '0' && *rest->start <= '9';)
        if (__builtin_mul_overflow(*side, 10, side) ||
            __builtin_add_overflow(*side, *rest->start++ - '0', side))
            return expected("a size below 2^63", &before);
    if (rest->start == before.start)
        return expected("a size", rest);
    take(rest, "L"); /* Python 2 wrote its long integers so */
    return TW_OK;
}

static tw_status take_shape(tw_span *rest, tw_npy_header *header) {
    if (!take(rest, "("))
        return expected("a shape such as (3, 4)", rest);
    const char *start = rest->start - 1;
    int dimensions = 0;
    header->cols = 1;
    for (bool more = true; !take(rest, ")"); more = take(rest, ",")) {
        tw_status status = more ? take_side(rest, dimensions++ ? &header->cols : &header->rows)
                                : expected("',' or ')'", rest);
        if (status != TW_OK)
            return status;
    }
    header->is_vector = dimensions == 1;
    if (dimensions == 1 || dimensions == 2)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "the array has %d dimensions, with shape %s; a matrix has 2 and a vector 1",
                   dimensions, tw_span_excerpt((tw_span){start, rest->start}).text);
}

static const struct {
    const char *name;
    tw_status (*take_value)(tw_span *rest, tw_npy_header *header);
} keys[] = {{"descr", take_type}, {"fortran_order", take_order}, {"shape", take_shape}};
enum { KEYS = sizeof keys / sizeof *keys };

static tw_status take_item(tw_span *rest, tw_npy_header *header, bool seen[KEYS]) {
    tw_span before = *rest, name;
    bool has_name = take_string(rest, &name) && take(rest, ":");
    for (int key = 0; has_name && key < KEYS; key++) {
        if (tw_span_is(name, keys[key].name)) {
            seen[key] = true;
            return keys[key].take_value(rest, header);
        }
    }
    return expected("'descr', 'fortran_order' or 'shape'", &before);
}

static tw_status parse_dictionary(tw_span rest, tw_npy_header *header) {
    if (!take(&rest, "{"))
        return expected("'{'", &rest);
    bool seen[KEYS] = {0};
    for (bool more = true; !take(&rest, "}"); more = take(&rest, ",")) {
        tw_status status = more ? take_item(&rest, header, seen) : expected("',' or '}'", &rest);
        if (status != TW_OK)
            return status;
    }
    for (int key = 0; key < KEYS; key++)
        if (!seen[key])
            return tw_fail(TW_BAD_INPUT, "the .npy header lacks '%s'", keys[key].name);
    skip_space(&rest);
    return rest.start == rest.end ? TW_OK : expected("its end", &rest);
}

static tw_status read_whole(tw_source *source, void *buffer, size_t count) {
    size_t bytes;
    tw_status status = tw_source_read(source, buffer, count, &bytes);
    if (status == TW_OK && bytes < count)
        return tw_fail(TW_BAD_INPUT, "the file is cut short inside its .npy header");
    return status;
}

static tw_status read_length(tw_source *source, int64_t *length) {
    unsigned char start[MAGIC_BYTES + 2], digits[4] = {0};
    tw_status status = read_whole(source, start, sizeof start);
    if (status != TW_OK)
        return status;
    int major = start[MAGIC_BYTES], minor = start[MAGIC_BYTES + 1];
    if (major < 1 || major > LATEST_VERSION || minor != 0)
        return tw_fail(TW_BAD_INPUT, "the .npy version is %d.%d; 1.0 to %d.0 can be read", major,
                       minor, LATEST_VERSION);
    status = read_whole(source, digits, major == 1 ? 2 : 4);
    *length = digits[0] | digits[1] << 8 | digits[2] << 16 | (int64_t)digits[3] << 24;
    if (status == TW_OK && *length > LONGEST_DICTIONARY)
        return tw_fail(TW_BAD_INPUT, "the .npy header claims %" PRId64 " bytes; the limit is %d",
                       *length, LONGEST_DICTIONARY);
    return status;
}

tw_status tw_npy_read_header(tw_source *source, tw_npy_header *header) {
    int64_t length;
    tw_status status = read_length(source, &length);
    if (status != TW_OK)
        return status;
    char *text = tw_allocate(length, 1);
    status = text ? read_whole(source, text, length) : tw_fail_memory("reading");
    if (status == TW_OK)
        status = parse_dictionary((tw_span){text, text + length}, header);
    tw_free(text);
    return status;
}

void tw_npy_print_header(char out[TW_NPY_WRITTEN_HEADER_BYTES], tw_precision precision,
                         int64_t rows, int64_t cols, bool is_vector) {
    enum { LENGTH = TW_NPY_WRITTEN_HEADER_BYTES - MAGIC_BYTES - 4 };
    static const char version_and_length[] = {1, 0, LENGTH, 0};
    char second_side[sizeof " -9223372036854775808"] = "";
    if (!is_vector)
        (void)snprintf(second_side, sizeof second_side, " %" PRId64, cols);
    char *text = mempcpy(stpcpy(out, TW_NPY_MAGIC), version_and_length, sizeof version_and_length);
    int used = snprintf(text, LENGTH,
                        "{'descr': '%cf%zu', 'fortran_order': %s, 'shape': (%" PRId64 ",%s), }",
                        TW_NPY_NATIVE_ORDER, tw_precision_bytes(precision),
                        is_vector ? "False" : "True", rows, second_side);
    memset(text + used, ' ', LENGTH - used);
    text[LENGTH - 1] = '\n';
}
