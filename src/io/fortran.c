#include "io/fortran.h"

#include "base/arithmetic.h"
#include "io/decimal.h"

#include <inttypes.h>

enum { LONGEST_FORMAT = 64, LARGEST_NUMBER = 9999 };

/* Copies the first group in brackets, in lower case and without blanks, which mean nothing. */
static bool extract_group(tw_span *formats, char group[LONGEST_FORMAT]) {
    int used = 0, depth = 0;
    while (formats->start < formats->end && used < LONGEST_FORMAT - 1) {
        char c = *formats->start++;
        if (tw_is_blank(c))
            continue;
        group[used++] = tw_lower(c);
        depth += (c == '(') - (c == ')');
        if (depth <= 0)
            break;
    }
    group[used] = 0;
    return group[0] == '(' && depth == 0;
}

static bool accept(const char **at, const char *letters) {
    bool found = **at && strchr(letters, **at);
    *at += found;
    return found;
}

static int read_number(const char **at, int absent) {
    if (!tw_is_digit(**at))
        return absent;
    int number = 0;
    while (tw_is_digit(**at) && number <= LARGEST_NUMBER / 10)
        number = number * 10 + (*(*at)++ - '0');
    return number;
}

/* Reads the scale factors (1P) and skips (2X) that come next. Returns the columns skipped. */
static int read_controls(const char **at, tw_fortran_format *format) {
    for (int skipped = 0;;) {
        (void)accept(at, ",");
        const char *start = *at;
        int sign = accept(at, "-") ? -1 : 1;
        int number = read_number(at, 1);
        if (accept(at, "p")) {
            format->scaling.scale = sign * number;
        } else if (sign > 0 && accept(at, "x")) {
            skipped += number;
        } else {
            *at = start;
            return skipped;
        }
    }
}

/* Iw[.m], Fw.d, Dw.d, Ew.d[Ee], ESw.d[Ee], ENw.d[Ee] or Gw.d[Ee]. */
static bool read_descriptor(const char **at, tw_fortran_format *format) {
    bool is_integer = accept(at, "i");
    if (!is_integer && !accept(at, "defg"))
        return false;
    (void)accept(at, "sn");
    int width = read_number(at, 0);
    format->width += width;
    int decimals = accept(at, ".") ? read_number(at, 0) : 0;
    if (accept(at, "e"))
        (void)read_number(at, 0);
    if (is_integer)
        format->scaling.scale = 0;
    else
        format->scaling.decimals = decimals;
    return width > 0;
}

static bool parse_group(const char *at, tw_fortran_format *format) {
    *format = (tw_fortran_format){0};
    (void)accept(&at, "(");
    format->indent = read_controls(&at, format);
    format->fields = read_number(&at, 1);
    bool nested = accept(&at, "(");
    if (nested)
        format->width = read_controls(&at, format);
    if (!read_descriptor(&at, format))
        return false;
    if (nested)
        format->width += read_controls(&at, format);
    return strcmp(at, nested ? "))" : ")") == 0 && format->fields > 0 &&
           format->fields <= TW_FORTRAN_MOST_FIELDS;
}

tw_status tw_fortran_parse_format(tw_span *formats, const char *what, tw_fortran_format *format) {
    tw_span rest = tw_span_trim(*formats);
    char group[LONGEST_FORMAT];
    if (extract_group(formats, group) && parse_group(group, format))
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "expected a Fortran format for the %s, such as (16I5) or (1P,4E20.12), but "
                   "found '%s'",
                   what, tw_span_excerpt(rest).text);
}

/* False unless blanks set the numbers apart. A blank can also be an exponent's sign. */
static bool cut_words(tw_fortran_list *list, tw_span line) {
    if (tw_span_split(line, list->fields, list->count) != list->count)
        return false;
    for (int i = 0; i < list->count; i++)
        if (tw_is_exponent_letter(list->fields[i].end[-1]))
            return false;
    return true;
}

/* False if a field is blank, or if text follows the last one. */
static bool cut_columns(tw_fortran_list *list, tw_span line) {
    int64_t length = tw_span_length(line), column = tw_min(list->format->indent, length);
    for (int i = 0; i < list->count; i++) {
        int64_t end = tw_min(column + list->format->width, length);
        list->fields[i] = tw_span_trim((tw_span){line.start + column, line.start + end});
        if (tw_span_length(list->fields[i]) == 0)
            return false;
        column = end;
    }
    return tw_span_length(tw_span_trim((tw_span){line.start + column, line.end})) == 0;
}

static tw_status load_line(tw_fortran_list *list) {
    tw_span line;
    do {
        tw_status status = tw_text_next_line(list->text, &line);
        if (status != TW_OK)
            return status;
        if (!line.start)
            return tw_fail(TW_BAD_INPUT, "the file ends with %" PRId64 " of its %s missing",
                           list->left, list->what);
    } while (tw_span_length(tw_span_trim(line)) == 0);
    list->next = 0;
    list->count = (int)tw_min(list->left, list->format->fields);
    list->left -= list->count;
    /* Some writers, SciPy among them, do not keep to the widths that they declare. So columns
     * count only where blanks do not set the numbers apart. */
    if (cut_words(list, line) || cut_columns(list, line))
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "the header calls for %d %s of width %d on this line, not '%s'",
                   list->count, list->what, list->format->width, tw_span_excerpt(line).text);
}

tw_status tw_fortran_next(tw_fortran_list *list, tw_span *field) {
    tw_status status = list->next == list->count ? load_line(list) : TW_OK;
    if (status == TW_OK)
        *field = list->fields[list->next++];
    return status;
}
