/* Lists of numbers laid out by a Fortran format such as (16I5) or (1P,3(1X,D24.15)). */
#ifndef TW_IO_FORTRAN_H
#define TW_IO_FORTRAN_H

#include "io/fields.h"

enum { TW_FORTRAN_MOST_FIELDS = 256 };

typedef struct tw_fortran_format {
    int fields; /* on a full line */
    int indent; /* columns skipped before the first field */
    int width;  /* of a field, with the columns skipped beside it */
    tw_field_scaling scaling;
} tw_fortran_format;

/* Parses the first format in *formats, and moves past it. `what` names the list in messages. */
tw_status tw_fortran_parse_format(tw_span *formats, const char *what, tw_fortran_format *format);

/* Set the first four members to start a list on the text's next line. */
typedef struct tw_fortran_list {
    tw_text *text;
    const tw_fortran_format *format;
    const char *what;
    int64_t left; /* numbers on lines that are still to be read */
    int next, count;
    tw_span fields[TW_FORTRAN_MOST_FIELDS];
} tw_fortran_list;

/* The next number's text, without blanks around it. */
tw_status tw_fortran_next(tw_fortran_list *list, tw_span *field);

#endif
