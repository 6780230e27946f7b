/* The part of a grid that a map shows, and its projection. A grid is drawn along its own rows and
 * columns, except that longitudes and latitudes near a pole are seen from above it. */
#ifndef TW_REPORT_MAP_VIEW_H
#define TW_REPORT_MAP_VIEW_H

#include "report/html/svg.h"
#include "report/map/grid.h"

/* Some columns or rows. On a periodic grid they may run past its end. */
typedef struct tw_span {
    int64_t first, count;
} tw_span;

typedef struct tw_map_view {
    const tw_map_grid *grid;
    tw_span columns, rows;
    int pole;     /* 1 or -1 if it is seen from above the north or the south pole */
    double reach; /* then the degrees from the pole to the frame's sides */
    tw_point size;
    int64_t pixels_across, pixels_down; /* of its pictures */
} tw_map_view;

/* Shows the wanted columns and rows with some surroundings; the whole grid if none are wanted. */
tw_map_view tw_map_view_of(const tw_map_grid *grid, const bool *wanted_columns,
                           const bool *wanted_rows);

tw_point tw_map_project(const tw_map_view *view, tw_place place);

/* A pen for projected points, which knows a jump round the globe from a line. */
tw_pen tw_map_pen(FILE *page, const tw_map_view *view, const char *attributes);

/* The mean of a plane's values in a pixel, by area. NaN off the grid. */
double tw_map_pixel(const tw_map_view *view, const float *values, int64_t x, int64_t y);

/* The coordinates that the view covers. Longitudes rise from `least` without a break. */
typedef struct tw_map_bounds {
    tw_place least, most;
    bool holds_pole; /* as a point, not as the frame's edge */
} tw_map_bounds;

tw_map_bounds tw_map_bounds_of(const tw_map_view *view);

#endif
