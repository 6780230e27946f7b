/* A separable blur in two nests: along the rows, and then across them with clamped subscripts. */
// sizes: width=1500 height=700 radius=3
// sizes: width=2048 height=512 radius=4
// large: width=6000 height=4000 radius=3
// reuse: depth
// call: width, height, radius, ARRAY(float, width * height), ARRAY(float, width * height)

#define CLAMP(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))

void blur(int width, int height, int radius, float *image, float *spare) {
    const float share = 1.0f / (2 * radius + 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int d = -radius; d <= radius; d++)
                if (x + d >= 0 && x + d < width)
                    sum += image[y * width + x + d];
            spare[y * width + x] = share * sum;
        }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int d = -radius; d <= radius; d++)
                sum += spare[CLAMP(y + d, 0, height - 1) * width + x];
            image[y * width + x] = share * sum;
        }
}
