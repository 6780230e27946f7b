#include "io/netcdf/metadata.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_ATTRIBUTE = 4096 };

tw_status tw_check_read(tw_variable variable, int code) {
    if (code == NC_NOERR)
        return TW_OK;
    return tw_fail(code == NC_ENOMEM ? TW_NO_MEMORY : TW_IO_ERROR,
                   "%s: '%s' cannot be read, so the file may be damaged (%s)", variable.path,
                   tw_name_of(variable).text, nc_strerror(code));
}

tw_variable tw_named(tw_variable any, const char *name) {
    int id;
    return tw_beside(any, *name && nc_inq_varid(any.file, name, &id) == NC_NOERR ? id : TW_ABSENT);
}

tw_variable tw_named_like(tw_variable any, const char *patterns) {
    for (int id = 0, count = tw_variable_count(any); id < count; id++)
        if (tw_says(tw_beside(any, id), NULL, patterns))
            return tw_beside(any, id);
    return tw_beside(any, TW_ABSENT);
}

int tw_variable_count(tw_variable any) {
    int count;
    return nc_inq_nvars(any.file, &count) == NC_NOERR ? count : 0;
}

tw_words tw_name_of(tw_variable variable) {
    tw_words name = {""};
    if (variable.id >= 0)
        nc_inq_varname(variable.file, variable.id, name.text);
    return name;
}

tw_words tw_dimension_name(tw_variable any, int dimension) {
    tw_words name = {""};
    if (dimension >= 0)
        nc_inq_dimname(any.file, dimension, name.text);
    return name;
}

nc_type tw_type_of(tw_variable variable) {
    nc_type type = NC_NAT;
    if (variable.id >= 0)
        nc_inq_vartype(variable.file, variable.id, &type);
    return type;
}

bool tw_is_numeric(nc_type type) { return type >= NC_BYTE && type <= NC_UINT64 && type != NC_CHAR; }

tw_shape tw_shape_of(tw_variable variable) {
    tw_shape shape = {0};
    if (variable.id < 0 || nc_inq_varndims(variable.file, variable.id, &shape.rank) != NC_NOERR ||
        shape.rank > TW_MAX_RANK)
        return shape;
    nc_inq_vardimid(variable.file, variable.id, shape.dimensions);
    for (int place = 0; place < shape.rank; place++) {
        size_t length = 0;
        nc_inq_dimlen(variable.file, shape.dimensions[place], &length);
        shape.lengths[place] = length > INT64_MAX ? INT64_MAX : (int64_t)length;
    }
    return shape;
}

int tw_place_of(const tw_shape *shape, int dimension) {
    for (int place = 0; place < shape->rank && shape->rank <= TW_MAX_RANK; place++)
        if (shape->dimensions[place] == dimension)
            return place;
    return -1;
}

bool tw_has_dimension(tw_variable variable, int dimension) {
    tw_shape shape = tw_shape_of(variable);
    return tw_place_of(&shape, dimension) >= 0;
}

int64_t tw_size_of(const tw_shape *shape) {
    if (shape->rank > TW_MAX_RANK)
        return INT64_MAX;
    int64_t size = 1;
    for (int place = 0; place < shape->rank; place++)
        if (__builtin_mul_overflow(size, shape->lengths[place], &size))
            return INT64_MAX;
    return size;
}

/* Control characters become blanks, since the text goes into messages. */
static tw_words trimmed(const char *text) {
    tw_words words;
    (void)snprintf(words.text, sizeof words.text, "%.*s", NC_MAX_NAME, text + strspn(text, " "));
    char *end = words.text;
    for (char *at = words.text; *at; at++) {
        if ((unsigned char)*at <= ' ')
            *at = ' ';
        else
            end = at + 1;
    }
    *end = '\0';
    return words;
}

tw_words tw_attribute(tw_variable variable, const char *name) {
    tw_words words = {""};
    nc_type type;
    size_t length;
    if (!tw_exists(variable) ||
        nc_inq_att(variable.file, variable.id, name, &type, &length) != NC_NOERR)
        return words;
    char text[LONGEST_ATTRIBUTE], *string;
    if (type == NC_CHAR && length < sizeof text &&
        nc_get_att_text(variable.file, variable.id, name, text) == NC_NOERR) {
        text[length] = '\0';
        words = trimmed(text);
    } else if (type == NC_STRING && length == 1 &&
               nc_get_att_string(variable.file, variable.id, name, &string) == NC_NOERR) {
        words = trimmed(string ? string : "");
        nc_free_string(1, &string);
    }
    return words;
}

int64_t tw_attribute_numbers(tw_variable variable, const char *name, double *values, int64_t room) {
    size_t length;
    bool found = tw_exists(variable) &&
                 nc_inq_attlen(variable.file, variable.id, name, &length) == NC_NOERR &&
                 length <= (size_t)room &&
                 nc_get_att_double(variable.file, variable.id, name, values) == NC_NOERR;
    return found ? (int64_t)length : 0;
}

double tw_attribute_number(tw_variable variable, const char *name, double otherwise) {
    double value;
    return tw_attribute_numbers(variable, name, &value, 1) ? value : otherwise;
}

bool tw_fits(const char *text, const char *patterns) {
    tw_words lower = {""}, pattern;
    for (int i = 0; i < NC_MAX_NAME && text[i]; i++)
        lower.text[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    while (*patterns) {
        size_t length = strcspn(patterns, "|");
        *(char *)mempcpy(pattern.text, patterns, length) = '\0';
        if (fnmatch(pattern.text, lower.text, 0) == 0)
            return true;
        patterns += length + (patterns[length] == '|');
    }
    return false;
}

bool tw_says(tw_variable variable, const char *attribute, const char *patterns) {
    tw_words words = attribute ? tw_attribute(variable, attribute) : tw_name_of(variable);
    return *words.text && tw_fits(words.text, patterns);
}

bool tw_lists(tw_variable variable, tw_variable other) {
    tw_words list = tw_attribute(variable, "coordinates"), name = tw_name_of(other);
    char *rest = list.text;
    for (const char *word; (word = strtok_r(rest, " ,", &rest));)
        if (strcmp(word, name.text) == 0)
            return true;
    return false;
}

tw_words tw_formula_term(tw_variable variable, const char *term) {
    tw_words terms = tw_attribute(variable, "formula_terms");
    char *rest = terms.text;
    for (const char *key; (key = strtok_r(rest, " :,", &rest));) {
        const char *name = strtok_r(rest, " :,", &rest);
        if (name && tw_fits(key, term))
            return trimmed(name);
    }
    return (tw_words){""};
}
