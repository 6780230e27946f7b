#include "io/fields.h"

#include "io/decimal.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_FIELD = TW_MOST_DIGITS + 16 };

/* Fortran drops the letter from an exponent of three digits (1.5-300). It reads shorter ones like
 * that too, and takes a blank for the sign (1.5E 03). */
static const char *scan_fortran(char *text, bool in_format, tw_decimal *number) {
    char *blank = in_format ? strchr(text, ' ') : NULL;
    if (blank && blank > text && tw_is_exponent_letter(blank[-1]))
        *blank = '+';
    const char *end = tw_scan_decimal(text, number);
    if (!end || number->has_exponent || (*end != '+' && *end != '-'))
        return end;
    bool is_exponent = in_format || (number->has_point && strlen(end) == strlen("-300"));
    return is_exponent ? tw_scan_exponent(end, number) : NULL;
}

static bool parse_decimal(tw_span field, const tw_field_scaling *scaling, double *value) {
    /* A copy, because the next field's digits may touch this one's. */
    char text[LONGEST_FIELD + sizeof(uint64_t)];
    int64_t length = tw_span_length(field);
    if (length > LONGEST_FIELD)
        return false;
    memcpy(text, field.start, length);
    memset(text + length, 0, sizeof(uint64_t));
    tw_decimal number;
    if (scan_fortran(text, scaling != NULL, &number) != text + length)
        return false;
    if (scaling)
        number.exponent -=
            (number.has_point ? 0 : scaling->decimals) + (number.has_exponent ? 0 : scaling->scale);
    *value = tw_decimal_round(&number);
    return true;
}

static tw_status refuse(tw_span field, const char *what, const char *expected) {
    bool has_comma = memchr(field.start, ',', tw_span_length(field));
    return tw_fail(TW_BAD_INPUT, "the %s '%s' is not %s%s", what, tw_span_excerpt(field).text,
                   expected,
                   has_comma ? "; write a decimal point, not a comma, and no separators" : "");
}

/* Indices that were saved from an array of reals, such as 1.0e+00, are whole too. */
static bool parse_whole(tw_span field, double *value) {
    return parse_decimal(field, NULL, value) && *value == floor(*value);
}

tw_status tw_field_count(tw_span field, const char *what, int64_t *count) {
    double value;
    if (!parse_whole(field, &value) || value < 0)
        return refuse(field, what, "a whole number of 0 or more");
    if (value > 0x1p53)
        return tw_fail(TW_BAD_INPUT, "the %s %s is too large", what, tw_span_excerpt(field).text);
    *count = (int64_t)value;
    return TW_OK;
}

tw_status tw_field_index(tw_span field, const char *what, int64_t side, int32_t *index) {
    double value;
    if (!parse_whole(field, &value))
        return refuse(field, what, "a whole number");
    if (value < 1 || value > (double)side)
        return tw_fail(TW_BAD_INPUT, "%s %s is out of range: %ss are numbered from 1 to %" PRId64,
                       what, tw_span_excerpt(field).text, what, side);
    *index = (int32_t)value - 1;
    return TW_OK;
}

static bool parse_nonfinite(tw_span field, double *value) {
    bool negative = field.start < field.end && *field.start == '-';
    field.start += negative || (field.start < field.end && *field.start == '+');
    /* The second spelling is that of Windows' C library. */
    bool is_nan = tw_span_is(field, "nan") || tw_span_is(field, "nan(ind)");
    *value = copysign(is_nan ? NAN : INFINITY, negative ? -1 : 1);
    return is_nan || tw_span_is(field, "inf") || tw_span_is(field, "infinity");
}

tw_status tw_field_value(tw_span field, const tw_field_scaling *scaling, bool finite_only,
                         double *value) {
    if (parse_decimal(field, scaling, value))
        return isfinite(*value) ? TW_OK : refuse(field, "value", "within the range of a double");
    if (!parse_nonfinite(field, value))
        return refuse(field, "value", "a number");
    return finite_only ? refuse(field, "value", "finite; NaN and Inf cannot be used here") : TW_OK;
}
