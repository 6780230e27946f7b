/* An input of the stencil benchmark: a scheme, a size and a number of steps. */
#ifndef TW_BENCH_STENCIL_GRID_H
#define TW_BENCH_STENCIL_GRID_H

#include "base/status.h"
#include "report/text.h"
#include "schemes/model.h"

/* What the benchmark adds to a model. */
typedef struct tw_workload {
    const model *model;
    int rim;        /* the points of a fixed axis that a stage leaves out, at both ends together */
    int operations; /* for one point and step */
    int transfers;  /* the values that a plain sweep reads or writes for them */
    /* Each field starts at random in a range, from which any number of steps stays finite. */
    double ranges[TW_MAX_FIELDS][2];
} tw_workload;

enum { TW_WORKLOADS = 5 };
extern const tw_workload tw_workloads[TW_WORKLOADS];

typedef struct tw_grid {
    const tw_workload *workload;
    int64_t size[3], steps; /* in two dimensions, size[2] is 0 */
    tw_boundary boundary;
} tw_grid;

/* For a grid whose name gives none. */
int64_t tw_grid_usual_steps(const tw_grid *grid);

/* "heat2d/500x300", "heat3d/64/periodic/steps100" */
tw_status tw_grid_parse(const char *name, tw_grid *grid);
tw_text tw_grid_name(const tw_grid *grid);

int tw_workload_axes(const tw_workload *workload);
int tw_workload_fields(const tw_workload *workload);

int64_t tw_grid_points(const tw_grid *grid);
int64_t tw_grid_bytes(const tw_grid *grid);  /* of all its arrays, packed */
double tw_grid_updates(const tw_grid *grid); /* of a point, in all steps */

#endif
