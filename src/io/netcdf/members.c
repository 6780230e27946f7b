#include "io/netcdf/members.h"

#include "io/netcdf/decoding.h"

#include <stdio.h>
#include <string.h>

tw_words tw_member_label(tw_variable variable, const tw_axis *axis, int64_t index) {
    tw_variable coordinate = tw_beside(variable, axis->coordinate);
    tw_words label;
    size_t start = (size_t)index, count = 1;
    char *string;
    if (tw_type_of(coordinate) == NC_STRING &&
        nc_get_var1_string(coordinate.file, coordinate.id, &start, &string) == NC_NOERR) {
        (void)snprintf(label.text, sizeof label.text, "%s", string ? string : "");
        nc_free_string(1, &string);
        return label;
    }
    double value = (double)index;
    if (tw_is_numeric(tw_type_of(coordinate)))
        tw_read_numbers(coordinate, &start, &count, &value);
    (void)snprintf(label.text, sizeof label.text, "%.10g", value);
    return label;
}

bool tw_is_member(const char *label, const char *wanted) {
    return *wanted && strcmp(label + strspn(label, "0"), wanted + strspn(wanted, "0")) == 0;
}

tw_status tw_find_member(tw_variable variable, const tw_axis *axis, const char *wanted,
                         size_t *index) {
    *index = 0;
    if (axis->length == 1)
        return TW_OK;
    for (; wanted && *index < (size_t)axis->length; ++*index)
        if (tw_is_member(tw_member_label(variable, axis, (int64_t)*index).text, wanted))
            return TW_OK;
    return tw_refuse(variable,
                     "has %ld ensemble members along '%s', from %s to %s%s%s; choose one with "
                     "--member N",
                     (long)axis->length, tw_dimension_name(variable, axis->dimension).text,
                     tw_member_label(variable, axis, 0).text,
                     tw_member_label(variable, axis, axis->length - 1).text,
                     wanted ? ", but none is " : "", wanted ? wanted : "");
}
