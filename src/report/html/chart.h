/* Charts with two axes, each linear or logarithmic. */
#ifndef TW_REPORT_HTML_CHART_H
#define TW_REPORT_HTML_CHART_H

#include "report/html/svg.h"
#include "report/text.h"

typedef struct tw_axis {
    double from, to; /* from the left or the bottom; they must differ */
    double step;     /* between labels; on a logarithmic axis it is their ratio */
    tw_text title;
    bool logarithmic;
    tw_text (*label)(double value); /* null for plain numbers */
} tw_axis;

typedef struct tw_chart {
    tw_axis x, y;
} tw_chart;

static const tw_point tw_chart_size = {640, 240};

/* The least of 1, 2 and 5 times a power of ten that is at least `step`. */
double tw_round_step(double step);
/* The same, unless the list that ends with 0 has a pair of neighbours that `step` lies between. */
double tw_round_step_among(double step, const double *rising_steps);

/* An axis from the power of `base` below `least` to the one above `most`, both positive, with about
 * as many labels as fit on that side of a chart. */
tw_axis tw_logarithmic_axis(double least, double most, double base, tw_side side, tw_text title);

/* Whatever is drawn between these two lies under the grid. Then end the drawing with </svg>. */
void tw_chart_begin(FILE *page, const char *description);
void tw_chart_axes(FILE *page, const tw_chart *chart);

tw_point tw_chart_place(const tw_chart *chart, double x, double y);

/* A line and its name in the key. `style` counts from 0 to 5, and `row` is its place in the key.
 * Points with a NaN are passed over. */
typedef struct tw_series {
    const char *name;
    int style, row;
    int count;
    const double *x, *y;
    bool has_halo; /* so that it shows on a picture */
} tw_series;

void tw_chart_line(FILE *page, const tw_chart *chart, const tw_series *series);

/* A vertical line with its name at the top, such as a cache's size. Nothing outside the frame. */
void tw_chart_threshold(FILE *page, const tw_chart *chart, double x, const char *name);

/* A dot in the colour of a series' style. `name` stands above or beside it, and `detail` shows
 * under the pointer; either may be null. */
typedef struct tw_dot {
    double x, y;
    int style;
    const char *name, *detail;
    bool name_beside;
} tw_dot;

void tw_chart_dot(FILE *page, const tw_chart *chart, const tw_dot *dot);

#endif
