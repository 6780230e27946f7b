/* Reading Matrix Market. */
#ifndef TW_IO_MARKET_H
#define TW_IO_MARKET_H

#include "io/entries.h"

/* Whether the text, of which nothing has been handed out, starts with the format's banner. */
bool tw_market_recognise(const tw_text *text);

tw_status tw_market_read(tw_text *text, tw_entries *entries);

/* The lines after the header. Those of a vector have no column. */
tw_status tw_market_read_body(tw_text *text, tw_entries *entries, bool is_vector);

/* Splits a line as tw_span_split does, without the comment that may end it. */
int tw_market_split(tw_span line, tw_span *words, int room);

#endif
