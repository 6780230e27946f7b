/* The lines of longitude and latitude on a map, or of metres on a plane. */
#ifndef TW_REPORT_MAP_GRATICULE_H
#define TW_REPORT_MAP_GRATICULE_H

#include "report/map/view.h"
#include "report/text.h"

/* The lines go a little beyond the frame, so clip them to it. */
void tw_graticule_lines(FILE *page, const tw_map_view *view);
void tw_graticule_labels(FILE *page, const tw_map_view *view);

/* "100°W, 45°N", or "20 km, 3 km" */
tw_text tw_text_place(tw_grid_kind kind, tw_place place);

#endif
