#include "report/text.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>

enum { ESCAPE_COLUMNS = 4 };

tw_text tw_text_of(const char *format, ...) {
    tw_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

tw_text tw_text_count(int64_t count) {
    if (count > -1000 && count < 1000)
        return tw_text_of("%" PRId64, count);
    return tw_text_of("%s,%03d", tw_text_count(count / 1000).text, (int)imaxabs(count % 1000));
}

tw_text tw_text_counted(int64_t count, const char *singular, const char *plural) {
    return tw_text_of("%s %s", tw_text_count(count).text, count == 1 ? singular : plural);
}

static tw_text three_digits(double value, const char *unit) {
    if (!isfinite(value))
        return tw_text_of("-");
    double size = fabs(value);
    int decimals = size == 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return tw_text_of("%.*f%s", decimals, value, unit);
}

/* In the first of the null-terminated `units`, each `step` times the one before, in which the
 * value has at most three digits before the point. */
static tw_text in_best_unit(double value, double step, const char *const *units, const char *tail) {
    for (; fabs(value) >= 999.5 && units[1]; units++)
        value /= step;
    return three_digits(value, tw_text_of(" %s%s", *units, tail).text);
}

tw_text tw_text_bytes(int64_t bytes) {
    static const char *const units[] = {"", "Ki", "Mi", "Gi", "Ti", NULL};
    if (bytes < 1000)
        return tw_text_of("%" PRId64 " B", bytes);
    return in_best_unit((double)bytes, 1024, units, "B");
}

tw_text tw_text_seconds(double seconds) {
    static const char *const units[] = {"n", "µ", "m", "", NULL};
    return in_best_unit(seconds * 1e9, 1000, units, "s");
}

tw_text tw_text_rate(double per_second, const char *unit) {
    static const char *const units[] = {"", "k", "M", "G", "T", NULL};
    return in_best_unit(per_second, 1000, units, tw_text_of("%s/s", unit).text);
}

tw_text tw_text_percent(double share) { return three_digits(100 * share, "%"); }

/* The terminal columns of the character at the start of `text`; negative if it is not printable. */
static int measure_character(const char *text, size_t *bytes) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    wchar_t character;
    size_t available = strnlen(text, MB_LEN_MAX);
    *bytes = mbrtowc(&character, text, available, &(mbstate_t){0});
    int width = *bytes <= available ? wcwidth(character) : -1;
    uselocale(before);
    if (width < 0)
        *bytes = 1;
    return width;
}

void tw_write_printable(FILE *stream, const char *text, int most_columns) {
    for (size_t bytes; *text; text += bytes) {
        int width = measure_character(text, &bytes);
        most_columns -= width < 0 ? ESCAPE_COLUMNS : width;
        if (most_columns < 0)
            return;
        if (width < 0)
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        else
            fwrite(text, 1, bytes, stream);
    }
}

int tw_printable_width(const char *text) {
    int columns = 0;
    for (size_t bytes; *text; text += bytes) {
        int width = measure_character(text, &bytes);
        columns += width < 0 ? ESCAPE_COLUMNS : width;
    }
    return columns;
}
