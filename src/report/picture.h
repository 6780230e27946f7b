/* Pictures with a palette, as PNG. */
#ifndef TW_REPORT_PICTURE_H
#define TW_REPORT_PICTURE_H

#include "base/status.h"

typedef struct tw_colour {
    uint8_t red, green, blue;
} tw_colour;

typedef struct tw_picture {
    int64_t width, height;
    const tw_colour *palette;
    int colours; /* at most 256 */
    /* The palette's index for a pixel, counted from the top left. */
    uint8_t (*paint)(const void *context, int64_t x, int64_t y);
    const void *context;
} tw_picture;

/* TW_UNAVAILABLE in a build without libpng. */
tw_status tw_picture_available(void);

/* Returns the file's bytes in *png, to be released with tw_free. */
tw_status tw_picture_encode(const tw_picture *picture, void **png, size_t *bytes);

/* The colour at `position`, from 0 to 1, along a ramp through two or more evenly spaced stops. */
tw_colour tw_colour_along(const tw_colour *stops, int count, double position);

#endif
