/* Sobel's gradient, column by column, with a condition for the rim. */
// sizes: WIDTH=1280 HEIGHT=720
// sizes: WIDTH=2048 HEIGHT=300
// large: WIDTH=7680 HEIGHT=4320
// reuse: layout
// static: uint8_t image
// static: short strength

#include <stdint.h>
#include <stdlib.h>

#ifndef WIDTH
#define WIDTH 1280
#define HEIGHT 720
#endif

uint8_t image[HEIGHT][WIDTH];
short strength[HEIGHT][WIDTH];

void edges(void) {
    for (int x = 0; x < WIDTH; x++)
        for (int y = 0; y < HEIGHT; y++) {
            if (x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1) {
                strength[y][x] = 0;
            } else {
                const int falling = image[y + 1][x + 1] - image[y - 1][x - 1];
                const int rising = image[y - 1][x + 1] - image[y + 1][x - 1];
                const int across = falling + rising + 2 * (image[y][x + 1] - image[y][x - 1]);
                const int down = falling - rising + 2 * (image[y + 1][x] - image[y - 1][x]);
                strength[y][x] = (short)(abs(across) + abs(down));
            }
        }
}
