#include "report/picture.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <math.h>

static uint8_t blend(int from, int to, double share) {
    return (uint8_t)lround(from + (to - from) * share);
}

tw_colour tw_colour_along(const tw_colour *stops, int count, double position) {
    int64_t before = tw_clamp((int64_t)(position * (count - 1)), 0, count - 2);
    double share = position * (count - 1) - before;
    tw_colour from = stops[before], to = stops[before + 1];
    return (tw_colour){blend(from.red, to.red, share), blend(from.green, to.green, share),
                       blend(from.blue, to.blue, share)};
}

#ifdef TW_HAVE_PNG

#include <png.h>

tw_status tw_picture_available(void) { return TW_OK; }

static void paint(const tw_picture *picture, uint8_t *pixels) {
    for (int64_t y = 0; y < picture->height; y++)
        for (int64_t x = 0; x < picture->width; x++)
            *pixels++ = picture->paint(picture->context, x, y);
}

tw_status tw_picture_encode(const tw_picture *picture, void **png, size_t *bytes) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = picture->colours};
    uint8_t *pixels = tw_allocate(image.height, image.width);
    *bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    *png = tw_allocate((int64_t)*bytes, 1);
    bool encoded = pixels && *png;
    if (encoded) {
        paint(picture, pixels);
        encoded = png_image_write_to_memory(&image, *png, bytes, 0, pixels, 0, picture->palette);
    }
    tw_free(pixels);
    if (encoded)
        return TW_OK;
    tw_free(*png);
    return tw_fail_memory("a picture");
}

#else

tw_status tw_picture_available(void) {
    return tw_fail(TW_UNAVAILABLE,
                   "this build cannot write PNG: install libpng-dev and build again");
}

tw_status tw_picture_encode(const tw_picture *picture, void **png, size_t *bytes) {
    (void)picture, (void)png, (void)bytes;
    return tw_picture_available();
}

#endif
