#include "cli/analyze/values.h"

#include "base/status.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USUAL_WAYS = 8, USUAL_LINE_BYTES = 64 };

/* The text up to a separator, without the blanks around it. *text moves past the separator, or
 * becomes null. */
static tw_text next_field(const char **text, char separator) {
    const char *start = *text + strspn(*text, " "), *end = strchrnul(start, separator);
    *text = *end ? end + 1 : NULL;
    while (end > start && end[-1] == ' ')
        end--;
    return tw_text_of("%.*s", (int)(end - start), start);
}

/* Null, or what is wrong with the text. */
static const char *parse_whole_number(const char *text, int64_t *value) {
    static const char *const malformed = "is not a whole number such as 1000 or 1e6";
    const char *digits = text + (*text == '-' || *text == '+');
    if (!isdigit((unsigned char)digits[0]))
        return malformed;
    if (digits[0] == '0' && isdigit((unsigned char)digits[1]))
        return "starts with a zero; write numbers in decimal, with commas only between values";
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 0);
    if (!*end)
        return errno ? "is too large" : NULL;
    double real = strtod(text, &end);
    if (*end && strchr("kKmMgG", *end))
        return "could count in 1000s or in 1024s; write the number out";
    if (*end || real != floor(real))
        return malformed;
    if (fabs(real) >= 0x1p63)
        return "is too large";
    *value = (int64_t)real;
    return NULL;
}

static tw_status refuse_form(const char *what, const char *text) {
    /* A shell cuts g->nx=100 at the >, and takes the rest for a file to write. */
    bool cut_by_shell = text[strlen(text) - 1] == '-';
    return tw_fail(TW_BAD_INPUT, "%s takes NAME=VALUE, such as n=1000, not '%s'%s", what, text,
                   cut_by_shell ? "; put a name with -> in quotes" : "");
}

tw_status cli_parse_parameter(const char *what, const char *text, cli_parameter *parameter) {
    const char *rest = text;
    *parameter = (cli_parameter){.name = next_field(&rest, '=')};
    if (!rest || !*parameter->name.text)
        return refuse_form(what, text);
    if (strchr(rest, '='))
        return tw_fail(TW_BAD_INPUT, "%s %s: give each name its own %s", what, text, what);
    while (rest) {
        if (parameter->count == CLI_MAX_VALUES)
            return tw_fail(TW_BAD_INPUT, "%s %s: at most %d values can be compared", what,
                           parameter->name.text, CLI_MAX_VALUES);
        tw_text field = next_field(&rest, ',');
        const char *fault = parse_whole_number(field.text, &parameter->values[parameter->count++]);
        if (fault)
            return tw_fail(TW_BAD_INPUT, "%s %s: '%s' %s", what, text, field.text, fault);
    }
    return TW_OK;
}

/* Nobody means 1000 by the K of a cache. Returns 0 for anything but a size. */
static int64_t parse_bytes(const char *text) {
    static const char prefixes[] = "KMG";
    char *unit;
    double bytes = strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    bool is_size = isdigit((unsigned char)*text) && (!*unit || strcasecmp(unit, "B") == 0);
    return is_size && bytes == floor(bytes) && bytes < 0x1p62 ? (int64_t)bytes : 0;
}

tw_status cli_parse_cache(const char *what, const char *text, tw_cache *cache) {
    const char *rest = text, *fault = NULL;
    int64_t bytes = parse_bytes(next_field(&rest, ',').text);
    int64_t ways = USUAL_WAYS, line_bytes = USUAL_LINE_BYTES;
    if (rest && parse_whole_number(next_field(&rest, ',').text, &ways))
        ways = 0;
    if (rest)
        line_bytes = parse_bytes(next_field(&rest, ',').text);
    if (bytes == 0)
        fault = "SIZE must be a whole number of bytes, such as 32768, 32K or 1.25M";
    else if (ways < 1 || ways > INT_MAX)
        fault = "WAYS must be a whole number from 1 up";
    else if (line_bytes < 1 || line_bytes > INT_MAX)
        fault = "LINE must be a number of bytes, such as 64";
    else if (rest)
        fault = "give each level its own option";
    if (fault)
        return tw_fail(TW_BAD_INPUT, "%s takes SIZE,WAYS,LINE, not '%s': %s", what, text, fault);
    *cache = (tw_cache){.bytes = bytes, .ways = (int)ways, .line_bytes = (int)line_bytes};
    return TW_OK;
}
