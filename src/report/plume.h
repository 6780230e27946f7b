/* The report of a transport run: one HTML page that needs no other file.
 *
 *     tw_plume_create(&winds->grid, cell_areas, tracer_count, names, &plume);
 *     for each frame:
 *         tw_plume_begin_frame(plume, seconds, date);
 *         for each tracer:
 *             tw_plume_add_budget(plume, tracer, &budget);
 *             for each level:
 *                 tw_plume_add_level(plume, tracer, level, mixing_ratio, air_mass);
 *     tw_plume_save(plume, "Winds of gfs.nc", "plume.html");
 *
 * Planes and units are those of tilewright/transport.h. All arguments are copied, and any text may
 * come from outside. Large grids are shrunk and long runs thinned out, so memory and the page's
 * size are bounded. Every tracer gets a budget, and the first TW_PLUME_DRAWN get pictures. */
#ifndef TW_REPORT_PLUME_H
#define TW_REPORT_PLUME_H

#include "tilewright/transport.h"

#include <stdio.h>

enum { TW_PLUME_DRAWN = 4 };

typedef struct tw_plume tw_plume;

/* `cell_areas` is a plane. TW_UNAVAILABLE in a build without libpng. */
tw_status tw_plume_create(const tw_wind_grid *grid, const double *cell_areas, int tracer_count,
                          const char *const *tracer_names, tw_plume **plume);
void tw_plume_free(tw_plume *plume);

/* Frames come in the order of time. `date` may be null. */
tw_status tw_plume_begin_frame(tw_plume *plume, double seconds, const char *date);
/* These fill the latest frame, in any order. A frame may lack its budgets. */
void tw_plume_add_level(tw_plume *plume, int tracer, int64_t level, const double *mixing_ratio,
                        const double *air_mass);
void tw_plume_add_budget(tw_plume *plume, int tracer, const tw_budget *budget);

/* Marks it on its tracer's pictures. */
void tw_plume_add_release(tw_plume *plume, const tw_release *release);

/* A row of the table under `heading`, such as "Run" or "Winds". */
void tw_plume_add_fact(tw_plume *plume, const char *heading, const char *label, const char *text);
/* Rows in the form of tw_wind_files_describe: "Label\tText\n". */
void tw_plume_add_facts(tw_plume *plume, const char *heading, const char *lines);

/* These need at least one frame. The file appears only once it is whole. */
tw_status tw_plume_write(const tw_plume *plume, const char *title, FILE *stream);
tw_status tw_plume_save(const tw_plume *plume, const char *title, const char *path);

#endif
