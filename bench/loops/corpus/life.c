/* Conway's game on a torus of bytes, whose edges wrap by remainders. */
// sizes: width=900 height=400 steps=5
// sizes: width=128 height=128 steps=100
// large: width=5000 height=4000 steps=5
// reuse: depth
// call: width, height, steps, ARRAY(uint8_t, 2 * width * height)

#include <stdint.h>

void life(int width, int height, int steps, uint8_t cells[2][height][width]) {
    for (int t = 0; t < steps; t++) {
        const int old = t & 1, new = 1 - old;
        for (int y = 0; y < height; y++) {
            const int up = (y + height - 1) % height, down = (y + 1) % height;
            for (int x = 0; x < width; x++) {
                const int left = x == 0 ? width - 1 : x - 1, right = x == width - 1 ? 0 : x + 1;
                const int alive = cells[old][y][x] & 1;
                const int around = (cells[old][up][left] & 1) + (cells[old][up][x] & 1) +
                                   (cells[old][up][right] & 1) + (cells[old][y][left] & 1) +
                                   (cells[old][y][right] & 1) + (cells[old][down][left] & 1) +
                                   (cells[old][down][x] & 1) + (cells[old][down][right] & 1);
                cells[new][y][x] = around == 3 || (alive && around == 2);
            }
        }
    }
}
