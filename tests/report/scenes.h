/* Grids with a made-up plume, and the pages that their reports give. */
#ifndef TW_TESTS_REPORT_SCENES_H
#define TW_TESTS_REPORT_SCENES_H

#include "report/map/grid.h"
#include "report/plume.h"

enum { SCENE_LEVELS = 4 };
static const double scene_cell_area = 1e6, scene_air_mass = 1e9;

typedef struct scene {
    tw_wind_grid grid;
    double *x, *y, *areas, *air;
    double *ratios; /* one plane, which starts as zeros and is given for every level */
    tw_plume *plume;
} scene;

scene scene_on_axes(tw_grid_kind kind, int64_t nx, int64_t ny, tw_place first, tw_place step);
/* A gnomonic projection about `centre`, turned by `turn` degrees, with cells of `step` degrees. */
scene scene_projected(int64_t nx, int64_t ny, tw_place centre, double step, double turn);
void scene_free(scene *s);

tw_place scene_place(const scene *s, int64_t column, int64_t row);

/* Creates the report, with all its tracers under one name. */
void scene_start(scene *s, int tracers, const char *name);
/* Adds a frame in which the first tracer has the present ratios. */
void scene_frame(const scene *s, double seconds);
/* Release it with free. */
char *scene_page(const scene *s, const char *title);

/* A frame of the first tracer's map, as the page holds it. Release `pixels` with free. */
typedef struct drawn_map {
    int64_t across, down;
    double width, height; /* on the page */
    uint8_t (*pixels)[3];
} drawn_map;

drawn_map map_in(const char *page, int frame);

/* The number after `key`, which comes after `start`. */
double number_after(const char *page, const char *start, const char *key);

#endif
