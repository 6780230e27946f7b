/* The world's coastlines, from Natural Earth, to about a tenth of a degree. */
#ifndef TW_REPORT_MAP_COASTLINES_H
#define TW_REPORT_MAP_COASTLINES_H

#include "report/map/view.h"

/* Not on a plane, nor in a view so small that the lines' errors would mislead. */
bool tw_coastlines_suit(const tw_map_view *view);

/* They go a little beyond the frame, so clip them to it. No other element may have that `id`. */
void tw_coastlines_draw(FILE *page, const tw_map_view *view, const char *id);

/* Encoded polylines with a space after each, in longitudes and latitudes of TW_COASTLINE_UNITS to a
 * degree. scripts/make_coastlines.py writes it. */
enum { TW_COASTLINE_UNITS = 25 };
extern const char tw_coastline_table[];

#endif
