/* Choosing one member of an ensemble. */
#ifndef TW_IO_NETCDF_MEMBERS_H
#define TW_IO_NETCDF_MEMBERS_H

#include "io/netcdf/axes.h"

/* The coordinate's value as text, or without a coordinate the index. */
tw_words tw_member_label(tw_variable variable, const tw_axis *axis, int64_t index);

/* Whether a label is what the user asked for; "03" asks for "3" too. */
bool tw_is_member(const char *label, const char *wanted);

/* `wanted` may be null. A lone member is always taken. */
tw_status tw_find_member(tw_variable variable, const tw_axis *axis, const char *wanted,
                         size_t *index);

#endif
