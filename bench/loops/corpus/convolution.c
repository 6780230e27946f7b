/* A square filter on an image of bytes, with a clamped result. */
// sizes: width=640 height=360 side=7
// sizes: width=4096 height=40 side=9
// large: width=4000 height=2000 side=7
// reuse: depth
// call: width, height, side, ARRAY(uint8_t, width * height), ARRAY(int, side * side),
// call: ARRAY(uint8_t, width * height)

#include <stdint.h>

void convolution(int width, int height, int side, const uint8_t *in, const int *mask,
                 uint8_t *out) {
    for (int y = 0; y + side <= height; y++)
        for (int x = 0; x + side <= width; x++) {
            int sum = 0;
            for (int v = 0; v < side; v++)
                for (int u = 0; u < side; u++)
                    sum += mask[v * side + u] * in[(y + v) * width + x + u];
            sum /= 400 * side * side;
            out[(y + side / 2) * width + x + side / 2] = sum > 255 ? 255 : sum;
        }
}
