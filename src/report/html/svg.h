/* Drawings inside an HTML page. The styles that they name are in page.c. */
#ifndef TW_REPORT_HTML_SVG_H
#define TW_REPORT_HTML_SVG_H

#include "report/picture.h"

#include <stdio.h>

/* In pixels, right and down from the top left corner of a drawing's frame. */
typedef struct tw_point {
    double x, y;
} tw_point;

typedef enum tw_side { TW_LEFT, TW_RIGHT, TW_ABOVE, TW_BELOW, TW_SIDES } tw_side;

/* A drawing whose frame has that size, with margins for labels. The description is for readers who
 * cannot see it. End it with </svg>. */
void tw_svg_begin(FILE *page, tw_point size, const double margins[TW_SIDES],
                  const char *description);
void tw_svg_frame(FILE *page, tw_point size);

/* Text on that side of a point. */
void tw_svg_label(FILE *page, tw_point at, tw_side side, const char *text);
/* A straight line of a grid. */
void tw_svg_rule(FILE *page, tw_point from, tw_point to);
/* A ring that shows on any colour. */
void tw_svg_mark(FILE *page, tw_point at);
/* The picture, stretched over the frame. */
tw_status tw_svg_picture(FILE *page, const tw_picture *picture, tw_point size);

/* Draws lines through points, leaving out what is far from the frame or too fine to see. */
typedef struct tw_pen {
    FILE *page;
    tw_point size;
    double longest; /* a step across that is longer than this is a jump, and is not drawn */
    tw_point last;
    bool is_down;
} tw_pen;

/* `attributes` is markup, such as class="line". */
tw_pen tw_pen_begin(FILE *page, tw_point size, const char *attributes);
/* A point with a NaN breaks the line. */
void tw_pen_to(tw_pen *pen, tw_point to);
void tw_pen_lift(tw_pen *pen);
void tw_pen_end(const tw_pen *pen);

#endif
