/* For each 16 x 16 block of a frame, the shift that best matches the frame before: six loops. */
// sizes: across=40 down=22 range=7
// sizes: across=128 down=10 range=6
// large: across=240 down=135 range=24
// reuse: depth
// call: across, down, range, ARRAY(uint8_t, 256 * across * down),
// call: ARRAY(uint8_t, 16 * across * (16 * down + range) + range), ARRAY(int, across * down)

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

void motion_search(int across, int down, int range, const uint8_t *frame, const uint8_t *before,
                   int *shift) {
    const int pitch = 16 * across;
    for (int by = 0; by < down; by++)
        for (int bx = 0; bx < across; bx++) {
            const int corner = 16 * by * pitch + 16 * bx;
            int least = INT_MAX;
            for (int dy = 0; dy < range; dy++)
                for (int dx = 0; dx < range; dx++) {
                    int cost = 0;
                    for (int y = 0; y < 16; y++)
                        for (int x = 0; x < 16; x++)
                            cost += abs(frame[corner + y * pitch + x] -
                                        before[corner + (y + dy) * pitch + x + dx]);
                    if (cost < least) {
                        least = cost;
                        shift[by * across + bx] = dy * range + dx;
                    }
                }
        }
}
