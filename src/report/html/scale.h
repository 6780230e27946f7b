/* Colours for values, in classes, and their legend. */
#ifndef TW_REPORT_HTML_SCALE_H
#define TW_REPORT_HTML_SCALE_H

#include "report/picture.h"

#include <stdio.h>

/* What a series of pictures holds. Values that are not finite do not count. */
typedef struct tw_spread {
    double least, most;
    double peak, weakest_peak; /* in size: of the present picture, and the least of any before */
} tw_spread;

tw_spread tw_spread_empty(void);
void tw_spread_add(tw_spread *spread, double value);
/* Call it after each picture's values. */
void tw_spread_end_picture(tw_spread *spread);

enum { TW_SCALE_CLASSES = 24, TW_SCALE_BLANK = 0, TW_SCALE_MISSING = 1 };

typedef enum tw_scale_kind {
    TW_SCALE_UNIFORM,    /* one class, so that rounding errors do not make a pattern */
    TW_SCALE_LINEAR,     /* for values within a factor of ten of each other */
    TW_SCALE_LOGARITHMIC /* of sizes, mirrored in blue below zero; the smallest are left blank */
} tw_scale_kind;

typedef struct tw_scale {
    tw_scale_kind kind;
    int classes, negative_classes;
    double edges[TW_SCALE_CLASSES + 1];
    int colours;
    tw_colour palette[2 + 2 * TW_SCALE_CLASSES];
} tw_scale;

/* Reaches three decades below the weakest picture's peak, but not much more than six in all. */
tw_scale tw_scale_for(const tw_spread *spread);

/* An index into the palette. */
uint8_t tw_scale_shade(const tw_scale *scale, double value);

void tw_scale_legend(FILE *page, const tw_scale *scale, const char *quantity);

#endif
