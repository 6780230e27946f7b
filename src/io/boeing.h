/* Reading Harwell-Boeing and its successor, Rutherford-Boeing. */
#ifndef TW_IO_BOEING_H
#define TW_IO_BOEING_H

#include "io/entries.h"

/* Whether the text, of which nothing has been handed out, starts with such a header. */
bool tw_boeing_recognise(const tw_text *text);

tw_status tw_boeing_read(tw_text *text, tw_entries *entries);

#endif
