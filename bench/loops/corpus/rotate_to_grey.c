/* Turns a picture of three-byte pixels by a right angle, and makes it grey. */
// sizes: in->width=1400 in->height=530
// sizes: in->width=1024 in->height=768
// large: in->width=8000 in->height=6000
// reuse: layout
// call: &(struct picture){width, height, ARRAY(uint8_t, 3 * width * height)},
// call: ARRAY(uint8_t, width * height)

#include <stddef.h>
#include <stdint.h>

struct pixel {
    uint8_t red, green, blue;
};

struct picture {
    size_t width, height;
    struct pixel *pixels;
};

void rotate_to_grey(const struct picture *in, uint8_t *restrict out) {
    for (size_t x = 0; x != in->width; x++)
        for (size_t y = in->height; y > 0; y--) {
            const struct pixel *p = &in->pixels[(y - 1) * in->width + x];
            out[x * in->height + (in->height - y)] =
                (77 * p->red + 150 * p->green + 29 * p->blue) >> 8;
        }
}
