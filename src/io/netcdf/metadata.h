/* Names, attributes and dimensions of the variables in an open file. */
#ifndef TW_IO_NETCDF_METADATA_H
#define TW_IO_NETCDF_METADATA_H

#include "base/status.h"

#include <netcdf.h>

enum { TW_ABSENT = NC_GLOBAL - 1, TW_MAX_RANK = 8 };

/* An absent variable has no name, attributes or dimensions, so it need not be tested for first. */
typedef struct tw_variable {
    const char *path; /* for messages */
    int file, id;     /* netCDF's; the id may also be NC_GLOBAL or TW_ABSENT */
} tw_variable;

/* A name or an attribute's text, cut to fit. Empty if there is none. */
typedef struct tw_words {
    char text[NC_MAX_NAME + 1];
} tw_words;

typedef struct tw_shape {
    int rank; /* above TW_MAX_RANK, the rest is not filled in */
    int dimensions[TW_MAX_RANK];
    int64_t lengths[TW_MAX_RANK];
} tw_shape;

/* `return tw_refuse(variable, "has no %s", ...)` starts the message with the file and the name. */
#define tw_refuse(variable, format, ...)                                                           \
    tw_fail(TW_BAD_INPUT, "%s: '%s' " format, (variable).path, tw_name_of(variable).text,          \
            ##__VA_ARGS__)

/* Turns netCDF's answer to a read into a status. */
tw_status tw_check_read(tw_variable variable, int code);

static inline bool tw_exists(tw_variable variable) { return variable.id != TW_ABSENT; }

/* The variable with that id, or that name, in the file of `any`. */
static inline tw_variable tw_beside(tw_variable any, int id) {
    return (tw_variable){any.path, any.file, id};
}
tw_variable tw_named(tw_variable any, const char *name);
/* The first whose name fits the patterns. */
tw_variable tw_named_like(tw_variable any, const char *patterns);
int tw_variable_count(tw_variable any);

tw_words tw_name_of(tw_variable variable);
tw_words tw_dimension_name(tw_variable any, int dimension);
nc_type tw_type_of(tw_variable variable);
bool tw_is_numeric(nc_type type);
tw_shape tw_shape_of(tw_variable variable);
/* Where the dimension comes in the shape, or -1. */
int tw_place_of(const tw_shape *shape, int dimension);
bool tw_has_dimension(tw_variable variable, int dimension);
/* How many values it holds; INT64_MAX if that overflows. */
int64_t tw_size_of(const tw_shape *shape);

tw_words tw_attribute(tw_variable variable, const char *name);
/* Returns how many numbers the attribute has, or 0 if that is more than `room`. */
int64_t tw_attribute_numbers(tw_variable variable, const char *name, double *values, int64_t room);
double tw_attribute_number(tw_variable variable, const char *name, double otherwise);

/* Whether the text fits one of the lower-case shell patterns in "a|b*|c", in any case. */
bool tw_fits(const char *text, const char *patterns);
/* The same for an attribute, or with a null `attribute` for the variable's name. */
bool tw_says(tw_variable variable, const char *attribute, const char *patterns);

/* Whether the `coordinates` attribute of `variable` names `other`. */
bool tw_lists(tw_variable variable, tw_variable other);
/* The name after "term:" in `formula_terms`. */
tw_words tw_formula_term(tw_variable variable, const char *term);

#endif
